//! Unsaved text laid over other files: an editor's buffers, or standard input.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::{DashMap, DashSet};

use crate::site::{Content, Entry, Files, Kind, Renames};

pub struct Overlay {
    beneath: Arc<dyn Files>,
    texts: DashMap<PathBuf, Arc<str>>,
    /// Buffers that have never been on disk count as files. One whose file was deleted does not.
    never_saved: DashSet<PathBuf>,
}

impl Overlay {
    pub fn new(beneath: Arc<dyn Files>) -> Self {
        Self { beneath, texts: DashMap::new(), never_saved: DashSet::new() }
    }

    pub fn set(&self, path: &Path, text: Arc<str>) {
        let is_new = self.texts.insert(path.to_owned(), text).is_none();
        if is_new && self.beneath.kind(path) == Kind::Missing {
            self.never_saved.insert(path.to_owned());
        }
    }

    /// From now on, the buffer is a file only while there is one beneath it.
    pub fn mark_saved(&self, path: &Path) {
        self.never_saved.remove(path);
    }

    pub fn remove(&self, path: &Path) {
        self.texts.remove(path);
        self.never_saved.remove(path);
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.texts.contains_key(path)
    }

    /// The entries that never-saved buffers add to a folder.
    fn unsaved_entries(&self, folder: &Path) -> Vec<Entry> {
        let entry = |path: &Path| {
            let mut names = path.strip_prefix(folder).ok()?.iter();
            let name = names.next()?.to_owned();
            let kind = if names.next().is_some() { Kind::Folder } else { Kind::File };
            Some(Entry { name, kind, is_link: false })
        };
        self.never_saved.iter().filter_map(|path| entry(&path)).collect()
    }
}

impl Files for Overlay {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = self.unsaved_entries(folder);
        match self.beneath.list(folder) {
            // A later entry of the same name takes the place of an earlier one.
            Ok(saved) => entries.extend(saved),
            Err(error) if entries.is_empty() => return Err(error),
            Err(_) => {}
        }
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> Kind {
        match self.beneath.kind(path) {
            Kind::Missing if self.never_saved.contains(path) => Kind::File,
            Kind::Missing if !self.unsaved_entries(path).is_empty() => Kind::Folder,
            saved => {
                self.never_saved.remove(path);
                saved
            }
        }
    }

    fn read<'a>(&self, file: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Content<'a>> {
        let Some(text) = self.texts.get(file).map(|text| text.clone()) else {
            return self.beneath.read(file, buffer);
        };
        // An editor keeps the buffer of a file that has gone, and an edit would bring it back.
        if self.kind(file) == Kind::Missing {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(Content::Text(text))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.beneath.real_path(path)
    }

    fn tracked(&self, top: &Path) -> BTreeSet<PathBuf> {
        self.beneath.tracked(top)
    }

    fn renames(&self, folder: &Path) -> Renames {
        self.beneath.renames(folder)
    }
}
