use std::path::Path;

use crate::site::{FileId, ROOT, Site};
use crate::source::shown_name;

/// Names files as a user would from one folder.
pub struct FileNames<'a> {
    site: &'a Site,
    folder: &'a Path,
    /// The root with its slash, where all names simply start with that.
    prefix: Option<String>,
}

impl<'a> FileNames<'a> {
    pub fn new(site: &'a Site, folder: &'a Path) -> Self {
        let prefix = match site.root() {
            root if !site.is_on_disk() || root == folder => Some(String::new()),
            root if folder.starts_with(root) => None,
            root => Some(shown_name(root, folder) + "/"),
        };
        Self { site, folder, prefix }
    }

    pub fn of(&self, file: FileId) -> String {
        match &self.prefix {
            Some(_) if file == ROOT && !self.site.is_on_disk() => self.site.hosting.url.to_string(),
            Some(prefix) if file != ROOT && self.site.extra_root_of(file).is_none() => {
                format!("{prefix}{}", self.site.name(file))
            }
            _ => shown_name(&self.site.absolute_path(file), self.folder),
        }
    }
}
