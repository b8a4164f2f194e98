//! One line for each finding.

use std::io::Write;

use anyhow::Result;

use crate::rules::check::Outcome;
use crate::text::printable;

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> Result<()> {
    Ok(outcome.write_each(b"", out, |file, part| {
        for located in file.distinct() {
            let (name, position) = file.lead(located);
            let name = printable(name);
            let line = position.line + 1;
            let column = position.column + 1;
            let severity = located.finding.severity.name();
            let rule = located.finding.rule.name;
            let message = file.message_with_pages(located);
            writeln!(part, "{name}:{line}:{column}: {severity} {rule} {}", printable(&message))?;
        }
        Ok(())
    })?)
}
