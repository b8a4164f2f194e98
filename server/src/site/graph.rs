//! Walks along links. Needs [`Retention::Graph`], and a [`Site::survey`] first.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{FileId, ROOT, Retention, Site};
use crate::progress::{Cancelled, Progress};

/// How many links lie between an entry page and each file that can be reached.
pub type Reached = HashMap<FileId, usize>;

/// Who links to what.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    site: &'a Site,
}

impl Site {
    pub fn graph(&self) -> Graph<'_> {
        Graph { site: self }
    }
}

impl Graph<'_> {
    /// Where visitors come in when nobody says otherwise: the index page of each web root, else
    /// the README.
    pub fn home_pages(self) -> Vec<FileId> {
        if let Some(log) = self.site.crawl_log() {
            let mut seen = HashSet::default();
            let files = log.roots.iter().filter_map(|root| root.file);
            return files.filter(|&file| seen.insert(file)).collect();
        }
        let built = self.site.publications_of(&self.site.all_files());
        let homes: Vec<_> =
            built.iter().filter_map(|publication| publication.home_page()).collect();
        if !homes.is_empty() {
            return homes;
        }
        if let Some(home) = self.site.index_page(ROOT) {
            return vec![home];
        }
        let is_home = |&file: &FileId| self.site.index_page(self.site.web_root(file)) == Some(file);
        let files = self.site.all_files();
        let homes: Vec<_> = files.iter().copied().filter(is_home).collect();
        if homes.is_empty() { Vec::from_iter(self.readme()) } else { homes }
    }

    /// The root's README, if it is read.
    pub fn readme(self) -> Option<FileId> {
        self.site.readme(ROOT).filter(|&readme| self.site.is_page(readme))
    }

    pub fn reached_from(self, entries: &[FileId]) -> Reached {
        let mut depths: Reached = entries.iter().map(|&entry| (entry, 0)).collect();
        let mut queue: VecDeque<_> = entries.iter().map(|&entry| (entry, 0)).collect();
        while let Some((file, depth)) = queue.pop_front() {
            for edge in self.site.outline(file).iter().flat_map(|outline| &outline.edges) {
                depths.entry(edge.target).or_insert_with(|| {
                    queue.push_back((edge.target, depth + 1));
                    depth + 1
                });
            }
        }
        depths
    }

    /// Every file that `documents` link to. It reads them again, and so needs no outlines.
    pub fn linked_from(
        self,
        documents: &[FileId],
        progress: &Progress,
    ) -> Result<HashSet<FileId>, Cancelled> {
        let linked = parking_lot::Mutex::new(HashSet::default());
        progress.grow(documents.len());
        self.site.open_each(documents, progress, |document| {
            linked.lock().extend(document.targets.iter().filter_map(|target| target.file()));
        })?;
        Ok(linked.into_inner())
    }

    /// The other files that link to `target`, in the order of their paths.
    pub fn referrers(self, target: FileId) -> Vec<FileId> {
        let mut files = match self.site.retention {
            Retention::Live => self.site.node(target).state.read().linked_from.clone(),
            _ => self.site.all_files().to_vec(),
        };
        let links_there =
            |file| self.site.known_outline(file).is_some_and(|o| !o.edges_to(target).is_empty());
        files.retain(|&file| file != target && links_there(file));
        files.sort_unstable_by_key(|&file| self.site.path(file).as_os_str());
        files.dedup();
        files
    }

    /// Whether outlines tell who links to a file, so that not every page has to be opened.
    pub fn knows_every_edge(self) -> bool {
        self.site.retention >= Retention::Graph
    }
}
