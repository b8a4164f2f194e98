//! The anchors that GitHub makes of headings.

use foldhash::HashMap;
use regex::Regex;

use super::{line_at, text};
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

/// The heading `old`, as it is written, with as few words changed as give it the slug `name`.
/// `None` if there is no telling how it should read.
pub fn reworded(old: &str, name: &str) -> Option<String> {
    let old_slug = slug_of_source(old);
    let before: Vec<&str> = old_slug.split('-').collect();
    let after: Vec<&str> = name.split('-').collect();
    // One word stays in each list, so that an insertion has something to take the place of.
    let most = before.len().min(after.len()) - 1;
    let head = before.iter().zip(&after).take(most).take_while(|(a, b)| a == b).count();
    let pairs = before.iter().rev().zip(after.iter().rev());
    let tail = pairs.take(most - head).take_while(|(a, b)| a == b).count();
    let gone: Vec<_> =
        before[head..before.len() - tail].iter().map(|word| regex::escape(word)).collect();
    let gone = Regex::new(&format!("(?i){}", gone.join("[ -]"))).ok()?;

    let mut candidates = Vec::new();
    for found in gone.find_iter(old) {
        let new = in_words(&after[head..after.len() - tail], found.as_str(), old);
        for words in [new.clone(), text::escape(&new)] {
            candidates.push([&old[..found.start()], &words, &old[found.end()..]].concat());
        }
    }
    if old.chars().all(|c| c.is_alphabetic() || " -,:?!'’".contains(c)) {
        candidates.push(in_words(&after, old, old));
    }
    candidates.into_iter().find(|heading| slug_of_source(heading) == name)
}

/// The parts of a slug as words. They start as `replaced` does, and any that `old` has with a
/// capital inside it stays so.
pub(super) fn in_words(parts: &[&str], replaced: &str, old: &str) -> String {
    let as_written = |&part| {
        let mut known = old.split(|c: char| !c.is_alphanumeric());
        let is_it = |word: &&str| {
            word.to_lowercase() == part && word.chars().skip(1).any(char::is_uppercase)
        };
        known.find(is_it).unwrap_or(part)
    };
    let words = parts.iter().map(as_written).collect::<Vec<_>>().join(" ");
    let mut rest = words.chars();
    match rest.next() {
        Some(first) if replaced.starts_with(char::is_uppercase) => {
            first.to_uppercase().chain(rest).collect()
        }
        _ => words,
    }
}

fn slug_of_source(wording: &str) -> String {
    let heading = format!("# {wording}");
    let page = super::scanner::scan(&heading);
    page.anchors.first().map(|anchor| anchor.name.to_string()).unwrap_or_default()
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
