//! Edits to the brackets around links, and to the definitions that they use.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::line_at;
use super::structure::is_alike;
use crate::language::Markup;
use crate::language::html::{Dialect, IGNORE_COMMENT, TagMarkup, with_its_line};
use crate::language::page::{Link, LinkKind, LinkUse, Page};
use crate::text::line_end;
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
            return self.tags.unwrap(link).filter(|edits| self.keeps_structure(edits));
        }
        let mut edits = Vec::from_iter(self.definition(link).map(Edit::delete));
        for shown in self.hyperlinks(link)? {
            edits.extend(self.without_brackets(shown)?);
        }
        edits.sort();
        Some(edits)
    }

    fn can_remove(&self, link: &Link) -> bool {
        if link.attribute.is_some() {
            return self.tags.can_remove(link)
                && !self.touches_anchor(link.tag)
                && self.keeps_structure(&self.tags.remove_all(&[link]));
        }
        let can_go = |shown: &&LinkUse| {
            !self.touches_anchor(shown.span)
                && (self.own_item(shown.span).is_some() || self.leaves_a_sentence(shown.span))
        };
        self.hyperlinks(link).is_some_and(|uses| uses.iter().all(can_go))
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
        edits.extend(removed.iter().map(|&span| Edit::delete(self.own_item(span).unwrap_or(span))));
        edits.sort();
        edits
    }

    /// A comment at the start of a line would turn the rest of it into HTML, so it goes after.
    fn suppress(&self, span: Span, rule: &str) -> Option<Edit> {
        let comment = format!("<!-- {IGNORE_COMMENT} {rule} -->");
        let line_end = line_end(self.text);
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

    fn keeps_structure(&self, edits: &[Edit]) -> bool {
        let (Some(first), Some(last)) = (edits.first(), edits.last()) else { return true };
        is_alike(self.text, Span::new(first.span.start, last.span.end), edits, &[])
    }

    /// Where the content would open a block, its first mark is escaped. `None` if that is no help.
    fn without_brackets(&self, shown: &LinkUse) -> Option<Vec<Edit>> {
        let mut edits = vec![
            Edit::delete(Span::new(shown.span.start, shown.content.start)),
            Edit::delete(Span::new(shown.content.end, shown.span.end)),
        ];
        if self.keeps_structure(&edits) {
            return Some(edits);
        }
        let marked =
            self.text[shown.content].trim_start_matches(|digit: char| digit.is_ascii_digit());
        edits.insert(1, Edit::insert(shown.content.end - marked.len(), "\\"));
        let has_mark = marked.starts_with(|mark: char| mark.is_ascii_punctuation());
        (has_mark && self.keeps_structure(&edits)).then_some(edits)
    }

    /// Whether the line keeps words before `span`, and reads as it did once that is gone.
    fn leaves_a_sentence(&self, span: Span) -> bool {
        let near =
            &self.text[self.text.ceil_char_boundary(span.start.saturating_sub(200))..span.start];
        // What stands in an earlier link may go too.
        let own_words = near.rsplit(['\n', '\r', ')', ']']).next().unwrap_or_default();
        own_words.contains(char::is_alphanumeric)
            && is_alike(self.text, span, &[Edit::delete(span)], &[Edit::replace(span, "x")])
    }

    /// The list item or the line that holds nothing but `span`, unless more is nested below it.
    fn own_item(&self, span: Span) -> Option<Span> {
        let text = self.text;
        let before = text[..span.start].trim_end_matches([' ', '\t']);
        let is_digit = |digit: char| digit.is_ascii_digit();
        let number = before.strip_suffix(['.', ')']).filter(|number| number.ends_with(is_digit));
        let unmarked = match number {
            _ if before.len() == span.start => None,
            Some(number) => Some(number.trim_end_matches(is_digit)),
            None => before.strip_suffix(['-', '*', '+']),
        };
        let start = unmarked.map_or(span.start, str::len);
        let item = with_its_line(text, Span::new(start, span.end));
        let rest = &text[item.end..];
        let goes_on = rest.len() - rest.trim_start_matches([' ', '\t']).len() > start - item.start;
        (item.end > span.end && !goes_on).then_some(item)
    }
}
