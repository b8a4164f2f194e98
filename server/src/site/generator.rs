//! What makes a site from its sources: which files it reads, and what becomes of each.

mod none;

use std::borrow::Cow;
use std::path::Path;

pub use self::none::NoGenerator;
use super::{FileId, Files, Site, Target};

/// Each tells from a root folder whether it builds the site there. The first that does counts.
static GENERATORS: [Recognise; 1] = [NoGenerator::recognise];

type Recognise = fn(root: &Path, files: &dyn Files) -> Option<Box<dyn Generator>>;

/// Paths are from the root. The defaults describe files that are served as they lie.
pub trait Generator: Send + Sync {
    /// Whether a file is read for links, or a folder entered. Others are still targets.
    fn is_source(&self, _path: &Path) -> bool {
        true
    }

    /// The path at which a source is published.
    fn published_path<'a>(&self, source: &'a Path) -> Cow<'a, Path> {
        source.into()
    }

    /// The inverse: the source that is published at a URL's path, if it does not lie there.
    fn source_at(&self, _site: &Site, _url_path: &str) -> Option<FileId> {
        None
    }

    /// What a link on `page` means by a name.
    fn named(&self, _site: &Site, _page: FileId, _name: &str) -> Target {
        Target::Unknown
    }

    /// The anchor that a heading gets, if headings get any.
    fn slug(&self, _heading: &str) -> Option<String> {
        None
    }

    /// Whether the build may make a URL's path although no source shows it, as for a feed.
    fn may_make(&self, _url_path: &str) -> bool {
        false
    }
}

pub fn recognise(root: &Path, files: &dyn Files) -> Box<dyn Generator> {
    let found = GENERATORS.iter().find_map(|recognise| recognise(root, files));
    found.unwrap_or_else(|| Box::new(NoGenerator))
}
