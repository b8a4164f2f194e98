//! Renaming an anchor, and moving files.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use tower_lsp::lsp_types::*;

use super::state::{State, Subject};
use super::uri;
use crate::engine::moving;
use crate::engine::write::Plan;
use crate::format::Format;
use crate::page::Fragment;
use crate::progress::{Cancelled, Progress};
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
    state.at(&params.text_document_position, |subject, offset| {
        let Some(anchor) = subject.named_anchor_at(offset) else { return Ok(None) };
        let new = params.new_name.trim();
        let renaming = Renaming {
            page: anchor.page,
            old: &anchor.name,
            new: new.strip_prefix('#').unwrap_or(new),
        };
        let (live, at) = (subject.live, subject.anchor_at(offset).map(|anchor| anchor.span));
        let plan = moving::plan_rename(
            &live.project,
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

/// The client moves the files whatever the answer, so a refusal is told to the user.
pub fn files(
    state: &Arc<State>,
    params: RenameFilesParams,
    progress: &Arc<Progress>,
) -> Result<Option<WorkspaceEdit>> {
    let path = |uri: &str| uri::to_path(&Url::parse(uri).ok()?);
    let pairs: Vec<_> = params
        .files
        .iter()
        .filter_map(|file| path(&file.old_uri).zip(path(&file.new_uri)))
        .collect();
    let repair = || {
        let Some((mut plan, command)) = plan_moves(state, &pairs, progress)? else {
            return Ok(None);
        };
        plan.moves.clear();
        let edit =
            (!plan.edits.is_empty()).then(|| state.workspace_edit(&plan, &command)).transpose()?;
        // Most files that move in a project are code, and no concern of its site.
        if edit.is_some()
            || pairs.iter().any(|(old, _)| Format::of(old.as_os_str().as_encoded_bytes()).is_some())
        {
            state.tell_notes(&plan.left);
        }
        anyhow::Ok(edit)
    };
    repair().inspect_err(|error| {
        if !error.is::<Cancelled>() {
            state.tell(
                MessageType::ERROR,
                &format!("Links were not repaired, so undo the move: {error:#}"),
            );
        }
    })
}

/// The plan, and the command that does the same. `None` if nothing in a site moves.
pub fn plan_moves(
    state: &State,
    pairs: &[(PathBuf, PathBuf)],
    progress: &Progress,
) -> Result<Option<(Plan, String)>> {
    state.foreground.settle();
    let in_one_site = |pair: &(PathBuf, PathBuf)| {
        let (from, _) = state.locate(&pair.0)?;
        let enters_another = state
            .sites_at(&from.folder)
            .iter()
            .any(|to| !Arc::ptr_eq(to, &from) && pair.1.starts_with(to.site().root()));
        if enters_another && from.site().serving.is_inferred {
            state.tell_notes(&[format!(
                "{} enters a site, and its links are left as they are",
                relative_name(&pair.0, &from.folder)
            )]);
            return None;
        }
        Some((from, pair.clone()))
    };
    let located = pairs.iter().filter_map(in_one_site);
    let (mut located, mut plan): (Vec<_>, _) = (located.collect(), Plan::default());
    let Some((first, (old, new))) = located.first() else { return Ok(None) };
    let word = |path| shell_word(&relative_name(path, &first.folder));
    let command = format!("linkwright mv {} {}", word(old), word(new));
    located.sort_by_key(|(live, _)| Arc::as_ptr(live));
    for in_one_site in located.chunk_by(|a, b| Arc::ptr_eq(&a.0, &b.0)) {
        let (live, pairs) = (
            &in_one_site[0].0,
            in_one_site.iter().map(|(_, pair)| pair.clone()).collect::<Vec<_>>(),
        );
        plan.extend(moving::plan_moves(
            &live.project,
            &pairs,
            moving::Occupied::Refuse,
            &state.request(&live.folder),
            progress,
        )?);
    }
    Ok(Some((plan, command)))
}

/// Text that stays one word when the user pastes it into a shell.
fn shell_word(text: &str) -> String {
    match text
        .chars()
        .all(|c| c.is_alphanumeric() || "/._".contains(c) || (c == '-' && !text.starts_with('-')))
    {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
