//! What a crawl keeps of a scanned page, so that it need not be scanned again.

use std::borrow::Cow;

use crate::language::page::{Anchor, Link, Page, Suppression};
use crate::site::Anchors;
use crate::text::{Abridged, Cuts, Encoding, Span};

/// No decoded anchor holds it.
const AFTER_NAME: char = '\0';

pub struct KeptScan {
    /// Each URL or name that is just as it was written is left empty and borrowed.
    page: Page<'static>,
    abridgement: Option<Abridgement>,
}

/// Stands in for a page's body.
pub(in crate::site) struct Abridgement {
    /// Only the parts that a finding can be in.
    pub text: String,
    pub cuts: Cuts,
    pub encoding: &'static Encoding,
    pub omitted_links: usize,
    /// All of the page's, as are the names.
    pub anchors: Anchors,
    names: String,
}

impl Abridgement {
    pub fn anchor_names(&self) -> impl Iterator<Item = &str> {
        self.names.split_terminator(AFTER_NAME)
    }
}

impl KeptScan {
    pub fn whole(text: &str, page: &Page) -> Self {
        Self { page: detach(text, page, |span| span), abridgement: None }
    }

    /// Keeps only some of the judged links, and the anchors that share a name, each with the
    /// text around it.
    pub fn abridged(
        (text, encoding): (&str, &'static Encoding),
        (mut page, anchors): (Page, Anchors),
        mut keeps: impl FnMut(&Link) -> bool,
    ) -> Self {
        page.links.retain(Link::is_judged);
        let all_links = page.links.len();
        page.links.retain(&mut keeps);
        let mut names = String::with_capacity(page.anchors.iter().map(|a| a.name.len() + 1).sum());
        page.anchors.retain(|anchor| {
            names.push_str(&anchor.name);
            names.push(AFTER_NAME);
            anchors.repeats(&anchor.name)
        });
        let links = page.links.iter().chain(&page.base);
        let links = links.map(|link| Span::new(link.tag.start, link.tag.end.max(link.span.end)));
        let rules =
            page.suppressions.iter().flat_map(|silenced| &silenced.rules).map(|rule| rule.1);
        let places = links.chain(page.anchors.iter().map(|anchor| anchor.tag)).chain(rules);
        let abridged = Abridged::new(text, places.collect());
        let omitted_links = all_links - page.links.len();
        let page = detach(text, &page, |span| abridged.span(span));
        let Abridged { text, cuts, .. } = abridged;
        Self {
            page,
            abridgement: Some(Abridgement { text, cuts, encoding, omitted_links, anchors, names }),
        }
    }

    /// Roughly, in bytes.
    pub fn size(&self) -> usize {
        let lists = size_of_val(&self.page.links[..]) + size_of_val(&self.page.anchors[..]);
        size_of::<Self>()
            + lists
            + self.abridgement().map_or(0, |short| short.text.len() + short.names.len())
    }

    pub fn needs_body(&self) -> bool {
        self.abridgement.is_none()
    }

    pub(in crate::site) fn abridgement(&self) -> Option<&Abridgement> {
        self.abridgement.as_ref()
    }

    /// `text` is the abridgement's, or else the one that was scanned.
    pub(super) fn with_text<'a>(&self, text: &'a str) -> Page<'a> {
        let value = |value: &Cow<str>, span| match value {
            Cow::Borrowed(_) => Cow::Borrowed(&text[span]),
            Cow::Owned(decoded) => Cow::Owned(decoded.clone()),
        };
        copy(&self.page, value, |span| span)
    }
}

fn detach(text: &str, page: &Page, place: impl Fn(Span) -> Span) -> Page<'static> {
    let value = |value: &Cow<str>, span: Span| match text.get(span.range()) {
        Some(written) if std::ptr::eq(written, &**value) => Cow::Borrowed(""),
        _ => Cow::Owned(value.to_string()),
    };
    copy(page, value, place)
}

fn copy<'a, 'b>(
    page: &Page<'a>,
    value: impl Fn(&Cow<'a, str>, Span) -> Cow<'b, str>,
    place: impl Fn(Span) -> Span,
) -> Page<'b> {
    let link = |&Link { ref url, span, tag, kind, space, attribute, notation }: &Link<'a>| Link {
        url: value(url, span),
        span: place(span),
        tag: place(tag),
        kind,
        space,
        attribute,
        notation,
    };
    let anchor = |&Anchor { ref name, span, tag, quote, origin }: &Anchor<'a>| Anchor {
        name: value(name, span),
        span: place(span),
        tag: place(tag),
        quote,
        origin,
    };
    let suppression = |Suppression { span, rules }: &Suppression| Suppression {
        span: place(*span),
        rules: rules.iter().map(|(name, span)| (name.clone(), place(*span))).collect(),
    };
    Page {
        uses: Vec::new(),
        links: page.links.iter().map(link).collect(),
        anchors: page.anchors.iter().map(anchor).collect(),
        base: page.base.as_ref().map(link),
        raw_title: page.raw_title.as_ref().map(|title| title.to_string().into()),
        is_template: page.is_template,
        is_noindex: page.is_noindex,
        suppressions: page.suppressions.iter().map(suppression).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::language::html::HTML;

    #[test]
    fn a_kept_scan_is_the_scan() {
        let text = "<title>A &amp; B</title><base href=/x/><a href='a?b&amp;c' id=d data-linkwright-ignore></a>\
            <a href='' name=&#x65;></a><img srcset='f 1x, g 2x' style='background: url(\\68)'>";
        let page = HTML.scan(text);
        let copy = String::from(text);
        assert_eq!(
            format!("{:?}", KeptScan::whole(text, &page).with_text(&copy)),
            format!("{page:?}")
        );
    }

    #[test]
    fn an_abridged_scan_has_the_chosen_links_and_every_anchor() {
        let text = "<a href=a id=&#x65;>\n<p id=f>\nSee <a\nhref=b>\n<a href=c id=g>\n<p id=f>";
        let page = HTML.scan(text);
        let anchors = Anchors::of(&page);
        let kept =
            KeptScan::abridged((text, encoding_rs::UTF_8), (page, anchors), |l| l.url == "b");
        let short = kept.abridgement().unwrap();
        let page = kept.with_text(&short.text);
        assert_eq!(short.text, "\n<p id=f>\nSee <a\nhref=b>\n\n<p id=f>");
        assert_eq!((&*page.links[0].url, page.links.len(), short.omitted_links), ("b", 1, 2));
        assert_eq!(
            (short.anchor_names().collect::<String>(), page.anchors.len()),
            ("efgf".into(), 2)
        );
    }
}
