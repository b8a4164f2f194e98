//! The document that a request is about, and what is at its cursor.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use ropey::Rope;
use tower_lsp::lsp_types::{Position, TextDocumentPositionParams, Url};

use super::live_site::LiveSite;
use super::positions::{self, Positions};
use super::state::LspState;
use super::uri;
use crate::language::page::{Anchor, AnchorOrigin, Link};
use crate::site::{AnchorKey, Document, FileId, Reader};
use crate::text::Span;

pub struct Subject<'a> {
    pub state: &'a LspState,
    pub live: &'a Arc<LiveSite>,
    pub path: &'a Path,
    pub document: &'a Document<'a>,
}

/// An anchor that the cursor is on, or on a link to.
pub struct NamedAnchor {
    pub page: FileId,
    pub name: String,
    /// Where the name, or its heading's wording, is written in this document.
    pub span: Span,
}

impl LspState {
    /// Opens the document at `uri` in its site. `None` if it is in none.
    pub fn with_document<T>(
        &self,
        uri: &Url,
        job: impl FnOnce(&Subject) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(path) = uri::to_path(uri) else { return Ok(None) };
        let Some((live, file)) = self.locate(&path) else { return Ok(None) };
        let run =
            |document: &Document| job(&Subject { state: self, live: &live, path: &path, document });
        Reader::new(live.site()).open(file, run).unwrap_or(Ok(None))
    }

    /// As [`Self::with_document`], with the cursor's offset.
    pub fn at<T>(
        &self,
        place: &TextDocumentPositionParams,
        job: impl FnOnce(&Subject, usize) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.with_document(&place.text_document.uri, |subject| {
            job(subject, subject.offset(place.position))
        })
    }
}

impl Subject<'_> {
    pub fn offset(&self, position: Position) -> usize {
        let text = self.document.text;
        let rope = match self.state.documents.get(self.path) {
            Some(open) => open.rope.clone(),
            None => Rope::from_str(text),
        };
        // The editor may have moved on since the text was read.
        text.floor_char_boundary(positions::offset(&rope, position, self.state.abilities.column))
    }

    pub fn positions(&self) -> Positions<'_> {
        self.state.positions(self.document.text)
    }

    /// The index of the link whose URL is at `offset`.
    pub fn url_at(&self, offset: usize) -> Option<usize> {
        self.document.page.links.iter().position(|link| link.span.touches(offset))
    }

    /// The index of the link at `offset`, and what stands for it there. In Markdown that may be its
    /// text, a reference to it, or its label.
    pub fn link_at(&self, offset: usize) -> Option<(usize, Span)> {
        let Document { page, text, .. } = self.document;
        if let Some(index) = self.url_at(offset) {
            return Some((index, page.links[index].span));
        }
        // The last is the innermost: an image in a link.
        if let Some(shown) = page.uses.iter().rfind(|shown| shown.span.range().contains(&offset)) {
            return Some((shown.link?, shown.span));
        }
        let is_definition = |link: &Link| link.tag.touches(offset) && link.label(text).is_some();
        let index = page.links.iter().position(is_definition)?;
        Some((index, page.links[index].tag))
    }

    /// The anchor whose name is at `offset`, else the heading there.
    pub fn anchor_at(&self, offset: usize) -> Option<&Anchor<'_>> {
        let is_heading = |anchor: &&Anchor| anchor.origin == AnchorOrigin::Slug;
        let is_here = |anchor: &&Anchor| {
            let extent = if is_heading(anchor) { anchor.tag } else { anchor.span };
            extent.touches(offset) && !anchor.name.is_empty()
        };
        self.document.page.anchors.iter().filter(is_here).min_by_key(is_heading)
    }

    pub fn own_anchor(&self, anchor: &Anchor) -> NamedAnchor {
        NamedAnchor { page: self.document.file, name: anchor.name.to_string(), span: anchor.span }
    }

    /// The anchor that a link lands on, if it exists.
    pub fn linked_anchor(&self, index: usize) -> Option<NamedAnchor> {
        let document = self.document;
        let link = &document.page.links[index];
        let fragment = link.anchor()?;
        let page = document.site.landing_page(document.targets[index].file()?, link.fragment());
        let outline = document.site.outline(page)?;
        let mut names = fragment.encoded.as_deref().into_iter().chain([&*fragment.name]);
        let name = names.find(|name| outline.has_anchor(AnchorKey::new(name)))?.to_owned();
        let hash = link.span.start + document.text[link.span].rfind('#').map_or(0, |at| at + 1);
        Some(NamedAnchor { page, name, span: Span::new(hash, link.span.end) })
    }
}
