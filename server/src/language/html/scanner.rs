//! Gathers a page's facts from its tags, in one pass.

use std::borrow::Cow;

use foldhash::HashSet;
use memchr::memchr;

use super::elements::Elements;
use super::link_attributes::{self, AttributeRole};
use super::name::*;
use super::tag::Namespace;
use super::tag::{Attribute, Tag};
use super::template::{self, Evidence};
use super::tokenizer::{TokenKind, Tokenizer};
use super::value::{self, Offsets};
use super::{Dialect, IGNORE_COMMENT, includes, refresh, srcset};
use crate::language::page::{self, Anchor, Link, LinkKind, Notation, Page, Suppression, trim_url};
use crate::language::page::{AnchorOrigin, Fragment, Space, UrlParts};
use crate::language::{css, json};
use crate::text::Span;

pub fn scan(text: &str, dialect: Dialect) -> Page<'_> {
    run(Scanner { text, ..Scanner::default() }, dialect)
}

/// The links in the attributes that the user has `named`, among those that [`scan`] finds.
pub fn links_in_attributes(text: &str, dialect: Dialect, named: &[String]) -> Vec<Link<'static>> {
    let role = |name: &String| (Name::new(name), link_attributes::named_role(name));
    let scanner = Scanner { text, named: named.iter().map(role).collect(), ..Scanner::default() };
    let mut links = run(scanner, dialect).into_owned().links;
    links.retain(|link| matches!(link.kind, LinkKind::Scripted | LinkKind::Dormant));
    links.sort_by_key(|link| (link.span.start, link.kind == LinkKind::Dormant));
    links.dedup_by_key(|link| link.span.start);
    links
}

fn run(mut scanner: Scanner<'_>, dialect: Dialect) -> Page<'_> {
    let text = scanner.text;
    scanner.page.is_template = page::opens_as_template(text);
    // About what a page dense with links has, so that the list is seldom moved.
    scanner.page.links.reserve((text.len() / 192).min(1 << 14));
    let mut tokenizer = Tokenizer::new(text, dialect);
    while let Some(token) = tokenizer.next() {
        if scanner.awaited_content.is_some() {
            scanner.content_ends(token.span.start);
        }
        match token.kind {
            TokenKind::StartTag => scanner.start_tag(&tokenizer, token.span),
            TokenKind::EndTag => scanner.end_tag(tokenizer.tag.name),
            TokenKind::Comment => scanner.comment(token.span),
        }
        if scanner.is_idle() {
            tokenizer.skip_plain_tags();
        }
    }
    scanner.content_ends(text.len());
    scanner.finish(dialect)
}

/// Where a comment names the rules that it silences, if it is one of ours.
pub fn ignored_rules(text: &str, comment: Span) -> Option<Span> {
    let body = text[comment].strip_prefix("<!--")?.strip_suffix("-->")?;
    let rules = body.trim_start().strip_prefix(IGNORE_COMMENT)?;
    (rules.is_empty() || rules.starts_with(char::is_whitespace)).then(|| Span::of_part(text, rules))
}

/// What an element's content is read as.
#[derive(Clone, Copy)]
enum Content {
    Title,
    Style,
    ImportMap,
    LinkedData,
}

/// An open `<template>` that is a shadow root: its links work, but its ids are its own.
struct ShadowRoot<'a> {
    links_before: usize,
    ids: HashSet<Cow<'a, str>>,
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    /// The attributes that the user says hold links.
    named: Vec<(Name, AttributeRole)>,
    /// How many `srcdoc` attributes the text lies in.
    frame_depth: usize,
    page: Page<'a>,
    /// The strongest that any tag has given of a template.
    evidence: Evidence,
    /// The open `<template>` elements whose content is inert.
    inert_depth: usize,
    /// How many links there were before the outermost of them.
    links_before_inert: usize,
    shadow_roots: Vec<ShadowRoot<'a>>,
    /// In a player with a `src`, which never turns to its `<source>` elements: where the player or
    /// its latest source starts.
    unused_sources: Option<usize>,
    /// A start tag whose content runs to the next token.
    awaited_content: Option<(Content, Span)>,
    /// Where comments that wait for their tag name rules.
    ignore_comments: Vec<Span>,
    /// Start tags that silence their whole element, with the rules that they name.
    ignored_elements: Vec<(Span, Span)>,
}

impl<'a> Scanner<'a> {
    /// Whether nothing waits for the next tag, or for an end tag.
    #[inline]
    fn is_idle(&self) -> bool {
        self.awaited_content.is_none()
            && self.ignore_comments.is_empty()
            && self.inert_depth + self.shadow_roots.len() == 0
            && self.unused_sources.is_none()
    }

    #[inline]
    fn start_tag(&mut self, tokenizer: &Tokenizer<'a>, span: Span) {
        let tag = &tokenizer.tag;
        // Code in a `<template>` is for the page's own scripts.
        if tag.has_stray_bracket && self.inert_depth == 0 {
            self.evidence = self.evidence.max(template::evidence(tag, span));
        }
        while let Some(rules) = self.ignore_comments.pop() {
            self.page.suppressions.push(Suppression::new(span, self.text, rules));
        }
        let mut seen = 0;
        for attribute in &tag.attributes {
            let bit = link_attributes::bit(attribute.name);
            if bit & !seen != 0
                && let Some(role) = link_attributes::role(tag, attribute.name)
            {
                self.attribute(role, tag, span, attribute);
            }
            seen |= bit;
        }
        if !self.named.is_empty() {
            self.named_attributes(tag, span);
        }
        if matches!(tag.name, TEMPLATE | STYLE | SCRIPT | TITLE | VIDEO | AUDIO)
            && tokenizer.opens_element()
        {
            self.enter(tag, span);
        }
    }

    #[cold]
    fn named_attributes(&mut self, tag: &Tag, span: Span) {
        for (name, role) in self.named.clone() {
            let Some(attribute) = tag.attribute(name) else { continue };
            match role {
                AttributeRole::Url(kind) => self.add(self.whole_value(span, attribute, kind)),
                _ => self.within(role, span, attribute),
            }
        }
    }

    fn comment(&mut self, span: Span) {
        for link in includes::links(self.text, span) {
            let silenced = self.ignore_comments.drain(..);
            self.page.suppressions.extend(silenced.map(|it| Suppression::new(span, self.text, it)));
            self.page.links.push(link);
        }
        self.ignore_comments.extend(ignored_rules(self.text, span));
    }

    #[inline]
    fn end_tag(&mut self, name: Name) {
        if name == TEMPLATE {
            self.leave_template();
        }
        // Open elements are not tracked, and any other end tag may close the player too.
        if !matches!(name, SOURCE | TRACK) {
            self.unused_sources = None;
        }
    }

    /// After template code, the page that is built may have a player with no `src`.
    fn is_unused_source(&mut self, tag: Span) -> bool {
        let is_certain = |&from: &usize| !page::has_template_syntax(&self.text[from..tag.start]);
        self.unused_sources = self.unused_sources.filter(is_certain).map(|_| tag.start);
        self.unused_sources.is_some()
    }

    fn enter(&mut self, tag: &Tag, span: Span) {
        let is_live = self.inert_depth == 0;
        let is_shadow_root = || ["open", "closed"].iter().any(|m| tag.value_is(SHADOWROOTMODE, m));
        let is_css = || tag.value(TYPE).is_none_or(|kind| kind.is_empty());
        match (tag.name, tag.namespace) {
            (TEMPLATE, Namespace::Html) if is_live && is_shadow_root() => {
                let links_before = self.page.links.len();
                self.shadow_roots.push(ShadowRoot { links_before, ids: HashSet::default() });
            }
            (TEMPLATE, Namespace::Html) if is_live => {
                (self.inert_depth, self.links_before_inert) = (1, self.page.links.len());
            }
            (TEMPLATE, Namespace::Html) => self.inert_depth += 1,
            (TITLE, Namespace::Html) if is_live => {
                self.awaited_content = Some((Content::Title, span))
            }
            (STYLE, _) if is_css() || tag.value_is(TYPE, "text/css") => {
                self.awaited_content = Some((Content::Style, span));
            }
            (SCRIPT, _) if tag.value_is(TYPE, "importmap") => {
                self.awaited_content = Some((Content::ImportMap, span));
            }
            (SCRIPT, _) if tag.value_is(TYPE, "application/ld+json") => {
                self.awaited_content = Some((Content::LinkedData, span));
            }
            (VIDEO | AUDIO, Namespace::Html) => {
                self.unused_sources = tag.attribute(SRC).map(|_| span.start);
            }
            _ => {}
        }
    }

    fn leave_template(&mut self) {
        match self.inert_depth {
            0 => self.leave_shadow_root(),
            1 => self.leave_inert_content(),
            _ => self.inert_depth -= 1,
        }
    }

    /// A graphic that is found in its own tree is no link into the page.
    fn leave_shadow_root(&mut self) {
        let Some(root) = self.shadow_roots.pop() else { return };
        let is_own = |link: &mut Link| {
            let is_here = |id: Fragment| id.anchor_names().any(|name| root.ids.contains(name));
            link.kind == LinkKind::Graphic
                && link.url.starts_with('#')
                && link.anchor().is_some_and(is_here)
        };
        self.page.links.extract_if(root.links_before.., is_own).for_each(drop);
    }

    fn leave_inert_content(&mut self) {
        let links = &mut self.page.links;
        let first = self.links_before_inert;
        links.extract_if(first.., |link| link.kind == LinkKind::Malformed).for_each(drop);
        links[first..].iter_mut().for_each(|link| link.kind = LinkKind::Dormant);
        self.inert_depth = 0;
    }

    fn content_ends(&mut self, end: usize) {
        let Some((element, tag)) = self.awaited_content.take() else { return };
        let content = &self.text[tag.end..end];
        let links = match element {
            Content::Title => {
                self.page.raw_title.get_or_insert_with(|| htmlize::unescape(content));
                return;
            }
            Content::Style => css::links(content),
            Content::ImportMap => json::import_map_links(content),
            Content::LinkedData => json::linked_data_links(content),
        };
        let place = |link: Link<'a>| Link { span: link.span.shifted(tag.end), tag, ..link };
        self.page.links.extend(links.into_iter().map(place));
    }

    #[inline]
    fn attribute(&mut self, role: AttributeRole, tag: &Tag, tag_span: Span, attribute: &Attribute) {
        let written = &self.text[attribute.value];
        match role {
            AttributeRole::Url(_) if tag.name == SOURCE && self.is_unused_source(tag_span) => {
                self.add(self.whole_value(tag_span, attribute, LinkKind::Dormant));
            }
            AttributeRole::Url(kind) => self.add(self.whole_value(tag_span, attribute, kind)),
            AttributeRole::Anchor
            | AttributeRole::Base
            | AttributeRole::Robots
            | AttributeRole::Suppression
                if self.inert_depth > 0 => {}
            AttributeRole::Anchor => self.anchor(tag_span, attribute),
            AttributeRole::Base if self.page.base.is_none() && self.shadow_roots.is_empty() => {
                self.page.is_template |= page::has_template_syntax(written);
                self.page.base = Some(self.whole_value(tag_span, attribute, LinkKind::Reference));
            }
            AttributeRole::Base => {}
            AttributeRole::Robots => {
                self.page.is_noindex |= page::says_noindex(written);
            }
            AttributeRole::Suppression => {
                // HTMLProofer's attribute takes any value, and its values are not our rules.
                let names_rules = attribute.name == LINKWRIGHT_IGNORE && written != "true";
                let rules = if names_rules { attribute.value } else { Span::default() };
                self.ignored_elements.push((tag_span, rules));
            }
            AttributeRole::Css
                if memchr(b'(', written.as_bytes()).is_none() && !written.contains('&') => {}
            // Template code has spaces and commas of its own, so the list cannot be split.
            AttributeRole::Candidates(kind) if page::has_template_syntax(written) => {
                self.add(self.whole_value(tag_span, attribute, kind));
            }
            AttributeRole::Css
            | AttributeRole::Candidates(_)
            | AttributeRole::Refresh
            | AttributeRole::Markup => self.within(role, tag_span, attribute),
        }
    }

    #[inline]
    fn whole_value(&self, tag: Span, attribute: &Attribute, kind: LinkKind) -> Link<'a> {
        let span = trim_url(&self.text[attribute.value]).shifted(attribute.value.start);
        let mut url = value::decode(&self.text[span]);
        if let Cow::Owned(decoded) = &url {
            url = Cow::Owned(decoded[trim_url(decoded).range()].to_owned());
        }
        Link {
            space: Space::of_url(&url),
            url,
            span,
            tag,
            kind,
            attribute: Some(attribute.quote),
            notation: Notation::Plain,
        }
    }

    /// Adds the links in a value that has a grammar of its own.
    fn within(&mut self, role: AttributeRole, tag: Span, attribute: &Attribute) {
        let written = &self.text[attribute.value];
        let decoded = value::decode(written);
        let part = |span: Span, kind, notation| {
            let span = trim_url(&decoded[span.range()]).shifted(span.start);
            let url = Cow::Borrowed(&decoded[span.range()]);
            Link { space: Space::of_url(&url), url, span, tag, kind, attribute: None, notation }
        };
        let links = match role {
            AttributeRole::Candidates(kind) => (srcset::urls(&decoded).into_iter())
                .map(|(span, is_valid)| {
                    let is_dropped = !is_valid && kind == LinkKind::Resource;
                    part(
                        span,
                        if is_dropped { LinkKind::Malformed } else { kind },
                        Notation::Candidate,
                    )
                })
                .collect(),
            AttributeRole::Refresh => (refresh::url(&decoded).into_iter())
                .map(|(span, quote)| part(span, LinkKind::Redirect, Notation::Refresh(quote)))
                .collect(),
            AttributeRole::Markup => self.links_in_frame(&decoded),
            _ => css::links_in_declarations(&decoded),
        };
        if links.is_empty() {
            return;
        }
        let offsets = Offsets::new(written);
        for link in links {
            let span = offsets.written_span(link.span).shifted(attribute.value.start);
            self.add(Link { span, tag, attribute: Some(attribute.quote), ..link.into_owned() });
        }
    }

    /// The links of a `srcdoc` page that resolve as this page's do.
    fn links_in_frame<'m>(&self, markup: &'m str) -> Vec<Link<'m>> {
        const DEEPEST: usize = 4;

        if self.frame_depth == DEEPEST {
            return Vec::new();
        }
        let frame_depth = self.frame_depth + 1;
        let mut page =
            run(Scanner { text: markup, frame_depth, ..Scanner::default() }, Dialect::Html);
        if page.base.is_some() {
            return Vec::new();
        }
        page.links.retain(|link| !UrlParts::new(&link.url).is_pathless());
        for link in &mut page.links {
            link.notation = Notation::Srcdoc;
            // They are not this page's own content, and do not send its readers on.
            if matches!(link.kind, LinkKind::Hyperlink | LinkKind::Redirect) {
                link.kind = LinkKind::Reference;
            }
        }
        page.links
    }

    #[inline]
    fn add(&mut self, link: Link<'a>) {
        // An empty hyperlink reloads the page; with any other empty URL a browser fetches nothing.
        if !link.url.is_empty() || matches!(link.kind, LinkKind::Hyperlink | LinkKind::Reference) {
            self.page.links.push(link);
        }
    }

    #[inline]
    fn anchor(&mut self, tag: Span, attribute: &Attribute) {
        let name = value::decode(&self.text[attribute.value]);
        if let Some(root) = self.shadow_roots.last_mut() {
            root.ids.insert(name);
        } else if !name.is_empty() {
            let origin =
                if attribute.name == ID { AnchorOrigin::Id } else { AnchorOrigin::LinkName };
            let anchor =
                Anchor { name, span: attribute.value, tag, quote: attribute.quote, origin };
            self.page.anchors.push(anchor);
        }
    }

    fn finish(mut self, dialect: Dialect) -> Page<'a> {
        self.page.is_template |= match self.evidence {
            Evidence::None => false,
            Evidence::Mention => template::has_code_between_tags(self.text, dialect),
            Evidence::Code => true,
        };
        if self.inert_depth > 0 {
            self.leave_inert_content();
        }
        while !self.shadow_roots.is_empty() {
            self.leave_shadow_root();
        }
        if self.ignored_elements.is_empty() && self.page.suppressions.is_empty() {
            return self.page;
        }
        let elements = Elements::new(self.text, dialect);
        // A comment covers one tag, but the links of a style or a script are in its content.
        for suppression in &mut self.page.suppressions {
            if let Some(element) = elements.get(suppression.span)
                && matches!(element.name, STYLE | SCRIPT)
            {
                suppression.span = element.span();
            }
        }
        for (tag, rules) in self.ignored_elements {
            let span = elements.get(tag).map_or(tag, |element| element.span());
            self.page.suppressions.push(Suppression::new(span, self.text, rules));
        }
        self.page.suppressions.sort_by_key(|suppression| suppression.span);
        self.page
    }
}
