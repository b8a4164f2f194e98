//! Which links are kept. The list, the map and the crawl all ask here.

use std::borrow::Cow;

use foldhash::HashSet;
use url::Url;

use crate::config::{Options, SieveOptions};
use crate::language::html::{Tokenizer, name};
use crate::language::page::{LinkKind, Wording};
use crate::rules::repeats::{Repeat, repeats};
use crate::site::{Document, Serving, Target};
use crate::text::fold_space;

pub struct Sieve {
    options: SieveOptions,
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

/// A link that a reader can click: its index in the page, and its text.
pub(super) type Clickable<'a> = (usize, Cow<'a, str>);

impl Sieve {
    pub fn new(options: &Options) -> Self {
        let sieve = options.documents.links.sieve.clone();
        let is_active = sieve != SieveOptions::default() || options.filter.has_exclusions();
        Self { options: sieve, wording: Wording::new(&options.rules.words), is_active }
    }

    /// Why a link is dropped, if its text alone tells. That is all a crawl knows before it follows one.
    pub fn by_text(&self, text: &str) -> Option<Dropped> {
        let is_navigation =
            self.options.exclude_navigation == Some(true) && self.wording.is_navigation(text);
        let is_contact =
            self.options.exclude_contact == Some(true) && self.wording.is_contact(text);
        is_navigation.then_some(Dropped::Navigation).or(is_contact.then_some(Dropped::Contact))
    }

    /// The indexes of a page's dropped links, in order.
    pub fn dropped(&self, document: &Document) -> Vec<usize> {
        let sifted = self.is_active.then(|| self.sift(document)).into_iter().flatten();
        sifted.filter(|(_, reason)| reason.is_some()).map(|((link, _), _)| link).collect()
    }

    /// Whether a text is to get its target's title.
    pub(super) fn wants_title(&self, text: &str) -> bool {
        self.options.exclude_generic == Some(true)
            && (text.is_empty() || self.wording.is_generic(text))
    }

    /// Every clickable link, with the reason if it is dropped.
    pub(super) fn sift<'a>(&self, document: &'a Document) -> Vec<(Clickable<'a>, Option<Dropped>)> {
        let options = &self.options;
        let repeated = (options.exclude_duplicates == Some(true))
            .then(|| repeats(document))
            .into_iter()
            .flatten();
        let duplicates: HashSet<usize> = repeated
            .filter(|&(_, repeat)| repeat == Repeat::Duplicate)
            .map(|(label, _)| label.link)
            .collect();
        let reason = |index: usize, text: &str| match &document.page.links[index] {
            link if document.is_excluded(link) => Some(Dropped::Excluded),
            link if options.exclude_mailto == Some(true) && link.is_mailto() => {
                Some(Dropped::Mailto)
            }
            _ if options.local_only == Some(true) && !is_local(document, index) => {
                Some(Dropped::OffSite)
            }
            _ => self
                .by_text(text)
                .or_else(|| duplicates.contains(&index).then_some(Dropped::Duplicate))
                .or_else(|| {
                    (self.wants_title(text) && target_title(document, index).is_none())
                        .then_some(Dropped::Generic)
                }),
        };
        let judge = |(index, text): Clickable<'a>| {
            let reason = reason(index, &text);
            ((index, text), reason)
        };
        clickable(document).map(judge).collect()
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
pub(super) fn home<'a>(document: &'a Document) -> Cow<'a, Serving> {
    match document.site {
        site if site.is_crawled() => {
            Cow::Owned(Serving { url: site.url(document.file), ..site.serving.clone() })
        }
        site => Cow::Borrowed(&site.serving),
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

fn clickable<'a>(document: &'a Document) -> impl Iterator<Item = Clickable<'a>> {
    document.page.links.iter().enumerate().filter_map(|(index, link)| match link.kind {
        LinkKind::Hyperlink => Some((index, document.labels().of(index)?.text.into())),
        LinkKind::Reference => {
            let tag = Tokenizer::at_tag(document.text, link.tag, document.language.dialect()?).tag;
            (tag.name == name::AREA)
                .then(|| (index, fold_space(&tag.value(name::ALT).unwrap_or_default()).into()))
        }
        _ => None,
    })
}
