//! Whether an edit changes how the text around it is read, as when `1.` comes to start a line.

use std::borrow::Cow;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::text::events_in_excerpt;
use crate::text::{self, Edit, Span};

/// How much text on each side is parsed with an edit, where no blank line comes sooner.
const NEARBY: usize = 2048;

/// Whether the two lists of edits, both within `span`, leave the same markup around it. Links
/// and words do not count.
pub(super) fn is_alike(text: &str, span: Span, one: &[Edit], other: &[Edit]) -> bool {
    let around = paragraph_around(text, span);
    let edited = |edits: &[Edit]| {
        let within = |edit: &Edit| {
            let span = Span::new(edit.span.start - around.start, edit.span.end - around.start);
            Edit::replace(span, &edit.text)
        };
        text::apply(&text[around], &Vec::from_iter(edits.iter().map(within)))
    };
    // Away from its list, an item's second paragraph would pass for code.
    let indent = text[around].len() - text[around].trim_start_matches([' ', '\t']).len();
    outline(&dedented(&edited(one), indent)) == outline(&dedented(&edited(other), indent))
}

/// The whole lines around `span`, as far as the blank ones.
pub(super) fn paragraph_around(text: &str, span: Span) -> Span {
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(NEARBY))..span.start];
    let after = &text[span.end..text.floor_char_boundary(span.end + NEARBY)];
    let has_text = |line: &&str| !line.trim().is_empty();
    let (earlier, own_start) = before.split_at(before.rfind('\n').map_or(0, |at| at + 1));
    let (own_end, later) = after.split_at(after.find('\n').map_or(after.len(), |at| at + 1));
    let above: usize = earlier.split_inclusive('\n').rev().take_while(has_text).map(str::len).sum();
    let below: usize = later.split_inclusive('\n').take_while(has_text).map(str::len).sum();
    Span::new(span.start - own_start.len() - above, span.end + own_end.len() + below)
}

fn dedented(lines: &str, most: usize) -> String {
    let dedent = |line: &str| (line.len() - line.trim_start_matches([' ', '\t']).len()).min(most);
    lines.split_inclusive('\n').map(|line| &line[dedent(line)..]).collect()
}

/// The start of each block and span, the code, and a mark for each run of anything else.
fn outline(excerpt: &str) -> Vec<Cow<'static, str>> {
    let mut marks = Vec::new();
    for event in events_in_excerpt(excerpt) {
        let mark = match event {
            Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link) | Event::SoftBreak => {
                continue;
            }
            Event::InlineHtml(tag) if tag.starts_with("<a") || tag.starts_with("</a") => continue,
            Event::Start(tag) => format!("{:?}", tag.to_end()).into(),
            Event::Code(code) => code.to_string().into(),
            Event::End(_) => Cow::from("end"),
            Event::Rule => Cow::from("rule"),
            _ => Cow::from("text"),
        };
        if mark != "text" || marks.last() != Some(&mark) {
            marks.push(mark);
        }
    }
    marks
}
