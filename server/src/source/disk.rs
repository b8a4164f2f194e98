//! Files on disk.

use std::collections::BTreeSet;
use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::listed_names::is_as_listed;
use crate::site::{Content, Entry, Files, Kind, LARGEST_FILE, Renames, too_large};

pub struct Disk;

impl Files for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entry = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            // The type comes with the listing, so only a symbolic link costs a `stat`.
            let file_type = entry.file_type()?;
            Ok(Entry {
                kind: kind(file_type, || entry.path()),
                name: entry.file_name(),
                is_link: file_type.is_symlink(),
            })
        };
        fs::read_dir(folder)?.map(entry).collect()
    }

    fn kind(&self, path: &Path) -> Kind {
        match fs::symlink_metadata(path) {
            Ok(metadata) if is_as_listed(path) => kind(metadata.file_type(), || path.to_owned()),
            _ => Kind::Missing,
        }
    }

    fn read<'a>(&self, path: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Content<'a>> {
        let mut file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > LARGEST_FILE {
            return Err(io::Error::other(too_large()));
        }
        // Reading exactly the known size takes one system call, and a buffer that never shrinks
        // is zeroed once.
        let size = size as usize;
        if buffer.len() < size {
            *buffer = vec![0; size];
        }
        file.read_exact(&mut buffer[..size])?;
        Ok(Content::Bytes(&buffer[..size], None))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }

    fn tracked(&self, top: &Path) -> BTreeSet<PathBuf> {
        super::git::tracked(top).unwrap_or_default()
    }

    fn renames(&self, folder: &Path) -> Renames {
        super::renames::renames(folder)
    }
}

fn kind(file_type: FileType, path: impl FnOnce() -> PathBuf) -> Kind {
    if !file_type.is_symlink() {
        return match (file_type.is_file(), file_type.is_dir()) {
            (true, _) => Kind::File,
            (_, true) => Kind::Folder,
            _ => Kind::Special,
        };
    }
    match fs::metadata(path()) {
        Ok(target) if target.is_dir() => Kind::LinkedFolder,
        Ok(target) if target.is_file() => Kind::File,
        Ok(_) => Kind::Special,
        Err(_) => Kind::BrokenLink,
    }
}

/// A path with every symbolic link resolved, as far as it exists.
pub fn real_location(files: &dyn Files, path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|above| {
        let rest = path.strip_prefix(above).ok()?;
        Some(files.real_path(above).ok()?.iter().chain(rest).collect())
    });
    resolved.unwrap_or_else(|| path.to_owned())
}

/// As [`real_location`], for the entry at `path` itself, which may be a link.
pub fn real_entry(files: &dyn Files, path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => real_location(files, folder).join(name),
        _ => path.to_owned(),
    }
}

/// [`relative_name`], or the absolute path where that would climb to the top of the file system.
pub fn shown_name(path: &Path, folder: &Path) -> String {
    let shared = folder.ancestors().find(|above| path.starts_with(above));
    if shared.is_some_and(|shared| shared == folder || shared.parent().is_some()) {
        return relative_name(path, folder);
    }
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `path` as seen from `folder`, with `/` on every system.
pub fn relative_name(path: &Path, folder: &Path) -> String {
    let relative = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned());
    match relative.to_string_lossy() {
        name if name.is_empty() => ".".to_owned(),
        name => name.replace(std::path::MAIN_SEPARATOR, "/"),
    }
}
