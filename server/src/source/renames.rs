//! Works out where files went. Git records no renames, only contents that come and go.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::git::{FileChange, GitHistory};
use crate::site::Renames;

/// These bound the cost of guessing by likeness.
const MOST_PAIRS: usize = 2_500;
const LARGEST_COMPARED: usize = 1 << 20;

struct Rename<'a> {
    old: &'a FileChange,
    new: &'a FileChange,
    is_certain: bool,
}

/// The names that a file had before, the first first, each with whether it certainly did.
type Trail = Vec<(PathBuf, bool)>;

/// What was staged or lately committed below `folder`.
pub fn renames(folder: &Path) -> Renames {
    let Some(history) = GitHistory::of(folder) else { return Renames::default() };
    let mut trails = HashMap::<PathBuf, Trail>::default();
    let mut departures = HashMap::<PathBuf, usize>::default();
    for step in history.steps() {
        let deleted: Vec<&FileChange> =
            step.iter().filter(|change| change.after.is_none()).collect();
        let added: Vec<&FileChange> =
            step.iter().filter(|change| change.before.is_none()).collect();
        // A file that seems modified may have given its name to another, if files come and go or
        // it has another's content.
        let contents: HashSet<_> = step.iter().filter_map(|change| change.before).collect();
        for change in &step {
            if let (Some(_), Some(new)) = (change.before, change.after)
                && (!deleted.is_empty() || !added.is_empty() || contents.contains(&new))
            {
                doubt(&mut trails, &change.path);
            }
        }
        for Rename { old, new, is_certain } in pair(&history, deleted.clone(), added) {
            let mut trail = trails.remove(&old.path).unwrap_or_default();
            trail.push((old.path.clone(), true));
            for (_, was_certain) in &mut trail {
                *was_certain &= is_certain;
            }
            trails.insert(new.path.clone(), trail);
        }
        for change in deleted {
            trails.remove(&change.path);
            *departures.entry(change.path.clone()).or_default() += 1;
        }
    }

    if !trails.is_empty() {
        for path in history.displaced(folder, trails.keys()) {
            doubt(&mut trails, &path);
        }
    }

    let mut renames = Renames::default();
    let mut trails: Vec<_> = trails.into_iter().collect();
    trails.sort_unstable();
    for (now, trail) in trails {
        for (old, is_certain) in trail {
            // A name that two files have had says nothing certain about either.
            let is_certain = is_certain && departures[&old] == 1;
            renames.new_by_old.insert(old.clone(), (now.clone(), is_certain));
            renames.old_by_new.entry(now.clone()).or_insert((old, is_certain));
        }
    }
    renames.vacated = departures.into_keys().collect();
    renames
}

fn doubt(trails: &mut HashMap<PathBuf, Trail>, path: &Path) {
    for (_, is_certain) in trails.get_mut(path).into_iter().flatten() {
        *is_certain = false;
    }
}

/// Only a content that leaves one place and turns up unchanged in one other has certainly moved.
fn pair<'a>(
    history: &GitHistory,
    mut deleted: Vec<&'a FileChange>,
    mut added: Vec<&'a FileChange>,
) -> Vec<Rename<'a>> {
    let content = |change: &FileChange| change.before.or(change.after);
    let mut renames = take_unique_pairs(&mut deleted, &mut added, content);
    for rename in &mut renames {
        // All empty files are the same.
        let is_empty = content(rename.old).is_some_and(|id| history.content(id, 0).is_some());
        rename.is_certain = !is_empty || rename.old.path.file_name() == rename.new.path.file_name();
    }
    let with_name = |change: &'a FileChange| (content(change), own_name(&change.path));
    renames.extend(take_unique_pairs(&mut deleted, &mut added, with_name));

    let mut guesses = take_unique_pairs(&mut deleted, &mut added, |change| own_name(&change.path));
    for guess in &mut guesses {
        guess.is_certain = false;
    }
    renames.extend(guesses);
    if (1..=MOST_PAIRS).contains(&(deleted.len() * added.len())) {
        renames.extend(pair_by_likeness(history, &deleted, &added));
    }
    renames
}

/// Takes out the files that share their `key` with exactly one of the other list.
fn take_unique_pairs<'a, K: Eq + Hash>(
    deleted: &mut Vec<&'a FileChange>,
    added: &mut Vec<&'a FileChange>,
    key: impl Fn(&'a FileChange) -> K,
) -> Vec<Rename<'a>> {
    let mut by_key = HashMap::<K, Vec<&FileChange>>::default();
    for &change in deleted.iter().chain(&*added) {
        by_key.entry(key(change)).or_default().push(change);
    }
    by_key.retain(|_, sharers| {
        matches!(sharers[..], [old, new] if old.after.is_none() && new.before.is_none())
    });
    deleted.retain(|change| !by_key.contains_key(&key(change)));
    added.retain(|change| !by_key.contains_key(&key(change)));
    by_key.values().map(|pair| Rename { old: pair[0], new: pair[1], is_certain: true }).collect()
}

/// Pairs files that have most of their lines in common, as all pages from one template do.
fn pair_by_likeness<'a>(
    history: &GitHistory,
    deleted: &[&'a FileChange],
    added: &[&'a FileChange],
) -> Vec<Rename<'a>> {
    let lines = |change: &FileChange| -> HashSet<Vec<u8>> {
        let id = change.before.or(change.after);
        let bytes = id.and_then(|id| history.content(id, LARGEST_COMPARED)).unwrap_or_default();
        bytes.split_inclusive(|&byte| byte == b'\n').map(Vec::from).collect()
    };
    let mut candidates: Vec<_> = added.iter().map(|&new| (new, lines(new))).collect();
    let mut guesses = Vec::new();
    for &old in deleted {
        let own = lines(old);
        let percent_shared = |other: &HashSet<Vec<u8>>| {
            own.intersection(other).count() * 100 / own.len().max(other.len()).max(1)
        };
        let scores = candidates.iter().map(|(_, other)| percent_shared(other)).enumerate();
        if let Some((index, 50..)) = scores.max_by_key(|&(_, score)| score) {
            guesses.push(Rename { old, new: candidates.remove(index).0, is_certain: false });
        }
    }
    guesses
}

/// What tells a file from others: its name, or for an index page its folder's.
fn own_name(path: &Path) -> Option<&std::ffi::OsStr> {
    path.iter().rev().nth(usize::from(path.file_stem()? == "index"))
}
