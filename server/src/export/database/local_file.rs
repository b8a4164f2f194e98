//! The address under which the database knows a file of an indexed folder.

use url::Url;

use crate::language::page::UrlParts;
use crate::site::{Document, FileId, Site};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct LocalFile {
    pub file: FileId,
    /// Whether it is a Markdown page or a file that one names by its path, which no server need have.
    is_in_repository: bool,
}

impl LocalFile {
    pub fn new(site: &Site, file: FileId) -> Self {
        Self { file, is_in_repository: site.is_source(file) && site.is_page(file) }
    }

    /// The file or the missing path that a link leads to.
    pub fn target_of(document: &Document, link: usize) -> Option<Self> {
        let mut local = Self::new(document.site, document.targets[link].local()?);
        // An HTML page has one address, so that all links to it meet.
        local.is_in_repository |= document.base.is_in_repository()
            && !document.site.is_page(local.file)
            && UrlParts::new(&document.page.links[link].url).origin.is_empty();
        Some(local)
    }

    pub fn exists(self, site: &Site) -> bool {
        site.kind(self.file).is_served() || self.is_listed_folder(site)
    }

    /// Its public URL, else its `file:` URL.
    pub fn address(self, site: &Site) -> Url {
        if site.hosting.public_url().is_some() && !self.is_in_repository {
            return site.url(self.file);
        }
        let path = site.absolute_path(self.file);
        // The slash keeps it apart from the same folder as HTML misses it.
        let url = if self.is_listed_folder(site) {
            Url::from_directory_path(path)
        } else {
            Url::from_file_path(path)
        };
        url.unwrap_or_else(|()| site.url(self.file))
    }

    fn is_listed_folder(self, site: &Site) -> bool {
        self.is_in_repository && site.kind(self.file).is_folder()
    }
}
