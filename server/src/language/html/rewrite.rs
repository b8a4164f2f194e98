//! Gives a link another URL, escaped for its place, changing no more bytes than it must.

use std::fmt::Write;

use super::value::{self, Offsets};
use crate::language::page::{Link, Notation, Quote};
use crate::site::Document;
use crate::text::{Edit, Span, shared_ends};

/// `None` if that would take rewriting bytes that could not be decoded.
pub fn rewrite(document: &Document, link: &Link, url: &str) -> Option<Vec<Edit>> {
    let written = &document.text[link.span];
    let (kept_start, kept_end) = shared_ends(&link.url, url);
    let changed = Span::new(kept_start, link.url.len() - kept_end);
    let span = match link.attribute {
        _ if written == link.url => Some(changed),
        Some(_) if value::decode(written) == link.url => {
            Some(Offsets::new(written).written_span(changed))
        }
        _ => None,
    };
    // After a lone `&`, new letters could spell a character reference.
    let span = span.filter(|span| {
        written.get(span.range()).is_some()
            && !(link.attribute.is_some() && ends_in_open_reference(&written[..span.start]))
    });
    let (span, new) = match span {
        Some(span) => (span, &url[kept_start..url.len() - kept_end]),
        None => (Span::new(0, written.len()), url),
    };
    if new.contains(char::REPLACEMENT_CHARACTER) {
        return None;
    }
    let new = escape_for_notation(new, link.notation, link.attribute);
    let Some(quote) = link.attribute else {
        return Some(vec![Edit::replace(span.shifted(link.span.start), new)]);
    };
    Some(edit_in_attribute(document.text, link.span, span.shifted(link.span.start), &new, quote))
}

/// Part of a URL as it has to be written where `link` stands.
pub fn escape_for(link: &Link, part: &str) -> String {
    let part = escape_for_notation(part, link.notation, link.attribute);
    link.attribute.map_or_else(|| part.clone(), |quote| escape_for_attribute(&part, quote))
}

fn escape_for_attribute(text: &str, quote: Quote) -> String {
    let escaped = htmlize::escape_attribute(text);
    if quote == Quote::Single { escaped.replace('\'', "&#39;") } else { escaped.into_owned() }
}

/// Gives the part `span` of an attribute's value a new text, which is no URL.
pub fn rewrite_value(text: &str, span: Span, new: &str, quote: Quote) -> Vec<Edit> {
    edit_in_attribute(text, span, span, new, quote)
}

pub(super) fn ends_in_open_reference(text: &str) -> bool {
    text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').ends_with('&')
}

/// Replaces `span` within `value`, which gains quotes if it comes to need them.
fn edit_in_attribute(text: &str, value: Span, span: Span, new: &str, quote: Quote) -> Vec<Edit> {
    let escaped = escape_for_attribute(new, quote);
    let needs_quotes = new.contains(|c: char| c.is_ascii_whitespace() || "'=`".contains(c))
        || (new.is_empty() && span == value);
    if quote != Quote::None || !needs_quotes {
        return vec![Edit::replace(span, escaped)];
    }
    let quoted = |part: &str| part.replace('"', "&quot;");
    let (before, after) = (&text[value.start..span.start], &text[span.end..value.end]);
    if before.is_empty() || after.is_empty() || text[value].contains('"') {
        return vec![Edit::replace(
            value,
            format!("\"{}{escaped}{}\"", quoted(before), quoted(after)),
        )];
    }
    vec![
        Edit::insert(value.start, "\""),
        Edit::replace(span, escaped),
        Edit::insert(value.end, "\""),
    ]
}

/// Percent-encodes what would end the URL early, which leaves its meaning as it is.
pub fn escape_for_notation(url: &str, notation: Notation, attribute: Option<Quote>) -> String {
    let special = match (notation, attribute) {
        (Notation::Plain, _) => "",
        // Here the URL is only part of the value, so the value cannot simply gain quotes.
        (_, Some(Quote::None)) => "'=`()\\,",
        (Notation::Candidate, _) => ",",
        (Notation::Refresh(_), _) => "'",
        (Notation::Css(_), _) => "'()\\",
    };
    let mut escaped = String::with_capacity(url.len());
    for character in url.chars() {
        match character.is_ascii_control()
            || " \"<>".contains(character)
            || special.contains(character)
        {
            true => drop(write!(escaped, "%{:02X}", character as u32)),
            false => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn rewritten(markup: &str, url: &str) -> String {
        let fixture = Fixture::new(&format!("//- /index.html\n{markup}"));
        fixture.edited(|document| super::rewrite(document, &document.page.links[0], url).unwrap())
    }

    #[test]
    fn what_stays_keeps_its_spelling() {
        assert_eq!(
            rewritten("<a href='a.html?b&#38;c&d'>", "x/a.html?b&c&d"),
            "<a href='x/a.html?b&#38;c&d'>"
        );
        assert_eq!(rewritten("<a href='a&l'>", "a&lt"), "<a href='a&amp;lt'>");
    }

    #[test]
    fn new_text_is_escaped_for_its_place() {
        assert_eq!(rewritten("<a href='a'>", "it's&\""), "<a href='it&#39;s&amp;%22'>");
        assert_eq!(rewritten("<a href=a.html>", "it's.html"), "<a href=\"it's.html\">");
        assert_eq!(rewritten("<a href=a.html>", ""), "<a href=\"\">");
        assert_eq!(
            rewritten("<img srcset='a.png 2x'>", ",b c.png"),
            "<img srcset='%2Cb%20c.png 2x'>"
        );
        assert_eq!(
            rewritten("<style>a{b:url(a)}</style>", "(c)</style>"),
            "<style>a{b:url(%28c%29%3C/style%3E)}</style>"
        );
        assert_eq!(
            rewritten(r#"<p style="b:url(&quot;\61.png&quot;)">"#, "b&c.png"),
            r#"<p style="b:url(&quot;b&amp;c.png&quot;)">"#
        );
    }
}
