//! Completes paths and fragments.

use std::sync::Arc;

use anyhow::Result;
use tower_lsp::lsp_types::*;

use super::state::State;
use super::subject::Subject;
use crate::language::page::escape_fragment;
use crate::language::page::{Link, Quote, UrlParts};
use crate::progress::Progress;
use crate::site::{Document, FileId, Reader};
use crate::text::Span;

/// Past this many, only those that match what is typed are sent, and the client asks again.
const MOST_ITEMS: usize = 2000;
/// In a folder with more entries, titles come only from pages that have been read already.
const MOST_PAGES_READ: usize = 200;

struct Offer {
    label: String,
    /// As a URL has it.
    text: String,
    kind: CompletionItemKind,
    detail: Option<String>,
}

pub fn complete(
    state: &Arc<State>,
    params: CompletionParams,
    _: &Arc<Progress>,
) -> Result<Option<CompletionResponse>> {
    state.at(&params.text_document_position, |subject, offset| {
        let text = subject.document.text;
        let language = subject.document.language;
        let typed = match language.dialect() {
            Some(_) => state
                .with_syntax(subject.path, |tree, _| language.link_before(text, offset, Some(tree)))
                .flatten(),
            None => language.link_before(text, offset, None),
        };
        let list = match typed {
            Some(link) => list(subject, &link),
            None => {
                let items = super::description::completions(
                    subject.document,
                    offset,
                    &mut subject.positions(),
                );
                (!items.is_empty()).then_some(CompletionList { is_incomplete: false, items })
            }
        };
        Ok(list.map(CompletionResponse::List))
    })
}

/// `link` ends at the cursor.
fn list(subject: &Subject, link: &Link) -> Option<CompletionList> {
    let (document, parts) = (subject.document, UrlParts::new(&link.url));
    let is_fragment = !parts.fragment.is_empty();
    let (ends, separator): (&[char], _) =
        if is_fragment { (&[':'], '#') } else { (&['/', '?', '#'], '/') };
    let word = link.url.rsplit(separator).next()?;
    let (offers, is_incomplete) = match is_fragment {
        true => anchors(
            document,
            document.site.resolve(&document.base, parts.before_fragment()).file()?,
            word,
        )?,
        false if parts.query.is_empty() && !parts.is_bare_host() => {
            entries(document, link.url.strip_suffix(word)?, word)?
        }
        false => return None,
    };

    // The rest of the word is replaced too, but only in a link that the scanner sees closed.
    let written = &document.text[link.span];
    let start = link.span.start + written.rfind(separator).map_or(0, |at| at + 1);
    let whole = subject
        .link_at(link.span.end)
        .map(|index| &document.text[link.span.end..document.page.links[index].span.end]);
    let rest = whole
        .filter(|rest| !rest.contains(['<', '>', '\n', ' ']))
        .and_then(|rest| rest.split(ends).next())
        .unwrap_or("");
    let range = subject.positions().range(Span::new(start, link.span.end + rest.len()));
    let has_slash = document.text[link.span.end + rest.len()..].starts_with('/');
    let item = |(order, offer): (usize, Offer)| {
        let text = offer.text.strip_suffix('/').filter(|_| has_slash).unwrap_or(&offer.text);
        let text = if link.attribute == Some(Quote::None) {
            text.replace('\'', "%27").replace('=', "%3D")
        } else {
            text.to_owned()
        };
        CompletionItem {
            kind: Some(offer.kind),
            label_details: offer
                .detail
                .clone()
                .map(|text| CompletionItemLabelDetails { detail: None, description: Some(text) }),
            detail: offer.detail,
            sort_text: Some(format!("{order:04}")),
            filter_text: Some(if word.contains('%') {
                offer.text.clone()
            } else {
                offer.label.clone()
            }),
            label: offer.label,
            text_edit: Some(TextEdit::new(range, document.language.escape_url(link, &text)).into()),
            ..CompletionItem::default()
        }
    };
    Some(CompletionList {
        is_incomplete,
        items: offers.into_iter().enumerate().map(item).collect(),
    })
}

/// Cuts a long list down to what holds `word`, and says whether it did.
fn narrow<T, N: AsRef<str>>(all: &mut Vec<T>, word: &str, name: impl Fn(&T) -> N) -> bool {
    let (is_long, word) = (all.len() > MOST_ITEMS, word.to_lowercase());
    if is_long {
        *all = all
            .drain(..)
            .filter(|item| name(item).as_ref().to_lowercase().contains(&word))
            .take(MOST_ITEMS)
            .collect();
    }
    is_long
}

fn anchors(document: &Document, file: FileId, word: &str) -> Option<(Vec<Offer>, bool)> {
    let offers = |page: &Document| {
        let mut seen = foldhash::HashSet::default();
        let mut anchors: Vec<_> =
            page.page.anchors.iter().filter(|anchor| seen.insert(&anchor.name)).collect();
        let is_cut = narrow(&mut anchors, word, |&anchor| &anchor.name);
        let offer = |anchor: &crate::language::page::Anchor| Offer {
            label: anchor.name.to_string(),
            text: escape_fragment(&anchor.name),
            kind: CompletionItemKind::REFERENCE,
            detail: page.language.heading(page.text, anchor),
        };
        (anchors.into_iter().map(offer).collect(), is_cut)
    };
    if file == document.file {
        return Some(offers(document));
    }
    let (page, _) = document.site.redirect_trail(file).map_while(|stop| stop).last()?;
    Reader::new(document.site).open(page, offers).ok()
}

fn entries(document: &Document, written_folder: &str, word: &str) -> Option<(Vec<Offer>, bool)> {
    let site = document.site;
    let name = |&file: &FileId| String::from_utf8_lossy(site.file_name(file));
    let mut is_cut = false;
    let entries = site.entries_at(&document.base, written_folder, |files| {
        files.retain(|&file| match site.file_name(file) {
            [b'.', ..] => word.starts_with('.'),
            name => name != crate::config::FILE_NAME.as_bytes(),
        });
        is_cut = narrow(files, word, name);
    });
    let may_read = entries.len() <= MOST_PAGES_READ;
    let title = |page| {
        if may_read { site.outline(page) } else { site.known_outline(page) }?
            .title
            .as_deref()
            .map(str::to_owned)
    };
    let offer = |(text, file): (String, FileId)| {
        let label = name(&file).into_owned();
        // Before the first slash, a colon would end a scheme.
        let text = if written_folder.is_empty() && text.contains(':') {
            format!("./{text}")
        } else {
            text
        };
        match site.kind(file).is_folder() {
            true => {
                let detail =
                    site.is_read(file).then(|| site.index_page(file).and_then(title)).flatten();
                Offer { label: label + "/", text, kind: CompletionItemKind::FOLDER, detail }
            }
            false => Offer {
                label,
                text,
                kind: CompletionItemKind::FILE,
                detail: site.is_page(file).then(|| title(file)).flatten(),
            },
        }
    };
    (!entries.is_empty() || is_cut).then(|| (entries.into_iter().map(offer).collect(), is_cut))
}
