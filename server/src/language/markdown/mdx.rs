//! MDX: no indentation makes code, and no tag keeps Markdown from being read.

use std::sync::LazyLock;

use regex::Regex;

use super::translation::Translation;
use crate::language::html::IGNORE_COMMENT;
use crate::language::page::{AnchorOrigin, LinkKind, Space};
use crate::text::{Span, regex};

/// A tag that has not ended by then is only text.
const LONGEST_TAG: usize = 16_384;

static START: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^(?:import|export)\s|^[ \t]+|\{/\*|<!--|</?[A-Za-z]"));
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"\s(?<name>href|to|src|id|name)=(?:\{\s*(?<based>useBaseUrl\()?)?["'](?<value>[^"'\n]*)["'](?:\)?\s*\}|[\s/>])"#,
    )
});

pub(super) fn translate(page: &mut Translation) {
    let text = page.text;
    for fence in [&page.code.fences[..], &page.code.wrappers].concat() {
        page.replace(fence, "\n");
    }
    let mut at = 0;
    while let Some(found) = START.find_at(text, at) {
        let start = found.start();
        at = found.end();
        if page.code.holds(start) {
            continue;
        }
        let rest = &text[start..];
        let until =
            |end: &str| rest.find(end).map_or(text.len(), |length| start + length + end.len());
        if rest.starts_with([' ', '\t']) {
            page.replace(Span::new(start, at), "");
        } else if rest.starts_with("<!--") {
            at = until("-->");
        } else if rest.starts_with("{/*") {
            at = until("*/}");
            comment(page, Span::new(start, at));
        } else if !rest.starts_with('<') {
            let lines = rest.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
            at = start + lines.map(str::len).sum::<usize>();
            page.replace(Span::new(start, at), "");
        } else if let Some(length) = tag_length(rest) {
            at = start + length;
            tag(page, Span::new(start, at));
        }
    }
}

/// `{/* #id */}` names a heading, and one of ours becomes an HTML comment.
fn comment(page: &mut Translation, span: Span) {
    let inside = page.text[span].trim_start_matches("{/*").trim_end_matches("*/}").trim();
    let place = Span::of_part(page.text, inside);
    let marks = if inside.starts_with(IGNORE_COMMENT) {
        ["<!-- ", " -->"]
    } else if let Some(id) =
        inside.strip_prefix('#').filter(|id| !id.is_empty() && !id.contains(char::is_whitespace))
    {
        page.anchor(id, Span::of_part(page.text, id), span, AnchorOrigin::HeadingId);
        ["{", "}"]
    } else {
        return page.replace(span, "");
    };
    page.replace(Span::new(span.start, place.start), marks[0]);
    page.replace(Span::new(place.end, span.end), marks[1]);
}

/// `None` for an autolink, a destination in `<…>`, and what does not end.
fn tag_length(rest: &str) -> Option<usize> {
    let after_name = rest[1..]
        .trim_start_matches('/')
        .trim_start_matches(|c: char| c.is_alphanumeric() || "-._".contains(c));
    if !after_name.starts_with(|next: char| next.is_whitespace() || next == '>')
        && !after_name.starts_with("/>")
    {
        return None;
    }
    let mut depth = 0_usize;
    let mut quote = None;
    let end = rest.bytes().take(LONGEST_TAG).position(|byte| {
        match (byte, quote) {
            (_, Some(open)) if byte == open => quote = None,
            (_, Some(_)) => {}
            (b'`', _) => quote = Some(byte),
            (b'"' | b'\'', _) if depth == 0 => quote = Some(byte),
            (b'{', _) => depth += 1,
            (b'}', _) => depth = depth.saturating_sub(1),
            _ => return byte == b'>' && depth == 0,
        }
        false
    });
    Some(end? + 1)
}

fn tag(page: &mut Translation, span: Span) {
    let text = page.text;
    if text[..span.start].ends_with("](") {
        return;
    }
    page.replace(span, "");
    let element = text[span][1..].split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    // What stands in an attribute's template string is an example.
    let written = text[span].split('`').next().unwrap_or_default();
    let mut at = 0;
    while let Some(found) = ATTRIBUTE.captures_at(written, at) {
        let Some(value) = found.name("value") else { break };
        at = value.end();
        let place = Span::of_part(text, value.as_str());
        let space = if found.name("based").is_some() { Space::FromBase } else { Space::Url };
        match (element, &found["name"]) {
            (_, "id") | ("a", "name") => page.anchor(value.as_str(), place, span, AnchorOrigin::Id),
            _ if place.is_empty() => {}
            ("Link", "to" | "href") => page.link(place, LinkKind::Reference, Space::FromBase),
            ("a" | "LinkCard" | "LinkButton", "href") => {
                page.link(place, LinkKind::Reference, space)
            }
            ("img" | "video" | "audio" | "source" | "iframe", "src") => {
                page.link(place, LinkKind::Resource, space)
            }
            // Another component may do anything with it.
            (_, "href" | "to" | "src") => page.link(place, LinkKind::Dormant, space),
            _ => {}
        }
    }
}
