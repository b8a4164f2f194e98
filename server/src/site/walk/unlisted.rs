//! Files that lie in a site's folder, but are not for its readers unless a link leads there.

use crate::site::{FileId, Site};

const ERROR_PAGES: [&str; 15] = [
    "400",
    "401",
    "403",
    "404",
    "405",
    "410",
    "429",
    "40x",
    "500",
    "502",
    "503",
    "504",
    "50x",
    "not-found",
    "_not-found",
];

impl Site {
    /// Whether the user gave the file as a source.
    pub fn is_named(&self, file: FileId) -> bool {
        self.reach.named.contains(self.path(file))
    }

    /// Whether its name or a folder's starts with a dot, and the user did not name that.
    pub fn is_hidden(&self, file: FileId) -> bool {
        let has_dot =
            |entry| self.file_name(entry).starts_with(b".") && self.file_name(entry) != b"..";
        let mut entries = [file].into_iter().chain(self.ancestors(file));
        entries.any(|entry| has_dot(entry) && !self.is_named(entry))
    }

    /// `404.html`, `fr/500/index.html` and the like, unless the user named it.
    pub fn is_error_page(&self, file: FileId) -> bool {
        let is_index = self.hosting.is_index_name(self.file_name(file));
        let entry = if is_index { self.parent(file) } else { file };
        let stem = self.path(entry).file_stem().unwrap_or_default();
        self.is_on_disk()
            && ERROR_PAGES.iter().any(|name| stem == *name)
            && !self.is_named(entry)
            && !self.is_named(file)
    }
}
