//! Definitions, references and document links.

use std::collections::BTreeMap;

use anyhow::Result;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::lsp_types::*;

use super::state::LspState;
use super::subject::Subject;
use crate::language::page::escape_fragment;
use crate::progress::Progress;
use crate::refactor::{Place, references};
use crate::site::{Document, FileId, Reader, Site, Target};

/// Links into more pages than this find their anchors only when they are followed.
const PAGES_READ_AT_ONCE: usize = 64;

/// What a document link needs to find its anchor later.
#[derive(Serialize, Deserialize)]
struct DeferredAnchor {
    page: Url,
    fragment: String,
}

/// The document links that ask for anchors in one page.
#[derive(Default)]
struct LinksIntoPage<'a> {
    indices: Vec<usize>,
    fragments: Vec<&'a str>,
}

/// Where each of `fragments` lands in `page`; the top for one that names no anchor.
fn landings(state: &LspState, site: &Site, page: FileId, fragments: &[&str]) -> Vec<Range> {
    let mut ranges = vec![Range::default(); fragments.len()];
    if site.language_by_name(page).is_some_and(|language| language.has_anchors()) {
        // An unreadable page is opened at its top.
        let _ = Reader::new(site).open(page, |document: &Document| {
            let mut positions = state.positions(document.text);
            let anchors = document.page.anchors_for(fragments);
            let mut in_text_order: Vec<_> = anchors.into_iter().zip(&mut ranges).collect();
            in_text_order.sort_unstable_by_key(|(anchor, _)| anchor.map(|anchor| anchor.span));
            for (anchor, range) in in_text_order {
                if let Some(anchor) = anchor {
                    *range = positions.range(anchor.span);
                }
            }
        });
    }
    ranges
}

fn location(
    state: &LspState,
    site: &Site,
    file: FileId,
    fragment: Option<&str>,
) -> Option<Location> {
    let page = site.landing_page(file, fragment);
    let range =
        fragment.map(|fragment| landings(state, site, page, &[fragment])[0]).unwrap_or_default();
    Some(Location::new(state.uri_of(&site.absolute_path(page))?, range))
}

pub fn definition(subject: &Subject, offset: usize) -> Option<GotoDefinitionResponse> {
    let document = subject.document;
    let (index, origin) = subject.link_at(offset)?;
    let link = &document.page.links[index];
    let site = document.site;
    let target = match document.targets[index].file() {
        Some(file) if !site.kind(file).is_folder() => {
            location(subject.state, site, file, link.fragment())?
        }
        // A reference to what no editor can open still has its definition.
        _ if !link.tag.touches(offset) => {
            Location::new(subject.state.uri_of(subject.path)?, subject.positions().range(link.span))
        }
        _ => return None,
    };
    if !subject.state.abilities.has_location_links {
        return Some(GotoDefinitionResponse::Scalar(target));
    }
    Some(GotoDefinitionResponse::Link(vec![LocationLink {
        origin_selection_range: Some(subject.positions().range(origin)),
        target_uri: target.uri,
        target_range: target.range,
        target_selection_range: target.range,
    }]))
}

/// On an anchor or a link, the links that lead there; anywhere else, the links to this page.
pub fn references(
    state: &LspState,
    params: ReferenceParams,
    progress: &Progress,
) -> Result<Option<Vec<Location>>> {
    state.at(&params.text_document_position, |subject, offset| {
        let site = subject.document.site;
        // The very start is where the page's code lens asks, and a heading or a link may begin there.
        let (link, anchor) = match subject.link_at(offset) {
            _ if offset == 0 => (None, None),
            Some((link, _)) => (Some(link), subject.linked_anchor(link)),
            None => (None, subject.anchor_at(offset).map(|anchor| subject.own_anchor(anchor))),
        };
        let local = |file, anchor| Place::Local(site.path(file).to_owned(), anchor);
        let place = match (&anchor, link) {
            (Some(anchor), _) => Some(local(anchor.page, Some(anchor.name.clone()))),
            (None, Some(link)) => Place::of_link(subject.document, link),
            (None, None) => Some(local(subject.document.file, None)),
        };
        let Some(place) = place else { return Ok(None) };
        let mut found = references::links_to(site, &place, progress, |document, links| {
            let Some(uri) = state.uri_of(&site.absolute_path(document.file)) else {
                return Vec::new();
            };
            let mut positions = state.positions(document.text);
            let spans = links.into_iter().map(|link| document.page.links[link].span);
            spans.map(|span| Location::new(uri.clone(), positions.range(span))).collect()
        })?;
        if params.context.include_declaration
            && let Some(anchor) = anchor
        {
            let fragment = escape_fragment(&anchor.name);
            found.splice(0..0, location(state, site, anchor.page, Some(&fragment)));
        }
        Ok(Some(found))
    })
}

pub fn document_links(subject: &Subject) -> Option<Vec<DocumentLink>> {
    let document = subject.document;
    let site = document.site;
    let state = subject.state;
    let mut positions = subject.positions();
    let mut links = Vec::new();
    let mut uris = HashMap::default();
    let mut by_page = BTreeMap::<FileId, LinksIntoPage>::new();
    for (_, link, target) in document.links().filter(|(_, link, _)| !link.span.is_empty()) {
        let target = match target {
            Target::File(file, _) => {
                let page = site.landing_page(file, link.fragment());
                if let Some(fragment) = link.fragment()
                    && link.anchor().is_some()
                {
                    let into_page = by_page.entry(page).or_default();
                    into_page.indices.push(links.len());
                    into_page.fragments.push(fragment);
                }
                let uri = || state.uri_of(&site.absolute_path(page));
                uris.entry(page).or_insert_with(uri).clone()
            }
            Target::External => document.base.join(&link.url).ok(),
            _ => continue,
        };
        let range = positions.range(link.span);
        links.push(DocumentLink { range, target, tooltip: None, data: None });
    }
    for (number, (page, LinksIntoPage { indices, fragments })) in by_page.into_iter().enumerate() {
        if number < PAGES_READ_AT_ONCE {
            for (index, range) in indices.into_iter().zip(landings(state, site, page, &fragments)) {
                links[index].target = links[index].target.take().map(|uri| at_line(uri, range));
            }
            continue;
        }
        for (index, fragment) in indices.into_iter().zip(fragments) {
            let Some(page) = links[index].target.take() else { continue };
            links[index].data = Some(json!(DeferredAnchor { page, fragment: fragment.to_owned() }));
        }
    }
    Some(links)
}

pub fn resolve_link(state: &LspState, mut link: DocumentLink) -> Result<DocumentLink> {
    let Some(data) = link.data.take() else { return Ok(link) };
    let DeferredAnchor { page, fragment } = serde_json::from_value(data)?;
    let range = match state.locate(&state.path_of(&page)?) {
        Some((live, file)) => landings(state, live.site(), file, &[&fragment])[0],
        None => Range::default(),
    };
    link.target = Some(at_line(page, range));
    Ok(link)
}

fn at_line(mut uri: Url, range: Range) -> Url {
    uri.set_fragment(Some(&format!("L{},{}", range.start.line + 1, range.start.character + 1)));
    uri
}
