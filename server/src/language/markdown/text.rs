//! Between Markdown and the words that a reader sees.

use pulldown_cmark::{BrokenLink, Event, LinkType, Parser, Tag, TagEnd};

use super::scanner::{OPTIONS, body_start, with_line_feeds};
use crate::text::{Span, push_folded};

const MARKS: [char; 10] = ['\\', '`', '*', '_', '[', ']', '<', '&', '~', '|'];

/// Adds what a link's or a heading's content shows, and says whether that is all there is to it.
pub(super) fn push_shown(buffer: &mut String, content: &str) -> bool {
    let start = buffer.len();
    let is_plain = !content.contains(MARKS);
    if is_plain {
        push_folded(buffer, start, content);
    } else {
        // After a word, `1.` and `#` start no block.
        let paragraph = format!("x {content}");
        let mut shown = String::new();
        for event in events_in_excerpt(&paragraph) {
            match event {
                Event::Text(text) | Event::Code(text) => shown += &text,
                Event::SoftBreak | Event::HardBreak => shown.push(' '),
                _ => {}
            }
        }
        push_folded(buffer, start, shown.strip_prefix('x').unwrap_or(&shown));
    }
    if buffer.len() > start && buffer.ends_with(' ') {
        buffer.pop();
    }
    is_plain
}

/// Parses a part of a page, whose references have their definitions elsewhere.
pub(super) fn events_in_excerpt(excerpt: &str) -> impl Iterator<Item = Event<'_>> {
    let as_defined =
        |link: BrokenLink| (link.link_type != LinkType::Shortcut).then(|| ("".into(), "".into()));
    Parser::new_with_broken_link_callback(excerpt, OPTIONS, Some(as_defined))
}

pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if MARKS.contains(&character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// The runs of text outside links, headings and code.
pub(super) fn prose(text: &str) -> Vec<Span> {
    let text = &*with_line_feeds(text);
    let start = body_start(text);
    let mut runs = Vec::new();
    let mut depth = 0_usize;
    for (event, range) in Parser::new_ext(&text[start..], OPTIONS).into_offset_iter() {
        match event {
            Event::Start(
                Tag::Link { .. } | Tag::Image { .. } | Tag::Heading { .. } | Tag::CodeBlock(_),
            ) => {
                depth += 1;
            }
            Event::InlineHtml(tag) if tag.starts_with("<a ") => depth += 1,
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::Heading(_) | TagEnd::CodeBlock) => {
                depth = depth.saturating_sub(1);
            }
            Event::InlineHtml(tag) if &*tag == "</a>" => depth = depth.saturating_sub(1),
            Event::End(TagEnd::Paragraph) => depth = 0,
            Event::Text(_) if depth == 0 => runs.push(Span::from(range).shifted(start)),
            _ => {}
        }
    }
    runs
}
