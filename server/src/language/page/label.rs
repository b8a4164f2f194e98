//! The text of links, and what its words say about them.

use foldhash::HashMap;

use crate::config::WordOptions;
use crate::text::Span;

/// The text of every link in a page that has content.
#[derive(Debug, Default)]
pub struct Labels {
    /// All texts end to end, which saves an allocation for each.
    pub buffer: String,
    /// In the order of the links.
    pub entries: Vec<LabelEntry>,
}

#[derive(Clone, Copy, Debug)]
pub struct LabelEntry {
    /// The link's index in its page.
    pub link: usize,
    /// In [`Labels::buffer`].
    pub text: Span,
    /// In the page, if the link holds nothing but text and is closed.
    pub plain_content: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    pub link: usize,
    /// What a reader gets: entities decoded, space folded, images as their `alt`.
    pub text: &'a str,
    pub plain_content: Option<Span>,
}

impl Labels {
    pub fn iter(&self) -> impl Iterator<Item = Label<'_>> {
        self.entries.iter().map(|entry| self.label(entry))
    }

    pub fn of(&self, link: usize) -> Option<Label<'_>> {
        let index = self.entries.binary_search_by_key(&link, |entry| entry.link).ok()?;
        Some(self.label(&self.entries[index]))
    }

    fn label(&self, entry: &LabelEntry) -> Label<'_> {
        let text = &self.buffer[entry.text.range()];
        Label { link: entry.link, text, plain_content: entry.plain_content }
    }
}

/// Tells what kind of link a text stands for, by the configured phrases.
#[derive(Debug)]
pub struct Wording {
    kinds: HashMap<String, u8>,
    longest: usize,
    /// By first byte in lower case, a bit for each length that a short phrase has.
    lengths: [u32; 256],
}

const GENERIC: u8 = 1;
const NAVIGATION: u8 = 2;
const CONTACT: u8 = 4;

impl Wording {
    pub fn new(words: &WordOptions) -> Self {
        let mut kinds = HashMap::<String, u8>::default();
        let lists = [
            (words.generic(), GENERIC),
            (words.navigation(), NAVIGATION),
            (words.contact(), CONTACT),
        ];
        for (phrases, kind) in lists {
            for phrase in phrases {
                let phrase = crate::text::fold_space(essence(phrase)).to_lowercase();
                *kinds.entry(phrase).or_default() |= kind;
            }
        }
        kinds.remove("");
        let mut lengths = [0; 256];
        kinds
            .keys()
            .filter(|phrase| phrase.len() < 32)
            .for_each(|phrase| lengths[usize::from(phrase.as_bytes()[0])] |= 1 << phrase.len());
        Self { lengths, longest: kinds.keys().map(String::len).max().unwrap_or(0), kinds }
    }

    /// Says nothing of its target: "click here", or a bare address.
    pub fn is_generic(&self, text: &str) -> bool {
        self.kind(text) & GENERIC != 0 || is_bare_address(text)
    }

    pub fn is_navigation(&self, text: &str) -> bool {
        self.kind(text) & NAVIGATION != 0
    }

    pub fn is_contact(&self, text: &str) -> bool {
        self.kind(text) & CONTACT != 0
    }

    /// Whether the text is a name for its target, rather than a stock phrase or a mere symbol.
    pub fn is_distinctive(&self, text: &str) -> bool {
        self.kind(text) == 0 && !is_bare_address(text) && text.contains(char::is_alphabetic)
    }

    fn kind(&self, text: &str) -> u8 {
        let text = essence(text);
        let mut small = [0; 31];
        let lengths = text
            .bytes()
            .next()
            .map_or(0, |first| self.lengths[usize::from(first.to_ascii_lowercase())]);
        let room = if text.is_ascii() { small.get_mut(..text.len()) } else { None };
        let found = match room {
            _ if text.len() > self.longest * 2 => None,
            Some(_) if lengths & (1 << text.len()) == 0 => None,
            // This runs for every link on every keystroke, so the usual case does not allocate.
            Some(copy) => {
                copy.copy_from_slice(text.as_bytes());
                copy.make_ascii_lowercase();
                str::from_utf8(copy).ok().and_then(|text| self.kinds.get(text))
            }
            None => self.kinds.get(&text.to_lowercase()),
        };
        found.copied().unwrap_or(0)
    }
}

/// A text without the arrows and punctuation around it.
fn essence(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '(' | ')'))
}

fn is_bare_address(text: &str) -> bool {
    ["http://", "https://", "ftp://", "www."].iter().any(|start| text.starts_with(start))
        && !text.contains(' ')
}
