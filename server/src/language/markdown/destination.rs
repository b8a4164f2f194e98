//! Where a link's URL is written, and how another is spelt there.

use std::borrow::Cow;

use foldhash::HashMap;
use percent_encoding::percent_decode_str;

use super::least_edit;
use crate::language::page::{Link, Notation, has_scheme};
use crate::text::{Edit, Span};

/// The destination that the parser found at `from`, or after the space there, and read as `url`.
pub(super) fn at(text: &str, from: usize, url: &str) -> (Span, Notation) {
    let mut rest = text[from..].trim_start_matches([' ', '\t']);
    if rest.starts_with(['\n', '\r']) {
        rest = rest.trim_start_matches(['\n', '\r', ' ', '\t', '>']);
    }
    let is_bracketed = rest.starts_with('<');
    let start = text.len() - rest.len() + usize::from(is_bracketed);
    let notation = Notation::Markdown { is_bracketed };
    // A URL with nothing to decode is a slice of the text.
    if url.as_ptr() == text[start..].as_ptr() {
        return (Span::of_part(text, url), notation);
    }
    let mut depth = 0;
    let is_end = |byte| {
        match byte {
            _ if is_bracketed => return byte == b'>',
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
        byte <= b' ' || depth < 0
    };
    (Span::new(start, unescaped_position(text, start, is_end)), notation)
}

pub(super) fn of_definition(text: &str, definition: Span, url: &str) -> (Span, Notation) {
    let label_end = unescaped_position(text, definition.start, |byte| byte == b']');
    at(text, (label_end + "]:".len()).min(definition.end), url)
}

fn unescaped_position(text: &str, mut at: usize, mut is_it: impl FnMut(u8) -> bool) -> usize {
    let bytes = text.as_bytes();
    while let Some(&byte) = bytes.get(at) {
        if byte == b'\\' && bytes.get(at + 1).is_some_and(u8::is_ascii_punctuation) {
            at += 1;
        } else if is_it(byte) {
            break;
        }
        at += 1;
    }
    at
}

/// Each name that the old URL has too stays as its author wrote it.
pub(super) fn rewrite(text: &str, link: &Link, url: &str) -> Option<Vec<Edit>> {
    const SEPARATORS: [char; 2] = ['/', '#'];
    // An address is a link by itself only while it has its scheme.
    if url.is_empty() || (link.notation == Notation::Autolink && !has_scheme(url)) {
        return None;
    }
    let written = &text[link.span];
    let known: HashMap<_, _> =
        written.split(SEPARATORS).map(|name| (unescape(name), name)).collect();
    let mut new = String::new();
    for piece in url.split_inclusive(SEPARATORS) {
        let name = piece.trim_end_matches(SEPARATORS);
        match known.get(name) {
            Some(as_written) => new += as_written,
            None => new += &escape(name, link.notation, written),
        }
        new += &piece[name.len()..];
    }
    let edit = least_edit(text, link.span, &new);
    (!edit.text.contains(char::REPLACEMENT_CHARACTER)).then(|| vec![edit])
}

pub(super) fn of_new_link(url: &str) -> String {
    escape(url, Notation::Markdown { is_bracketed: false }, "")
}

/// Letters are written as they are, and so are spaces in `<…>`, unless `like` escapes its own.
pub(super) fn escape(part: &str, notation: Notation, like: &str) -> String {
    let keeps_spaces =
        notation == Notation::Markdown { is_bracketed: true } && !like.contains("%20");
    let escapes_letters = like.is_ascii() && !percent_decode_str(like).all(|byte| byte.is_ascii());
    let mut part = Cow::from(part);
    if notation != Notation::Autolink && !escapes_letters {
        part = with_plain_letters(&part).into();
    }
    if keeps_spaces {
        part = part.replace("%20", " ").into();
    }
    let is_balanced = part.chars().try_fold(0_usize, |depth, character| match character {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    }) == Some(0);
    let has_reference = htmlize::unescape_attribute(&*part) != part;
    let mut escaped = String::new();
    for character in part.chars() {
        let is_special = match character {
            ' ' => !keeps_spaces,
            '(' | ')' => !is_balanced,
            _ => character.is_ascii_control() || "<>\"\\|`".contains(character),
        };
        if is_special {
            escaped += &format!("%{:02X}", character as u32);
        } else if character == '&' && has_reference && notation != Notation::Autolink {
            escaped += "&amp;";
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Decodes the escapes that stand for letters beyond ASCII.
fn with_plain_letters(mut rest: &str) -> String {
    let mut plain = String::new();
    while let Some(first) = rest.chars().next() {
        let letter_of = |length| {
            let decoded = percent_decode_str(rest.get(..length)?).decode_utf8().ok()?;
            let letter = decoded.parse::<char>().ok()?;
            letter.is_alphanumeric().then_some((letter, length))
        };
        let letter = if first == '%' { [6, 9, 12].into_iter().find_map(letter_of) } else { None };
        let (character, length) = letter.unwrap_or((first, first.len_utf8()));
        plain.push(character);
        rest = &rest[length..];
    }
    plain
}

fn unescape(written: &str) -> String {
    let mut plain = String::new();
    let mut characters = written.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && next.is_ascii_punctuation());
        plain.push(escaped.unwrap_or(character));
    }
    htmlize::unescape_attribute(plain).into_owned()
}
