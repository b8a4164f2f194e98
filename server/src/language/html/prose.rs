//! The running text of a page, where a link could be put.

use super::Dialect;
use super::name::*;
use super::tokenizer::{TokenKind, Tokenizer};
use crate::text::Span;

/// Links, code, headings, controls and whatever is not shown as a sentence, each kind with a
/// number below [`KINDS`].
fn kind_of_other_text(name: Name) -> Option<usize> {
    Some(match name {
        A => 0,
        CODE | TT | KBD | SAMP | VAR => 1,
        PRE | LISTING => 2,
        H1 | H2 | H3 | H4 | H5 | H6 => 3,
        BUTTON | LABEL | SELECT | SUMMARY | DATALIST => 4,
        NAV | TEMPLATE | SVG | MATH => 5,
        _ => return None,
    })
}

const KINDS: usize = 6;

/// The runs of text between tags, as written.
pub fn prose(text: &str, dialect: Dialect) -> Vec<Span> {
    let mut tokenizer = Tokenizer::new(text, dialect);
    let mut depths = [0_usize; KINDS];
    let mut runs = Vec::new();
    let mut at = 0;
    let mut open = 0;
    let mut is_raw = false;
    loop {
        let token = tokenizer.next();
        let run = Span::new(at, token.map_or(text.len(), |token| token.span.start));
        if open == 0 && !is_raw && run.len() > 2 {
            runs.push(run);
        }
        let Some(token) = token else { return runs };
        let name = tokenizer.tag.name;
        let opens = token.kind == TokenKind::StartTag && tokenizer.opens_element();
        (at, is_raw) = (token.span.end, opens && name.holds_raw_text());
        let Some(index) = kind_of_other_text(name) else { continue };
        let depth = match token.kind {
            // Links do not nest: a second one ends the first.
            TokenKind::StartTag if opens && name == A => 1,
            TokenKind::StartTag if opens => depths[index] + 1,
            TokenKind::EndTag => depths[index].saturating_sub(1),
            _ => continue,
        };
        open = open + depth - std::mem::replace(&mut depths[index], depth);
    }
}
