//! The anchors that are made of headings.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::extensions::ATTRIBUTES;
use super::flavour::{Flavour, Syntax};
use super::slugs::SlugStyle;
use super::{line_at, text};
use crate::language::Language;
use crate::language::page::{Anchor, AnchorOrigin, Quote};
use crate::text::{Span, regex};

/// The heading `old`, as it is written, with as few words changed as give it the slug `name`.
/// `None` if there is no telling how it should read.
pub fn reworded(language: &dyn Language, old: &str, name: &str) -> Option<String> {
    let slug_of_source = |wording: &str| {
        let heading = format!("## {wording}");
        language
            .scan(&heading)
            .anchors
            .first()
            .map(|anchor| anchor.name.to_string())
            .unwrap_or_default()
    };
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

/// How often each slug of a page has been repeated so far.
pub(super) struct Slugs {
    flavour: Flavour,
    repeats: HashMap<String, usize>,
}

impl Slugs {
    pub fn new(flavour: Flavour) -> Self {
        Self { flavour, repeats: HashMap::default() }
    }

    /// Whether `<h2>` and its kin get one.
    pub fn are_for_tags(&self) -> bool {
        !self.flavour.is_built
    }

    /// The anchor of the next heading, which shows `shown`, is worded at `span`, and has `after`
    /// below it. `None` if it has an id of its own, or gets none.
    pub fn anchor(
        &mut self,
        shown: &str,
        after: &str,
        span: Span,
        tag: Span,
    ) -> Option<Anchor<'static>> {
        static EMOJI: LazyLock<Regex> = LazyLock::new(|| regex(r"\B:[a-z][a-z0-9_+-]*:\B"));

        let style = self.flavour.slugs;
        let mut shown = Cow::from(shown);
        if self.flavour.has_attributes || self.flavour.syntax == Syntax::Mdx {
            let below =
                after.lines().next().filter(|line| line.starts_with("{:")).unwrap_or_default();
            let has_id =
                |text| ATTRIBUTES.captures_iter(text).any(|found| found.name("id").is_some());
            if has_id(&shown) || has_id(below) {
                return None;
            }
            shown = ATTRIBUTES.replace_all(&shown, "").trim_end().to_owned().into();
        }
        if self.flavour.has_emoji_names {
            shown = EMOJI.replace_all(&shown, "").into_owned().into();
        }
        let plain = style.slug(&shown);
        let mut name = plain.clone();
        while self.repeats.contains_key(&name) || (name.is_empty() && style.separator() == '_') {
            let repeats = self.repeats.entry(plain.clone()).or_default();
            *repeats += 1;
            name = format!("{plain}{}{repeats}", style.separator());
        }
        self.repeats.insert(name.clone(), 0);
        let anchor =
            Anchor { name: name.into(), span, tag, quote: Quote::None, origin: AnchorOrigin::Slug };
        (style != SlugStyle::None).then_some(anchor)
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
