//! Findings by cause: one bad link in a menu on many pages is one matter.

use std::cmp::Reverse;
use std::ptr::from_ref;
use std::sync::Arc;

use foldhash::HashMap;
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
    let gathered =
        outcome.files.par_chunks(share).map(Gathered::from).reduce_with(|mut earlier, later| {
            for (key, group) in later.groups {
                earlier.group(key, group.rule, group.severity).1.extend(group.members);
            }
            earlier
        });
    let mut groups: Vec<_> =
        gathered.into_iter().flat_map(|all| all.groups).map(|(_, group)| group).collect();
    groups.sort_by_key(|group| Reverse((group.severity, group.members.len())));
    groups
}

/// A site and a rule by their addresses, a severity, and what the findings share.
type GroupKey<'a> = (usize, usize, Severity, Key<'a>);

#[derive(Default)]
struct Gathered<'a> {
    groups: Vec<(GroupKey<'a>, Group<'a>)>,
    indices: HashMap<GroupKey<'a>, usize>,
}

impl<'a> Gathered<'a> {
    fn from(files: &'a [FileReport<'a>]) -> Self {
        let (mut all, mut by_address) = (Self::default(), HashMap::<_, usize>::default());
        for (file, located) in
            files.iter().flat_map(|file| file.findings.iter().map(move |located| (file, located)))
        {
            let Finding { rule, severity, ref cause, .. } = located.finding;
            // Rules share one text among findings of one cause, and its address is quicker to compare.
            let shared = match cause {
                Cause::Stated(text) if Arc::strong_count(text) > 1 && !rule.groups_by_page() => {
                    Some((text.as_ptr(), severity))
                }
                _ => None,
            };
            if let Some(&index) = shared.and_then(|shared| by_address.get(&shared)) {
                all.groups[index].1.members.push((file, located));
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
            let (index, members) = all.group(key, rule, severity);
            members.push((file, located));
            by_address.extend(shared.map(|shared| (shared, index)));
        }
        all
    }

    /// The index and the members of a group, which is made if it is new.
    fn group(
        &mut self,
        key: GroupKey<'a>,
        rule: &'static Rule,
        severity: Severity,
    ) -> (usize, &mut Vec<Member<'a>>) {
        let index = *self.indices.entry(key).or_insert(self.groups.len());
        if index == self.groups.len() {
            self.groups.push((key, Group { rule, severity, members: Vec::new() }));
        }
        (index, &mut self.groups[index].1.members)
    }
}

impl Group<'_> {
    /// The message for the whole group, and the suggestion if one holds for all of it.
    pub fn describe(&self) -> (String, Option<String>) {
        let (file, first) = self.members[0];
        let (site, explanation) = (file.checker.site(), || file.explain(first));
        let mut causes = self.members.iter().map(|(_, located)| &located.finding.cause);
        match first.finding.cause {
            Cause::Missing { path, .. }
                if causes.any(|c| !matches!(c, Cause::Missing { path: p, .. } if *p == path)) =>
            {
                let folder = quoted(&format!("{}/", site.name(site.highest_missing(path))));
                let example = explanation()
                    .suggestion
                    .as_ref()
                    .map(|s| format!("for {}, {s}", quoted(&site.name(path))));
                (format!("the folder {folder} does not exist"), example)
            }
            _ if self.rule.groups_by_page() && self.members.len() > 1 => (
                format!(
                    "{} in this page repeat an earlier name",
                    count(self.members.len(), "anchor")
                ),
                None,
            ),
            _ => (explanation().message.clone(), explanation().suggestion.clone()),
        }
    }

    pub fn file_count(&self) -> usize {
        self.members.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).count()
    }
}
