//! JUnit XML: a suite for each file, and a case for each finding.

use std::io::{self, Write};

use anyhow::Result;
use quick_xml::escape::escape;

use crate::config::CheckOptions;
use crate::rules::check::{FileReport, Outcome};
use crate::text::printable;

/// The counts are written here, as libraries add attributes that Jenkins' schema forbids.
pub(super) fn write(outcome: &Outcome, options: &CheckOptions, out: &mut dyn Write) -> Result<()> {
    let failures =
        |file: &FileReport| file.distinct().filter(|l| options.fails(l.finding.severity)).count();
    let tests = 1 + outcome.files.iter().map(|file| file.distinct().count()).sum::<usize>();
    let is_incomplete = outcome.summary.shortfall.is_some();
    let failed = usize::from(is_incomplete) + outcome.files.iter().map(failures).sum::<usize>();
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    open(out, "testsuites", "linkwright", tests, failed)?;

    // A report without any case counts as a failure in some servers, so the run itself is one.
    let mut summary = vec![as_xml(&outcome.summary.headline())];
    summary.extend(outcome.summary.notes.iter().map(|note| as_xml(note)));
    let failure = is_incomplete.then_some(("incomplete", "most of the site was not read"));
    open(out, "testsuite", "linkwright", 1, usize::from(is_incomplete))?;
    case(out, "linkwright", "The site was checked", failure, &summary.join("\n"))?;
    writeln!(out, "</testsuite>")?;

    outcome.write_each(b"", out, |file, part| {
        let tests = file.distinct().count();
        if tests == 0 {
            return Ok(());
        }
        open(part, "testsuite", &as_xml(&file.name), tests, failures(file))?;
        for located in file.distinct() {
            let (class, position) = file.lead(located);
            let class = as_xml(class);
            let line = position.line + 1;
            let column = position.column + 1;
            let rule = located.finding.rule.name;
            let severity = located.finding.severity;
            let name = as_xml(format!("{line}:{column} {rule} {}", located.url).trim_end());
            let message = as_xml(&file.message_with_pages(located));
            let text = format!("{}: {} {message}", as_xml(&file.place(located)), severity.name());
            case(part, &class, &name, options.fails(severity).then_some((rule, &message)), &text)?;
        }
        writeln!(part, "</testsuite>")
    })?;
    Ok(writeln!(out, "</testsuites>")?)
}

fn open(out: &mut dyn Write, tag: &str, name: &str, tests: usize, failed: usize) -> io::Result<()> {
    writeln!(out, r#"<{tag} name="{name}" tests="{tests}" failures="{failed}" errors="0">"#)
}

/// Every text is escaped already. A `failure` is a type and a message.
fn case(
    out: &mut dyn Write,
    class: &str,
    name: &str,
    failure: Option<(&str, &str)>,
    text: &str,
) -> io::Result<()> {
    writeln!(out, r#"  <testcase classname="{class}" name="{name}">"#)?;
    match failure {
        Some((kind, message)) => {
            writeln!(out, r#"    <failure type="{kind}" message="{message}">{text}</failure>"#)?
        }
        None => writeln!(out, "    <system-out>{text}</system-out>")?,
    }
    writeln!(out, "  </testcase>")
}

/// Escaped, and without the characters that XML cannot hold even so.
fn as_xml(text: &str) -> String {
    escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}
