//! A few pages that stand for a folder, where reading all of them would cost too much.

use std::collections::VecDeque;

use foldhash::HashSet;

use rayon::prelude::*;

use super::escape_name;
use super::{FileId, Kind, ROOT, Site, Style, base_url};
use crate::language::page::{Page, UrlParts};
use crate::language::{is_template_name, unread_language};

const PAGES_OF_TOP: usize = 8;
const PAGES_OF_SUBFOLDER: usize = 2;
const MOST_PAGES: usize = 20;
const MOST_FOLDERS: usize = 24;
/// Enough to hold a page's navigation.
const MOST_LINKS: usize = 200;

/// Which pages around a folder are searched for links into it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Around {
    /// Those that lie in the folder above.
    OwnPages,
    /// Those in its other subfolders too.
    Subfolders,
    /// Every page in it and below it, in any language.
    Everything,
}

/// Where some pages' links lead, in so far as that does not depend on the root.
#[derive(Default)]
pub struct SampledLinks {
    /// The files that relative links reach.
    pub relative: HashSet<FileId>,
    /// The paths of the site's other links, from the slash that stands for the root.
    pub from_root: HashSet<String>,
}

/// Looks at a few pages.
#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    site: &'a Site,
}

impl Site {
    pub fn sampler(&self) -> Sampler<'_> {
        Sampler { site: self }
    }
}

impl Sampler<'_> {
    /// The index page and a spread of the folder's own pages.
    pub fn some_pages_in(self, folder: FileId, most: usize) -> Vec<FileId> {
        let index = self.site.index_page(folder).filter(|&index| self.is_served_page(index));
        let mut pages = self.site.children(folder);
        pages.retain(|&file| {
            self.is_served_page(file) && self.site.kind(file) == Kind::File && Some(file) != index
        });
        let sample = index.into_iter().chain(spread(pages, most));
        sample.filter(|&page| self.site.is_read(page)).take(most).collect()
    }

    /// Markdown says nothing of how a site is served.
    fn is_served_page(self, file: FileId) -> bool {
        !self.site.is_source(file) && self.site.is_page(file)
    }

    /// Some pages of a folder and of the nearest folders in it.
    pub fn some_pages_below(self, top: FileId) -> Vec<FileId> {
        let mut pages = self.some_pages_in(top, PAGES_OF_TOP);
        let mut folders = VecDeque::from_iter(spread(self.subfolders(top), PAGES_OF_TOP));
        for _ in 0..MOST_FOLDERS {
            let Some(folder) = folders.pop_front() else { break };
            pages.extend(self.some_pages_in(folder, PAGES_OF_SUBFOLDER));
            if pages.len() >= MOST_PAGES {
                break;
            }
            folders.extend(spread(self.subfolders(folder), PAGES_OF_SUBFOLDER));
        }
        pages
    }

    /// The folders in a folder that are read, and neither hidden nor symbolic links.
    pub fn subfolders(self, folder: FileId) -> Vec<FileId> {
        let mut folders = self.site.children(folder);
        folders.retain(|&child| {
            self.site.kind(child) == Kind::Folder
                && self.site.is_read(child)
                && !self.site.file_name(child).starts_with(b".")
        });
        folders
    }

    /// Scans a page without resolving its links, which would need the root.
    pub fn peek<T>(self, page: FileId, job: impl FnOnce(&str, &Page) -> T) -> Option<T> {
        let text = self.site.text(page).ok()?;
        Some(job(&text, &self.site.language(page)?.scan(&text)))
    }

    pub fn sample_links(self, pages: &[FileId]) -> SampledLinks {
        self.links_of(pages, MOST_LINKS)
    }

    fn links_of(self, pages: &[FileId], most_links: usize) -> SampledLinks {
        let mut sample = SampledLinks::default();
        for &file in pages {
            self.peek(file, |_, page| self.add_links(file, page, most_links, &mut sample));
        }
        sample
    }

    fn add_links(self, file: FileId, page: &Page, most_links: usize, sample: &mut SampledLinks) {
        let own = self.site.hosting.url_of(self.site.path(file));
        let written_base = page.base.as_ref().map(|base| &*base.url);
        let base = base_url(&own, written_base).unwrap_or(own);
        let is_relative = |url| Style::of(url) == Style::Relative;
        let addresses = page.links.iter().map(|link| link.split_fragment().0);
        let mut seen = HashSet::default();
        let distinct =
            addresses.filter(|&url| !UrlParts::new(url).is_pathless() && seen.insert(url));
        for written in distinct.take(most_links) {
            let Ok(url) = base.join(written) else { continue };
            let Some(path) = self.site.hosting.path_within(&url) else { continue };
            if is_relative(written) && written_base.is_none_or(is_relative) {
                sample.relative.extend(self.site.router().look_up(ROOT, path).file());
            } else {
                sample.from_root.insert(path.to_owned());
            }
        }
    }

    /// How many of the sample's links from the root work if `root` is served.
    pub fn working_from(self, root: FileId, sample: &SampledLinks) -> usize {
        let works = |path: &&String| self.site.router().look_up(root, path).file().is_some();
        sample.from_root.iter().filter(works).count()
    }

    /// Whether any page in `above` and outside `folder` has the folder's name in a path.
    fn any_page_names(self, folder: FileId, above: FileId) -> bool {
        let site = self.site;
        let name = String::from_utf8_lossy(site.file_name(folder));
        let spellings = [name.to_string(), escape_name(name.as_bytes())];
        let names_it = |text: String| {
            let mut found = spellings.iter().flat_map(|name| text.match_indices(name.as_str()));
            found.any(|(at, name)| {
                text[..at].ends_with(['/', '"', '\'', '=', '(', '<', ' ', ':'])
                    && text[at + name.len()..].starts_with(['/', '"', '\'', '>', ')'])
            })
        };
        let links_in = |&file: &FileId| {
            let name = site.file_name(file);
            if site.lies_in(file, folder)
                || !(site.has_links(file)
                    || is_template_name(name)
                    || unread_language(name).is_some())
            {
                return false;
            }
            site.text(file).is_ok_and(names_it)
                && (!site.has_links(file) || self.link_into(&[file], usize::MAX, folder, above))
        };
        site.walk(&[above]).files.par_iter().any(links_in)
    }

    fn link_into(self, pages: &[FileId], most_links: usize, folder: FileId, above: FileId) -> bool {
        let sample = self.links_of(pages, most_links);
        let router = self.site.router();
        let from_root =
            sample.from_root.iter().filter_map(|path| router.look_up(above, path).file());
        from_root.chain(sample.relative.iter().copied()).any(|file| self.site.lies_in(file, folder))
    }

    /// Whether some pages in `above`, which holds `folder`, link into it.
    pub fn is_linked_from(self, folder: FileId, above: FileId, around: Around) -> bool {
        const MOST_OWN_PAGES: usize = 32;
        const MOST_SUBFOLDERS: usize = 32;

        let links_in = |pages: Vec<FileId>| self.link_into(&pages, MOST_LINKS, folder, above);
        if links_in(self.some_pages_in(above, MOST_OWN_PAGES)) {
            return true;
        }
        if let Some(readme) = self.site.readme(above)
            && self.some_pages_below(folder).is_empty()
            && links_in(vec![readme])
        {
            return true;
        }
        match around {
            Around::OwnPages => return false,
            Around::Everything => return self.any_page_names(folder, above),
            Around::Subfolders => {}
        }
        let mut beside = self.subfolders(above);
        beside.retain(|&other| other != folder && !self.site.lies_in(folder, other));
        beside.into_iter().take(MOST_SUBFOLDERS).any(|other| links_in(self.some_pages_below(other)))
    }

    /// The folder or one above it: that from which most links work, and without a winner `usual`.
    pub(super) fn likeliest_root(self, folder: FileId, usual: FileId) -> FileId {
        let sample = self.sample_links(&self.some_pages_below(folder));
        let working = |root| self.working_from(root, &sample);
        let mut best = usual;
        for root in [folder].into_iter().chain(self.site.ancestors(folder)) {
            // Pages that link to each other are one site.
            let is_one_site = || {
                let is_beyond = |&file: &FileId| {
                    self.is_served_page(file)
                        && self.site.lies_in(file, root)
                        && !self.site.lies_in(file, best)
                };
                self.site.lies_in(best, root)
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

fn spread(files: Vec<FileId>, most: usize) -> impl Iterator<Item = FileId> {
    let step = files.len().div_ceil(most).max(1);
    files.into_iter().step_by(step)
}
