//! Finds the name that a mistyped one was meant to be.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

/// How many neighbours on each side are compared in a long list.
const WINDOW: usize = 24;
/// Longer names are not compared, as the cost is the product of their lengths.
const LONGEST: usize = 200;
/// More names than this that differ only in form are no use to anyone, and are not listed.
const MOST_EQUIVALENTS: usize = 8;

/// A set of names, indexed so that a search costs little however many there are.
pub struct Names {
    sorted: Vec<String>,
    /// Indices, ordered by the names read backwards.
    by_ending: Vec<usize>,
    by_folded: HashMap<String, Vec<usize>>,
}

impl Names {
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        let mut sorted: Vec<String> = names.into_iter().collect();
        sorted.sort_unstable();
        sorted.dedup();
        let mut by_ending: Vec<usize> = (0..sorted.len()).collect();
        by_ending.sort_unstable_by(|&a, &b| sorted[a].bytes().rev().cmp(sorted[b].bytes().rev()));
        let mut by_folded: HashMap<String, Vec<usize>> = HashMap::default();
        for (index, name) in sorted.iter().enumerate() {
            by_folded.entry(fold(name)).or_default().push(index);
        }
        Self { sorted, by_ending, by_folded }
    }

    /// The names that differ from `wanted` only in letter case, Unicode form, or `-` for `_`.
    pub fn equivalent(&self, wanted: &str) -> Vec<&str> {
        let indices = self.by_folded.get(&fold(wanted)).into_iter().flatten();
        indices.take(MOST_EQUIVALENTS).map(|&index| self.sorted[index].as_str()).collect()
    }

    /// The names fewest slips away, if any is close. One slip leaves either the start or the end
    /// of a name alone, so only the names that sort beside it, forwards or backwards, are tried.
    pub fn near(&self, wanted: &str) -> Vec<&str> {
        let around = |at: usize| at.saturating_sub(WINDOW)..self.sorted.len().min(at + WINDOW);
        let forwards = self.sorted.partition_point(|name| name.as_str() < wanted);
        let backwards = (self.by_ending)
            .partition_point(|&index| self.sorted[index].bytes().rev().lt(wanted.bytes().rev()));
        let mut indices: Vec<usize> = around(forwards).collect();
        indices.extend(&self.by_ending[around(backwards)]);
        indices.sort_unstable();
        indices.dedup();
        nearest(wanted, indices.into_iter().map(|index| self.sorted[index].as_str()))
    }

    /// The longest name that `wanted` starts or ends with as whole words: `varint` for
    /// `varint_format`. It has to be more than a third of `wanted`.
    pub fn shortened(&self, wanted: &str) -> Option<&str> {
        let breaks = wanted.match_indices(['-', '_', '.', ' ', '(', ':']).map(|(at, _)| at);
        let parts = breaks.take(LONGEST).flat_map(|at| [&wanted[..at], &wanted[at + 1..]]);
        let long_enough = parts.filter(|part| part.len() * 3 > wanted.len());
        long_enough.flat_map(|part| self.equivalent(part)).max_by_key(|name| name.len())
    }
}

/// A name without the differences that people overlook.
pub fn fold(name: &str) -> String {
    let lower_case = name.to_lowercase().replace('_', "-");
    if lower_case.is_ascii() { lower_case } else { lower_case.nfc().collect() }
}

/// The one of a few known words that `wanted` resembles most, however little.
pub fn closest<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = fold(&wanted[..wanted.floor_char_boundary(LONGEST)]);
    let likeness = |word: &str| strsim::jaro_winkler(&wanted, word);
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The candidates that `wanted` is most likely a slip for, all equally near.
fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let stem = wanted.rsplit_once('.').map_or(wanted, |(stem, _)| stem);
    let mut allowed = (stem.chars().count() / 4).clamp(1, 2);
    let mut best = Vec::new();
    for candidate in candidates {
        if wanted.len() > LONGEST || candidate.len().abs_diff(wanted.len()) > allowed * 2 {
            continue;
        }
        let distance = slips(wanted, candidate);
        if distance < allowed {
            allowed = distance;
            best.clear();
        }
        if distance == allowed {
            best.push(candidate);
        }
    }
    best
}

fn slips(left: &str, right: &str) -> usize {
    // Similar names share most of their letters, and the rest is far cheaper to compare.
    let (start, end) = super::shared_ends(left, right);
    strsim::osa_distance(&left[start..left.len() - end], &right[start..right.len() - end])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(list: &str) -> Names {
        Names::new(list.split(' ').map(str::to_owned))
    }

    #[test]
    fn only_the_closest_are_near() {
        assert_eq!(names("about.htm about.html").near("abuot.html"), ["about.html"]);
        assert_eq!(names("bat car dog").near("cat"), ["bat", "car"]);
        assert!(names("contact.html gore.htm").near("gone.html").is_empty());
    }

    #[test]
    fn a_slip_at_either_end_is_found_among_many() {
        let many =
            Names::new((0..5000).map(|n| format!("page{n}.html")).chain(["zebra.html".into()]));
        assert_eq!(many.near("aebra.html"), ["zebra.html"]);
        assert_eq!(many.near("zebra.htlm"), ["zebra.html"]);
    }

    #[test]
    fn a_search_lists_only_a_few_of_many_equivalents() {
        let cased =
            |bits: u32| (0..10).map(|at| if bits >> at & 1 == 1 { 'A' } else { 'a' }).collect();
        assert_eq!(
            Names::new((0..1024).map(cased)).equivalent("aaaaaaaaaa").len(),
            MOST_EQUIVALENTS
        );
    }

    #[test]
    fn equivalent_names_differ_only_in_form() {
        assert_eq!(
            names("Caf\u{e9}_Menu cafe-menu").equivalent("cafe\u{301}-menu"),
            ["Caf\u{e9}_Menu"]
        );
    }
}
