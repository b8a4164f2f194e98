//! The links that a reader can click, in the order in which a page shows them.

use std::borrow::Cow;

use crate::language::html::{Tokenizer, name};
use crate::language::markdown::rendering::link_text;
use crate::language::page::{LinkKind, Notation};
use crate::site::Document;
use crate::text::fold_space;

pub(super) struct Clickable<'a> {
    /// Its index in the page. The uses of one Markdown definition share it.
    pub link: usize,
    pub text: Cow<'a, str>,
    /// Where it stands in the text.
    pub start: usize,
}

pub(super) fn clickable<'a>(document: &'a Document) -> Vec<Clickable<'a>> {
    let page = &document.page;
    let mut found = Vec::new();
    for (link, written) in page.links.iter().enumerate() {
        if !matches!(written.notation, Notation::Markdown { .. })
            && let Some(text) = text_of(document, link)
        {
            found.push(Clickable { link, text, start: written.span.start });
        }
    }
    for shown in page.uses.iter().filter(|shown| !shown.is_image) {
        let Some(link) = shown.link else { continue };
        let text = link_text(document.text, shown).into();
        found.push(Clickable { link, text, start: shown.span.start });
    }
    if !page.uses.is_empty() {
        found.sort_by_key(|clickable| clickable.start);
    }
    found
}

/// `None` for a link that cannot be clicked.
fn text_of<'a>(document: &'a Document, index: usize) -> Option<Cow<'a, str>> {
    let link = &document.page.links[index];
    match link.kind {
        LinkKind::Hyperlink => Some(document.labels().of(index)?.text.into()),
        LinkKind::Reference => {
            let tag = Tokenizer::at_tag(document.text, link.tag, document.language.dialect()?).tag;
            (tag.name == name::AREA)
                .then(|| fold_space(&tag.value(name::ALT).unwrap_or_default()).into())
        }
        _ => None,
    }
}
