//! Which folder `/` means, where nobody named the root.

use std::path::PathBuf;

use url::Url;

use super::{Document, FileId, ROOT, SampledLinks, Site};
use crate::language::page::Link;

/// Which pages around a folder are searched for links into it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Around {
    /// Those that lie in the folder above.
    OwnPages,
    /// Those in its other subfolders too.
    Subfolders,
}

impl Site {
    /// The folder that `/` means on a page. With an inferred root that is the outermost on the way
    /// to the page that holds an index page, so that `public/` in a repository just works, unless
    /// the links show that the site starts higher.
    pub fn web_root(&self, page: FileId) -> FileId {
        // Extra roots are placed from the root.
        if !self.serving.is_inferred || !self.serving.mounts.is_empty() {
            return ROOT;
        }
        if let Some(published) = &self.serving.published
            && let Some(folder) = self.ancestors(page).find(|&a| self.path(a) == published)
        {
            return folder;
        }
        if self.has_home(ROOT) {
            return ROOT;
        }
        let home = self.ancestors(page).filter(|&folder| self.has_home(folder)).last();
        self.web_root_of_folder(home.unwrap_or(self.parent(page))).unwrap_or(ROOT)
    }

    /// Whether a folder serves an index page. A README is no sign of a site.
    pub fn has_home(&self, folder: FileId) -> bool {
        self.index_page(folder).is_some_and(|index| !self.file_name(index).ends_with(b".md"))
    }

    pub fn lies_in(&self, file: FileId, folder: FileId) -> bool {
        self.ancestors(file).any(|above| above == folder)
    }

    /// How many of the sample's links from the root work if `root` is served.
    pub fn working_from(&self, root: FileId, sample: &SampledLinks) -> usize {
        sample.from_root.iter().filter(|path| self.look_up(root, path).file().is_some()).count()
    }

    /// Whether some pages in `above`, which holds `folder`, link into it.
    pub fn is_linked_from(&self, folder: FileId, above: FileId, around: Around) -> bool {
        const MOST_OWN_PAGES: usize = 32;
        const MOST_SUBFOLDERS: usize = 32;

        let links_in = |pages: Vec<FileId>| {
            let sample = self.sample_links(&pages);
            let from_root = sample.from_root.iter().filter_map(|p| self.look_up(above, p).file());
            from_root.chain(sample.relative.iter().copied()).any(|file| self.lies_in(file, folder))
        };
        if links_in(self.some_pages_in(above, MOST_OWN_PAGES)) {
            return true;
        }
        if around == Around::OwnPages {
            return false;
        }
        let mut beside = self.subfolders(above);
        beside.retain(|&other| other != folder && !self.lies_in(folder, other));
        beside.into_iter().take(MOST_SUBFOLDERS).any(|other| links_in(self.some_pages_below(other)))
    }

    /// `None` if neither the folder nor one above it holds a page.
    fn web_root_of_folder(&self, folder: FileId) -> Option<FileId> {
        if let Some(known) = self.web_roots.get(&folder) {
            return *known;
        }
        let holds_pages = || !self.some_pages_in(folder, 1).is_empty();
        let root = if folder == ROOT {
            holds_pages().then_some(ROOT)
        } else if self.has_home(folder) {
            Some(self.likeliest_root(folder, folder))
        } else {
            let of_parent = self.web_root_of_folder(self.parent(folder));
            of_parent.or_else(|| holds_pages().then(|| self.likeliest_root(folder, ROOT)))
        };
        *self.web_roots.entry(folder).or_insert(root)
    }

    /// The folder or one above it: that from which most links work, and without a winner `usual`.
    fn likeliest_root(&self, folder: FileId, usual: FileId) -> FileId {
        let sample = self.sample_links(&self.some_pages_below(folder));
        let working = |root| self.working_from(root, &sample);
        let mut best = usual;
        for root in [folder].into_iter().chain(self.ancestors(folder)) {
            // Pages that link to each other are one site.
            let is_one_site = || {
                let is_beyond = |&file: &FileId| {
                    self.is_page(file) && self.lies_in(file, root) && !self.lies_in(file, best)
                };
                self.lies_in(best, root)
                    && (sample.relative.iter().any(is_beyond)
                        || self.is_linked_from(best, root, Around::OwnPages))
            };
            if working(root) > working(best) || (working(root) == working(best) && is_one_site()) {
                best = root;
            }
        }
        best
    }
}

impl Document<'_> {
    /// The file that a link reaches on disk by climbing out of an inferred root.
    pub fn file_above_root(&self, link: &Link) -> Option<PathBuf> {
        let site = self.site;
        let may_climb_out = site.serving.is_inferred
            && link.url.starts_with('.')
            && link.url.matches("..").count() >= site.ancestors(self.file).count();
        if !may_climb_out {
            return None;
        }
        let own = Url::from_file_path(site.absolute_path(self.file)).ok()?;
        let path = own.join(&link.url).ok()?.to_file_path().ok()?;
        let is_served = |path: &PathBuf| site.files().kind(path).is_served();
        let indexes = site.serving.index_names().map(|name| path.join(name));
        [path.clone()]
            .into_iter()
            .chain(indexes)
            .find(|p| !p.starts_with(site.root()) && is_served(p))
    }
}
