use memchr::{memchr2, memchr3, memrchr2, memrchr3};

use super::Span;
use super::locator::line_breaks;

/// More than an excerpt shows on either side of a finding.
const MARGIN: usize = 64;

/// Only some parts of a text, each on the line that it was on. A long line is cut before a `<`,
/// which no word or address runs across.
pub struct Abridged {
    pub text: String,
    pub cuts: Cuts,
    /// Each part that was kept, and where it starts in `text`.
    parts: Vec<(Span, usize)>,
}

/// From each offset on, how many characters were left out earlier in the line.
#[derive(Default)]
pub struct Cuts(Vec<(usize, usize)>);

impl Abridged {
    /// Keeps what is `wanted`, and a margin within its lines.
    pub fn new(whole: &str, mut wanted: Vec<Span>) -> Self {
        wanted.sort_by_key(|span| span.start);
        let bytes = whole.as_bytes();
        let mut cuts = Cuts::default();
        let mut parts = Vec::new();
        let mut length = 0;
        let mut done = 0;
        for span in wanted {
            if span.end + MARGIN <= done {
                continue;
            }
            let start = done + part_start(&bytes[done..span.start.max(done)]);
            let end = done.max(span.end + part_end(&bytes[span.end..]));
            let line = memrchr2(b'\n', b'\r', &bytes[done..start]).map(|at| done + at + 1);
            let earlier = if line.is_some() { 0 } else { cuts.before(length) };
            length += line_breaks(bytes, done, start);
            cuts.note(length, earlier + whole[line.unwrap_or(done)..start].chars().count());
            if let Some(at) = memchr2(b'\n', b'\r', &bytes[start..end]) {
                cuts.note(length + at + 1, 0);
            }
            parts.push((Span::new(start, end), length));
            (length, done) = (length + end - start, end);
        }
        let mut text = String::with_capacity(length);
        for &(part, start) in &parts {
            text.extend(std::iter::repeat_n('\n', start - text.len()));
            text.push_str(&whole[part]);
        }
        Self { text, cuts, parts }
    }

    /// Where a span of the whole text is now. An end that was left out joins the part before.
    pub fn span(&self, span: Span) -> Span {
        Span::new(self.offset(span.start), self.offset(span.end))
    }

    fn offset(&self, offset: usize) -> usize {
        let earlier = &self.parts[..self.parts.partition_point(|(part, _)| part.start <= offset)];
        earlier.last().map_or(0, |(part, start)| start + offset.min(part.end) - part.start)
    }
}

impl Cuts {
    /// What to add to the column of an offset in the abridged text.
    pub fn before(&self, offset: usize) -> usize {
        let earlier = &self.0[..self.0.partition_point(|&(from, _)| from <= offset)];
        earlier.last().map_or(0, |&(_, characters)| characters)
    }

    fn note(&mut self, from: usize, characters: usize) {
        if self.0.last().map_or(0, |&(_, last)| last) != characters {
            self.0.push((from, characters));
        }
    }
}

/// Where to start keeping `before`, which leads up to something wanted.
fn part_start(before: &[u8]) -> usize {
    let far = before.len().saturating_sub(MARGIN);
    let near_break = memrchr2(b'\n', b'\r', &before[far..]).map(|at| far + at);
    let found = near_break.or_else(|| memrchr3(b'\n', b'\r', b'<', &before[..far]));
    found.map_or(0, |at| at + usize::from(before[at] != b'<'))
}

/// How much to keep of what comes `after` something wanted.
fn part_end(after: &[u8]) -> usize {
    let (near, far) = after.split_at(after.len().min(MARGIN));
    let far_end = || near.len() + memchr3(b'\n', b'\r', b'<', far).unwrap_or(far.len());
    memchr2(b'\n', b'\r', near).unwrap_or_else(far_end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Column, Locator};

    #[test]
    fn what_is_kept_has_the_position_that_it_had() {
        let (mut random, mut cuts) = (fastrand::Rng::with_seed(1), 0);
        let position = |text: &str, offset| Locator::new(text, Column::Characters).position(offset);
        let long = "é ".repeat(20);
        let parts = ["a", &long, &long, &long, "<x>", "<x>", "<x>", "<\r\nx>", "\n", "\r", "\r\n"];
        for round in 0..3_000 {
            let parts = &parts[..7 + round % 5];
            let whole: String = (0..40).map(|_| parts[random.usize(..parts.len())]).collect();
            let tags = whole.match_indices('<').filter(|_| random.u8(..4) == 0);
            let tag = |(at, _): (usize, _)| Span::new(at, at + whole[at..].find('>').unwrap() + 1);
            let wanted: Vec<Span> = tags.map(tag).collect();
            let abridged = Abridged::new(&whole, wanted.clone());
            for (old, new) in wanted.into_iter().map(|span| (span, abridged.span(span))) {
                assert_eq!(whole[..][old], abridged.text[..][new]);
                for (old, new) in [(old.start, new.start), (old.end - 1, new.end - 1)] {
                    let mut now = position(&abridged.text, new);
                    now.column += abridged.cuts.before(new);
                    assert_eq!(position(&whole, old), now, "{whole:?}");
                    cuts += usize::from(abridged.cuts.before(new) > 0);
                }
            }
        }
        assert!(cuts > 1_000);
    }
}
