//! Breaks a link's text into lines.

use unicode_normalization::char::is_combining_mark;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Wrapped<'a> {
    pub lines: Vec<&'a str>,
    pub breaks_a_word: bool,
}

/// Breaks at the last space that fits, else after or before punctuation, else within a word.
/// `width` counts characters, accents aside, and is at least 1.
pub fn wrap(text: &str, width: usize) -> Wrapped<'_> {
    let mut wrapped = Wrapped::default();
    let mut rest = text;
    while let Some((limit, next)) =
        rest.char_indices().filter(|&(_, c)| !is_combining_mark(c)).nth(width)
    {
        let fitting = &rest[..limit];
        let after_punctuation =
            || fitting.rmatch_indices(is_punctuation).next().map(|(at, mark)| at + mark.len());
        let end = match next {
            ' ' => Some(limit),
            _ => fitting
                .rfind(' ')
                .or_else(|| is_punctuation(next).then_some(limit).max(after_punctuation())),
        };
        wrapped.breaks_a_word |= end.is_none();
        let (line, after) = rest.split_at(end.unwrap_or(limit));
        wrapped.lines.push(line);
        rest = after.trim_start_matches(' ');
    }
    wrapped.lines.push(rest);
    wrapped
}

fn is_punctuation(c: char) -> bool {
    !c.is_alphanumeric() && !is_combining_mark(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, width: usize) -> (String, bool) {
        let wrapped = wrap(text, width);
        (wrapped.lines.join("|"), wrapped.breaks_a_word)
    }

    #[test]
    fn spaces_come_first_then_punctuation_then_letters() {
        assert_eq!(shown("one two-three", 9), ("one|two-three".into(), false));
        assert_eq!(shown("one two", 3), ("one|two".into(), false));
        assert_eq!(shown("two-three", 6), ("two-|three".into(), false));
        assert_eq!(shown("three.js", 5), ("three|.js".into(), false));
        assert_eq!(shown("abcdefg", 3), ("abc|def|g".into(), true));
    }

    #[test]
    fn an_accent_stays_with_its_letter() {
        assert_eq!(shown("e\u{301}te\u{301}s", 3), ("e\u{301}te\u{301}|s".into(), true));
        assert_eq!(shown("", 1), (String::new(), false));
    }
}
