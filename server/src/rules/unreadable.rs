use super::{Check, Checker, Finding, Rule, no_fixes};
use crate::config::Severity;
use crate::site::FileId;
use crate::text::{Span, quoted};

pub static RULE: Rule = Rule {
    name: "unreadable",
    default: Severity::Error,
    manual: "A file or folder could not be read, or is past a limit.

Its links were not checked, and links into it are taken on trust. The causes are a missing permission,
a size over 64 MiB, binary data under a page's name, a pipe or device, and a symbolic link that leads
nowhere. To leave such a path out on purpose, use `exclude-path`.",
    check: Check::Reading,
    fixes: no_fixes,
};

impl Checker {
    /// The finding for a file or folder that could not be read.
    pub fn unreadable(&self, file: FileId, reason: &str) -> Option<Finding> {
        let message = format!("{} cannot be read: {reason}", quoted(&self.site().name(file)));
        Some(Finding::new(&RULE, self.rules.severity(&RULE)?, Span::at(0), message.into()))
    }
}
