//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::Write;

use anyhow::Result;

use super::groups::{causes_first, groups};
use crate::config::Severity;
use crate::rules::check::Outcome;
use crate::rules::check::{FileReport, Located};
use crate::text::printable;

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> Result<()> {
    // GitHub shows only a step's first few annotations, so every cause comes before any repeat.
    for (file, located) in causes_first(&groups(outcome)) {
        writeln!(out, "{}", annotation(file, located))?;
    }
    // The runner also takes `##[` for the start of a command, anywhere in a line.
    let as_text = |line: &str| printable(line).replace("##[", "## [");
    writeln!(out, "{}", as_text(&outcome.summary.headline()))?;
    for note in &outcome.summary.notes {
        writeln!(out, "- {}", as_text(note))?;
    }
    Ok(())
}

fn annotation(file: &FileReport, located: &Located) -> String {
    let level = match located.finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint | Severity::Off => "notice",
    };
    let (name, position) = file.lead(located);
    let line = position.line + 1;
    let column = position.column + 1;
    let place = if file.checker.site().is_crawled() && located.source.is_none() {
        String::new()
    } else {
        format!("file={},line={line},col={column},", property(name))
    };
    // The log shows only the message, so that names the place again.
    let message = data(&format!("{}: {}", file.place(located), file.message_with_pages(located)));
    format!("::{level} {place}title={}::{message}", located.finding.rule.name)
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
