//! Findings by cause: one bad link in a menu on many pages is one matter.

use std::cmp::Reverse;
use std::ptr::from_ref;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::config::Severity;
use crate::rules::check::Outcome;
use crate::rules::check::{FileReport, Located};
use crate::rules::{Cause, Finding, Rule};
use crate::site::FileId;
use crate::text::{count, quoted};

pub struct Group<'a> {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Never empty; in the order of files and lines.
    pub members: Vec<Member<'a>>,
}

type Member<'a> = (&'a FileReport<'a>, &'a Located);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    File(FileId),
    Cause(&'a Cause),
}

/// The gravest first, then those with the most findings.
pub fn groups<'a>(outcome: &'a Outcome<'a>) -> Vec<Group<'a>> {
    let share = outcome.files.len().div_ceil(rayon::current_num_threads()).max(1);
    let shares: Vec<_> = outcome.files.par_chunks(share).map(members_by_key).collect();
    let mut all = MembersByKey::default();
    for (key, mut members) in shares.into_iter().flatten() {
        all.entry(key).or_default().append(&mut members);
    }
    let mut groups: Vec<_> = all.into_values().map(Group::of).collect();
    groups.sort_by_key(|group| Reverse((group.severity, group.members.len())));
    groups
}

/// For a reader that takes only so many: one finding of each cause, then the repeats.
pub(super) fn causes_first<'a>(groups: &[Group<'a>]) -> impl Iterator<Item = Member<'a>> {
    let firsts = groups.iter().map(|group| &group.members[0]);
    firsts.chain(groups.iter().flat_map(|group| &group.members[1..])).copied()
}

/// A site and a rule by their addresses, a severity, and what the findings share.
type GroupKey<'a> = (usize, usize, Severity, Key<'a>);

type MembersByKey<'a> = IndexMap<GroupKey<'a>, Vec<Member<'a>>, foldhash::fast::RandomState>;

fn members_by_key<'a>(files: &'a [FileReport<'a>]) -> MembersByKey<'a> {
    let mut all = MembersByKey::default();
    let mut by_address = HashMap::<_, usize>::default();
    for file in files {
        for located in file.distinct() {
            let Finding { rule, severity, ref cause, .. } = located.finding;
            // Rules share one text among findings of one cause, and its address is quicker to compare.
            let shared = match cause {
                Cause::Stated(text) if Arc::strong_count(text) > 1 && !rule.groups_by_page() => {
                    Some((text.as_ptr(), severity))
                }
                _ => None,
            };
            if let Some(&index) = shared.and_then(|shared| by_address.get(&shared)) {
                all[index].push((file, located));
                continue;
            }
            let key = match cause {
                Cause::Missing { path, .. } => {
                    Key::File(file.checker.site().highest_missing(*path))
                }
                _ if rule.groups_by_page() => Key::File(file.file),
                cause => Key::Cause(cause),
            };
            let key = (from_ref(file.checker).addr(), from_ref(rule).addr(), severity, key);
            let entry = all.entry(key);
            by_address.extend(shared.map(|shared| (shared, entry.index())));
            entry.or_default().push((file, located));
        }
    }
    all
}

impl<'a> Group<'a> {
    fn of(members: Vec<Member<'a>>) -> Self {
        let Finding { rule, severity, .. } = members[0].1.finding;
        Self { rule, severity, members }
    }

    /// The message for the whole group, and the suggestion if one holds for all of it.
    pub fn describe(&self) -> (String, Option<String>) {
        let (file, first) = self.members[0];
        let site = file.checker.site();
        let is_for = |wanted, (_, located): &Member| matches!(located.finding.cause, Cause::Missing { path, .. } if path == wanted);
        if let Cause::Missing { path, .. } = first.finding.cause
            && !self.members.iter().all(|member| is_for(path, member))
        {
            let folder = quoted(&format!("{}/", site.name(site.highest_missing(path))));
            let example = |suggestion| format!("for {}, {suggestion}", quoted(&site.name(path)));
            let example = file.explain(first).suggestion.as_ref().map(example);
            return (format!("the folder {folder} does not exist"), example);
        }
        if self.rule.groups_by_page() && self.members.len() > 1 {
            let anchors = count(self.members.len(), "anchor");
            return (format!("{anchors} in this page repeat an earlier name"), None);
        }
        let explanation = file.explain(first);
        (explanation.message.clone(), explanation.suggestion.clone())
    }

    /// "3 findings in 2 files", where `noun` is "finding".
    pub fn extent(&self, noun: &str) -> String {
        let files = self.members.iter().map(|(file, located)| file.lead(located).0);
        let files = files.collect::<HashSet<_>>().len();
        format!("{} in {}", count(self.members.len(), noun), count(files, "file"))
    }
}
