//! What a rule consists of.

use super::{Checker, Context, Finding, Findings, Fix};
use crate::config::Severity;
use crate::site::FileId;

pub struct Rule {
    pub name: &'static str,
    pub default: Severity,
    /// Markdown. The first line is a summary.
    pub manual: &'static str,
    pub(super) check: Check,
    pub(super) fixes: fn(&Context, &Finding) -> Vec<Fix>,
}

/// A rule's check, by what it has to know.
#[derive(Clone, Copy)]
pub(super) enum Check {
    /// One page, and which files exist.
    Page(fn(&Context, &mut Findings)),
    /// The anchors of other pages too.
    Anchors(fn(&Context, &mut Findings)),
    /// The text of every link in the site.
    Phrases(fn(&Context, &mut Findings)),
    /// What can be reached from the entry pages. It judges a file as a whole.
    Reachability(fn(&Checker, FileId) -> Option<String>),
    /// Only whether a file could be read.
    Reading,
}

impl Rule {
    pub fn summary(&self) -> &'static str {
        self.manual.lines().next().unwrap_or_default()
    }

    /// Whether it has to wait until other pages have been read.
    pub fn needs_anchors(&self) -> bool {
        matches!(self.check, Check::Anchors(_))
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

pub(super) fn no_fixes(_: &Context, _: &Finding) -> Vec<Fix> {
    Vec::new()
}
