//! A file while it is open: its text, its facts, and where its links lead.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use super::address::relative_path;
use crate::language::page::{LinkKind, Notation};
use crate::language::{FileRole, Language};

use super::Standing;
use super::reader::Text;
use super::{Anchors, Base, FileId, Holder, Memo, Outline, Site, Target};
use crate::language::page::{Labels, Link, Page, UrlParts};
use crate::text::{Edit, Encoding, find_byte};

pub struct Document<'a> {
    pub site: &'a Site,
    pub file: FileId,
    pub language: &'static dyn Language,
    pub text: &'a str,
    pub encoding: &'static Encoding,
    pub page: Page<'a>,
    pub base: Base,
    /// One for each of the page's links.
    pub targets: Vec<Target>,
    pub outline: Arc<Outline>,
    labels: OnceCell<Labels>,
}

/// Where a link leads, the same however it is spelled.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Destination<'a> {
    pub file: Option<FileId>,
    /// The query and fragment; the whole URL if there is no file.
    pub rest: Cow<'a, str>,
}

impl<'a> Document<'a> {
    pub(super) fn new(
        site: &'a Site,
        memo: &mut Memo<Target>,
        file: FileId,
        Text { language, text, encoding, for_queries }: Text<'a>,
        mut page: Page<'a>,
    ) -> Self {
        page.is_template |= site.is_generated(file);
        if language.is_source() && site.standing(file) == Standing::Linked {
            page.links.clear();
            page.uses.clear();
        }
        let base = Base {
            encoding: for_queries,
            ..site.base(file, page.base.as_ref().map(|base| &*base.url))
        };
        let mut targets = site.targets(memo, file, &page, &base);
        Holder { site, file, text, base: &base }.settle(&page, &mut targets);
        page.is_template |=
            language.dialect().is_some() && site.is_misread_part(file, &page, &targets);
        let anchors = match base.built.and_then(|_| site.built_anchors(file, text, &page)) {
            Some(names) => Anchors::named(names.iter().map(String::as_str)),
            None => site.served_anchors(file, &page),
        };
        let outline = Arc::new(Outline::new(file, &page, anchors, &targets, site.retention));
        Self {
            site,
            file,
            language,
            text,
            encoding,
            page,
            base,
            targets,
            outline,
            labels: OnceCell::new(),
        }
    }

    /// This document as it would be with another text. The site does not remember it.
    pub fn with_text<'b>(&'b self, text: &'b str) -> Document<'b> {
        let Self { site, file, language, encoding, .. } = *self;
        let text = Text { language, text, encoding, for_queries: self.base.encoding };
        Document::new(site, &mut Memo::default(), file, text, site.scan(file, language, text.text))
    }

    /// The links that can have findings, each with its index and target.
    pub fn links(&self) -> impl Iterator<Item = (usize, &Link<'a>, Target)> {
        let pairs = self.page.links.iter().zip(&self.targets).enumerate();
        pairs
            .map(|(index, (link, &target))| (index, link, target))
            .filter(|(_, l, _)| l.is_judged())
    }

    /// The text of the links, which is read only if someone asks.
    pub fn labels(&self) -> &Labels {
        self.labels.get_or_init(|| self.language.labels(self.text, &self.page))
    }

    pub fn destination(&self, link: usize) -> Destination<'_> {
        let url = &*self.page.links[link].url;
        let target = self.targets[link];
        let rest = match target.local() {
            // A crawled page's query is part of its name.
            Some(_) if self.site.space.heeds_query() => UrlParts::new(url).fragment.into(),
            Some(_) => url[find_byte(url.as_bytes(), 0, *b"?#").unwrap_or(url.len())..].into(),
            None if target == Target::External => {
                self.base.join(url).map_or(url.into(), |u| String::from(u).into())
            }
            None => url.into(),
        };
        Destination { file: target.local(), rest }
    }

    /// The edits that give a link another URL. `None` if it cannot be written.
    pub fn rewrite(&self, link: &Link, url: &str) -> Option<Vec<Edit>> {
        let written = &self.text[link.span];
        let start = link.url.strip_suffix(written).unwrap_or_default();
        if start.is_empty() || link.notation != Notation::Code {
            return self.language.rewrite_url(self.text, link, url);
        }
        // A generator puts `start` before what its settings say.
        let rest = url.strip_prefix(start).map_or_else(|| relative_path(start, url), str::to_owned);
        self.language.rewrite_url(self.text, &Link { url: written.into(), ..link.clone() }, &rest)
    }

    pub fn base_for(&self, link: &Link) -> Base {
        self.holder().other_base(link).map_or_else(|| self.base.for_link(link), |(_, base)| base)
    }

    pub fn holder(&self) -> Holder<'_> {
        Holder { site: self.site, file: self.file, text: self.text, base: &self.base }
    }

    /// Whether it takes more than a browser showing this file to use a link, so that a fault in it
    /// may never be met.
    pub fn may_go_unused(&self, link: &Link) -> bool {
        matches!(self.language.role(), FileRole::Image | FileRole::Data)
            || matches!(link.kind, LinkKind::Scripted | LinkKind::Include)
            || link.notation == Notation::Json
            || link.is_relative_in_variable()
    }

    /// Whether only GitHub, a higher root or a generator's build can judge a target of this page.
    pub fn is_unknown(&self, target: Target) -> bool {
        target == Target::Unknown && (self.base.is_in_repository() || self.base.built.is_some())
    }

    /// Whether something else may answer for a link that finds no file.
    pub fn may_be_served_otherwise(&self, link: &Link) -> bool {
        let is_on_github =
            self.base.is_in_repository() && UrlParts::new(&link.url).origin.is_empty();
        let hosting = &self.site.hosting;
        let is_url_named = hosting.public_url().is_some() && !hosting.is_url_recognised;
        let may_be_another_project = self.base.built.is_some()
            && !is_url_named
            && !UrlParts::new(&link.url).origin.is_empty()
            && !link.url.starts_with("pathname:");
        may_be_another_project || (!is_on_github && hosting.may_answer_otherwise(&link.url))
    }

    /// Whether the filters leave a link out, by its URL as written or as resolved.
    pub fn is_excluded(&self, link: &Link) -> bool {
        self.site.excludes(&self.base, &link.url)
    }
}

impl Destination<'_> {
    pub fn into_owned(self) -> Destination<'static> {
        Destination { file: self.file, rest: Cow::Owned(self.rest.into_owned()) }
    }

    /// As a message names it.
    pub fn describe(&self, site: &Site) -> String {
        format!("{}{}", self.file.map(|file| site.name(file)).unwrap_or_default(), self.rest)
    }
}

impl Site {
    /// Whether the filters leave a URL out, as it is written or as resolved.
    pub fn excludes(&self, base: &Base, written: &str) -> bool {
        self.filter.has_exclusions()
            && match base.join(written) {
                Ok(url) if url.scheme() == "data" => false,
                Ok(url) => self.filter.excludes(&[written, self.shown(&url)]),
                Err(_) => self.filter.excludes(&[written]),
            }
    }

    /// A URL as its user knows it: only the path, where the site has no address.
    pub fn shown<'u>(&self, url: &'u url::Url) -> &'u str {
        if self.is_unpublished(url) { &url[url::Position::BeforePath..] } else { url.as_str() }
    }

    /// Whether `url` is in this site, and the site's address on the web is not known.
    pub fn is_unpublished(&self, url: &url::Url) -> bool {
        super::repository::holds(url)
            || (self.hosting.public_url().is_none() && self.hosting.is_own_host(url))
    }
}
