//! Folders that are served beside the root, from inside it or from elsewhere.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::Hosting;
use crate::config::ExtraRoot;
use crate::site::{FileId, ROOT, Site, escape_name};

#[derive(Clone, Debug)]
pub struct Mount {
    /// Absolute.
    folder: PathBuf,
    /// As [`Site::path`] has it, which starts with `..` for a folder outside the root.
    path: PathBuf,
    pub(super) id: FileId,
    pub(super) served_at: String,
    is_outside: bool,
}

impl Mount {
    /// It has its place once a site is made with it.
    pub(super) fn new(extra: &ExtraRoot) -> Self {
        let folder = extra.folder.clone();
        let served_at = extra.served_at.clone();
        Self { path: folder.clone(), folder, id: ROOT, served_at, is_outside: false }
    }
}

impl Hosting {
    pub fn add_extra_root(&mut self, folder: PathBuf) {
        self.mounts.push(Mount::new(&ExtraRoot { folder, served_at: String::new() }));
    }

    pub fn extra_roots(&self) -> impl Iterator<Item = &Path> {
        self.mounts.iter().map(|mount| mount.folder.as_path())
    }

    /// Where the file at a path from the root is served, as a path from the root's URL.
    pub(super) fn served_path<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        let mounts = self.mounts.iter();
        let within = mounts.filter_map(|mount| Some((mount, path.strip_prefix(&mount.path).ok()?)));
        match within.min_by_key(|(_, rest)| rest.as_os_str().len()) {
            Some((mount, rest)) => Path::new(&mount.served_at).join(rest).into(),
            None => path.into(),
        }
    }
}

impl Site {
    /// Gives each extra root its id.
    pub(in crate::site) fn place_extra_roots(&mut self) {
        for mount in &mut self.hosting.mounts {
            mount.is_outside = false;
        }
        for index in 0..self.hosting.mounts.len() {
            let folder = self.hosting.mounts[index].folder.clone();
            let known = self.locate(&folder);
            let id = known.unwrap_or_else(|| {
                let path =
                    pathdiff::diff_paths(&folder, &self.root).unwrap_or_else(|| folder.clone());
                let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                self.add_outside_folder(path.into())
            });
            let path = self.path(id).to_owned();
            let mount = &mut self.hosting.mounts[index];
            mount.id = id;
            mount.path = path;
            mount.is_outside = known.is_none();
        }
    }

    /// The extra roots that lie outside the root, with their absolute paths.
    pub fn outside_roots(&self) -> impl Iterator<Item = (FileId, &Path)> {
        let outside = self.hosting.mounts.iter().filter(|mount| mount.is_outside);
        outside.map(|mount| (mount.id, mount.folder.as_path()))
    }

    /// The folders on disk that hold the site: the root, and the extra roots outside it.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        [self.root()].into_iter().chain(self.outside_roots().map(|(_, folder)| folder))
    }

    /// The extra root that holds `file`.
    pub fn extra_root_of(&self, file: FileId) -> Option<FileId> {
        let has_any = !self.hosting.mounts.is_empty();
        has_any.then(|| self.ancestors(file).find(|&folder| self.is_extra_root(folder)))?
    }

    pub fn is_extra_root(&self, folder: FileId) -> bool {
        self.hosting.mounts.iter().any(|mount| mount.id == folder)
    }

    /// The next name, with its slash, on the way from the folder `path` to each extra root.
    pub(in crate::site) fn extra_roots_below(
        &self,
        path: &str,
    ) -> impl Iterator<Item = (String, FileId)> {
        self.hosting.mounts.iter().filter_map(move |mount| {
            let place = format!("/{}/", escape_name(mount.served_at.as_bytes()));
            let name = place.strip_prefix(path)?.split_inclusive('/').next()?;
            (name != "/").then(|| (name.to_owned(), mount.id))
        })
    }
}
