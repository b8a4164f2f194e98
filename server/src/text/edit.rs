//! Changes to a text, and the same changes to the bytes that it was decoded from.

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// Joins changes into one ordered list. Each change is taken whole, or left out if it overlaps an
/// earlier one. Also tells how many were taken.
pub fn combine(changes: impl IntoIterator<Item = Vec<Edit>>) -> (Vec<Edit>, usize) {
    let mut taken = std::collections::BTreeMap::<Span, String>::new();
    let mut count = 0;
    for change in changes {
        let collides = |edit: &Edit| {
            let mut earlier = taken.range(..Span::at(edit.span.end));
            taken.contains_key(&edit.span)
                || earlier.next_back().is_some_and(|(span, _)| span.end > edit.span.start)
        };
        if !change.is_empty() && !change.iter().any(collides) {
            taken.extend(change.into_iter().map(|edit| (edit.span, edit.text)));
            count += 1;
        }
    }
    (taken.into_iter().map(|(span, text)| Edit { span, text }).collect(), count)
}

/// `edits` are in order and do not overlap.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut at = 0;
    for edit in edits {
        result.extend([&text[at..edit.span.start], &edit.text]);
        at = edit.span.end;
    }
    result + &text[at..]
}

/// The edits that do at once what `first` and then `second` do. `between` is the text after `first`.
pub fn compose(first: &[Edit], between: &str, second: &[Edit]) -> Vec<Edit> {
    // Each of the first edits as the span that it has in `between`, with the length it replaced.
    let mut growth = 0_isize;
    let place = |edit: &Edit| {
        let start = edit.span.start.saturating_add_signed(growth);
        growth += edit.text.len() as isize - edit.span.len() as isize;
        (Span::new(start, start + edit.text.len()), Err(edit.span.len()))
    };
    let mut pieces: Vec<_> =
        first.iter().map(place).chain(second.iter().map(|edit| (edit.span, Ok(edit)))).collect();
    pieces.sort_by_key(|&(span, _)| span);

    let mut composed = Vec::new();
    let mut pieces = pieces.into_iter().peekable();
    let mut shrinkage = 0_isize;
    while let Some(&(mut stretch, _)) = pieces.peek() {
        let start = stretch.start.saturating_add_signed(shrinkage);
        let mut inner = Vec::new();
        while let Some((span, piece)) = pieces.next_if(|(span, _)| span.start <= stretch.end) {
            stretch.end = stretch.end.max(span.end);
            match piece {
                Ok(edit) => inner.push(Edit::replace(
                    Span::new(span.start - stretch.start, span.end - stretch.start),
                    &edit.text,
                )),
                Err(replaced) => shrinkage += replaced as isize - span.len() as isize,
            }
        }
        let span = Span::new(start, stretch.end.saturating_add_signed(shrinkage));
        composed.push(Edit::replace(span, apply(&between[stretch], &inner)));
    }
    composed
}

/// Makes `edits` in the `bytes` that decode to `text`, leaving every other byte as it is.
/// `None` if the result would not read as the edited text.
pub fn splice(
    bytes: &[u8],
    encoding: &'static Encoding,
    text: &str,
    edits: &[Edit],
) -> Option<Vec<u8>> {
    let mut offsets = ByteOffsets::new(bytes, encoding);
    let mut result = Vec::with_capacity(bytes.len());
    let mut at = 0;
    let mut as_stored = Vec::new();
    for edit in edits {
        result.extend(bytes.get(at..offsets.of(edit.span.start)?)?);
        at = offsets.of(edit.span.end)?;
        let encoded = encode(&edit.text, encoding);
        as_stored.push(Edit::replace(edit.span, encoding.decode_without_bom_handling(&encoded).0));
        result.extend(encoded);
    }
    result.extend(&bytes[at..]);
    (super::decode(&result, encoding).text == apply(text, &as_stored)).then_some(result)
}

/// A character that the encoding lacks becomes a numeric reference.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    }
}

/// Finds where ascending offsets in a decoded text lie in its bytes, by decoding up to each.
struct ByteOffsets<'a> {
    bytes: &'a [u8],
    decoder: Decoder,
    scratch: Vec<u8>,
    read: usize,
    decoded: usize,
}

impl<'a> ByteOffsets<'a> {
    const LONGEST_STEP: usize = 4096;

    fn new(bytes: &'a [u8], encoding: &'static Encoding) -> Self {
        Self {
            bytes,
            decoder: encoding.new_decoder_without_bom_handling(),
            scratch: vec![0; Self::LONGEST_STEP * 4],
            read: Encoding::for_bom(bytes).map_or(0, |(_, length)| length),
            decoded: 0,
        }
    }

    fn of(&mut self, offset: usize) -> Option<usize> {
        while self.decoded < offset && self.read < self.bytes.len() {
            // A byte becomes at most three, so a step of this size stops short of the offset.
            let step = ((offset - self.decoded) / 8).clamp(1, Self::LONGEST_STEP);
            let end = self.bytes.len().min(self.read + step);
            let input = &self.bytes[self.read..end];
            let is_last = end == self.bytes.len();
            let (_, read, written, _) =
                self.decoder.decode_to_utf8(input, &mut self.scratch, is_last);
            self.read += read;
            self.decoded += written;
        }
        // A broken sequence only comes out together with the ASCII byte that ends it.
        self.read.checked_sub(self.decoded.checked_sub(offset)?)
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, UTF_8, WINDOWS_1252};

    use super::*;

    fn replaced(bytes: &[u8], encoding: &'static Encoding, old: &str, new: &str) -> Vec<u8> {
        let decoded = crate::text::decode(bytes, encoding);
        let start = decoded.text.find(old).unwrap();
        let edit = Edit::replace(Span::new(start, start + old.len()), new);
        splice(bytes, decoded.encoding, &decoded.text, &[edit]).unwrap()
    }

    #[test]
    fn undecodable_bytes_and_the_byte_order_mark_stay() {
        let before = b"\xef\xbb\xbfa\xe9\xffold\xe9\r\n\xe9";
        assert_eq!(replaced(before, UTF_8, "old", "new"), b"\xef\xbb\xbfa\xe9\xffnew\xe9\r\n\xe9");
        assert_eq!(replaced(b"\xe9old", UTF_8, "old", ""), b"\xe9");
    }

    #[test]
    fn new_text_takes_the_encoding_of_the_file() {
        assert_eq!(replaced(b"\xe9 x", WINDOWS_1252, "x", "è→"), b"\xe9 \xe8&#8594;");
        assert_eq!(replaced(b"\x93\xfa x \x96\x7b", SHIFT_JIS, "x", "y"), b"\x93\xfa y \x96\x7b");
        assert_eq!(replaced(b"\xff\xfea\0x\0b\0", UTF_8, "x", "yz"), b"\xff\xfea\0y\0z\0b\0");
    }

    #[test]
    fn composed_edits_equal_the_two_rounds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut edits_in = |text: &str| {
            let mut edit = || {
                let start = random.usize(..=text.len());
                let span = Span::new(start, text.len().min(start + random.usize(..4)));
                vec![Edit::replace(span, &"XYZ"[random.usize(..=3)..])]
            };
            combine([edit(), edit(), edit()]).0
        };
        for _ in 0..2000 {
            let (text, first) = ("abcdefghijkl", edits_in("abcdefghijkl"));
            let between = apply(text, &first);
            let second = edits_in(&between);
            assert_eq!(apply(text, &compose(&first, &between, &second)), apply(&between, &second));
        }
    }

    #[test]
    fn a_change_that_overlaps_another_is_left_out_whole() {
        let delete = |start, end| Edit::delete(Span::new(start, end));
        let changes = [vec![delete(2, 5)], vec![delete(0, 1), delete(4, 6)], vec![delete(5, 7)]];
        assert_eq!(combine(changes), (vec![delete(2, 5), delete(5, 7)], 2));
    }
}
