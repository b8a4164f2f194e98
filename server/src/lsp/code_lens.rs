//! How many links lead to a page, and to each of its anchors.

use anyhow::Result;
use foldhash::HashMap;
use serde_json::json;
use tower_lsp::lsp_types::{CodeLens, CodeLensParams, Command, Position, Range};

use super::state::LspState;
use crate::language::page::{Anchor, AnchorOrigin};
use crate::progress::Progress;
use crate::site::AnchorKey;
use crate::text::count;

pub fn lenses(
    state: &LspState,
    params: CodeLensParams,
    progress: &Progress,
) -> Result<Option<Vec<CodeLens>>> {
    let uri = &params.text_document.uri;
    state.with_document(uri, |subject| {
        let document = subject.document;
        let site = document.site;
        // A client that can be told to ask again need not wait until the site has been read.
        let can_wait = !site.search().is_ready()
            && (state.abilities.refreshes_lenses || state.folder_holding(subject.path).is_none());
        if state.preferences.read().code_lens == Some(false)
            || can_wait
            || site.language(document.file).is_none()
        {
            return Ok(None);
        }
        state.foreground.settle();
        site.survey(progress)?;
        let referrers = site.graph().referrers(document.file);
        let mut by_anchor = HashMap::<AnchorKey, usize>::default();
        for outline in referrers.iter().filter_map(|&file| site.known_outline(file)) {
            for edge in outline.edges_to(document.file) {
                let is_encoded = document.outline.has_anchor(edge.encoded);
                let anchor = if is_encoded { edge.encoded } else { edge.anchor };
                *by_anchor.entry(anchor).or_default() += edge.links as usize;
            }
        }

        let lens = |range: Range, asked_at: Position, title: String| {
            let arguments = Some(vec![json!(uri), json!(asked_at)]);
            let command = Command::new(title, "linkwright.showReferences".into(), arguments);
            CodeLens { range, command: Some(command), data: None }
        };
        let title = match by_anchor.values().sum() {
            0 => "No other page links here".to_owned(),
            links => format!("{} from {}", count(links, "link"), count(referrers.len(), "page")),
        };
        let mut lenses = vec![lens(Range::default(), Position::default(), title)];
        let mut positions = subject.positions();
        for anchor in &document.page.anchors {
            if let Some(links @ 1..) = by_anchor.remove(&AnchorKey::new(&anchor.name)) {
                let title = format!("#{}: {} from other pages", anchor.name, count(links, "link"));
                let asked_at = positions.position(offset_on(document.text, anchor));
                lenses.push(lens(positions.range(anchor.span), asked_at, title));
            }
        }
        Ok(Some(lenses))
    })
}

/// Where the references are the anchor's. A heading's wording may be a link, but its marks are not.
fn offset_on(text: &str, anchor: &Anchor) -> usize {
    if anchor.origin != AnchorOrigin::Slug {
        anchor.span.start
    } else if text[anchor.tag].starts_with(['#', '<']) {
        anchor.tag.start + 1
    } else {
        anchor.tag.end
    }
}
