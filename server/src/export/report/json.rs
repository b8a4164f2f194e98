//! Every finding, for programs.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use crate::config::Severity;
use crate::rules::check::Outcome;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    severity: Severity,
    file: &'a str,
    line: usize,
    column: usize,
    url: &'a str,
    message: &'a str,
}

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> Result<()> {
    write!(out, "{{\"version\":{VERSION},\"findings\":[")?;
    outcome.write_each(b",", out, |file, part| {
        for (index, located) in file.findings.iter().enumerate() {
            part.extend(if index == 0 { &b"\n"[..] } else { b",\n" });
            let entry = Entry {
                rule: located.finding.rule.name,
                severity: located.finding.severity,
                file: &file.name,
                line: located.position.line + 1,
                column: located.position.column + 1,
                url: &located.url,
                message: &file.message(located),
            };
            serde_json::to_writer(&mut *part, &entry)?;
        }
        Ok(())
    })?;
    Ok(writeln!(out, "\n],\"summary\":{}}}", serde_json::to_string(&outcome.summary)?)?)
}
