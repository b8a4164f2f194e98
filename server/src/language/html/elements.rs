//! How far each element reaches, with the usual omitted end tags supplied.
//!
//! This takes a pass of its own, made only for the few jobs that need more than tags.

use foldhash::HashMap;

use super::Dialect;
use super::name::*;
use super::tokenizer::{TokenKind, Tokenizer};
use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub name: Name,
    pub start_tag: Span,
    /// Where its content ends.
    pub content_end: usize,
    /// Lies beyond `content_end` where tags overlap.
    pub end_tag: Option<Span>,
    parent: Option<usize>,
}

impl Element {
    pub fn content(&self) -> Span {
        Span::new(self.start_tag.end, self.content_end)
    }

    /// The element with its tags.
    pub fn span(&self) -> Span {
        let own_end_tag = self.end_tag.filter(|tag| tag.start == self.content_end);
        Span::new(self.start_tag.start, own_end_tag.map_or(self.content_end, |tag| tag.end))
    }
}

/// All elements of a page, in the order of their start tags.
pub struct Elements(Vec<Element>);

impl Elements {
    pub fn new(text: &str, dialect: Dialect) -> Self {
        let mut builder = Builder::default();
        let mut tokenizer = Tokenizer::new(text, dialect);
        while let Some(token) = tokenizer.next() {
            let name = tokenizer.tag.name;
            match token.kind {
                TokenKind::StartTag => builder.start(name, token.span, tokenizer.opens_element()),
                TokenKind::EndTag => builder.end(name, token.span),
                TokenKind::Comment => {}
            }
        }
        builder.close_from(0, text.len());
        Self(builder.elements)
    }

    /// The element that `start_tag` opens.
    pub fn get(&self, start_tag: Span) -> Option<&Element> {
        let index = self.0.binary_search_by_key(&start_tag, |element| element.start_tag);
        index.ok().map(|index| &self.0[index])
    }

    /// The link before `element`, if only `element`'s start tag closes it.
    pub fn link_ended_by(&self, element: &Element) -> Option<&Element> {
        let before = &self.0[..self.0.partition_point(|other| other.start_tag < element.start_tag)];
        before.iter().rfind(|other| other.name == A).filter(|link| link.end_tag.is_none())
    }

    pub fn parent(&self, element: &Element) -> Option<&Element> {
        element.parent.map(|index| &self.0[index])
    }
}

#[derive(Default)]
struct Builder {
    elements: Vec<Element>,
    open: Vec<usize>,
    /// Depths in `open` by name, so that no tag searches the whole stack.
    depths: HashMap<Name, Vec<usize>>,
    block_depths: Vec<usize>,
    last_link: Option<usize>,
}

/// Elements that no tag within them can close from outside.
const CELLS: &[Name] = &[TABLE, TD, TH, CAPTION, TEMPLATE, OBJECT];

impl Builder {
    fn start(&mut self, name: Name, tag: Span, has_content: bool) {
        let (siblings, containers): (&[Name], &[Name]) = match name {
            A => (&[A], CELLS),
            LI => (&[LI], &[UL, OL, MENU, DIR, TD, TH]),
            DD | DT => (&[DD, DT], &[DL, TD, TH]),
            TD | TH => (&[TD, TH], &[TABLE]),
            TR => (&[TR, TD, TH], &[TABLE]),
            THEAD | TBODY | TFOOT => (&[THEAD, TBODY, TFOOT, TR, TD, TH], &[TABLE]),
            OPTION => (&[OPTION], &[]),
            BODY => (&[HEAD], &[]),
            _ => (&[], &[]),
        };
        for &sibling in siblings {
            self.close(sibling, self.innermost(containers), tag.start);
        }
        if name.is_block() {
            self.close(P, self.innermost(CELLS).max(self.innermost(&[BUTTON])), tag.start);
        }
        let index = self.elements.len();
        let parent = self.open.last().copied();
        let element = Element { name, start_tag: tag, content_end: tag.end, end_tag: None, parent };
        self.elements.push(element);
        if name == A {
            self.last_link = Some(index);
        }
        if has_content {
            self.depths.entry(name).or_default().push(self.open.len());
            if name.is_block() || name.is_table_part() {
                self.block_depths.push(self.open.len());
            }
            self.open.push(index);
        }
    }

    fn end(&mut self, name: Name, tag: Span) {
        let barrier = match name {
            TABLE | TEMPLATE => None,
            _ if name.is_table_part() => self.innermost(&[TABLE]),
            _ if name.is_block() || matches!(name, A | BODY | HTML) => self.innermost(CELLS),
            _ => self.block_depths.last().copied(),
        };
        // A browser reopens a link that another tag closed early, so its end tag still counts.
        let reopened = if name == A { self.last_link } else { None };
        let closed = self.close(name, barrier, tag.start).or(reopened);
        if let Some(index) = closed {
            self.elements[index].end_tag.get_or_insert(tag);
        }
    }

    fn innermost(&self, names: &[Name]) -> Option<usize> {
        names.iter().filter_map(|name| self.depths.get(name)?.last().copied()).max()
    }

    /// Closes the innermost `name` and all within it, unless it lies outside `barrier`.
    fn close(&mut self, name: Name, barrier: Option<usize>, offset: usize) -> Option<usize> {
        let depth = self.innermost(&[name]).filter(|&depth| Some(depth) >= barrier)?;
        let index = self.open[depth];
        self.close_from(depth, offset);
        Some(index)
    }

    fn close_from(&mut self, depth: usize, offset: usize) {
        for index in self.open.drain(depth..) {
            let element = &mut self.elements[index];
            element.content_end = offset;
            self.depths.get_mut(&element.name).and_then(Vec::pop);
        }
        while self.block_depths.pop_if(|block| *block >= depth).is_some() {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The extent of the element whose start tag ends in ` x>`.
    fn extent(text: &str) -> &str {
        let end = text.find(" x>").unwrap() + " x>".len();
        let start_tag = Span::new(text[..end].rfind('<').unwrap(), end);
        &text[Elements::new(text, Dialect::Html).get(start_tag).unwrap().span()]
    }

    #[test]
    fn omitted_end_tags_are_supplied() {
        assert_eq!(extent("<ul><li x>a<ul><li>b</ul><li>c</ul>"), "<li x>a<ul><li>b</ul>");
        assert_eq!(extent("<p x>a<b>b<div>c</div>"), "<p x>a<b>b");
        assert_eq!(extent("<table><tr><td x>a<tr><td>b</table>"), "<td x>a");
        assert_eq!(extent("<div><span x>a</div>b"), "<span x>a");
        assert_eq!(extent("<img x>a"), "<img x>");
    }

    #[test]
    fn nested_and_stray_end_tags_do_not_end_an_element() {
        let text = "<b><div x><div></div></p></b>a</div>b";
        assert_eq!(extent(text), "<div x><div></div></p></b>a</div>");
    }
}
