//! Every finding, for programs.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use crate::config::Severity;
use crate::rules::check::{FileReport, Located, Outcome};

const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct JsonFinding<'a> {
    rule: &'a str,
    severity: Severity,
    file: &'a str,
    line: usize,
    column: usize,
    url: &'a str,
    #[serde(serialize_with = "as_text")]
    message: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<JsonSource<'a>>,
}

#[derive(Serialize)]
struct JsonSource<'a> {
    file: &'a str,
    line: usize,
    column: usize,
}

impl<'a> JsonFinding<'a> {
    pub fn new(file: &'a FileReport, located: &'a Located) -> Self {
        Self {
            rule: located.finding.rule.name,
            severity: located.finding.severity,
            file: &file.name,
            line: located.position.line + 1,
            column: located.position.column + 1,
            url: &located.url,
            message: file.message(located),
            source: located.source.as_ref().map(|source| JsonSource {
                file: &source.name,
                line: source.position.line + 1,
                column: source.position.column + 1,
            }),
        }
    }
}

fn as_text<S: serde::Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> Result<()> {
    write!(out, "{{\"version\":{VERSION},\"findings\":[")?;
    outcome.write_each(b",", out, |file, part| {
        for (index, located) in file.findings.iter().enumerate() {
            part.extend(if index == 0 { &b"\n"[..] } else { b",\n" });
            serde_json::to_writer(&mut *part, &JsonFinding::new(file, located))?;
        }
        Ok(())
    })?;
    Ok(writeln!(out, "\n],\"summary\":{}}}", serde_json::to_string(&outcome.summary)?)?)
}
