//! JUnit XML: a suite for each file, and a case for each finding.

use std::io::{self, Write};

use anyhow::Result;
use quick_xml::Writer;
use quick_xml::events::BytesText;

use crate::config::CheckOptions;
use crate::rules::check::{FileReport, Outcome};
use crate::text::printable;

/// The counts are written here, as libraries add attributes that Jenkins' schema forbids.
pub(super) fn write(outcome: &Outcome, options: &CheckOptions, out: &mut dyn Write) -> Result<()> {
    let failures = |file: &FileReport| {
        file.findings.iter().filter(|l| options.fails(l.finding.severity)).count()
    };
    let tests = 1 + outcome.files.iter().map(|file| file.findings.len()).sum::<usize>();
    let is_incomplete = outcome.summary.shortfall.is_some();
    let failed = usize::from(is_incomplete) + outcome.files.iter().map(failures).sum::<usize>();
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites name="linkwright" tests="{tests}" failures="{failed}" errors="0">"#
    )?;

    // A report without any case counts as a failure in some servers, so the run itself is one.
    let summary =
        [outcome.summary.headline()].into_iter().chain(outcome.summary.notes.iter().cloned());
    let summary = summary.map(|line| as_xml(&line)).collect::<Vec<_>>().join("\n");
    suite(&mut *out, "linkwright", (1, usize::from(is_incomplete)), |xml| {
        case(xml, "linkwright", "The site was checked", |xml| {
            if is_incomplete {
                return failure(xml, "incomplete", "most of the site was not read", &summary);
            }
            output(xml, &summary)
        })
    })?;

    outcome.write_each(b"", out, |file, part| {
        suite(part, &file.name, (file.findings.len(), failures(file)), |xml| {
            for located in &file.findings {
                let finding = &located.finding;
                let message = as_xml(&file.message(located));
                let (line, column) = (located.position.line + 1, located.position.column + 1);
                let name = format!("{line}:{column} {} {}", finding.rule.name, located.url);
                let place = as_xml(&file.place(located));
                let text = format!("{place}: {} {message}", finding.severity.name());
                case(xml, &file.name, name.trim_end(), |xml| {
                    if !options.fails(finding.severity) {
                        return output(xml, &text);
                    }
                    failure(xml, finding.rule.name, &message, &text)
                })?;
            }
            Ok(())
        })
    })?;
    Ok(writeln!(out, "</testsuites>")?)
}

fn suite<W: Write>(
    out: W,
    name: &str,
    (tests, failures): (usize, usize),
    cases: impl FnOnce(&mut Writer<W>) -> io::Result<()>,
) -> io::Result<()> {
    let (name, tests, failures) = (as_xml(name), tests.to_string(), failures.to_string());
    let attributes =
        [("name", &*name), ("tests", &tests), ("failures", &failures), ("errors", "0")];
    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.create_element("testsuite").with_attributes(attributes).write_inner_content(cases)?;
    writeln!(xml.get_mut())
}

fn case<W: Write>(
    xml: &mut Writer<W>,
    class: &str,
    name: &str,
    content: impl FnOnce(&mut Writer<W>) -> io::Result<()>,
) -> io::Result<()> {
    let (class, name) = (as_xml(class), as_xml(name));
    let element =
        xml.create_element("testcase").with_attributes([("classname", &*class), ("name", &name)]);
    element.write_inner_content(content).map(drop)
}

fn failure<W: Write>(xml: &mut Writer<W>, kind: &str, message: &str, text: &str) -> io::Result<()> {
    let element =
        xml.create_element("failure").with_attributes([("type", kind), ("message", message)]);
    element.write_text_content(BytesText::new(text)).map(drop)
}

fn output<W: Write>(xml: &mut Writer<W>, text: &str) -> io::Result<()> {
    xml.create_element("system-out").write_text_content(BytesText::new(text)).map(drop)
}

/// Without the characters that XML cannot hold even when they are escaped.
fn as_xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
