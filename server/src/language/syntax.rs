//! The tree-sitter tree of an open file: what is at the cursor, and how far an element reaches.
//! Knows nothing of sites. Which attributes hold links is still the scanner's word.

use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ropey::Rope;
use tree_sitter::{
    InputEdit, ParseOptions, Parser, Point, Query, QueryCursor, StreamingIterator, Tree,
};

use super::css;
use super::html::{self, Dialect};
use super::page::Link;
use crate::text::Span;

/// Some tag soup takes tree-sitter quadratic time. Such a file does without a tree.
pub const BUDGET: Duration = Duration::from_millis(250);
/// How far before the cursor its tag may start.
pub(super) const LONGEST_TAG: usize = 4096;

static COMPLETION: LazyLock<Query> =
    LazyLock::new(|| query(include_str!("../../../queries/completion.scm")));

#[derive(Default)]
pub struct Syntax {
    tree: Option<Tree>,
    is_over_budget: bool,
}

/// One change to the text, in bytes.
pub struct Splice(InputEdit);

impl Splice {
    /// Describes putting `text` in place of `span`. `rope` is the text before the change.
    pub fn new(rope: &Rope, span: Span, text: &str) -> Self {
        let point = |offset| {
            let row = rope.byte_to_line(offset);
            Point { row, column: offset - rope.line_to_byte(row) }
        };
        let start_position = point(span.start);
        let new_end_position = match text.rfind('\n') {
            Some(last) => Point {
                row: start_position.row + text.matches('\n').count(),
                column: text.len() - last - 1,
            },
            None => Point { column: start_position.column + text.len(), ..start_position },
        };
        Self(InputEdit {
            start_byte: span.start,
            old_end_byte: span.end,
            new_end_byte: span.start + text.len(),
            start_position,
            old_end_position: point(span.end),
            new_end_position,
        })
    }
}

impl Syntax {
    /// Catches up with `splices`, after which the text is `rope`.
    pub fn update(&mut self, splices: &[Splice], rope: &Rope) {
        if self.is_over_budget || (splices.is_empty() && self.tree.is_some()) {
            return;
        }
        if let Some(tree) = &mut self.tree {
            for Splice(edit) in splices {
                tree.edit(edit);
            }
        }
        self.tree = parse(rope, self.tree.as_ref());
        self.is_over_budget = self.tree.is_none();
    }

    /// The link that is being typed at `cursor`, cut off there.
    pub fn link_before(&self, text: &str, cursor: usize) -> Option<Link<'static>> {
        match self.tree.as_ref().map_or(CursorPlace::Unknown, |tree| context(tree, text, cursor)) {
            CursorPlace::Inert => None,
            CursorPlace::Style(start) => css_link_before(text, start, cursor),
            CursorPlace::Tag(start) => {
                link_in_tag(text, start, cursor).or_else(|| link_in_nearest_tag(text, cursor))
            }
            CursorPlace::Unknown => link_in_nearest_tag(text, cursor),
        }
    }

    /// Where the element that starts with `tag` ends, if the tree agrees that it is a start tag.
    pub fn element_end(&self, tag: Span) -> Option<usize> {
        let node = self.tree.as_ref()?.root_node().descendant_for_byte_range(tag.start, tag.end)?;
        let is_tag = node.byte_range() == tag.range() && node.kind() == "start_tag";
        Some(node.parent().filter(|parent| is_tag && !parent.is_error())?.end_byte())
    }
}

/// The link that is being typed at `cursor` in CSS that starts at `start`.
pub fn css_link_before(text: &str, start: usize, cursor: usize) -> Option<Link<'static>> {
    let near = text.ceil_char_boundary(cursor.saturating_sub(LONGEST_TAG)).max(start);
    let start = text[near..cursor].rfind([';', '{', '}', '\n']).map_or(near, |at| near + at + 1);
    let typed = format!("{}{PLACEHOLDER}", &text[start..cursor]);
    ending_at(css::links(&typed), typed.len(), start, 0)
}

enum CursorPlace {
    /// The offset of its `<`.
    Tag(usize),
    /// The offset where the CSS starts.
    Style(usize),
    Inert,
    Unknown,
}

/// Stands for what is not typed yet, as an empty URL is no link.
pub(super) const PLACEHOLDER: &str = "x";

fn query(source: &str) -> Query {
    Query::new(&tree_sitter_html::LANGUAGE.into(), source).expect("the embedded query is valid")
}

fn parse(rope: &Rope, old: Option<&Tree>) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_html::LANGUAGE.into()).ok()?;
    let deadline = Instant::now() + BUDGET;
    let mut is_in_time = |_: &_| {
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut read = |offset, _| match rope.get_chunk_at_byte(offset) {
        Some((chunk, start, ..)) => &chunk.as_bytes()[offset - start..],
        None => &[][..],
    };
    parser.parse_with_options(
        &mut read,
        old,
        Some(ParseOptions::new().progress_callback(&mut is_in_time)),
    )
}

fn context(tree: &Tree, text: &str, cursor: usize) -> CursorPlace {
    let mut search = QueryCursor::new();
    search.set_byte_range(cursor.saturating_sub(LONGEST_TAG)..cursor.max(1));
    let mut matches = search.matches(&COMPLETION, tree.root_node(), text.as_bytes());
    let mut tag = None;
    let mut attribute = None;
    while let Some(found) = matches.next() {
        for (name, index) in COMPLETION.capture_names().iter().zip(0..) {
            for node in
                found.nodes_for_capture_index(index).filter(|node| node.start_byte() < cursor)
            {
                match *name {
                    "tag" => tag = tag.max(node.start_byte().checked_sub(1)),
                    "attribute" => attribute = attribute.max(Some(node.start_byte())),
                    "style" if cursor <= node.end_byte() => {
                        return CursorPlace::Style(node.start_byte());
                    }
                    "inert" if cursor < node.end_byte() => return CursorPlace::Inert,
                    _ => {}
                }
            }
        }
    }
    match tag {
        Some(start) if attribute > tag => CursorPlace::Tag(start),
        _ => CursorPlace::Unknown,
    }
}

/// An unclosed quote further up can throw the tree off.
fn link_in_nearest_tag(text: &str, cursor: usize) -> Option<Link<'static>> {
    let near = text.ceil_char_boundary(cursor.saturating_sub(LONGEST_TAG));
    link_in_tag(text, near + text[near..cursor].rfind('<')?, cursor)
}

/// Closes the tag at the cursor in each way that it could be open, and asks the scanner.
fn link_in_tag(text: &str, start: usize, cursor: usize) -> Option<Link<'static>> {
    let typed = text.get(start..cursor)?;
    let ways = ["", "<svg>"]
        .into_iter()
        .flat_map(|before| [">", "\">", "'>"].map(|after| (before, after)));
    ways.into_iter().find_map(|(before, after)| {
        let tag = format!("{before}{typed}{PLACEHOLDER}{after}");
        ending_at(
            html::scan(&tag, Dialect::Html).links,
            tag.len() - after.len(),
            start,
            before.len(),
        )
    })
}

pub(super) fn ending_at(
    links: Vec<Link>,
    end: usize,
    start: usize,
    skipped: usize,
) -> Option<Link<'static>> {
    let link = links.into_iter().find(|link| link.span.end == end)?;
    let span =
        Span::new(link.span.start - skipped, end - skipped - PLACEHOLDER.len()).shifted(start);
    let url = link.url.strip_suffix(PLACEHOLDER)?.to_owned();
    Some(Link { url: url.into(), span, ..link.into_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(marked: &str) -> Option<String> {
        let (cursor, text) = (marked.find("$0").unwrap(), marked.replace("$0", ""));
        let mut syntax = Syntax::default();
        syntax.update(&[], &Rope::from_str(&text));
        syntax.link_before(&text, cursor).map(|link| text[link.span.range()].to_owned())
    }

    #[test]
    fn a_half_typed_link_is_found_whatever_follows() {
        for marked in [
            "<p><a href=\"docs/a$0",
            "<a class=x href='docs/a$0\n<p class='y'>text</p>",
            "<a href=docs/a$0.html>b</a>",
            "<img alt='a > b < c' srcset=\"b.png 1x, docs/a$0\">",
            "<svg><use href=\"docs/a$0\"/></svg>",
            "<p style=\"background: url(docs/a$0\">",
            "<style>p { background: url('docs/a$0 }</style>",
        ] {
            assert_eq!(typed(marked).as_deref(), Some("docs/a"), "{marked}");
        }
        assert_eq!(typed("<img src=\"$0\">").as_deref(), Some(""));
    }

    #[test]
    fn other_places_are_no_link() {
        for marked in [
            "<a title=\"a$0\">",
            "<a href=\"a\" $0>",
            "<a href=a>b$0",
            "<!-- <a href=\"a$0\"> -->",
            "<script>'<a href=\"a$0\">'</script>",
        ] {
            assert_eq!(typed(marked), None, "{marked}");
        }
    }

    #[test]
    fn an_edited_tree_equals_a_fresh_one() {
        let mut rope = Rope::from_str("<ul>\n<li id=a>é</li>\n</ul>");
        let (mut edited, mut fresh) = (Syntax::default(), Syntax::default());
        edited.update(&[], &rope);
        let splice = Splice::new(&rope, Span::at(5), "<li>new</li>\n");
        rope.insert(5, "<li>new</li>\n");
        edited.update(&[splice], &rope);
        fresh.update(&[], &rope);
        let text = rope.to_string();
        let ends = |syntax: &Syntax| -> Vec<_> {
            let tokens = html::Tokenizer::new(&text, Dialect::Html);
            tokens.filter_map(|token| syntax.element_end(token.span)).collect()
        };
        assert_eq!(ends(&edited).len(), 3);
        assert_eq!(ends(&edited), ends(&fresh));
    }
}
