//! What names an id in a page without being a link: attributes, styles and scripts.

use super::name::{Name, SCRIPT, STYLE};
use super::rewrite::rewrite_value;
use super::{Attribute, Dialect, TokenKind, Tokenizer, value};
use crate::language::css::selectors::{add_references, local_urls};
use crate::language::{NewName, References};
use crate::text::{Edit, Span};

/// Attributes whose words are ids in the same page.
const ID_LISTS: [&str; 16] = [
    "for",
    "form",
    "list",
    "headers",
    "itemref",
    "popovertarget",
    "commandfor",
    "interestfor",
    "aria-labelledby",
    "aria-describedby",
    "aria-controls",
    "aria-owns",
    "aria-flowto",
    "aria-details",
    "aria-errormessage",
    "aria-activedescendant",
];

pub(super) fn find(text: &str, dialect: Dialect, name: NewName) -> References {
    let mut found = References::default();
    let mut tokenizer = Tokenizer::new(text, dialect);
    let mut open: Option<(Name, usize)> = None;
    while let Some(token) = tokenizer.next() {
        match open.take() {
            Some((STYLE, start)) => {
                add_references(text, Span::new(start, token.span.start), name, &mut found)
            }
            Some((SCRIPT, start)) => {
                found.is_in_script |= is_in_script(&text[start..token.span.start], name.old)
            }
            _ => {}
        }
        if token.kind == TokenKind::StartTag {
            for attribute in &tokenizer.tag.attributes {
                found.changes.extend(changes_in(text, attribute, name));
                found.is_in_script |= is_code_with(text, attribute, name.old);
            }
            open = Some((tokenizer.tag.name, token.span.end));
        }
    }
    found
}

/// Whether a script has an id as a string or in a selector.
pub fn is_in_script(script: &str, id: &str) -> bool {
    script.match_indices(id).any(|(at, _)| {
        let goes_on =
            script[at + id.len()..].starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c));
        script[..at].ends_with(['"', '\'', '`', '#']) && !goes_on
    })
}

/// Whether a handler, a data attribute or an animation's timing has an id.
fn is_code_with(text: &str, attribute: &Attribute, id: &str) -> bool {
    let value = &text[attribute.value];
    let is_event =
        |event: &str| event.trim().strip_prefix(id).is_some_and(|rest| rest.starts_with('.'));
    match &*text[attribute.name_span].to_ascii_lowercase() {
        "begin" | "end" => value.split(';').any(is_event),
        name => (name.starts_with("on") || name.starts_with("data-")) && is_in_script(value, id),
    }
}

fn changes_in(text: &str, attribute: &Attribute, name: NewName) -> Vec<Vec<Edit>> {
    let own_name = &text[attribute.name_span];
    let mut start = attribute.value.start;
    if own_name.eq_ignore_ascii_case("usemap") && text[attribute.value].starts_with('#') {
        start += 1;
    } else if !ID_LISTS.iter().any(|list| list.eq_ignore_ascii_case(own_name)) {
        return local_urls(text, attribute.value, name);
    }
    let mut words = text[start..attribute.value.end].split_ascii_whitespace().collect::<Vec<_>>();
    words.retain(|word| value::decode(word) == name.old);
    let rename = |word| rewrite_value(text, Span::of_part(text, word), name.new, attribute.quote);
    words.into_iter().map(rename).collect()
}
