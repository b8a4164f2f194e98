//! The addresses in running text that GitHub turns into links.

use std::iter::Peekable;

use memchr::memmem::{self, FindIter};

use super::scanner::new_link;
use crate::language::page::{Link, LinkKind, Notation, has_plain_host};
use crate::text::Span;

/// The parser cuts text at every `_` and `*`, so addresses are looked for in the source.
pub(super) struct BareUrls<'a> {
    text: &'a str,
    schemes: Peekable<FindIter<'a, 'static>>,
    hosts: Peekable<FindIter<'a, 'static>>,
    /// Where the last word of each kind ended, so that a long one is read only once.
    last_end: usize,
    last_host_end: usize,
}

impl<'a> BareUrls<'a> {
    pub fn new(text: &'a str) -> Self {
        let schemes = memmem::find_iter(text.as_bytes(), "://").peekable();
        let hosts = memmem::find_iter(text.as_bytes(), "www.").peekable();
        Self { text, schemes, hosts, last_end: 0, last_host_end: 0 }
    }

    /// Adds those that start in `run`. Runs come in the order of the text.
    #[inline]
    pub fn add_those_in(&mut self, run: Span, is_in_table: bool, links: &mut Vec<Link<'a>>) {
        while let Some(colon) = self.schemes.next_if(|&at| at < run.end) {
            let Some(before) = self.text.get(run.start.max(self.last_end)..colon) else { continue };
            let rest = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
            let scheme = &before[rest.len()..];
            if ["http", "https"].iter().any(|known| known.eq_ignore_ascii_case(scheme)) {
                links.extend(self.link(colon - scheme.len(), colon + "://".len(), is_in_table));
            }
        }
        while let Some(start) = self.hosts.next_if(|&at| at < run.end) {
            let follows_word = self.text[..start]
                .ends_with(|before: char| !before.is_whitespace() && !"*_~(|".contains(before));
            let is_in_last = links.last().is_some_and(|last| last.span.touches(start));
            if start >= run.start.max(self.last_host_end) && !follows_word && !is_in_last {
                links.extend(self.link(start, start, is_in_table));
            }
        }
    }

    fn link(&mut self, start: usize, host: usize, is_in_table: bool) -> Option<Link<'a>> {
        let rest = &self.text[start..];
        let bytes = rest.as_bytes();
        let ends = |at: &usize| match bytes[*at] {
            b'|' => is_in_table,
            b']' => bytes.get(at + 1) == Some(&b'('),
            byte => byte <= b' ' || byte == b'<' || byte == b'`',
        };
        let word = &rest[..(0..bytes.len()).find(ends).unwrap_or(bytes.len())];
        let word = if word.is_ascii() { word } else { word.split(char::is_whitespace).next()? };
        self.last_end = self.last_end.max(start + word.len());
        if host == start {
            self.last_host_end = start + word.len();
        }
        let written = without_punctuation(word);
        if !has_plain_host(written.get(host - start..)?) {
            return None;
        }
        let span = Span::of_part(self.text, written);
        let url = if host == start { format!("http://{written}").into() } else { written.into() };
        Some(new_link(url, span, span, LinkKind::Hyperlink, Notation::Autolink))
    }
}

/// Without what ends the sentence or the brackets around it.
fn without_punctuation(mut word: &str) -> &str {
    let count = |bracket| memchr::memchr_iter(bracket, word.as_bytes()).count();
    let mut unopened = count(b')').saturating_sub(count(b'('));
    loop {
        word = word
            .trim_end_matches(['?', '!', '.', ',', ':', ';', '*', '_', '~', '\'', '"', ']', '\\']);
        match word.strip_suffix(')') {
            Some(rest) if unopened > 0 => word = rest,
            _ => return word,
        }
        unopened -= 1;
    }
}
