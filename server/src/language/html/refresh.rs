//! The URL in a refresh instruction such as `0; url=new.html`.

use crate::language::page::Quote;
use crate::text::Span;

/// Follows the standard's "shared declarative refresh steps".
pub fn url(content: &str) -> Option<(Span, Quote)> {
    let time = content.trim_ascii_start();
    let rest = time.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_separator = |c: char| c == ';' || c == ',' || c.is_ascii_whitespace();
    if rest.len() == time.len() || !rest.starts_with(is_separator) {
        return None;
    }
    let rest = rest.trim_ascii_start();
    let rest = rest.strip_prefix([';', ',']).unwrap_or(rest).trim_ascii_start();
    let rest = after_label(rest).unwrap_or(rest);
    let quote = Quote::of(rest.bytes().next());
    let url = &rest[quote.as_str().len()..];
    let length = match quote {
        Quote::None => url.len(),
        _ => url.find(quote.as_str()).unwrap_or(url.len()),
    };
    let start = content.len() - url.len();
    (length > 0).then_some((Span::new(start, start + length), quote))
}

fn after_label(text: &str) -> Option<&str> {
    let (label, rest) = text.split_at_checked("url".len())?;
    let value = rest.trim_ascii_start().strip_prefix('=')?;
    label.eq_ignore_ascii_case("url").then(|| value.trim_ascii_start())
}

#[cfg(test)]
mod tests {
    fn url(content: &str) -> Option<&str> {
        super::url(content).map(|(span, _)| &content[span])
    }

    #[test]
    fn every_spelling_that_a_browser_takes() {
        for content in ["0;url=a.html", " 1.5 , URL = 'a.html' x", "0 a.html", ".5;\"a.html"] {
            assert_eq!(url(content), Some("a.html"), "{content}");
        }
        assert_eq!(url("0; urlish.html"), Some("urlish.html"));
    }

    #[test]
    fn a_reload_or_a_missing_time_has_no_url() {
        for content in ["30", "30;", "url=a.html", "0url=a.html", ""] {
            assert_eq!(url(content), None, "{content}");
        }
    }
}
