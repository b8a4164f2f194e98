//! Renaming an anchor.

use std::sync::Arc;

use anyhow::{Context, Result};
use tower_lsp::lsp_types::*;

use super::state::{State, Subject};
use super::workspace_edit::shell_word;
use crate::language::page::Fragment;
use crate::progress::Progress;
use crate::refactor::moving;
use crate::refactor::rename::Renaming;
use crate::site::{AnchorKey, FileId};
use crate::source::relative_name;
use crate::text::Span;

/// An anchor that the cursor is on, or on a link to.
pub struct NamedAnchor {
    pub page: FileId,
    pub name: String,
    /// Where the name stands under the cursor.
    pub span: Span,
}

impl Subject<'_> {
    pub fn named_anchor_at(&self, offset: usize) -> Option<NamedAnchor> {
        let document = self.document;
        if let Some(anchor) = self.anchor_at(offset) {
            return Some(NamedAnchor {
                page: document.file,
                name: anchor.name.to_string(),
                span: anchor.span,
            });
        }
        let index = self.link_at(offset)?;
        let link = &document.page.links[index];
        let fragment = Fragment::parse(link.fragment()?)?;
        let page = document.site.landing_page(document.targets[index].file()?, link.fragment());
        let (outline, mut names) = (
            document.site.outline(page)?,
            fragment.encoded.as_deref().into_iter().chain([&*fragment.name]),
        );
        let name = names.find(|name| outline.has_anchor(AnchorKey::new(name)))?.to_owned();
        let hash = document.text[link.span]
            .rfind('#')
            .map_or(link.span.start, |hash| link.span.start + hash + 1);
        Some(NamedAnchor { page, name, span: Span::new(hash.min(offset), link.span.end) })
    }
}

pub fn prepare(
    state: &Arc<State>,
    params: TextDocumentPositionParams,
    _: &Arc<Progress>,
) -> Result<Option<PrepareRenameResponse>> {
    state.at(&params, |subject, offset| {
        let respond = |anchor: NamedAnchor| PrepareRenameResponse::RangeWithPlaceholder {
            range: subject.positions().range(anchor.span),
            placeholder: anchor.name,
        };
        Ok(subject.named_anchor_at(offset).map(respond))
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
