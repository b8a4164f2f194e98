//! How many links lead to a page, and to each of its anchors.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;
use serde_json::json;
use tower_lsp::lsp_types::{CodeLens, CodeLensParams, Command, Range};

use super::state::State;
use crate::progress::Progress;
use crate::site::AnchorKey;
use crate::text::count;

pub fn lenses(
    state: &Arc<State>,
    params: CodeLensParams,
    progress: &Arc<Progress>,
) -> Result<Option<Vec<CodeLens>>> {
    let uri = &params.text_document.uri;
    state.with_document(uri, |subject| {
        let (document, site) = (subject.document, subject.document.site);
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
        let (referrers, mut by_anchor) =
            (site.graph().referrers(document.file), HashMap::<AnchorKey, usize>::default());
        for outline in referrers.iter().filter_map(|&file| site.known_outline(file)) {
            outline.edges_to(document.file).iter().for_each(|edge| {
                *by_anchor
                    .entry(if document.outline.has_anchor(edge.encoded) {
                        edge.encoded
                    } else {
                        edge.anchor
                    })
                    .or_default() += edge.links as usize
            });
        }

        let lens = |range: Range, title: String| {
            let arguments = Some(vec![json!(uri), json!(range.start)]);
            CodeLens {
                range,
                command: Some(Command {
                    title,
                    command: "linkwright.showReferences".into(),
                    arguments,
                }),
                data: None,
            }
        };
        let title = match by_anchor.values().sum() {
            0 => "No other page links here".to_owned(),
            links => format!("{} from {}", count(links, "link"), count(referrers.len(), "page")),
        };
        let (mut lenses, mut positions) =
            (vec![lens(Range::default(), title)], subject.positions());
        for anchor in &document.page.anchors {
            let links = by_anchor.remove(&AnchorKey::new(&anchor.name)).filter(|&links| links > 0);
            let title = links.map(|links| {
                format!("#{}: {} from other pages", anchor.name, count(links, "link"))
            });
            lenses.extend(title.map(|title| lens(positions.range(anchor.span), title)));
        }
        Ok(Some(lenses))
    })
}
