//! What is being typed at the cursor. The half-typed link is closed, and the scanner is asked.

use super::line_at;
use crate::language::Language;
use crate::language::page::Link;
use crate::language::syntax::{PLACEHOLDER, ending_at};
use crate::text::Span;

pub(super) fn link_before(
    language: &dyn Language,
    text: &str,
    cursor: usize,
) -> Option<Link<'static>> {
    /// What may stand before a URL on its line, and what would then close the link.
    const WAYS: [(&str, &str); 6] =
        [("](<", ">)"), ("](", ")"), ("]: <", ">"), ("]:", ""), ("=\"", "\">"), ("='", "'>")];
    let line = line_to(text, cursor)?;
    let found =
        WAYS.iter().rev().filter_map(|&(opener, closer)| Some((line.rfind(opener)?, closer)));
    let (_, closer) = found.max_by_key(|&(at, _)| at)?;
    let closed = format!("{}{PLACEHOLDER}{closer}", &text[..cursor]);
    ending_at(language.scan(&closed).links, closed.len() - closer.len(), 0, 0)
}

/// The label in `[text][label`.
pub(super) fn label_before(language: &dyn Language, text: &str, cursor: usize) -> Option<Span> {
    let (_, typed) = line_to(text, cursor)?.rsplit_once("][")?;
    let closed = format!("{}{PLACEHOLDER}]", &text[..cursor]);
    let start = cursor - typed.len();
    let mut labels = language.scan(&closed).uses.into_iter().filter_map(|shown| shown.label);
    let is_label = !typed.contains(']') && labels.any(|label| label.start == start);
    is_label.then_some(Span::new(start, cursor))
}

/// `None` within a code span, whose end the scanner would not see.
fn line_to(text: &str, cursor: usize) -> Option<&str> {
    let line = line_at(text, cursor);
    let before = &text[line.start..cursor];
    let is_in_code = before.matches('`').count() % 2 == 1 && text[cursor..line.end].contains('`');
    (!is_in_code).then_some(before)
}
