//! Which of a folder's pages are packed in any case, and which comes first.

use rayon::prelude::*;

use crate::export::markdown_pages::{is_error_page, is_html_site, note_on_markdown};
use crate::export::pack::listing::{ListedPage, SUMMARY, listing};
use crate::progress::Progress;
use crate::site::{Document, FileId, Reader, Site};

#[derive(Default)]
pub(super) struct FolderPages {
    /// The entry page first.
    pub files: Vec<FileId>,
    /// Those that are packed only if a link leads there.
    pub unlisted: Vec<FileId>,
    /// What its `SUMMARY.md` lists.
    pub summary: Vec<ListedPage>,
}

impl FolderPages {
    pub fn new(site: &Site, folder: FileId, mut files: Vec<FileId>, progress: &Progress) -> Self {
        let mut unlisted = Vec::new();
        let mut summary = Vec::new();
        if is_html_site(site, folder, &files) {
            unlisted.extend(files.extract_if(.., |file| site.is_source(*file)));
            if let Some(note) = note_on_markdown(unlisted.len(), files.len()) {
                progress.warn(note);
            }
        } else {
            summary = start_book(site, folder, &mut files, &mut unlisted);
        }
        unlisted.extend(take_unlisted(site, folder, &mut files));
        Self { files, unlisted, summary }
    }
}

/// Puts first the page that a folder of Markdown starts with, and gives what its `SUMMARY.md` lists.
/// Beside a README, that file only orders the others.
fn start_book(
    site: &Site,
    folder: FileId,
    pages: &mut Vec<FileId>,
    unlisted: &mut Vec<FileId>,
) -> Vec<ListedPage> {
    let readme = site.readme(folder).filter(|readme| pages.contains(readme));
    let summary = site.existing_child(folder, SUMMARY.as_bytes()).filter(|it| pages.contains(it));
    pages.sort_by_key(|&page| Some(page) != readme.or(summary));
    let Some(summary) = summary else { return Vec::new() };
    let read = |document: &Document| listing(document, |page| site.lies_in(page, folder));
    let listed = Reader::new(site).open(summary, read).unwrap_or_default();
    if readme.is_some() && !listed.is_empty() {
        unlisted.extend(pages.extract_if(.., |page| *page == summary));
    }
    listed
}

/// Takes the hidden pages, the drafts and the error pages out of a folder's `pages`.
fn take_unlisted(site: &Site, folder: FileId, pages: &mut Vec<FileId>) -> Vec<FileId> {
    // A stub says `noindex` too, and only stands for the page that it leads to.
    let is_draft =
        |file| site.outline(file).is_some_and(|page| page.is_noindex && page.redirect.is_none());
    // A preview says `noindex` throughout, which then marks nothing.
    let is_preview = match site.index_page(folder) {
        Some(index) => is_draft(index),
        None => pages.iter().all(|&file| is_draft(file)),
    };
    let is_unlisted = |&file: &FileId| {
        site.is_hidden(file) || is_error_page(site, file) || (!is_preview && is_draft(file))
    };
    let (unlisted, listed) = pages.par_iter().copied().partition(is_unlisted);
    *pages = listed;
    unlisted
}
