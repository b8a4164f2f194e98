//! The WHATWG tokenizer, for tags and comments. Text is whatever lies between two tokens.

use memchr::{memchr, memchr_iter, memmem};

use super::foreign::ForeignContent;
use super::name::{self, Name};
use super::tag::{Attribute, Namespace, Tag};
use super::{Dialect, raw_text};
use crate::language::page::Quote;
use crate::text::{Span, find_byte};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// [`Tokenizer::tag`] describes it.
    StartTag,
    EndTag,
    /// Also doctypes, processing instructions and the other things that a browser does not show.
    Comment,
}

pub struct Tokenizer<'a> {
    pub tag: Tag<'a>,
    bytes: &'a [u8],
    at: usize,
    dialect: Dialect,
    foreign: ForeignContent,
}

/// Each byte in lower case, or zero for those that need a closer look inside a name.
static NAME_BYTES: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = match byte as u8 {
            b'\t' | b'\n' | b'\x0c' | b'\r' | b' ' | b'/' | b'>' | b'=' | b'<' | b'{' => 0,
            other => other.to_ascii_lowercase(),
        };
        byte += 1;
    }
    table
};

impl<'a> Tokenizer<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        let tag = Tag {
            text,
            name: Name::default(),
            namespace: Namespace::Html,
            attributes: Vec::new(),
            is_self_closing: false,
            has_stray_bracket: false,
        };
        Self { tag, bytes: text.as_bytes(), at: 0, dialect, foreign: ForeignContent::default() }
    }

    /// A tokenizer that has just read the start tag at `span`.
    pub fn at_tag(text: &'a str, span: Span, dialect: Dialect) -> Self {
        let mut tokenizer = Self::new(text, dialect);
        tokenizer.seek(span);
        tokenizer.next();
        tokenizer
    }

    /// Reads only `span` from now on, as if no element were open at its start.
    pub fn seek(&mut self, span: Span) {
        (self.at, self.bytes) = (span.start, &self.tag.text.as_bytes()[..span.end]);
        self.foreign = ForeignContent::default();
    }

    /// Whether the start tag that was read last has content and awaits an end tag.
    pub fn opens_element(&self) -> bool {
        match (self.dialect, self.tag.namespace) {
            (Dialect::Html, Namespace::Html) => !self.tag.name.is_void(),
            (Dialect::Xml, Namespace::Html) if self.tag.name.is_void() => false,
            _ => !self.tag.is_self_closing,
        }
    }

    /// Passes over the tags that can mean nothing for links: simple end tags, and start tags with
    /// no attribute but `class`. They are most of any page, and need none of the general steps.
    /// The caller must not be waiting for an end tag.
    #[inline(always)]
    pub(super) fn skip_plain_tags(&mut self) {
        if self.foreign.is_open() {
            return;
        }
        let bytes = self.bytes;
        let mut at = self.at;
        while let Some(start) = find_byte(bytes, at, *b"<") {
            at = start;
            let Some(end) = plain_tag_end(bytes, start) else { break };
            at = end;
        }
        self.at = at;
    }

    #[inline(always)]
    fn start_tag(&mut self, start: usize) -> Option<Token> {
        let span = Span::new(start, self.read_tag(start + 1)?);
        self.at = span.end;
        let name = self.tag.name;
        self.tag.namespace = if self.foreign.is_open() || matches!(name, name::SVG | name::MATH) {
            self.foreign.start_tag(&self.tag)
        } else {
            Namespace::Html
        };
        if name.holds_raw_text() && self.tag.namespace == Namespace::Html && self.opens_element() {
            self.at = raw_text::end(self.bytes, span);
        }
        Some(Token { kind: TokenKind::StartTag, span })
    }

    #[inline(always)]
    fn end_tag(&mut self, start: usize) -> Option<Token> {
        self.at = self.read_tag(start + 2)?;
        if self.foreign.is_open() {
            self.foreign.end_tag(self.tag.name);
        }
        Some(Token { kind: TokenKind::EndTag, span: Span::new(start, self.at) })
    }

    /// Reads from a tag's name to past its `>`. A tag that the text cuts short is no tag.
    #[inline(always)]
    fn read_tag(&mut self, from: usize) -> Option<usize> {
        self.at = self.bytes.len();
        self.tag.attributes.clear();
        self.tag.is_self_closing = false;
        self.tag.has_stray_bracket = false;
        let (name, mut at) = self.read_name(from, |_| false)?;
        self.tag.name = name;
        loop {
            match *self.bytes.get(at)? {
                b'>' => return Some(at + 1),
                b'/' => {
                    at += 1;
                    self.tag.is_self_closing = self.bytes.get(at) == Some(&b'>');
                }
                space if space.is_ascii_whitespace() => at += 1,
                _ => at = self.read_attribute(at)?,
            }
        }
    }

    #[inline(always)]
    fn read_name(
        &mut self,
        mut at: usize,
        ends_at_equals: impl Fn(usize) -> bool,
    ) -> Option<(Name, usize)> {
        if let Some((name, length)) = self.bytes.get(at..)?.first_chunk().and_then(Name::short) {
            let end = self.bytes[at + length];
            if matches!(end, b' ' | b'>') || (end == b'=' && ends_at_equals(at + length)) {
                return Some((name, at + length));
            }
        }
        let mut name = Name::default();
        loop {
            let byte = *self.bytes.get(at)?;
            let mut lower_case = NAME_BYTES[usize::from(byte)];
            if lower_case == 0 {
                match byte {
                    b'=' if !ends_at_equals(at) => {}
                    b'<' | b'{' | 0 => self.tag.has_stray_bracket = true,
                    _ => return Some((name, at)),
                }
                lower_case = u8::MAX;
            }
            name = name.pushed(lower_case);
            at += 1;
        }
    }

    #[inline(always)]
    fn read_attribute(&mut self, start: usize) -> Option<usize> {
        let (name, name_end) = self.read_name(start, |at| at > start)?;
        let mut value = Span::at(name_end);
        let mut quote = Quote::None;
        let mut next = self.skip_space(name_end)?;
        if self.bytes[next] == b'=' {
            let first = self.skip_space(next + 1)?;
            quote = Quote::of(Some(self.bytes[first]));
            value = match quote {
                Quote::None => Span::new(first, self.unquoted_end(first)?),
                _ => Span::new(first + 1, self.closing_quote(first)?),
            };
            next = value.end + usize::from(quote != Quote::None);
        }
        let name_span = Span::new(start, name_end);
        self.tag.attributes.push(Attribute { name, name_span, value, quote });
        Some(next)
    }

    #[inline(always)]
    fn skip_space(&self, mut at: usize) -> Option<usize> {
        while self.bytes.get(at)?.is_ascii_whitespace() {
            at += 1;
        }
        Some(at)
    }

    #[inline(always)]
    fn closing_quote(&mut self, opening: usize) -> Option<usize> {
        let quote = self.bytes[opening];
        // Looking for template code in the same sweep saves a pass over the whole page.
        let found = find_byte(self.bytes, opening + 1, [quote, b'<', b'{'])?;
        if self.bytes[found] == quote {
            return Some(found);
        }
        self.tag.has_stray_bracket = true;
        Some(found + memchr(quote, &self.bytes[found..])?)
    }

    fn unquoted_end(&mut self, mut at: usize) -> Option<usize> {
        loop {
            match *self.bytes.get(at)? {
                b'>' | b'\t' | b'\n' | b'\x0c' | b'\r' | b' ' => return Some(at),
                b'<' | b'{' => self.tag.has_stray_bracket = true,
                _ => {}
            }
            at += 1;
        }
    }

    fn comment(&mut self, start: usize) -> Token {
        let rest = &self.bytes[start..];
        let closing = match rest.strip_prefix(b"<!--") {
            Some(body) => memchr_iter(b'>', body)
                .find(|&at| {
                    matches!(body[..at], [] | [b'-'] | [.., b'-', b'-'] | [.., b'-', b'-', b'!'])
                })
                .map(|at| at + "<!--".len()),
            None => memchr(b'>', rest),
        };
        self.at = closing.map_or(self.bytes.len(), |at| start + at + 1);
        Token { kind: TokenKind::Comment, span: Span::new(start, self.at) }
    }

    fn opens_cdata(&self, start: usize) -> bool {
        self.bytes[start..].starts_with(b"<![CDATA[")
            && (self.dialect == Dialect::Xml || self.foreign.allows_cdata())
    }
}

/// Where the tag at `start` ends, if it is `</name>`, `<name>` or `<name class="…">` and leaves
/// the tokenizer's state as it is.
#[inline(always)]
fn plain_tag_end(bytes: &[u8], start: usize) -> Option<usize> {
    const CLASS: &[u8; 8] = b" class=\"";
    let tag = bytes.get(start + 1..)?.first_chunk::<17>()?;
    if tag[0] == b'/' {
        let (_, length) = Name::short(tag[1..].first_chunk()?)?;
        return (tag[1 + length] == b'>').then_some(start + length + "</>".len());
    }
    let (name, length) = Name::short(tag.first_chunk()?)?;
    if !tag[0].is_ascii_lowercase()
        || name.holds_raw_text()
        || matches!(name, name::SVG | name::MATH | name::TEMPLATE)
    {
        return None;
    }
    let after_name = start + 1 + length;
    if tag[length] == b'>' {
        return Some(after_name + 1);
    }
    let quote = (tag[length..].first_chunk() == Some(CLASS))
        .then(|| find_byte(bytes, after_name + CLASS.len(), *b"\"<{"))??;
    (bytes.get(quote..quote + 2) == Some(b"\">")).then_some(quote + 2)
}

impl Iterator for Tokenizer<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        loop {
            let start = find_byte(self.bytes, self.at, *b"<")?;
            match *self.bytes.get(start + 1)? {
                letter if letter.is_ascii_alphabetic() => return self.start_tag(start),
                b'/' if self.bytes.get(start + 2)?.is_ascii_alphabetic() => {
                    return self.end_tag(start);
                }
                b'!' if self.opens_cdata(start) => {
                    self.at = start + memmem::find(&self.bytes[start..], b"]]>")?;
                }
                b'!' | b'?' | b'/' => return Some(self.comment(start)),
                _ => self.at = start + 1,
            }
        }
    }
}
