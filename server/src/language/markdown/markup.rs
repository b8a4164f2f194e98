//! Edits to the brackets around links, and to the definitions that they use.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::line_at;
use crate::language::Markup;
use crate::language::html::{Dialect, IGNORE_COMMENT, TagMarkup, with_its_line};
use crate::language::page::{Link, LinkKind, LinkUse, Page};
use crate::text::{Edit, Span};

pub(super) struct BracketMarkup<'a> {
    text: &'a str,
    page: &'a Page<'a>,
    /// For the links in raw HTML.
    tags: TagMarkup<'a>,
    /// By where each link's URL starts.
    uses: OnceCell<HashMap<usize, Vec<&'a LinkUse>>>,
}

impl Markup for BracketMarkup<'_> {
    fn unwrap(&self, link: &Link) -> Option<Vec<Edit>> {
        if link.attribute.is_some() {
            return self.tags.unwrap(link);
        }
        let mut edits = Vec::from_iter(self.definition(link).map(Edit::delete));
        for shown in self.hyperlinks(link)? {
            edits.push(Edit::delete(Span::new(shown.span.start, shown.content.start)));
            edits.extend(self.block_marker(shown).map(|marker| Edit::insert(marker, "\\")));
            edits.push(Edit::delete(Span::new(shown.content.end, shown.span.end)));
        }
        edits.sort();
        Some(edits)
    }

    fn can_remove(&self, link: &Link) -> bool {
        if link.attribute.is_some() {
            return self.tags.can_remove(link) && !self.touches_anchor(link.tag);
        }
        self.hyperlinks(link)
            .is_some_and(|uses| uses.iter().all(|shown| !self.touches_anchor(shown.span)))
    }

    fn remove_all(&self, links: &[&Link]) -> Vec<Edit> {
        let (in_tags, in_brackets): (Vec<&Link>, Vec<&Link>) =
            links.iter().partition(|link| link.attribute.is_some());
        let mut removed: Vec<Span> =
            in_brackets.iter().flat_map(|link| self.uses(link)).map(|shown| shown.span).collect();
        removed.sort_unstable();
        let is_removed = |shown: &&LinkUse| {
            let next = removed.partition_point(|span| span.end <= shown.span.start);
            removed.get(next).is_some_and(|span| span.start <= shown.span.start)
        };
        let loses_all_uses = |link: &&Link| {
            let uses = self.uses(link);
            !uses.is_empty() && uses.iter().all(is_removed)
        };
        let mut edits = self.tags.remove_all(&in_tags);
        if !removed.is_empty() {
            let unused = self.page.links.iter().filter(loses_all_uses);
            edits.extend(unused.filter_map(|link| self.definition(link)).map(Edit::delete));
        }
        edits.extend(removed.iter().map(|&span| Edit::delete(self.with_its_item(span))));
        edits.sort();
        edits
    }

    /// A comment at the start of a line would turn the rest of it into HTML, so it goes after.
    fn suppress(&self, span: Span, rule: &str) -> Option<Edit> {
        let comment = format!("<!-- {IGNORE_COMMENT} {rule} -->");
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let page = self.page;
        if let Some(link) = page.links.iter().find(|link| link.span == span) {
            if self.definition(link).is_none() {
                return Some(Edit::insert(link.tag.end, comment));
            }
            let indent = &self.text[line_at(self.text, link.tag.start).start..link.tag.start];
            let indent = indent.replace(|mark| mark != '>' && mark != '\t', " ");
            return Some(Edit::insert(link.tag.start, format!("{comment}{line_end}{indent}")));
        }
        let of_use =
            page.uses.iter().find(|shown| shown.label == Some(span)).map(|shown| shown.span);
        let of_anchor =
            || page.anchors.iter().find(|anchor| anchor.span == span).map(|anchor| anchor.tag);
        match of_use.or_else(of_anchor) {
            _ if span == Span::at(0) => {
                Some(Edit::insert(super::body_start(self.text), comment + line_end))
            }
            tag => Some(Edit::insert(tag?.end, comment)),
        }
    }

    fn has_accessible_name(&self, link: &Link) -> bool {
        link.attribute.is_some() && self.tags.has_accessible_name(link)
    }
}

impl<'a> BracketMarkup<'a> {
    pub fn new(text: &'a str, page: &'a Page<'a>) -> Self {
        Self { text, page, tags: TagMarkup::new(text, page, Dialect::Html), uses: OnceCell::new() }
    }

    fn uses(&self, link: &Link) -> &[&'a LinkUse] {
        let by_link = self.uses.get_or_init(|| {
            let mut by_link = HashMap::<_, Vec<_>>::default();
            for shown in &self.page.uses {
                if let Some(link) = shown.link {
                    by_link.entry(self.page.links[link].span.start).or_default().push(shown);
                }
            }
            by_link
        });
        by_link.get(&link.span.start).map_or(&[], Vec::as_slice)
    }

    /// A link's uses, if it has some and none is an image.
    fn hyperlinks(&self, link: &Link) -> Option<&[&'a LinkUse]> {
        let uses = self.uses(link);
        let are_hyperlinks =
            link.kind == LinkKind::Hyperlink && uses.iter().all(|shown| !shown.is_image);
        (are_hyperlinks && !uses.is_empty()).then_some(uses)
    }

    /// The lines that define a link, if it is no inline one.
    fn definition(&self, link: &Link) -> Option<Span> {
        link.label(self.text).map(|_| with_its_line(self.text, link.tag))
    }

    /// A heading's slug changes with its text.
    fn touches_anchor(&self, span: Span) -> bool {
        let anchors = &self.page.anchors;
        let before = &anchors[..anchors.partition_point(|anchor| anchor.tag.start < span.end)];
        before.iter().rev().take(2).any(|anchor| anchor.tag.end > span.start)
    }

    /// Where content that starts a line has a mark which, without the bracket, would open a block.
    fn block_marker(&self, shown: &LinkUse) -> Option<usize> {
        let before = self.text[..shown.span.start].trim_end_matches(is_item_mark);
        let content = &self.text[shown.content];
        let after_number = content.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let marks: &[&str] =
            if after_number == content { &["# ", "- ", "+ ", "* ", ">"] } else { &[". ", ") "] };
        let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
        (starts_line && marks.iter().any(|mark| after_number.starts_with(mark)))
            .then_some(shown.content.end - after_number.len())
    }

    /// A span with the list item or the line that holds nothing else.
    fn with_its_item(&self, span: Span) -> Span {
        let text = self.text;
        let line_start = text[..span.start].trim_end_matches(is_item_mark).len();
        let marks = &text[line_start..span.start];
        let indent = marks.len() - marks.trim_start().len();
        let item = with_its_line(text, Span::new(line_start + indent, span.end));
        let rest = &text[item.end..];
        let goes_on = rest.len() - rest.trim_start_matches([' ', '\t']).len() > indent;
        if item.end > span.end && !goes_on { item } else { span }
    }
}

fn is_item_mark(character: char) -> bool {
    character.is_ascii_digit() || " \t-*+.)>".contains(character)
}
