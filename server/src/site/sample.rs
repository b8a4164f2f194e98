//! A few pages that stand for a folder, where reading all of them would cost too much.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::{FileId, Kind, ROOT, Site, Style, base_url};
use crate::language::page::{Page, UrlParts};

const PAGES_OF_TOP: usize = 8;
const PAGES_OF_SUBFOLDER: usize = 2;
const MOST_PAGES: usize = 20;
const MOST_FOLDERS: usize = 24;

/// Where some pages' links lead, in so far as that does not depend on the root.
#[derive(Default)]
pub struct SampledLinks {
    /// The files that relative links reach.
    pub relative: HashSet<FileId>,
    /// The paths of the site's other links, from the slash that stands for the root.
    pub from_root: HashSet<String>,
}

impl Site {
    /// The index page and a spread of the folder's own pages.
    pub fn some_pages_in(&self, folder: FileId, most: usize) -> Vec<FileId> {
        let index = self.index_page(folder).filter(|&index| self.is_page(index));
        let mut pages = self.children(folder);
        pages.retain(|&file| {
            self.is_page(file) && self.kind(file) == Kind::File && Some(file) != index
        });
        let sample = index.into_iter().chain(spread(pages, most));
        sample.filter(|&page| self.is_read(page)).take(most).collect()
    }

    /// Some pages of a folder and of the nearest folders in it.
    pub fn some_pages_below(&self, top: FileId) -> Vec<FileId> {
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
    pub fn subfolders(&self, folder: FileId) -> Vec<FileId> {
        let mut folders = self.children(folder);
        folders.retain(|&child| {
            self.kind(child) == Kind::Folder
                && self.is_read(child)
                && !self.file_name(child).starts_with(b".")
        });
        folders
    }

    /// Scans a page without resolving its links, which would need the root.
    pub fn peek<T>(&self, page: FileId, job: impl FnOnce(&str, &Page) -> T) -> Option<T> {
        let text = self.text(page).ok()?;
        Some(job(&text, &self.format(page)?.scan(&text)))
    }

    pub fn sample_links(&self, pages: &[FileId]) -> SampledLinks {
        let mut sample = SampledLinks::default();
        for &file in pages {
            self.peek(file, |_, page| self.add_links(file, page, &mut sample));
        }
        sample
    }

    fn add_links(&self, file: FileId, page: &Page, sample: &mut SampledLinks) {
        /// Enough to hold a page's navigation.
        const MOST_LINKS: usize = 200;

        let own = self.serving.url_of(self.path(file));
        let written_base = page.base.as_ref().map(|base| &*base.url);
        let base = base_url(&own, written_base).unwrap_or(own);
        let is_relative = |url| Style::of(url) == Style::Relative;
        let addresses = page.links.iter().map(|link| link.split_fragment().0);
        let mut seen = HashSet::default();
        let distinct =
            addresses.filter(|&url| !UrlParts::new(url).is_pathless() && seen.insert(url));
        for written in distinct.take(MOST_LINKS) {
            let Ok(url) = base.join(written) else { continue };
            let Some(path) = self.serving.path_within(&url) else { continue };
            if is_relative(written) && written_base.is_none_or(is_relative) {
                sample.relative.extend(self.look_up(ROOT, path).file());
            } else {
                sample.from_root.insert(path.to_owned());
            }
        }
    }
}

fn spread(files: Vec<FileId>, most: usize) -> impl Iterator<Item = FileId> {
    let step = files.len().div_ceil(most).max(1);
    files.into_iter().step_by(step)
}
