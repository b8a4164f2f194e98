//! Anchors as symbols.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use tower_lsp::lsp_types::*;

use super::state::State;
use crate::language::page::Anchor;
use crate::language::syntax::BUDGET;
use crate::progress::Progress;
use crate::site::Document;

/// A search ends with this many.
const MOST_FOUND: usize = 256;

pub fn in_document(
    state: &Arc<State>,
    params: DocumentSymbolParams,
    _: &Arc<Progress>,
) -> Result<Option<DocumentSymbolResponse>> {
    state.with_document(&params.text_document.uri, |subject| {
        let document = subject.document;
        let anchors = &document.page.anchors;
        let from_tree = state.with_syntax(subject.path, |syntax, rope| {
            let deadline = Instant::now() + BUDGET;
            let in_time = anchors.iter().take_while(|_| Instant::now() < deadline);
            let ends = in_time.map(|anchor| syntax.element_end(anchor.tag));
            (*rope == document.text).then(|| ends.collect::<Vec<_>>())
        });
        let mut from_tree = from_tree.flatten().into_iter().flatten();
        let own_ends: Vec<usize> =
            anchors.iter().map(|a| from_tree.next().flatten().unwrap_or(a.tag.end)).collect();
        // Elements nest, so their ends come in another order than their starts.
        let (mut ends, mut positions) = (own_ends.clone(), subject.positions());
        ends.sort_unstable();
        let end_positions: foldhash::HashMap<_, _> =
            ends.into_iter().map(|end| (end, positions.position(end))).collect();
        #[expect(deprecated, reason = "the type has a deprecated field and no default")]
        let symbol = |(anchor, end): (&Anchor, usize)| DocumentSymbol {
            name: format!("#{}", anchor.name),
            detail: document.language.heading(document.text, anchor),
            kind: SymbolKind::KEY,
            range: Range::new(positions.position(anchor.tag.start), end_positions[&end]),
            selection_range: positions.range(anchor.span),
            tags: None,
            deprecated: None,
            children: None,
        };
        Ok(Some(DocumentSymbolResponse::Nested(
            document.page.anchors.iter().zip(own_ends).map(symbol).collect(),
        )))
    })
}

/// A site remembers its anchors only as hashes, so this reads pages until it has enough.
pub fn in_workspace(
    state: &Arc<State>,
    params: WorkspaceSymbolParams,
    progress: &Arc<Progress>,
) -> Result<Option<Vec<SymbolInformation>>> {
    let pattern =
        regex::RegexBuilder::new(&regex::escape(params.query.trim().trim_start_matches('#')))
            .case_insensitive(true)
            .build()?;
    let folders = state.folders.read().clone();
    folders.iter().for_each(|folder| drop(state.sites_at(folder)));
    let mut found = Vec::new();
    for live in state.sites.all() {
        let site = live.site();
        let in_page = |document: &Document| {
            let (mut positions, uri) =
                (state.positions(document.text), state.uri_of(&site.absolute_path(document.file)));
            let matching = document
                .page
                .anchors
                .iter()
                .filter(|anchor| pattern.is_match(&anchor.name))
                .take(MOST_FOUND);
            let symbol = |anchor: &Anchor| {
                let location = Location::new(uri.clone()?, positions.range(anchor.span));
                let (name, page) = (format!("#{}", anchor.name), site.name(document.file));
                serde_json::from_value(json!({"name": name, "kind": SymbolKind::KEY, "location": location, "containerName": page})).ok()
            };
            matching.filter_map(symbol).collect::<Vec<SymbolInformation>>()
        };
        let mut pages = site.all_files().to_vec();
        pages.retain(|&file| {
            site.is_page(file)
                && site.known_outline(file).is_none_or(|outline| !outline.anchors.is_empty())
        });
        for batch in pages.chunks(1024) {
            if found.len() >= MOST_FOUND {
                break;
            }
            found.extend(site.open_each(batch, progress, in_page)?.into_iter().flatten().flatten());
        }
    }
    found.truncate(MOST_FOUND);
    Ok(Some(found))
}
