//! Finds the end of an element whose content is not markup.

use memchr::{memchr_iter, memchr2_iter};

use crate::text::Span;

/// Where the end tag for `start_tag` begins, or the end of the text.
pub fn end(bytes: &[u8], start_tag: Span) -> usize {
    let after_bracket = &bytes[start_tag.start + 1..];
    let name = after_bracket.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
    let content = &bytes[start_tag.end..];
    let length = if name.eq_ignore_ascii_case(b"script") {
        script_length(content)
    } else if name.eq_ignore_ascii_case(b"plaintext") {
        None
    } else {
        memchr_iter(b'<', content).find(|&at| is_tag(&content[at..], b"</", name))
    };
    start_tag.end + length.unwrap_or(content.len())
}

/// Within `<!-- -->`, a script may write a whole `<script></script>` without ending itself.
fn script_length(content: &[u8]) -> Option<usize> {
    #[derive(Clone, Copy)]
    enum State {
        Plain,
        InComment,
        InNestedScript,
    }

    let mut state = State::Plain;
    for at in memchr2_iter(b'<', b'>', content) {
        let rest = &content[at..];
        state = match state {
            _ if rest[0] == b'>' && content[..at].ends_with(b"--") => State::Plain,
            State::InNestedScript if is_tag(rest, b"</", b"script") => State::InComment,
            _ if is_tag(rest, b"</", b"script") => return Some(at),
            State::Plain if rest.starts_with(b"<!--") => State::InComment,
            State::InComment if is_tag(rest, b"<", b"script") => State::InNestedScript,
            unchanged => unchanged,
        };
    }
    None
}

fn is_tag(bytes: &[u8], opening: &[u8], name: &[u8]) -> bool {
    let parts = bytes.strip_prefix(opening).and_then(|rest| rest.split_at_checked(name.len()));
    let Some((found, [next, ..])) = parts else { return false };
    found.eq_ignore_ascii_case(name) && (next.is_ascii_whitespace() || matches!(next, b'/' | b'>'))
}
