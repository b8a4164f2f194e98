//! Renaming an anchor.

use std::sync::Arc;

use anyhow::{Context, Result};
use tower_lsp::lsp_types::*;

use super::state::State;
use super::workspace_edit::shell_word;
use crate::progress::Progress;
use crate::refactor::moving;
use crate::refactor::rename::Renaming;
use crate::source::relative_name;

pub fn prepare(
    state: &Arc<State>,
    params: TextDocumentPositionParams,
    _: &Arc<Progress>,
) -> Result<Option<PrepareRenameResponse>> {
    state.at(&params, |subject, offset| {
        let Some(anchor) = subject.named_anchor_at(offset) else { return Ok(None) };
        let range = subject.positions().range(anchor.span);
        Ok(Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder: anchor.name }))
    })
}

pub fn anchor(
    state: &Arc<State>,
    params: RenameParams,
    progress: &Arc<Progress>,
) -> Result<Option<WorkspaceEdit>> {
    state.foreground.settle();
    state.at(&params.text_document_position, |subject, offset| {
        let Some(anchor) = subject.named_anchor_at(offset) else { return Ok(None) };
        state.site_to_edit(subject.path).context("nothing was renamed")?;
        let new = params.new_name.trim();
        let renaming = Renaming {
            page: anchor.page,
            old: &anchor.name,
            new: new.strip_prefix('#').unwrap_or(new),
        };
        let (live, at) = (subject.live, subject.anchor_at(offset).map(|anchor| anchor.span));
        let plan = moving::plan_rename(
            &live.checker.project,
            &renaming,
            at,
            &state.request(&live.folder),
            progress,
        )?;
        let page = relative_name(&live.site().absolute_path(anchor.page), &live.folder);
        let (old, new) = (
            shell_word(&format!("{page}#{}", renaming.old)),
            shell_word(&format!("#{}", renaming.new)),
        );
        let edit = state.workspace_edit(&plan, &format!("linkwright mv {old} {new}"))?;
        state.tell_notes(&plan.left);
        Ok(Some(edit))
    })
}
