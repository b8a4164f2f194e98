//! Which attribute of a `<source>` counts: `srcset` before the image of a `<picture>`, and `src`
//! in a player.

use super::Dialect;
use super::name::*;
use super::tag::Tag;
use super::tokenizer::{TokenKind, Tokenizer};
use crate::text::Span;

/// How far ahead the parent's end is looked for, which keeps the cost of a page linear.
const MOST_TAGS: usize = 32;
const MOST_BYTES: usize = 8192;

/// Open elements are not tracked, so the parent is told by its end tag. Without one in sight, the
/// attribute counts.
pub fn is_ignored(source: &Tag, attribute: Name) -> bool {
    let Some(last) = source.attributes.last() else { return false };
    let mut ahead = Tokenizer::new(source.text, Dialect::Html);
    ahead.seek(Span::new(
        last.value.end,
        source.text.floor_char_boundary(last.value.end + MOST_BYTES),
    ));
    let mut has_image = false;
    let mut depth = 0;
    for _ in 0..MOST_TAGS {
        let Some(token) = ahead.next() else { break };
        match (token.kind, ahead.tag.name) {
            (TokenKind::StartTag, IMG | IMAGE) => has_image = true,
            (TokenKind::StartTag, PICTURE | VIDEO | AUDIO) => depth += 1,
            (TokenKind::EndTag, PICTURE | VIDEO | AUDIO) if depth > 0 => depth -= 1,
            (TokenKind::EndTag, PICTURE) => return attribute == SRC || !has_image,
            (TokenKind::EndTag, VIDEO | AUDIO) => return attribute == SRCSET,
            _ => {}
        }
    }
    false
}
