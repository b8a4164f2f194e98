//! Gathers the edits to a site's files, and the notes on what they leave undone, into a plan.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::hashes::renew_hashes;
use crate::progress::Progress;
use crate::project::FileNames;
use crate::project::write::{FileEdit, Plan};
use crate::site::{Document, FileId, Site};
use crate::text::{Column, Edit, Locator};

/// An offset in a file's text, and what to say about it.
pub type Note = (usize, String);

/// One file's share of [`Plan::left`] and [`Plan::breaks`].
#[derive(Default)]
pub(super) struct Notes {
    pub left: Vec<Note>,
    pub breaks: Vec<Note>,
}

pub(super) struct Planner<'a> {
    site: &'a Site,
    names: FileNames<'a>,
    progress: &'a Progress,
    plan: Plan,
}

impl<'a> Planner<'a> {
    /// Files are named as seen from `folder`.
    pub(super) fn new(site: &'a Site, folder: &'a Path, progress: &'a Progress) -> Self {
        Self { site, names: FileNames::new(site, folder), progress, plan: Plan::default() }
    }

    /// `edit` gives a document's edits with the number of changes in them, and may add notes.
    /// Returns the files that could not be read.
    pub(super) fn edit_each(
        &mut self,
        files: &[FileId],
        edit: impl Fn(&Document, &mut Notes) -> Result<(Vec<Edit>, usize)> + Sync,
    ) -> Result<Vec<FileId>> {
        let results = self.site.open_each(files, self.progress, |document| {
            let mut notes = Notes::default();
            let edits = Vec::from_iter(FileEdit::of(document, edit(document, &mut notes)?));
            anyhow::Ok(Plan { edits, ..self.told(document.file, document.text, notes) })
        })?;
        let mut unread = Vec::new();
        for (&file, result) in files.iter().zip(results) {
            match result {
                Ok(part) => self.add(part?),
                Err(reason) => {
                    let name = self.names.of(file);
                    self.plan.left.push(format!("{name} cannot be read: {reason}"));
                    unread.push(file);
                }
            }
        }
        Ok(unread)
    }

    /// Adds what `search` has to say about the plain text of files that are not edited. That is
    /// `None` for a file that cannot be read.
    pub(super) fn search_each(
        &mut self,
        files: &[FileId],
        search: impl Fn(FileId, Option<&str>) -> Notes + Sync,
    ) {
        let part = |&file: &FileId| {
            let text = plain_text(self.site, file);
            let notes = search(file, text.as_deref());
            self.told(file, &text.unwrap_or_default(), notes)
        };
        for part in files.par_iter().map(part).collect::<Vec<_>>() {
            self.add(part);
        }
    }

    pub(super) fn finish(mut self) -> Plan {
        let dropped = self.plan.settle_aliases(self.site);
        self.plan.left.extend(dropped);
        renew_hashes(&mut self.plan, self.site);
        self.plan
    }

    fn add(&mut self, part: Plan) {
        self.plan.edits.extend(part.edits);
        self.plan.left.extend(part.left);
        self.plan.breaks.extend(part.breaks);
    }

    fn told(&self, file: FileId, text: &str, notes: Notes) -> Plan {
        let left = placed(&self.names, file, text, notes.left);
        Plan { left, breaks: placed(&self.names, file, text, notes.breaks), ..Plan::default() }
    }
}

/// Each note after its file and line.
pub(super) fn placed(
    names: &FileNames,
    file: FileId,
    text: &str,
    mut notes: Vec<Note>,
) -> Vec<String> {
    notes.sort();
    let mut locator = Locator::new(text, Column::Bytes);
    let place =
        |(at, what)| format!("{}:{}: {what}", names.of(file), locator.position(at).line + 1);
    notes.into_iter().map(place).collect()
}

pub(super) fn plain_text(site: &Site, file: FileId) -> Option<String> {
    Some(site.content(file, &mut Vec::new()).ok()?.plain_text())
}
