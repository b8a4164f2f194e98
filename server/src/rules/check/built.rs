//! Gives the findings in built pages their sources, and reports each fault once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::excerpt::excerpt;
use super::tracing::{Tracer, Written};
use super::{FileReport, Located, Outcome};
use crate::config::Severity;
use crate::project::{FileNames, Sources};
use crate::rules::{Cause, Checker, Finding};
use crate::site::{Document, FileId, Reader};
use crate::text::{Column, Locator, Position, Span};

/// The place that wrote a link of a built page.
pub struct SourcePlace {
    /// From the current folder.
    pub name: String,
    pub position: Position,
    pub end: Position,
    pub excerpt: Option<(String, Span)>,
    /// In how many pages the fault shows. `None` for each finding of it but the first.
    pub pages: Option<usize>,
}

/// The findings in the sources themselves, by file.
type Known = HashMap<PathBuf, Vec<Finding>>;

/// Drops the findings in the `checker`'s site that those in its sources cover.
pub(super) fn trace(checker: &Checker, outcome: &mut Outcome, folder: &Path) -> Result<()> {
    let is_built = |report: &FileReport| {
        std::ptr::eq(report.checker, checker)
            && (checker.site().is_crawled() || checker.project.is_output(report.file))
            && report.findings.iter().any(|located| located.finding.link.is_some())
    };
    if !outcome.files.iter().any(is_built) {
        return Ok(());
    }
    let Some(sources) = Sources::of(&checker.project)? else { return Ok(()) };
    let tracer = Tracer::new(&sources);
    let mut known = Known::default();
    for report in outcome.files.iter().filter(|report| !std::ptr::eq(report.checker, checker)) {
        let findings = report.findings.iter().map(|located| located.finding.clone());
        known.insert(report.checker.site().absolute_path(report.file), findings.collect());
    }

    let trace_file = |report: &mut FileReport| {
        let trace =
            |document: &Document| trace_page(&tracer, document, &known, &mut report.findings);
        Reader::new(checker.site()).open(report.file, trace).unwrap_or_default()
    };
    let traced: Vec<_> = outcome
        .files
        .par_iter_mut()
        .filter(|report| is_built(report))
        .map(|report| {
            let written = trace_file(report);
            (report, written)
        })
        .collect();

    let names = FileNames::new(sources.site(), folder);
    let mut texts = HashMap::<FileId, String>::default();
    for (report, written) in traced {
        for (located, written) in report.findings.iter_mut().zip(written) {
            let Some(Written { file, span, .. }) = written.as_deref() else { continue };
            let text = texts
                .entry(*file)
                .or_insert_with(|| sources.site().text(*file).unwrap_or_default());
            located.source = SourcePlace::new(names.of(*file), text, *span).map(Box::new);
        }
    }
    outcome.files.retain(|report| !report.findings.is_empty());
    Ok(())
}

/// Whether a finding in a source only says what a build would have to show.
pub(super) fn is_open_question(finding: &Finding) -> bool {
    finding.rule.name == "unknown-link"
        || (matches!(finding.cause, Cause::Anchor(..)) && finding.severity == Severity::Info)
}

/// Leaves the first finding of each fault in a source to speak for all.
pub(super) fn count_pages(outcome: &mut Outcome) {
    let mut faults = HashMap::<_, (&mut Option<usize>, HashSet<FileId>)>::default();
    for report in &mut outcome.files {
        for Located { finding, source, .. } in &mut report.findings {
            let Some(SourcePlace { name, position, pages, .. }) = source.as_deref_mut() else {
                continue;
            };
            let fault =
                (&*name, position.line, position.column, finding.rule.name, finding.severity);
            let (count, files) = faults.entry(fault).or_insert((pages, HashSet::default()));
            files.insert(report.file);
            **count = Some(files.len());
        }
    }
}

/// Returns what wrote each of the `findings` that stay.
fn trace_page(
    tracer: &Tracer,
    document: &Document,
    known: &Known,
    findings: &mut Vec<Located>,
) -> Vec<Option<Arc<Written>>> {
    let page = tracer.page(document);
    let mut all = Vec::new();
    findings.retain(|Located { finding, .. }| {
        let is_reported = |written: &Arc<Written>| {
            let path = tracer.sources.site().absolute_path(written.file);
            known.get(&path).into_iter().flatten().any(|it| covers(it, written.span, finding))
        };
        // The page is read anew, and may have changed.
        let is_there =
            |&link: &usize| document.page.links.get(link).is_some_and(|it| it.span == finding.span);
        let link = finding.link.filter(is_there);
        let written = link.and_then(|link| page.trace(link));
        let is_repeated = match (&written, link) {
            (Some(written), _) => is_reported(written),
            (None, Some(link)) => !known.is_empty() && page.in_pages(link).any(is_reported),
            (None, None) => false,
        };
        if !is_repeated {
            all.push(written);
        }
        !is_repeated
    });
    all
}

/// Whether a finding in a source says what the `built` one would say at `span`.
fn covers(finding: &Finding, span: Span, built: &Finding) -> bool {
    finding.rule == built.rule
        && finding.severity >= built.severity
        && finding.span.start < span.end
        && span.start < finding.span.end
}

impl SourcePlace {
    fn new(name: String, text: &str, span: Span) -> Option<Self> {
        text.get(span.range())?;
        let mut locator = Locator::new(text, Column::Characters);
        let position = locator.position(span.start);
        let end = locator.position(span.end);
        Some(Self { name, position, end, excerpt: excerpt(text, span), pages: None })
    }
}
