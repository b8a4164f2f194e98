//! One line for each finding.

use std::io::Write;

use anyhow::Result;

use crate::rules::check::Outcome;
use crate::text::printable;

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> Result<()> {
    Ok(outcome.write_each(b"", out, |file, part| {
        let name = printable(&file.name);
        for located in &file.findings {
            let line = located.position.line + 1;
            let column = located.position.column + 1;
            let severity = located.finding.severity.name();
            let rule = located.finding.rule.name;
            let message = file.message(located);
            writeln!(part, "{name}:{line}:{column}: {severity} {rule} {}", printable(&message))?;
        }
        Ok(())
    })?)
}
