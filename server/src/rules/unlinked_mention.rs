use foldhash::{HashMap, HashSet};

use super::overview::{Pairing, key};
use super::{Check, Context, Finding, Findings, Fix, Rule, Safety};
use crate::config::Severity;

use crate::text::{Edit, Span, fold_space, quoted};

pub static RULE: Rule = Rule {
    name: "unlinked-mention",
    default: Severity::Off,
    manual: "Text that is a link elsewhere in the site stands here unlinked.

Only whole words in prose count, in the same letter case: not code, headings or controls. The text must
have from 4 characters to 8 words and lead to the same target wherever it is a link. Only the first
mention in a page is flagged, and none if the page is that target or links to it already.

Suggestion: making it a link.",
    check: Check::Phrases(check),
    fixes,
};

const FEWEST_CHARACTERS: usize = 4;
const MOST_WORDS: usize = 8;

/// A tree of words, flattened: each run of words that starts a phrase has its key here. So a
/// page costs one look-up a word, however many phrases there are.
#[derive(Default)]
pub(super) struct Phrases {
    runs: HashMap<u64, Run>,
    /// A bit for each key in `runs`. It fits the processor's cache, and turns most words away.
    sieve: Vec<u64>,
}

const SIEVE_WORDS: usize = 1 << 15;

fn place_in_sieve(key: u64) -> (usize, u64) {
    ((key >> 6) as usize % SIEVE_WORDS, 1 << (key % 64))
}

#[derive(Clone, Copy, Default)]
struct Run {
    /// Whether a longer phrase starts with it.
    goes_on: bool,
    is_ambiguous: bool,
    /// If it is a whole phrase, an index into the overview's pairings.
    pairing: Option<u32>,
}

impl Phrases {
    pub(super) fn new(pairings: &[Pairing]) -> Self {
        let mut runs = HashMap::<u64, Run>::default();
        for (Pairing { text, text_key, .. }, index) in pairings.iter().zip(0..) {
            let words: Vec<Span> = words(text).take(MOST_WORDS + 1).collect();
            let Some((last, earlier)) = words.split_last() else { continue };
            let is_bounded = words[0].start == 0 && last.end == text.len();
            if is_bounded && words.len() <= MOST_WORDS && text.chars().count() >= FEWEST_CHARACTERS
            {
                for word in earlier {
                    runs.entry(key(&text[..word.end])).or_default().goes_on = true
                }
                let run = runs.entry(*text_key).or_default();
                run.is_ambiguous |= run.pairing.replace(index).is_some();
            }
        }
        let mut sieve = vec![0; SIEVE_WORDS];
        for (word, bit) in runs.keys().map(|&key| place_in_sieve(key)) {
            sieve[word] |= bit;
        }
        Self { runs, sieve }
    }

    /// How many of `words` the longest phrase at their start takes, and its one pairing if it has one.
    fn longest(&self, text: &str, words: &[Span]) -> (usize, Option<usize>) {
        let mut found = (1, None);
        let mut is_plain = true;
        for (index, word) in words.iter().enumerate() {
            let written = &text[words[0].start..word.end];
            // Between two words there may be a line end or a reference, which a phrase has decoded.
            is_plain &= match &text.as_bytes()
                [words[index.saturating_sub(1)].end.min(word.start)..word.start]
            {
                [] | [b' '] => true,
                between => {
                    let is_shown =
                        |&byte: &u8| byte == b' ' || (byte.is_ascii_graphic() && byte != b'&');
                    between.iter().all(is_shown) && !between.windows(2).any(|pair| pair == b"  ")
                }
            };
            let key =
                if is_plain { key(written) } else { key(fold_space(&htmlize::unescape(written))) };
            let (word, bit) = place_in_sieve(key);
            let may_be_there = self.sieve.get(word).is_some_and(|bits| bits & bit != 0);
            let Some(run) = may_be_there.then(|| self.runs.get(&key)).flatten() else { break };
            if let Some(pairing) = run.pairing {
                found = (index + 1, (!run.is_ambiguous).then_some(pairing as usize));
            }
            if !run.goes_on {
                break;
            }
        }
        found
    }
}

/// Runs of letters, digits and `_`, apart from the names of character references.
fn words(text: &str) -> impl Iterator<Item = Span> {
    let mut at = 0;
    let all = std::iter::from_fn(move || {
        let start = run_end(text, at, false);
        at = run_end(text, start, true);
        (start < at).then(|| Span::new(start, at))
    });
    all.filter(|word| {
        !(text[word.end..].starts_with(';') && text[..word.start].ends_with(['&', '#']))
    })
}

/// Where the characters from `at` stop being in a word, or stop being outside one.
#[inline(always)]
fn run_end(text: &str, mut at: usize, is_in_word: bool) -> usize {
    loop {
        let rest = &text.as_bytes()[at..];
        let goes_on = |byte: &&u8| ASCII_KINDS[usize::from(**byte)] == Some(is_in_word);
        at += rest.iter().take_while(goes_on).count();
        match text[at..].chars().next() {
            Some(c) if !c.is_ascii() && c.is_alphanumeric() == is_in_word => at += c.len_utf8(),
            _ => return at,
        }
    }
}

/// Whether each ASCII byte is part of a word. It spares decoding nearly all of a site's prose.
static ASCII_KINDS: [Option<bool>; 256] = {
    let mut table = [None; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = Some(byte.is_ascii_alphanumeric() || byte == b'_');
        byte += 1;
    }
    table
};

/// Whether a span is only part of a longer word, as in `re-entry`, `a.out` or `caf&eacute;`.
fn is_joined(text: &str, span: Span) -> bool {
    let joins = |side: &mut dyn Iterator<Item = char>| {
        side.next().is_some_and(|c| "-./@'’".contains(c))
            && side.next().is_some_and(char::is_alphanumeric)
    };
    let letter = |reference: &str| htmlize::unescape(reference).chars().all(char::is_alphanumeric);
    let before = &text[..span.start];
    let after = &text[span.end..];
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(12))..];
    let end = || after.bytes().take(12).position(|byte| byte == b';');
    joins(&mut before.chars().rev())
        || joins(&mut after.chars())
        || (near.ends_with(';') && near.rfind('&').is_some_and(|at| letter(&near[at..])))
        || (after.starts_with('&') && end().is_some_and(|at| letter(&after[..=at])))
}

fn check(context: &Context, findings: &mut Findings) {
    let document = context.document;
    let overview = context.checker.overview.read().clone();
    let mut linked: HashSet<u64> = context.keyed_links().map(|(_, key)| key).collect();
    let mut in_run = Vec::new();
    for run in document.language.prose(document.text) {
        let text = &document.text[run];
        in_run.clear();
        in_run.extend(words(text));
        let mut rest = &in_run[..];
        while let Some(first) = rest.first() {
            let (length, pairing) = overview.phrases.longest(text, rest);
            let span = Span::new(first.start, rest[length - 1].end);
            rest = &rest[length..];
            let Some(Pairing { text: phrase, destination, destination_key, unlinked, .. }) =
                pairing.map(|at| &overview.pairings[at])
            else {
                continue;
            };
            if destination.file != Some(document.file)
                && !linked.contains(destination_key)
                && !is_joined(text, span)
            {
                linked.insert(*destination_key);
                let state = || {
                    let phrase = quoted(phrase);
                    let target = quoted(&destination.describe(context.site));
                    format!("elsewhere {phrase} is a link to {target}").into()
                };
                findings.at(span.shifted(run.start), unlinked.get_or_init(state).clone());
            }
        }
    }
}

fn fixes(context: &Context, finding: &Finding) -> Vec<Fix> {
    let document = context.document;
    let overview = context.checker.overview.read().clone();
    let text = &document.text[finding.span];
    let (_, Some(pairing)) = overview.phrases.longest(text, &words(text).collect::<Vec<_>>())
    else {
        return Vec::new();
    };
    let destination = &overview.pairings[pairing].destination;
    let url = match destination.file {
        Some(file) => {
            context.site.respell(&document.base, &format!("page.html{}", destination.rest), file)
        }
        None => destination.rest.to_string(),
    };
    let [before, after] = document.language.link_marks(&url);
    let edits =
        vec![Edit::insert(finding.span.start, before), Edit::insert(finding.span.end, after)];
    Vec::from_iter(Fix::edit(format!("Link to {}", quoted(&url)), Safety::Suggestion, Some(edits)))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check_findings, check_fixes};

    const LINKS: &str = "
        //- /links.html
        <a href=wal.html#top>write-ahead log</a> <a href=wal.html>Journal</a> <a href=qa.html>Q&amp;A forum</a>
        <a href=wal.html>Either</a> <a href=qa.html>Either</a>
        //- /wal.html
        Journal
        //- /qa.html";

    #[test]
    fn only_the_first_whole_phrase_in_prose_is_flagged() {
        let page = "//- /index.html
            <title>Journal</title><h1>Journal</h1><code>Journal</code><script>Journal</script><p title=Journal>
            Journals, journal, Journal-like, Journal&eacute;, Either. The «write-ahead
            log», the write-ahead log and the «Q&amp;A forum».";
        check_findings("unlinked-mention", &format!("{page}{LINKS}"));
    }

    #[test]
    fn the_new_link_is_spelled_from_its_own_page() {
        let site = format!(
            "//- /sub/page.html\nSee Journal.{LINKS}\n//- /linkwright.toml\nselect = ['unlinked-mention']"
        );
        check_fixes(&site, &[r#"See <a href="../wal.html">Journal</a>."#]);
    }
}
