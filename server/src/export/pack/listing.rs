//! The chapters that a README or a `SUMMARY.md` gives.

use foldhash::HashSet;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::language::markdown::{OPTIONS, body_start};
use crate::language::page::LinkKind;
use crate::site::{Document, FileId};

/// A link that follows more words than this, such as "Chapter 2:", is part of a sentence.
const MOST_LEADING_WORDS: usize = 3;

#[derive(Clone, Copy)]
pub struct ListedPage {
    pub file: FileId,
    /// The page of the list item around it.
    pub parent: Option<FileId>,
}

/// The pages in a document's lists and tables, if most that it links to are; otherwise all of them.
/// Each comes once, at its place in a list if it has one.
pub fn listing(document: &Document, is_chapter: impl Fn(FileId) -> bool) -> Vec<ListedPage> {
    let mut mentions = mentions(document, is_chapter);
    let pages: HashSet<_> = mentions.iter().map(|mention| mention.page.file).collect();
    let items = mentions.iter().filter(|mention| mention.is_item);
    let listed: HashSet<_> = items.map(|mention| mention.page.file).collect();
    let is_list = 2 * listed.len() >= pages.len() && !is_summary(document);
    let mut seen = HashSet::default();
    mentions.retain(|&Mention { page, is_item, .. }| {
        (is_item || !(is_list || listed.contains(&page.file))) && seen.insert(page.file)
    });
    mentions.into_iter().map(|mention| mention.page).collect()
}

pub const SUMMARY: &str = "SUMMARY.md";

fn is_summary(document: &Document) -> bool {
    document.site.file_name(document.file) == SUMMARY.as_bytes()
}

/// A link to a chapter.
struct Mention {
    page: ListedPage,
    /// Where the page shows it.
    start: usize,
    /// Whether it heads a list item or a table's row.
    is_item: bool,
}

/// A list item or a table's row that has started and not ended.
#[derive(Default)]
struct OpenItem {
    page: Option<FileId>,
    words: usize,
}

/// In the order in which the page shows them.
fn mentions(document: &Document, is_chapter: impl Fn(FileId) -> bool) -> Vec<Mention> {
    let uses = document.page.uses.iter().filter(|shown| !shown.is_image);
    let uses = uses.filter_map(|shown| Some((shown.span.start, shown.link?)));
    let tags = document
        .links()
        .filter(|(_, link, _)| link.kind == LinkKind::Hyperlink && link.attribute.is_some());
    let mut mentions = Vec::new();
    for (start, link) in uses.chain(tags.map(|(index, link, _)| (link.tag.start, index))) {
        let Some(file) = document.targets[link].file() else { continue };
        if file != document.file && document.site.is_page(file) && is_chapter(file) {
            let page = ListedPage { file, parent: None };
            mentions.push(Mention { page, start, is_item: false });
        }
    }
    mentions.sort_by_key(|mention| mention.start);
    mark_items(document.text, &mut mentions);
    mentions
}

fn mark_items(text: &str, mentions: &mut [Mention]) {
    let start = body_start(text);
    let mut open: Vec<OpenItem> = Vec::new();
    for (event, range) in Parser::new_ext(&text[start..], OPTIONS).into_offset_iter() {
        match (event, &mut open[..]) {
            (Event::Start(Tag::Item | Tag::TableRow), _) => open.push(OpenItem::default()),
            (Event::End(TagEnd::Item | TagEnd::TableRow), _) => drop(open.pop()),
            (Event::Start(Tag::TableCell), [.., row]) => row.words = 0,
            (Event::Text(words), [.., item]) => item.words += words.split_whitespace().count(),
            (Event::Start(Tag::Link { .. }) | Event::InlineHtml(_), [outer @ .., item])
                if item.page.is_none() && item.words <= MOST_LEADING_WORDS =>
            {
                let found = mentions.binary_search_by_key(&(start + range.start), |it| it.start);
                let Ok(at) = found else { continue };
                item.page = Some(mentions[at].page.file);
                mentions[at].is_item = true;
                mentions[at].page.parent = outer.iter().rev().find_map(|item| item.page);
            }
            _ => {}
        }
    }
}
