//! One line for each finding.

use std::io::Write;

use anyhow::Result;

use crate::rules::check::Outcome;
use crate::text::printable;

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> Result<()> {
    Ok(outcome.write_each(b"", out, |file, part| {
        let name = printable(&file.name);
        file.findings.iter().try_for_each(|located| {
            let (finding, position) = (&located.finding, located.position);
            let (line, column, message) =
                (position.line + 1, position.column + 1, file.message(located));
            writeln!(
                part,
                "{name}:{line}:{column}: {} {} {}",
                finding.severity.name(),
                finding.rule.name,
                printable(&message)
            )
        })
    })?)
}
