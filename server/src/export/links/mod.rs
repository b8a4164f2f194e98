//! Link lists: each page's links, filtered and tidied.

mod csv;
pub mod html;
mod json;
mod sieve;
mod text;
mod tidy;
mod wrap;

use std::collections::BTreeMap;

pub use self::csv::write as write_csv;
pub use self::json::write as write_json;
pub use self::sieve::{Dropped, Sieve};
pub use self::text::write as write_text;
pub use self::tidy::{questions, section};

use crate::text::count;

#[derive(Default)]
pub struct LinkList {
    pub sections: Vec<Section>,
    /// What was left out, a sentence each.
    pub notes: Vec<String>,
}

/// The links of one page.
#[derive(Default)]
pub struct Section {
    /// The page's URL, or its path from the current folder.
    pub source: String,
    pub title: Option<String>,
    /// Addresses that a custom list shows in place of the source's.
    pub shown: Vec<String>,
    /// Other text that a custom list shows with it.
    pub captions: Vec<String>,
    pub markup: Markup,
    pub links: Vec<Item>,
    /// Why each of the other links is not listed.
    pub dropped: Vec<Dropped>,
}

/// The user's own additions, which alone are written as they are.
#[derive(Clone, Default)]
pub struct Markup {
    pub prepend: String,
    pub append: String,
    pub attribute: String,
}

pub struct Item {
    pub text: String,
    pub url: String,
    /// In the source, from 1.
    pub line: usize,
    /// The text in lines, if it is too wide for one.
    pub wrapped: Vec<String>,
    pub breaks_a_word: bool,
}

impl LinkList {
    /// What the options did to the links, a sentence each.
    pub fn changes(&self) -> Vec<String> {
        let mut dropped = BTreeMap::<Dropped, usize>::new();
        self.sections
            .iter()
            .flat_map(|section| &section.dropped)
            .for_each(|&why| *dropped.entry(why).or_default() += 1);
        let dropped = dropped
            .into_iter()
            .map(|(why, links)| format!("{} {}", count(links, "link"), why.describe()));
        let broken_words = self.broken_words().count();
        let broken_words = (broken_words > 0).then(|| {
            format!("{} broken within a word to fit the width", count(broken_words, "link text"))
        });
        dropped.chain(broken_words).collect()
    }

    /// The links whose text had to be broken within a word.
    pub fn broken_words(&self) -> impl Iterator<Item = (&Section, &Item)> {
        let links = self
            .sections
            .iter()
            .flat_map(|section| section.links.iter().map(move |link| (section, link)));
        links.filter(|(_, link)| link.breaks_a_word)
    }
}

impl Section {
    /// The addresses that stand over the section.
    pub fn addresses(&self) -> &[String] {
        if self.shown.is_empty() { std::slice::from_ref(&self.source) } else { &self.shown }
    }
}

impl Item {
    pub fn lines(&self) -> &[String] {
        if self.wrapped.is_empty() { std::slice::from_ref(&self.text) } else { &self.wrapped }
    }
}
