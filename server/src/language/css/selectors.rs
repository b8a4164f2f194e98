//! Where a stylesheet names an id.

use cssparser::Token;

use crate::language::css;
use crate::text::Span;

#[derive(Default)]
pub struct IdSelectors {
    /// Each name after its `#`.
    pub plain: Vec<Span>,
    /// Values in attribute selectors, which may or may not be about the id.
    pub in_attributes: Vec<Span>,
}

impl IdSelectors {
    pub fn find(text: &str, id: &str) -> Self {
        let mut found = Self::default();
        // `#fab` may be a colour. It is a selector only if a block follows it.
        let mut pending = Self::default();
        let mut is_condition = false;
        let mut is_in_attribute = false;
        let mut is_value = false;
        for (token, span) in css::tokens(text) {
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
pub fn escape_id(id: &str) -> String {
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
