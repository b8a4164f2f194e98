//! A site's files as they will be after a move, while nothing has moved yet.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Relocations;
use crate::site::{Content, Entry, Files, Kind};
use crate::source::{real_entry, real_location};

pub struct MovedFiles {
    beneath: Arc<dyn Files>,
    /// By real paths, as a move also shows in every symbolic link to its folder.
    relocations: Relocations,
}

impl MovedFiles {
    /// `pairs` are absolute old and new paths.
    pub fn new(beneath: Arc<dyn Files>, pairs: &[(PathBuf, PathBuf)]) -> Self {
        let real = |path: &Path| real_entry(&*beneath, path);
        let relocations =
            Relocations(pairs.iter().map(|(old, new)| (real(old), real(new))).collect());
        Self { beneath, relocations }
    }

    /// The real path that the file which is now at `path` will have.
    pub fn real_path_after(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.relocations.path_after(&self.beneath.real_path(path)?))
    }

    /// Where the file that will be at `path` is now.
    fn origin(&self, path: &Path) -> Option<PathBuf> {
        if self.relocations.0.is_empty() {
            return Some(path.to_owned());
        }
        let real = real_entry(&*self.beneath, path);
        let origin = self.relocations.origin(&real)?;
        Some(if origin == real { path.to_owned() } else { origin })
    }

    /// The names that moves bring into a folder, by its real path.
    fn arrivals<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a std::ffi::OsStr> {
        self.relocations
            .0
            .iter()
            .filter_map(move |(_, new)| new.strip_prefix(folder).ok()?.iter().next())
    }
}

impl Files for MovedFiles {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let listed = self.origin(folder).and_then(|origin| self.beneath.list(&origin).ok());
        let mut entries = listed.unwrap_or_default();
        let real = real_location(&*self.beneath, folder);
        let leaving = self.relocations.0.iter().filter(|(old, _)| old.parent() == Some(&real));
        for (old, _) in leaving {
            entries.retain(|entry| Some(&*entry.name) != old.file_name());
        }
        for name in self.arrivals(&real) {
            entries.push(Entry {
                name: name.to_owned(),
                kind: self.kind(&folder.join(name)),
                is_link: false,
            });
        }
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> Kind {
        let kind = self.origin(path).map_or(Kind::Missing, |origin| self.beneath.kind(&origin));
        if kind == Kind::Missing
            && self.arrivals(&real_entry(&*self.beneath, path)).next().is_some()
        {
            return Kind::Folder;
        }
        kind
    }

    fn read<'a>(&self, file: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Content<'a>> {
        self.beneath.read(&self.origin(file).ok_or(io::ErrorKind::NotFound)?, buffer)
    }

    fn tracked(&self, top: &Path) -> BTreeSet<PathBuf> {
        let tracked = self.beneath.tracked(top).into_iter();
        tracked.map(|path| self.relocations.path_after(&path)).collect()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.real_path_after(&self.origin(path).ok_or(io::ErrorKind::NotFound)?)
    }
}
