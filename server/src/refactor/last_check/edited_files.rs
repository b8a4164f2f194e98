//! A site's files with a plan's edits made, while nothing is written yet.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::project::write::FileEdit;
use crate::project::write::aliases::aliases;
use crate::site::{Content, Entry, Files, Kind, Site};
use crate::source::real_location;
use crate::text;

pub(super) struct EditedFiles {
    beneath: Arc<dyn Files>,
    /// Under every path that reaches the file.
    edits: HashMap<PathBuf, Arc<FileEdit>>,
}

impl EditedFiles {
    pub fn new(site: &Site, all: &[FileEdit]) -> Self {
        let real: Vec<_> =
            all.par_iter().map(|edit| real_location(site.files(), &edit.path)).collect();
        let real_root = real_location(site.files(), site.root());
        let mut edits = HashMap::default();
        for (edit, real) in all.iter().zip(real) {
            let in_site = real.strip_prefix(&real_root).map(|inside| site.root().join(inside));
            let shared = Arc::new(edit.clone());
            for path in in_site.into_iter().chain([edit.path.clone(), real]) {
                edits.insert(path, shared.clone());
            }
        }
        if !all.is_empty() {
            for (alias, real) in aliases(site) {
                edits.extend(edits.get(&real).cloned().map(|edit| (alias, edit)));
            }
        }
        Self { beneath: site.shared_files(), edits }
    }

    pub fn edit_of(&self, path: &Path) -> Option<&FileEdit> {
        self.edits.get(path).map(|edit| &**edit)
    }
}

impl Files for EditedFiles {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.beneath.list(folder)
    }

    fn kind(&self, path: &Path) -> Kind {
        self.beneath.kind(path)
    }

    fn read<'a>(&self, file: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Content<'a>> {
        let Some(edit) = self.edit_of(file) else { return self.beneath.read(file, buffer) };
        let edited = edit.with_text(&*self.beneath, |_, text| text::apply(text, &edit.edits));
        Ok(Content::Text(edited.map_err(io::Error::other)?.into()))
    }

    fn tracked(&self, top: &Path) -> BTreeSet<PathBuf> {
        self.beneath.tracked(top)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.beneath.real_path(path)
    }
}
