//! Edits to a URL that stands in a text as it is, with no escapes but its own.

use std::fmt::Write;

use super::page::{Link, Notation, Quote};
use crate::text::{Edit, Span, shared_ends};

pub(super) fn rewrite(text: &str, link: &Link, url: &str) -> Option<Vec<Edit>> {
    let is_as_written = text[link.span] == link.url;
    let (span, new) = change(link, url, |changed| is_as_written.then_some(changed))?;
    Some(vec![Edit::replace(span, new)])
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
        (Notation::Plain | Notation::Markdown { .. } | Notation::Autolink, _) => "",
        // Here the URL is only part of the value, so the value cannot simply gain quotes.
        (_, Some(Quote::None)) => "'=`()\\,",
        (Notation::Candidate, _) => ",",
        (Notation::Refresh(_), _) => "'",
        (Notation::Css(_), _) => "'()\\",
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
