//! Walks along links. Needs [`Detail::Graph`], and a [`Site::survey`] first.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{Detail, FileId, ROOT, Site};
use crate::progress::{Cancelled, Progress};

/// How many links lie between an entry page and each file that can be reached.
pub type Reached = HashMap<FileId, usize>;

impl Site {
    /// Where visitors come in when nobody says otherwise: the index page of each web root.
    pub fn home_pages(&self) -> Vec<FileId> {
        if let Some(log) = self.crawl_log() {
            let mut seen = HashSet::default();
            return log
                .roots
                .iter()
                .filter_map(|root| root.file)
                .filter(|&file| seen.insert(file))
                .collect();
        }
        if let Some(home) = self.index_page(ROOT) {
            return vec![home];
        }
        let is_home = |&file: &FileId| self.index_page(self.web_root(file)) == Some(file);
        self.all_files().iter().copied().filter(is_home).collect()
    }

    pub fn reached_from(&self, entries: &[FileId]) -> Reached {
        let mut depths: Reached = entries.iter().map(|&entry| (entry, 0)).collect();
        let mut queue: VecDeque<_> = entries.iter().map(|&entry| (entry, 0)).collect();
        while let Some((file, depth)) = queue.pop_front() {
            for edge in self.outline(file).iter().flat_map(|outline| &outline.edges) {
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
        &self,
        documents: &[FileId],
        progress: &Progress,
    ) -> Result<HashSet<FileId>, Cancelled> {
        let linked = parking_lot::Mutex::new(HashSet::default());
        progress.grow(documents.len());
        self.open_each(documents, progress, |document| {
            linked.lock().extend(document.targets.iter().filter_map(|target| target.file()));
        })?;
        Ok(linked.into_inner())
    }

    /// The other files that link to `target`, in the order of their paths.
    pub fn referrers(&self, target: FileId) -> Vec<FileId> {
        let mut files = match self.detail {
            Detail::Live => self.node(target).state.read().linked_from.clone(),
            _ => self.all_files().to_vec(),
        };
        let links_there =
            |file| self.known_outline(file).is_some_and(|o| !o.edges_to(target).is_empty());
        files.retain(|&file| file != target && links_there(file));
        files.sort_unstable_by_key(|&file| self.path(file).as_os_str());
        files.dedup();
        files
    }
}
