//! Which heading is which, from one version of a text to the next.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HeadingId(usize);

#[derive(Default)]
pub struct Lineage {
    /// In the order of the text.
    present: Vec<Heading>,
    /// Those that were deleted, and may yet be pasted or typed again.
    gone: Vec<Heading>,
    last_id: usize,
}

struct Heading {
    id: HeadingId,
    wording: String,
    /// How many headings come before it.
    place: usize,
}

impl Lineage {
    /// Takes the headings of the next version, and gives their ids. Only the first `before_edit`
    /// lie before the edit, which tells which of two alike has come or gone.
    pub fn follow(&mut self, wordings: &[&str], before_edit: usize) -> Vec<HeadingId> {
        let old = std::mem::take(&mut self.present);
        let mut ids = in_same_places(&old, wordings, before_edit);
        let left = without(old, &ids);
        let left = match_wordings(left, wordings, &mut ids);
        self.gone = match_wordings(std::mem::take(&mut self.gone), wordings, &mut ids);

        let unknown: Vec<usize> = (0..ids.len()).filter(|&place| ids[place].is_none()).collect();
        if unknown.len() == left.len() {
            for (place, reworded) in unknown.into_iter().zip(left) {
                ids[place] = Some(reworded.id);
            }
        } else {
            if let [place] = unknown[..] {
                ids[place] = self.gone.pop_if(|last| last.place == place).map(|last| last.id);
            }
            self.gone.extend(left);
        }

        for (place, (id, &wording)) in ids.into_iter().zip(wordings).enumerate() {
            let id = id.unwrap_or_else(|| self.new_id());
            self.present.push(Heading { id, wording: wording.to_owned(), place });
        }
        self.present.iter().map(|heading| heading.id).collect()
    }

    fn new_id(&mut self) -> HeadingId {
        self.last_id += 1;
        HeadingId(self.last_id)
    }
}

/// The ids of the headings that stand where they stood, counted from either end.
fn in_same_places(old: &[Heading], new: &[&str], before_edit: usize) -> Vec<Option<HeadingId>> {
    let kept = |(old, new): (&Heading, &&str)| (old.wording == *new).then_some(old.id);
    if old.len() == new.len() {
        return old.iter().zip(new).map(kept).collect();
    }
    let start: Vec<_> = old.iter().zip(new).take(before_edit).map_while(kept).collect();
    let backwards = old[start.len()..].iter().rev().zip(new[start.len()..].iter().rev());
    let end: Vec<_> = backwards.map_while(kept).collect();
    let mut ids: Vec<_> = start.into_iter().map(Some).collect();
    ids.resize(new.len() - end.len(), None);
    ids.extend(end.into_iter().rev().map(Some));
    ids
}

/// Gives each heading without an id that of a candidate in the same words. Returns the others.
fn match_wordings(
    candidates: Vec<Heading>,
    wordings: &[&str],
    ids: &mut [Option<HeadingId>],
) -> Vec<Heading> {
    let mut by_wording = HashMap::<&str, VecDeque<HeadingId>>::default();
    // Every heading is empty while it is first typed.
    for heading in candidates.iter().filter(|heading| !heading.wording.is_empty()) {
        by_wording.entry(&heading.wording).or_default().push_back(heading.id);
    }
    for (id, wording) in ids.iter_mut().zip(wordings) {
        *id = id.or_else(|| by_wording.get_mut(wording)?.pop_front());
    }
    without(candidates, ids)
}

fn without(mut headings: Vec<Heading>, ids: &[Option<HeadingId>]) -> Vec<Heading> {
    let taken: HashSet<_> = ids.iter().flatten().collect();
    headings.retain(|heading| !taken.contains(&heading.id));
    headings
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ids in the last version. Each is a list of headings, with `|` at the edit.
    fn ids(versions: &[&str]) -> Vec<usize> {
        let mut lineage = Lineage::default();
        let mut ids = Vec::new();
        for version in versions {
            let mut words: Vec<_> = version.split_whitespace().collect();
            let before_edit = words.iter().position(|&word| word == "|").unwrap_or(words.len());
            words.retain(|&word| word != "|");
            ids = lineage.follow(&words, before_edit);
        }
        ids.into_iter().map(|id| id.0).collect()
    }

    #[test]
    fn a_heading_keeps_its_id_when_it_is_reworded_or_moved() {
        assert_eq!(ids(&["a b c", "a x c"]), [1, 2, 3]);
        assert_eq!(ids(&["a a c", "x a y"]), [1, 2, 3]);
        assert_eq!(ids(&["a b c", "c a b"]), [3, 1, 2]);
        assert_eq!(ids(&["a b c", "a x b c"]), [1, 4, 2, 3]);
    }

    #[test]
    fn a_deleted_heading_comes_back_by_its_words_or_its_place() {
        assert_eq!(ids(&["a b c", "a c", "a c b"]), [1, 3, 2]);
        assert_eq!(ids(&["a b c", "a c", "a x c"]), [1, 2, 3]);
        assert_eq!(ids(&["a b c", "a c", "a c x"]), [1, 3, 4]);
    }

    #[test]
    fn the_edit_tells_repeats_apart() {
        assert_eq!(ids(&["a a", "| a"]), [2]);
        assert_eq!(ids(&["a a", "a |"]), [1]);
        assert_eq!(ids(&["a", "| a a"]), [2, 1]);
    }
}
