//! The anchors that GitHub makes of headings.

use foldhash::HashMap;

use super::line_at;
use crate::language::page::{Anchor, AnchorOrigin, Quote};
use crate::text::Span;

/// Lower case, with a hyphen for each space, and without punctuation or symbols.
pub fn slug(heading: &str) -> String {
    let in_slug = |character: char| match character {
        ' ' | '-' => Some('-'),
        '\u{200c}' | '\u{200d}' => None,
        _ if character.is_ascii() => {
            (character.is_ascii_alphanumeric() || character == '_').then_some(character)
        }
        _ => regex_syntax::is_word_character(character).then_some(character),
    };
    heading.to_lowercase().chars().filter_map(in_slug).collect()
}

/// The heading for a new name. A slug becomes words, in the letter case of the heading `like`;
/// any other name is a heading already.
pub fn heading_for(name: &str, like: &str) -> String {
    if slug(name) != name || name.split('-').any(str::is_empty) {
        return name.to_owned();
    }
    let mut words = Vec::new();
    for word in name.split('-') {
        // The first word's capital says nothing of how it is written further on.
        let known = like.split(' ').enumerate().find(|&(place, known)| {
            slug(known) == word && (place > 0 || known.chars().skip(1).any(char::is_uppercase))
        });
        words.push(
            known.map_or(word, |(_, known)| known.trim_matches(|c: char| !c.is_alphanumeric())),
        );
    }
    let heading = words.join(" ");
    let mut rest = heading.chars();
    let heading = match rest.next() {
        Some(first) if !like.starts_with(char::is_lowercase) => {
            first.to_uppercase().chain(rest).collect()
        }
        _ => heading,
    };
    if slug(&heading) == name { heading } else { name.to_owned() }
}

/// How often each slug of a page has been repeated so far.
#[derive(Default)]
pub(super) struct Slugs(HashMap<String, usize>);

impl Slugs {
    /// The anchor of the next heading, which shows `shown` and is worded at `span`.
    pub fn anchor(&mut self, shown: &str, span: Span, tag: Span) -> Anchor<'static> {
        let plain = slug(shown);
        let mut name = plain.clone();
        while self.0.contains_key(&name) {
            let repeats = self.0.entry(plain.clone()).or_default();
            *repeats += 1;
            name = format!("{plain}-{repeats}");
        }
        self.0.insert(name.clone(), 0);
        Anchor { name: name.into(), span, tag, quote: Quote::None, origin: AnchorOrigin::Slug }
    }
}

/// A heading's content without the empty anchors and the comments at its ends.
pub(super) fn wording(text: &str, content: Span) -> Span {
    let is_unseen = |html: &str| {
        let is_empty_anchor = html.starts_with("<a ")
            && html.split_once('>').is_some_and(|(_, rest)| matches!(rest.trim(), "" | "</a>"));
        is_empty_anchor || (html.starts_with("<!--") && html.ends_with("-->"))
    };
    let mut rest = text[content].trim();
    while let Some(end) = rest.find("</a>").map(|at| at + "</a>".len())
        && is_unseen(&rest[..end])
    {
        rest = rest[end..].trim_start();
    }
    while rest.ends_with('>')
        && let Some(start) = rest.trim_end_matches("</a>").rfind('<')
        && is_unseen(&rest[start..])
    {
        rest = rest[..start].trim_end();
    }
    Span::of_part(text, rest)
}

/// The heading that a tag is in, or that comes next.
pub(super) fn beside(text: &str, tag: Span) -> Option<&str> {
    let own = line_at(text, tag.start);
    let next = text[own.end..].trim_start().lines().next().unwrap_or_default();
    let heading = [&text[own], next].into_iter().find(|line| line.starts_with('#'))?;
    Some(heading.trim_matches(['#', ' ']))
}
