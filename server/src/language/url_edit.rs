//! Edits to a URL that stands in a text as it is, with no escapes but its own.

use std::fmt::Write;

use super::json::is_bare_module;
use super::page::{Link, LinkKind, Notation, Quote};
use super::page::{Space, UrlParts};
use crate::text::{Edit, Span, shared_ends};
use percent_encoding::percent_decode_str;

pub(super) fn rewrite(text: &str, link: &Link, url: &str) -> Option<Vec<Edit>> {
    let is_as_written = text[link.span] == link.url;
    let start = if link.notation == Notation::Module && is_bare_module(url) { "./" } else { "" };
    let (span, new) =
        change(link, &format!("{start}{url}"), |changed| is_as_written.then_some(changed))?;
    Some(vec![Edit::replace(span, new)])
}

/// Changes the path and the fragment apart, as the end of a call may stand between them.
pub(super) fn rewrite_in_code(text: &str, link: &Link, url: &str) -> Option<Vec<Edit>> {
    let written = &text[link.span];
    let [old, new] = [&*link.url, url].map(UrlParts::new);
    let [old_path, mut new_path] = [old, new].map(|parts| [parts.origin, parts.path].concat());
    // A helper for static files takes a path as it is on disk.
    let is_static = link.space == Space::FromBase
        && !old_path.starts_with('/')
        && link.kind == LinkKind::Resource;
    if (is_static || matches!(link.space, Space::Name | Space::Include)) && !old_path.contains('%')
    {
        new_path = percent_decode_str(&new_path).decode_utf8().ok()?.into_owned();
    }
    let is_as_written = written.starts_with(&old_path) && written.ends_with(old.fragment);
    if !is_as_written
        || new_path.contains(['"', '\'', '`', '\\', '\n', '{', '}'])
        || new.fragment.contains(['"', '\'', '`'])
    {
        return None;
    }
    let mut edits = Vec::new();
    if old_path != new_path {
        edits.push(Edit::replace(Span::new(0, old_path.len()).shifted(link.span.start), new_path));
    }
    if old.fragment != new.fragment {
        edits.push(Edit::replace(
            Span::new(link.span.end - old.fragment.len(), link.span.end),
            new.fragment,
        ));
    }
    Some(edits)
}

/// The least of the text that has to be replaced, and by what. `locate` finds a part of the URL in
/// what is written. `None` if bytes that could not be decoded would have to be written again.
pub(super) fn change(
    link: &Link,
    url: &str,
    locate: impl Fn(Span) -> Option<Span>,
) -> Option<(Span, String)> {
    let (kept_start, kept_end) = shared_ends(&link.url, url);
    let (span, new) = match locate(Span::new(kept_start, link.url.len() - kept_end)) {
        Some(span) => (span.shifted(link.span.start), &url[kept_start..url.len() - kept_end]),
        None => (link.span, url),
    };
    if new.contains(char::REPLACEMENT_CHARACTER) {
        return None;
    }
    Some((span, escape(new, link.notation, link.attribute)))
}

/// Percent-encodes what would end the URL early, which leaves its meaning as it is.
pub(super) fn escape(url: &str, notation: Notation, attribute: Option<Quote>) -> String {
    let special = match (notation, attribute) {
        (Notation::Plain | Notation::Markdown { .. } | Notation::Autolink | Notation::Code, _) => {
            ""
        }
        // Here the URL is only part of the value, so the value cannot simply gain quotes.
        (_, Some(Quote::None)) => "'=`()\\,",
        (Notation::Candidate, _) => ",",
        (Notation::Refresh(_), _) => "'",
        (Notation::Css(_) | Notation::CssVariable, _) => "'()\\",
        (Notation::Srcdoc, _) => "'()\\,",
        (Notation::Json | Notation::Module, _) => "\\",
    };
    let mut escaped = String::with_capacity(url.len());
    for character in url.chars() {
        if character.is_ascii_control()
            || " \"<>".contains(character)
            || special.contains(character)
        {
            let _ = write!(escaped, "%{:02X}", character as u32);
        } else {
            escaped.push(character);
        }
    }
    escaped
}
