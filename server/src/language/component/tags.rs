//! What a component's tags say. An element goes to the tag scanner, with its code masked.

use super::{Component, mask};
use crate::language::css;
use crate::language::html::{self, Dialect};
use crate::language::page::{Anchor, AnchorOrigin, Link, LinkKind, Page, Quote, Space};
use crate::text::Span;

pub(super) struct Tag {
    pub span: Span,
    pub name: Span,
    /// Only those that have a value.
    pub attributes: Vec<Attribute>,
    /// The CSS that it holds.
    pub style: Option<Span>,
}

pub(super) struct Attribute {
    pub name: Span,
    /// With its quotes or braces.
    pub value: Span,
    /// The text of the value, unless code computes it.
    pub literal: Option<Span>,
}

impl Attribute {
    pub fn new(text: &str, name: Span, value: Span) -> Self {
        let written = &text[value];
        let code = written.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let string = code.map_or(written, str::trim);
        let inside = ['"', '\'', '`'].into_iter().find_map(|quote| {
            string.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
        });
        let literal = match inside {
            Some(inside) if inside.contains("${") || inside.contains('\\') => None,
            // A quote that is not closed yet runs on into the next tag.
            Some(inside) if inside.contains('\n') && inside.contains('<') => None,
            None if !written.contains(['{', '`']) => Some(written),
            inside => inside,
        };
        Self { name, value, literal: literal.map(|literal| Span::of_part(text, literal)) }
    }
}

pub(super) fn facts(text: &str, tags: &[Tag], language: Component) -> Page<'static> {
    let mut page = Page::default();
    let imported = Imported::by(text);
    for tag in tags {
        let name = &text[tag.name];
        let first = page.links.len();
        if name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
            add_element(text, tag, &mut page);
        } else {
            add_properties(text, tag, &imported, &mut page);
        }
        if is_bundled(&text[tag.span], name, language) {
            for link in &mut page.links[first..] {
                if link.kind == LinkKind::Resource && link.space == Space::Url {
                    link.space = Space::SourcePath;
                }
            }
        }
        let Some(style) = tag.style else { continue };
        for link in css::links(&text[style]) {
            let space = if link.space == Space::Url { Space::SourcePath } else { link.space };
            let span = link.span.shifted(style.start);
            page.links.push(Link { span, tag: tag.span, space, ..link.into_owned() });
        }
    }
    page
}

/// Whether the compiler turns what a tag loads into an import.
fn is_bundled(written: &str, name: &str, language: Component) -> bool {
    match language {
        Component::Vue => matches!(name, "img" | "video" | "source" | "image" | "script" | "style"),
        Component::Astro => name == "script" && !written.contains("is:inline"),
        _ => false,
    }
}

fn add_element(text: &str, tag: &Tag, page: &mut Page) {
    let name = &text[tag.name];
    let before = if matches!(name, "use" | "image") { "<svg>" } else { "" };
    let Ok(markup) = String::from_utf8([before.as_bytes(), &masked(text, tag)].concat()) else {
        return;
    };
    let place = |span: Span| {
        Span::new(span.start - before.len(), span.end - before.len()).shifted(tag.span.start)
    };
    let found = html::scan(&markup, Dialect::Html);
    for link in found.links {
        page.links.push(Link { span: place(link.span), tag: tag.span, ..link.into_owned() });
    }
    for anchor in found.anchors.into_iter().filter(|anchor| !anchor.name.starts_with('{')) {
        page.anchors.push(Anchor {
            span: place(anchor.span),
            tag: tag.span,
            ..anchor.into_owned()
        });
    }
    for mut suppression in found.suppressions {
        suppression.span = tag.span;
        for (_, span) in &mut suppression.rules {
            *span = place(*span);
        }
        page.suppressions.push(suppression);
    }
}

/// The tag as HTML, with each part at its own offset.
fn masked(text: &str, tag: &Tag) -> Vec<u8> {
    let mut copy = vec![b' '; tag.span.len()];
    let within = |span: Span| Span::new(span.start - tag.span.start, span.end - tag.span.start);
    let keep =
        |copy: &mut [u8], span| copy[within(span).range()].copy_from_slice(text[span].as_bytes());
    keep(&mut copy, Span::new(tag.span.start, tag.name.end));
    for attribute in &tag.attributes {
        // A style that is computed is an object, and no URL.
        if attribute.literal.is_none() && &text[attribute.name] == "style" {
            continue;
        }
        keep(&mut copy, attribute.name);
        copy[within(attribute.name).end] = b'=';
        match attribute.literal {
            None => mask(&mut copy, within(attribute.value)),
            Some(literal) if literal == attribute.value => keep(&mut copy, literal),
            Some(literal) => {
                keep(&mut copy, literal);
                let quote = if text[literal.end..].starts_with('\'') { b'\'' } else { b'"' };
                copy[within(literal).start - 1] = quote;
                copy[within(literal).end] = quote;
            }
        }
    }
    copy[tag.span.len() - 1] = b'>';
    copy
}

/// Whether `Link` and `Image` are a framework's. A project's own may do anything with a value.
struct Imported {
    link: bool,
    image: bool,
}

impl Imported {
    fn by(text: &str) -> Self {
        let has = |modules: &[&str]| modules.iter().any(|module| text.contains(module));
        Self {
            link: has(&["next/link", "-router", "@docusaurus/Link"]),
            image: has(&["next/image", "astro:assets"]) && !has(&["loader="]),
        }
    }
}

fn add_properties(text: &str, tag: &Tag, imported: &Imported, page: &mut Page) {
    let name = text[tag.name].replace('-', "").to_ascii_lowercase();
    for attribute in &tag.attributes {
        let (kind, space) = match (&*name, &text[attribute.name]) {
            (_, "id") => {
                page.anchors.extend(attribute.literal.map(|span| Anchor {
                    name: text[span].to_owned().into(),
                    span,
                    tag: tag.span,
                    quote: Quote::of(text.as_bytes().get(span.end).copied()),
                    origin: AnchorOrigin::Id,
                }));
                continue;
            }
            ("link" | "navlink", "to" | "href") if !imported.link => {
                (LinkKind::Dormant, Space::FromBase)
            }
            ("link" | "navlink" | "routerlink" | "nuxtlink", "to" | "href") => {
                (LinkKind::Reference, Space::FromBase)
            }
            ("image", "src") if imported.image => (LinkKind::Resource, Space::Url),
            (_, "href" | "to" | "src") => (LinkKind::Dormant, Space::Url),
            _ => continue,
        };
        let (span, space) = match attribute.literal {
            Some(literal) => (literal, space),
            None => (attribute.value, Space::Dynamic),
        };
        if !span.is_empty() {
            page.links
                .push(Link { tag: tag.span, ..Link::in_code(&text[span], span, kind, space) });
        }
    }
}
