//! Server-side includes: the anchors that they bring, and the parts that they make of pages.

use foldhash::HashMap;

use super::{Anchors, FileId, Site, Target};
use crate::language::html::{self, Dialect};
use crate::language::page::{LinkKind, Page};

impl Site {
    /// A page's anchors, with those of all that the server pastes into it.
    pub(super) fn served_anchors(&self, file: FileId, page: &Page) -> Anchors {
        if page.links.iter().all(|link| link.kind != LinkKind::Include) {
            return Anchors::of(page);
        }
        let parts = self.parts(file, page);
        let own = page.anchors.iter().map(|anchor| &*anchor.name);
        Anchors::named(own.chain(parts.values().flatten().map(String::as_str)))
    }

    /// Whether a page's links look broken, and may well work in the pages that include it.
    pub(super) fn is_misread_part(&self, file: FileId, page: &Page, targets: &[Target]) -> bool {
        let is_in_doubt = targets.iter().any(|target| matches!(target, Target::Missing(_)))
            || (page.raw_title.is_none() && page.links.iter().any(|it| it.url.starts_with('#')));
        is_in_doubt && !self.server_includers(file).is_empty()
    }

    pub(super) fn parts_of(&self, file: FileId) -> HashMap<FileId, Vec<String>> {
        self.parts(file, &html::scan(&self.text(file).unwrap_or_default(), Dialect::Html))
    }

    /// The files that `page` includes at any depth, each with the names of its anchors.
    fn parts(&self, file: FileId, page: &Page) -> HashMap<FileId, Vec<String>> {
        let mut parts = HashMap::default();
        let mut pending = self.included(file, page);
        while let Some(part) = pending.pop() {
            if part == file || parts.contains_key(&part) {
                continue;
            }
            let text = self.text(part).unwrap_or_default();
            let page = html::scan(&text, Dialect::Html);
            pending.extend(self.included(part, &page));
            parts.insert(part, page.anchors.iter().map(|it| it.name.to_string()).collect());
        }
        parts
    }

    fn included(&self, file: FileId, page: &Page) -> Vec<FileId> {
        let base = self.base(file, None);
        let includes = page.links.iter().filter(|link| link.kind == LinkKind::Include);
        includes.filter_map(|link| self.resolve(&base, &link.url).file()).collect()
    }
}
