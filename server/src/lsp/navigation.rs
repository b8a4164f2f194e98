//! Definitions, references and document links.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::*;

use super::state::State;
use crate::language::page::Fragment;
use crate::progress::Progress;
use crate::refactor::{Place, references};
use crate::site::{Document, FileId, Reader, Site, Target};

/// Links into more pages than this find their anchors only when they are followed.
const PAGES_READ_AT_ONCE: usize = 64;

/// What a document link needs to find its anchor later.
#[derive(Serialize, Deserialize)]
struct Unresolved {
    page: Url,
    fragment: String,
}

/// Where each of `fragments` lands in `page`; the top for one that names no anchor.
fn landings(state: &State, site: &Site, page: FileId, fragments: &[&str]) -> Vec<Range> {
    let find = |document: &Document| {
        let mut positions = state.positions(document.text);
        let mut spans: Vec<_> = document
            .page
            .anchors_for(fragments)
            .into_iter()
            .map(|a| a.map(|a| a.span))
            .zip(0..)
            .collect();
        spans.sort_unstable();
        let mut ranges = vec![Range::default(); fragments.len()];
        spans.into_iter().for_each(|(span, index)| {
            ranges[index] = span.map(|span| positions.range(span)).unwrap_or_default()
        });
        ranges
    };
    let ranges = site
        .language(page)
        .filter(|language| language.has_anchors())
        .and_then(|_| Reader::new(site).open(page, find).ok());
    ranges.unwrap_or_else(|| vec![Range::default(); fragments.len()])
}

fn location(state: &State, site: &Site, file: FileId, fragment: Option<&str>) -> Option<Location> {
    let page = site.landing_page(file, fragment);
    let range =
        fragment.map(|fragment| landings(state, site, page, &[fragment])[0]).unwrap_or_default();
    Some(Location::new(state.uri_of(&site.absolute_path(page))?, range))
}

pub fn definition(
    state: &Arc<State>,
    params: GotoDefinitionParams,
    _: &Arc<Progress>,
) -> Result<Option<GotoDefinitionResponse>> {
    state.at(&params.text_document_position_params, |subject, offset| {
        let respond = |index: usize| {
            let (document, link) = (subject.document, &subject.document.page.links[index]);
            let Location { uri, range } =
                location(state, document.site, document.targets[index].file()?, link.fragment())?;
            if !state.abilities.has_location_links {
                return Some(GotoDefinitionResponse::Scalar(Location { uri, range }));
            }
            let origin_selection_range = Some(subject.positions().range(link.span));
            let link = LocationLink {
                origin_selection_range,
                target_uri: uri,
                target_range: range,
                target_selection_range: range,
            };
            Some(GotoDefinitionResponse::Link(vec![link]))
        };
        Ok(subject.link_at(offset).and_then(respond))
    })
}

/// On an anchor or a link, the links that lead there; anywhere else, the links to this page.
pub fn references(
    state: &Arc<State>,
    params: ReferenceParams,
    progress: &Arc<Progress>,
) -> Result<Option<Vec<Location>>> {
    state.at(&params.text_document_position, |subject, offset| {
        let (site, anchor) = (subject.document.site, subject.named_anchor_at(offset));
        let local = |file, anchor| Place::Local(site.path(file).to_owned(), anchor);
        let place = match (&anchor, subject.link_at(offset)) {
            (Some(anchor), _) => Some(local(anchor.page, Some(anchor.name.clone()))),
            (None, Some(link)) => Place::of_link(subject.document, link),
            (None, None) => Some(local(subject.document.file, None)),
        };
        let Some(place) = place else { return Ok(None) };
        let mut found = references::links_to(site, &place, progress, |document, links| {
            let (uri, mut positions) =
                (state.uri_of(&site.absolute_path(document.file)), state.positions(document.text));
            links
                .into_iter()
                .filter_map(|link| {
                    Some(Location::new(
                        uri.clone()?,
                        positions.range(document.page.links[link].span),
                    ))
                })
                .collect()
        })?;
        let declaration = anchor.filter(|_| params.context.include_declaration);
        found.splice(
            0..0,
            declaration.and_then(|a| {
                location(
                    state,
                    site,
                    a.page,
                    Some(&crate::language::page::escape_fragment(&a.name)),
                )
            }),
        );
        Ok(Some(found))
    })
}

pub fn document_links(
    state: &Arc<State>,
    params: DocumentLinkParams,
    _: &Arc<Progress>,
) -> Result<Option<Vec<DocumentLink>>> {
    state.with_document(&params.text_document.uri, |subject| {
        let (document, site, mut positions) =
            (subject.document, subject.document.site, subject.positions());
        let (mut links, mut uris) = (Vec::new(), HashMap::default());
        let mut by_page = std::collections::BTreeMap::<FileId, (Vec<usize>, Vec<&str>)>::new();
        for (_, link, target) in document.links().filter(|(_, link, _)| !link.span.is_empty()) {
            let target = match target {
                Target::File(file, _) => {
                    let page = site.landing_page(file, link.fragment());
                    if let Some(fragment) =
                        link.fragment().filter(|fragment| Fragment::parse(fragment).is_some())
                    {
                        let (indices, fragments) = by_page.entry(page).or_default();
                        indices.push(links.len());
                        fragments.push(fragment);
                    }
                    uris.entry(page)
                        .or_insert_with(|| state.uri_of(&site.absolute_path(page)))
                        .clone()
                }
                Target::External => document.base.join(&link.url).ok(),
                _ => continue,
            };
            links.push(DocumentLink {
                range: positions.range(link.span),
                target,
                tooltip: None,
                data: None,
            });
        }
        for (number, (page, (indices, fragments))) in by_page.into_iter().enumerate() {
            let ranges =
                (number < PAGES_READ_AT_ONCE).then(|| landings(state, site, page, &fragments));
            for (nth, (index, fragment)) in indices.into_iter().zip(fragments).enumerate() {
                let Some(page) = links[index].target.take() else { continue };
                match &ranges {
                    Some(ranges) => links[index].target = Some(at_line(page, ranges[nth])),
                    None => {
                        links[index].data = Some(serde_json::to_value(Unresolved {
                            page,
                            fragment: fragment.to_owned(),
                        })?)
                    }
                }
            }
        }
        Ok(Some(links))
    })
}

pub fn resolve_link(
    state: &Arc<State>,
    mut link: DocumentLink,
    _: &Arc<Progress>,
) -> Result<DocumentLink> {
    if let Some(Unresolved { page, fragment }) =
        link.data.take().map(serde_json::from_value).transpose()?
    {
        let landing = state
            .locate(&state.path_of(&page)?)
            .map(|(live, file)| landings(state, live.site(), file, &[&fragment])[0]);
        link.target = Some(at_line(page, landing.unwrap_or_default()));
    }
    Ok(link)
}

fn at_line(mut uri: Url, range: Range) -> Url {
    uri.set_fragment(Some(&format!("L{},{}", range.start.line + 1, range.start.character + 1)));
    uri
}
