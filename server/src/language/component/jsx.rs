//! The tags in JSX and TSX, which only a parser can tell from comparisons, types and strings.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::{Node, Parser, Query, QueryCursor, StreamingIterator};
use tree_sitter_typescript::LANGUAGE_TSX;

use super::tags::{Attribute, Tag};
use crate::text::regex;

static TAGS: LazyLock<Query> = LazyLock::new(|| {
    Query::new(&LANGUAGE_TSX.into(), include_str!("../../../../queries/jsx.scm"))
        .expect("the embedded query is valid")
});

pub(super) fn tags(text: &str) -> Vec<Tag> {
    // Most components have no link, and a search is far cheaper than their tree.
    static HINT: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i-u)(?:href|src|srcset|poster|data|cite|action|\bto|\bid)\s*=\s*[\x22'{]")
    });
    let mut parser = Parser::new();
    if !HINT.is_match(text) || parser.set_language(&LANGUAGE_TSX.into()).is_err() {
        return Vec::new();
    }
    let Some(tree) = parser.parse(text, None) else { return Vec::new() };
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(&TAGS, tree.root_node(), text.as_bytes());
    let mut tags = Vec::new();
    while let Some(found) = matches.next() {
        let [name, tag] = [0, 1].map(|index| found.nodes_for_capture_index(index).next());
        let (Some(name), Some(tag)) = (name, tag) else { continue };
        let mut walk = tag.walk();
        let attributes = tag.children_by_field_name("attribute", &mut walk);
        tags.push(Tag {
            span: tag.byte_range().into(),
            name: name.byte_range().into(),
            attributes: attributes.filter_map(|node| attribute(text, node)).collect(),
            style: None,
        });
    }
    tags
}

fn attribute(text: &str, node: Node) -> Option<Attribute> {
    let [name, value] = [0, 1].map(|index| node.named_child(index));
    Some(Attribute::new(text, name?.byte_range().into(), value?.byte_range().into()))
}
