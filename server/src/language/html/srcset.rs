//! The URLs in a list of image candidates.

use crate::text::Span;

/// Each URL, and whether a browser accepts its descriptors.
pub fn urls(list: &str) -> Vec<(Span, bool)> {
    let bytes = list.as_bytes();
    let find = |from: usize, wanted: &mut dyn FnMut(u8) -> bool| {
        bytes[from..].iter().position(|&byte| wanted(byte)).map_or(bytes.len(), |at| from + at)
    };
    let mut urls = Vec::new();
    let mut at = 0;
    loop {
        let start = find(at, &mut |byte| byte != b',' && !byte.is_ascii_whitespace());
        if start == bytes.len() {
            return urls;
        }
        at = find(start, &mut |byte| byte.is_ascii_whitespace());
        let end = start + list[start..at].trim_end_matches(',').len();
        let descriptors = at;
        if end == at {
            // Descriptors run to the next comma outside parentheses.
            let mut is_in_parentheses = false;
            at = find(at, &mut |byte| {
                is_in_parentheses = byte == b'(' || (is_in_parentheses && byte != b')');
                byte == b',' && !is_in_parentheses
            });
        }
        urls.push((Span::new(start, end), are_valid(&list[descriptors..at])));
    }
}

/// None, a density, or a width that may have a height beside it.
fn are_valid(descriptors: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_size = |word: &str, unit: char| {
        let number = word.strip_suffix(unit).filter(|number| is_digits(number));
        number.is_some_and(|number| number.parse::<i32>().is_ok_and(|size| size > 0))
    };
    let is_density = |word: &str| {
        // Rust reads more than HTML does: a plus sign, a final point, and words such as `inf`.
        let is_html = |number: &&str| {
            let digits = number.split(['e', 'E']).next().unwrap_or_default();
            !digits.starts_with('+') && digits.ends_with(|c: char| c.is_ascii_digit())
        };
        let density = word.strip_suffix('x').filter(is_html).and_then(|number| number.parse().ok());
        density.is_some_and(|density: f64| density >= 0.0 && density.is_finite())
    };
    let mut words = descriptors.split_ascii_whitespace();
    match [words.next(), words.next(), words.next()] {
        [None, ..] => true,
        [Some(only), None, _] => is_size(only, 'w') || is_density(only),
        [Some(a), Some(b), None] => {
            [(a, b), (b, a)].iter().any(|(w, h)| is_size(w, 'w') && is_size(h, 'h'))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    fn urls(list: &str) -> Vec<&str> {
        super::urls(list).into_iter().map(|(span, _)| &list[span]).collect()
    }

    #[test]
    fn a_candidate_counts_only_with_valid_descriptors() {
        let counts = |descriptors: &str| super::urls(&format!("a {descriptors}, b"))[0].1;
        for valid in "|2x|1.5x|.5x|1e0x|0x|-0x|100w|100w 50h|50h 100w".split('|') {
            assert!(counts(valid), "{valid}");
        }
        let invalid = "1.x|+1x|-1x|1X|infx|1e400x|x|100|100W|0w|1.5w|+5w|50h|100px|100w 1x|1x 2x|9w 9w|9w 0h|1x 5h|(a)";
        for invalid in invalid.split('|') {
            assert!(!counts(invalid), "{invalid}");
        }
    }

    #[test]
    fn a_url_ends_at_space_and_loses_only_trailing_commas() {
        assert_eq!(
            urls(" a,b.png 1x,c.png,, d.png (x, y) 2x, e"),
            ["a,b.png", "c.png", "d.png", "e"]
        );
        assert!(urls(" , ").is_empty());
    }
}
