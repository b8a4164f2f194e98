//! Renaming an anchor.

use anyhow::{Context, Result};
use tower_lsp::lsp_types::*;

use super::state::LspState;
use super::subject::Subject;
use super::workspace_edit::shell_word;
use crate::progress::Progress;
use crate::refactor::moving;
use crate::refactor::rename::Renaming;
use crate::source::relative_name;

pub fn prepare(subject: &Subject, offset: usize) -> Option<PrepareRenameResponse> {
    let anchor = subject.named_anchor_at(offset)?;
    let range = subject.positions().range(anchor.span);
    Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder: anchor.name })
}

pub fn anchor(
    state: &LspState,
    params: RenameParams,
    progress: &Progress,
) -> Result<Option<WorkspaceEdit>> {
    state.foreground.settle();
    state.at(&params.text_document_position, |subject, offset| {
        let Some(anchor) = subject.named_anchor_at(offset) else { return Ok(None) };
        state.site_to_edit(subject.path).context("nothing was renamed")?;
        let new = params.new_name.trim();
        let new = new.strip_prefix('#').unwrap_or(new);
        let renaming = Renaming { page: anchor.page, old: &anchor.name, new };
        let live = subject.live;
        let at = subject.anchor_at(offset).map(|anchor| anchor.span);
        let request = state.request(&live.folder);
        let plan = moving::plan_rename(&live.checker.project, &renaming, at, &request, progress)?;
        let page = relative_name(&live.site().absolute_path(anchor.page), &live.folder);
        let old = shell_word(&format!("{page}#{}", renaming.old));
        let new = shell_word(&format!("#{}", renaming.new));
        let edit = state.workspace_edit(&plan, &format!("linkwright mv {old} {new}"))?;
        state.tell_notes(&plan.left);
        Ok(Some(edit))
    })
}
