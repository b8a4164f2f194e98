//! A site, and its links, as they will be after a move.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use url::Url;

use crate::site::{Base, FileId, ROOT, Site, Target};

pub(super) struct Future {
    pub(super) site: Site,
    /// The files that answer now for a URL that a moved file will take over.
    pub(super) shadowed: HashSet<FileId>,
}

/// What a move means for a link.
pub enum Outlook {
    Holds,
    Needs(String),
    /// No URL in its place would mean the same.
    Breaks,
}

/// What a page's links will resolve against: a [`Base`] for a place that does not exist yet.
pub(super) struct NewBase {
    pub(super) url: Url,
    pub(super) mount: PathBuf,
    pub(super) web_root: PathBuf,
}

impl Future {
    pub(super) fn base(&self, new: &NewBase) -> Base {
        let mount = self.locate(&new.mount);
        let web_root = self.locate(&new.web_root);
        let url = new.url.clone();
        Base {
            url,
            mount,
            web_root,
            itself: Target::Unknown,
            encoding: encoding_rs::UTF_8,
            built: None,
        }
    }

    pub(super) fn locate(&self, path: &Path) -> FileId {
        self.site.locate(&self.site.root().join(path)).unwrap_or(ROOT)
    }
}
