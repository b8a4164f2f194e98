//! Where a stylesheet names an id.

use std::sync::LazyLock;

use cssparser::Token;
use regex::Regex;

use super::scanner::tokens;
use crate::language::page::{AnchorOrigin, Fragment, Notation, Quote, escape_fragment};
use crate::language::{NewName, References, url_edit};
use crate::text::{Edit, Span};

static LOCAL_URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u:url)\([ \t\r\n]*(?:["']|&quot;)?#([^"')& \t\r\n]+)"#)
        .expect("the pattern is valid")
});

/// Adds what names an anchor in the CSS that stands at `span` of a text.
pub fn add_references(text: &str, span: Span, name: NewName, found: &mut References) {
    let selectors = IdSelectors::find(&text[span], name.old);
    if name.origin != AnchorOrigin::LinkName {
        for old in selectors.plain {
            found.changes.push(vec![Edit::replace(old.shifted(span.start), escape_id(name.new))]);
        }
    }
    found.changes.extend(local_urls(text, span, name));
    found.unclear.extend(selectors.in_attributes.iter().map(|value| value.shifted(span.start)));
}

/// The changes to each `url(#old)` at `span` of a text.
pub fn local_urls(text: &str, span: Span, name: NewName) -> Vec<Vec<Edit>> {
    let mut changes = Vec::new();
    for old in LOCAL_URL.captures_iter(&text[span]).filter_map(|found| found.get(1)) {
        if Fragment::parse(old.as_str()).is_some_and(|fragment| fragment.names(name.old)) {
            let new =
                url_edit::escape(&escape_fragment(name.new), Notation::Css(Quote::None), None);
            changes.push(vec![Edit::replace(
                Span::of_part(text, old.as_str()),
                new.replace('&', "%26"),
            )]);
        }
    }
    changes
}

#[derive(Default)]
struct IdSelectors {
    /// Each name after its `#`.
    plain: Vec<Span>,
    /// Values in attribute selectors, which may or may not be about the id.
    in_attributes: Vec<Span>,
}

impl IdSelectors {
    fn find(text: &str, id: &str) -> Self {
        let mut found = Self::default();
        // `#fab` may be a colour. It is a selector only if a block follows it.
        let mut pending = Self::default();
        let mut is_condition = false;
        let mut is_in_attribute = false;
        let mut is_value = false;
        for (token, span) in tokens(text) {
            match &token {
                Token::IDHash(name) if *name == id => {
                    pending.plain.push(Span::new(span.start + 1, span.end))
                }
                Token::Ident(value) | Token::QuotedString(value)
                    if is_in_attribute && is_value && value.rsplit('#').next() == Some(id) =>
                {
                    pending.in_attributes.push(span)
                }
                Token::AtKeyword(name) => is_condition = !name.eq_ignore_ascii_case("scope"),
                Token::SquareBracketBlock => is_in_attribute = true,
                Token::CloseSquareBracket => is_in_attribute = false,
                Token::CurlyBracketBlock if !is_condition => {
                    found.plain.append(&mut pending.plain);
                    found.in_attributes.append(&mut pending.in_attributes);
                }
                Token::CurlyBracketBlock | Token::CloseCurlyBracket | Token::Semicolon => {
                    pending = Self::default();
                    is_condition = false;
                }
                _ => {}
            }
            is_value = matches!(
                token,
                Token::Delim('=')
                    | Token::IncludeMatch
                    | Token::SuffixMatch
                    | Token::SubstringMatch
            );
        }
        found
    }
}

/// An id as a selector spells it after `#`, safely in any page and any encoding.
fn escape_id(id: &str) -> String {
    let escape = |(index, character): (usize, char)| match character {
        'a'..='z' | 'A'..='Z' | '_' => character.to_string(),
        '0'..='9' | '-' if index > 0 => character.to_string(),
        _ => format!("\\{:06x} ", u32::from(character)),
    };
    id.char_indices().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_selectors_count() {
        let text = "#fab, a:not(#fab) { color: #fab; #fab-x, & #f\\61 b { top: 0 } } /* #fab */
            @supports (color: #fab) { @scope (#fab) { [href='#fab'], [fab] { fill: #fab } } }";
        let found = IdSelectors::find(text, "fab");
        let written =
            |spans: Vec<Span>| spans.into_iter().map(|span| &text[span]).collect::<Vec<_>>();
        assert_eq!(written(found.plain), ["fab", "fab", "f\\61 b", "fab"]);
        assert_eq!(written(found.in_attributes), ["'#fab'"]);
    }

    #[test]
    fn an_escaped_id_reads_back_as_itself() {
        for id in ["plain-1", "1st", "-", "a.b", "é", "</style>"] {
            let text = format!("#{} a {{}}", escape_id(id));
            assert_eq!(IdSelectors::find(&text, id).plain.len(), 1, "{text}");
            assert!(text.is_ascii() && !text.contains('<'));
        }
    }
}
