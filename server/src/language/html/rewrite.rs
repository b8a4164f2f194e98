//! Edits within an attribute's value, escaped for its quotes.

use super::value::{self, Offsets};
use crate::language::page::{Link, Quote};
use crate::language::url_edit;
use crate::text::{Edit, Span};

/// For a link in an attribute with these quotes.
pub(super) fn rewrite_url(text: &str, link: &Link, url: &str, quote: Quote) -> Option<Vec<Edit>> {
    let written = &text[link.span];
    let locate = |changed: Span| {
        let span = if written == link.url {
            changed
        } else if value::decode(written) == link.url {
            Offsets::new(written).written_span(changed)
        } else {
            return None;
        };
        written.get(span.range())?;
        // After a lone `&`, new letters could spell a character reference.
        (!ends_in_open_reference(&written[..span.start])).then_some(span)
    };
    let (span, new) = url_edit::change(link, url, locate)?;
    Some(edit_in_attribute(text, link.span, span, &new, quote))
}

/// Gives the part `span` of an attribute's value a new text, which is no URL.
pub(super) fn rewrite_value(text: &str, span: Span, new: &str, quote: Quote) -> Vec<Edit> {
    edit_in_attribute(text, span, span, new, quote)
}

pub(super) fn escape_for_attribute(text: &str, quote: Quote) -> String {
    let escaped = htmlize::escape_attribute(text);
    if quote == Quote::Single { escaped.replace('\'', "&#39;") } else { escaped.into_owned() }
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
    let before = &text[value.start..span.start];
    let after = &text[span.end..value.end];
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

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn rewritten(markup: &str, url: &str) -> String {
        let fixture = Fixture::new(&format!("//- /index.html\n{markup}"));
        fixture.edited(|document| document.rewrite(&document.page.links[0], url).unwrap())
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
