use memchr::{memchr_iter, memrchr2};

/// A place in a text, counted from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Bytes,
    Utf16Units,
    Characters,
}

/// Turns offsets into positions. It steps from the last answer, so offsets that come roughly in
/// order cost one pass in all, even in a file of one line.
pub struct Locator<'a> {
    text: &'a str,
    column: Column,
    offset: usize,
    position: Position,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str, column: Column) -> Self {
        Self { text, column, offset: 0, position: Position::default() }
    }

    pub fn position(&mut self, offset: usize) -> Position {
        let from = self.offset.min(offset);
        let to = self.offset.max(offset);
        let step = |value: usize, by: usize| if offset == to { value + by } else { value - by };
        let breaks = line_breaks(self.text.as_bytes(), from, to);
        let column = if breaks == 0 {
            step(self.position.column, self.width(from, to))
        } else {
            let before = &self.text.as_bytes()[..offset];
            self.width(memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1), offset)
        };
        self.position = Position { line: step(self.position.line, breaks), column };
        self.offset = offset;
        self.position
    }

    fn width(&self, from: usize, to: usize) -> usize {
        let text = &self.text[from..to];
        match self.column {
            Column::Bytes => text.len(),
            Column::Characters => text.chars().count(),
            Column::Utf16Units if text.is_ascii() => text.len(),
            Column::Utf16Units => text.encode_utf16().count(),
        }
    }
}

/// A CRLF that `to` splits counts on its far side.
fn line_breaks(bytes: &[u8], from: usize, to: usize) -> usize {
    let is_alone = |at: &usize| bytes.get(from + at + 1) != Some(&b'\n');
    memchr_iter(b'\n', &bytes[from..to]).count()
        + memchr_iter(b'\r', &bytes[from..to]).filter(is_alone).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_counts_once_in_both_directions() {
        let text = "a\r\nb\rc\n\u{2028}😀d e";
        let mut locator = Locator::new(text, Column::Utf16Units);
        let found = ['e', 'd', 'b', 'c', 'a'].map(|letter| {
            let position = locator.position(text.find(letter).unwrap());
            (position.line, position.column)
        });
        assert_eq!(found, [(3, 5), (3, 3), (1, 0), (2, 0), (0, 0)]);
    }
}
