//! Which links are kept. The list, the map and the crawl all ask here.

use std::borrow::Cow;

use foldhash::HashSet;
use url::Url;

use super::clickable::{Clickable, clickable};
use crate::config::{LinkOptions, LinkSwitches, Options, SieveOptions};
use crate::language::page::Wording;
use crate::site::{Document, Hosting, Target};

pub struct Sieve {
    pub(super) options: LinkOptions,
    pub switches: LinkSwitches,
    pub(super) wording: Wording,
    is_active: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dropped {
    Excluded,
    OffSite,
    Mailto,
    Navigation,
    Contact,
    Duplicate,
    Generic,
}

impl Sieve {
    pub fn new(options: &Options) -> Self {
        let links = &options.documents.links;
        Self {
            options: links.clone(),
            switches: links.switches(),
            wording: Wording::new(&options.rules.words),
            is_active: links.sieve != SieveOptions::default() || options.filter.has_exclusions(),
        }
    }

    /// Why a link is dropped, if its text alone tells. That is all a crawl knows before it follows one.
    pub fn by_text(&self, text: &str) -> Option<Dropped> {
        if self.switches.exclude_navigation && self.wording.is_navigation(text) {
            return Some(Dropped::Navigation);
        }
        (self.switches.exclude_contact && self.wording.is_contact(text)).then_some(Dropped::Contact)
    }

    /// The indexes of a page's dropped links, in order.
    pub fn dropped(&self, document: &Document) -> Vec<usize> {
        if !self.is_active {
            return Vec::new();
        }
        let (kept, dropped): (Vec<_>, Vec<_>) =
            self.sift(document).into_iter().partition(|(reason, _)| reason.is_none());
        // A definition stays while any of its uses does.
        let kept: HashSet<_> = kept.iter().map(|(_, shown)| shown.link).collect();
        let mut dropped: Vec<_> = dropped.iter().map(|(_, shown)| shown.link).collect();
        dropped.retain(|link| !kept.contains(link));
        dropped.sort_unstable();
        dropped
    }

    /// Whether a text is to get its target's title.
    pub(super) fn wants_title(&self, text: &str) -> bool {
        self.switches.exclude_generic && (text.is_empty() || self.wording.is_generic(text))
    }

    /// Every clickable link, with the reason if it is dropped.
    pub(super) fn sift<'a>(&self, document: &'a Document) -> Vec<(Option<Dropped>, Clickable<'a>)> {
        let mut seen = HashSet::default();
        let mut reason = |index: usize, text: &str| {
            // A sign such as `¶` or `[1]` is repeated on purpose.
            let is_duplicate = self.switches.exclude_duplicates
                && text.contains(char::is_alphabetic)
                && !seen.insert((text.to_owned(), document.destination(index)));
            let link = &document.page.links[index];
            if document.is_excluded(link) {
                Some(Dropped::Excluded)
            } else if self.switches.exclude_mailto && link.is_mailto() {
                Some(Dropped::Mailto)
            } else if self.switches.local_only && !is_local(document, index) {
                Some(Dropped::OffSite)
            } else if let Some(reason) = self.by_text(text) {
                Some(reason)
            } else if is_duplicate {
                Some(Dropped::Duplicate)
            } else if self.wants_title(text) && target_title(document, index).is_none() {
                Some(Dropped::Generic)
            } else {
                None
            }
        };
        clickable(document)
            .into_iter()
            .map(|shown| (reason(shown.link, &shown.text), shown))
            .collect()
    }
}

impl Dropped {
    /// Follows "3 links".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Excluded => "dropped by the filters",
            Self::OffSite => "dropped for leaving the site",
            Self::Mailto => "dropped for opening a mail program",
            Self::Navigation => "dropped as navigation",
            Self::Contact => "dropped for contact text",
            Self::Duplicate => "dropped for repeating an earlier one",
            Self::Generic => "dropped for generic text, with no title known to explain it",
        }
    }
}

/// Where a link leads, if that is on the web and no file of the site.
pub(super) fn unread_url(document: &Document, link: usize) -> Option<Url> {
    let is_unread = match document.targets[link] {
        Target::External => true,
        Target::Unknown => document.site.is_crawled(),
        _ => false,
    };
    is_unread.then(|| document.base.join(&document.page.links[link].url))?.ok()
}

/// The title of the page where a reader ends up.
pub(super) fn target_title(document: &Document, link: usize) -> Option<String> {
    match document.targets[link].file() {
        Some(file) => {
            Some(document.site.redirect_trail(file).last()??.1.title.as_deref()?.to_owned())
        }
        None => document.site.answers.get(&unread_url(document, link)?)?.title.clone(),
    }
}

/// The site that a page is on, as a crawl may span several.
pub(super) fn home<'a>(document: &'a Document) -> Cow<'a, Hosting> {
    match document.site {
        site if site.is_crawled() => {
            Cow::Owned(Hosting { url: site.url(document.file), ..site.hosting.clone() })
        }
        site => Cow::Borrowed(&site.hosting),
    }
}

fn is_local(document: &Document, link: usize) -> bool {
    if !document.site.is_crawled() {
        return matches!(
            document.targets[link],
            Target::File(..) | Target::Missing(_) | Target::Unknown
        );
    }
    document
        .base
        .join(&document.page.links[link].url)
        .is_ok_and(|url| home(document).is_own_host(&url))
}
