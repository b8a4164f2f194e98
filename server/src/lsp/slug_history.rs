//! The slugs that the headings of an open document have had, and what each is called now.

use foldhash::{HashMap, HashSet};
use ropey::Rope;

use super::lineage::{HeadingId, Lineage};
use crate::language::page::{Anchor, AnchorOrigin, Page};
use crate::site::Document;

#[derive(Default)]
pub struct SlugHistory {
    /// The text as it was opened, until it is first followed. Typing may come before that.
    opened: Option<Rope>,
    lineage: Lineage,
    /// One of each for every heading, in the order of the text.
    ids: Vec<HeadingId>,
    slugs: Vec<String>,
    /// The heading that links to a slug were written for, even if another has the slug now.
    owners: HashMap<String, HeadingId>,
    /// The last holder of each slug, which may only have been typed on the way to another.
    holders: HashMap<String, HeadingId>,
}

/// A page's slugs on either side of a rename, which takes its links along by itself.
#[derive(Default)]
pub struct SlugChange {
    before: Vec<String>,
    after: Vec<String>,
}

impl SlugChange {
    pub fn new(before: &Page, after: &Page) -> Self {
        Self { before: slugs(before), after: slugs(after) }
    }

    /// Whether it is made, or undone, by going from `old` to `new`.
    fn explains(&self, old: &[String], new: &[String]) -> bool {
        (self.before == old && self.after == new) || (self.after == old && self.before == new)
    }
}

impl SlugHistory {
    pub fn new(opened: Rope) -> Self {
        Self { opened: Some(opened), ..Self::default() }
    }

    /// A keystroke that changes no slug costs one comparison for each heading.
    pub fn follow(
        &mut self,
        document: &Document,
        last_edit: Option<usize>,
        last_rename: &SlugChange,
    ) {
        if let Some(opened) = self.opened.take() {
            if opened == document.text {
                self.advance(document.text, &document.page, None);
            } else {
                let text = String::from(opened);
                self.advance(&text, &document.language.scan(&text), None);
            }
            self.links_have_followed();
        }
        if headings(&document.page).map(|heading| &heading.name).ne(&self.slugs) {
            let old_slugs = self.slugs.clone();
            self.advance(document.text, &document.page, last_edit);
            if last_rename.explains(&old_slugs, &self.slugs) {
                self.links_have_followed();
            }
        }
    }

    /// The present slug for each former one.
    pub fn renames(&self) -> HashMap<String, String> {
        let present: HashMap<_, _> = self.ids.iter().zip(&self.slugs).collect();
        let held: HashSet<_> = self.slugs.iter().collect();
        let unowned =
            |(slug, _): &(&String, _)| !held.contains(slug) && !self.owners.contains_key(*slug);
        let mut renames = HashMap::default();
        for (old, id) in self.owners.iter().chain(self.holders.iter().filter(unowned)) {
            if let Some(&new) = present.get(id)
                && new != old
                && !new.is_empty()
            {
                renames.insert(old.clone(), new.clone());
            }
        }
        renames
    }

    /// From here on, a link to a present slug means the heading that has it.
    pub fn links_have_followed(&mut self) {
        self.owners.extend(self.slugs.iter().cloned().zip(self.ids.iter().copied()));
    }

    /// A saved slug is no longer on the way to another.
    pub fn saved(&mut self) {
        for (slug, &id) in self.slugs.iter().zip(&self.ids) {
            self.owners.entry(slug.clone()).or_insert(id);
        }
    }

    fn advance(&mut self, text: &str, page: &Page, last_edit: Option<usize>) {
        let wordings: Vec<_> = headings(page).map(|heading| &text[heading.span]).collect();
        let is_before_edit = |heading: &&Anchor| last_edit.is_none_or(|at| heading.tag.end < at);
        let before_edit = headings(page).take_while(is_before_edit).count();
        let old_ids = std::mem::replace(&mut self.ids, self.lineage.follow(&wordings, before_edit));
        let old_slugs = std::mem::replace(&mut self.slugs, slugs(page));
        self.holders.extend(old_slugs.into_iter().zip(old_ids));
    }
}

pub fn headings<'a>(page: &'a Page) -> impl Iterator<Item = &'a Anchor<'a>> {
    page.anchors.iter().filter(|anchor| anchor.origin == AnchorOrigin::Slug)
}

fn slugs(page: &Page) -> Vec<String> {
    headings(page).map(|heading| heading.name.to_string()).collect()
}
