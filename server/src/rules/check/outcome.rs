//! The result of a check.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::SourcePlace;
use super::excerpt::excerpt;
use crate::config::Severity;

use crate::rules::{Cause, Checker, Explanation, Finding};
use crate::site::{Document, FileId};
use crate::text::{Column, Locator, Position, Span, count};

pub struct Outcome<'a> {
    /// Those with findings, by name.
    pub files: Vec<FileReport<'a>>,
    pub summary: Summary,
}

pub struct FileReport<'a> {
    pub checker: &'a Checker,
    pub file: FileId,
    /// From the current folder, or a URL.
    pub name: String,
    /// In the order of the text.
    pub findings: Vec<Located>,
}

/// A finding with what only its page's text can tell.
pub struct Located {
    pub finding: Finding,
    /// Its column counts characters.
    pub position: Position,
    /// As written; empty unless it is about a link.
    pub url: Box<str>,
    /// Kept for a page's first finding of each rule, which spares most pages a second reading.
    pub excerpt: Option<Box<(String, Span)>>,
    /// In a built page.
    pub source: Option<Box<SourcePlace>>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Summary {
    pub pages: usize,
    /// Without those that are excluded or silenced.
    pub links: usize,
    /// Those that lead to another of the site's files, or fail to.
    #[serde(skip)]
    pub links_to_files: usize,
    pub errors: usize,
    pub warnings: usize,
    pub infos: usize,
    pub hints: usize,
    pub templates: usize,
    pub unchecked_external_links: usize,
    pub dynamic_links: usize,
    pub unknown_links: usize,
    pub excluded_links: usize,
    pub silenced_links: usize,
    pub unread_pages: usize,
    /// Says so if most pages of a site were not read.
    #[serde(rename = "incomplete", serialize_with = "is_some")]
    pub shortfall: Option<String>,
    pub roots: Vec<String>,
    /// For each site in which most links seem broken for one cause. The notes start with these.
    #[serde(skip)]
    pub likely_causes: Vec<String>,
    /// Linked names that GitHub Pages may leave out.
    #[serde(skip)]
    pub hidden_by_jekyll: BTreeSet<String>,
    /// What was not checked, a sentence each.
    pub notes: Vec<String>,
}

impl Located {
    /// `findings` are in the order of the text.
    pub fn all(document: &Document, findings: Vec<Finding>) -> Vec<Self> {
        let mut locator = Locator::new(document.text, Column::Characters);
        let mut seen = Vec::new();
        let locate = |finding: Finding| {
            let is_first = finding.rule.default > Severity::Hint && !seen.contains(&finding.rule);
            seen.extend(is_first.then_some(finding.rule));
            let excerpt =
                is_first.then(|| excerpt(document.text, finding.span)).flatten().map(Box::new);
            let url = finding.subject(document.text).map(Box::from);
            let position = locator.position(finding.span.start);
            Self { position, url: url.unwrap_or_default(), excerpt, finding, source: None }
        };
        findings.into_iter().map(locate).collect()
    }

    pub fn in_whole_file(finding: Finding) -> Self {
        Self {
            finding,
            position: Position::default(),
            url: Box::default(),
            excerpt: None,
            source: None,
        }
    }
}

impl FileReport<'_> {
    pub fn explain(&self, located: &Located) -> Arc<Explanation> {
        self.checker.explain(&located.finding.cause)
    }

    /// The message with its suggestion.
    pub fn message(&self, located: &Located) -> Arc<str> {
        match &located.finding.cause {
            Cause::Stated(message) => message.clone(),
            cause => self.checker.explain(cause).in_full().into(),
        }
    }

    /// The findings without those that repeat a fault in a source.
    pub fn distinct(&self) -> impl Iterator<Item = &Located> {
        self.findings.iter().filter(|it| it.source.as_ref().is_none_or(|it| it.pages.is_some()))
    }

    /// The file and position to mend: the source's, where that is known.
    pub fn lead<'a>(&'a self, located: &'a Located) -> (&'a str, Position) {
        match &located.source {
            Some(source) => (&source.name, source.position),
            None => (&self.name, located.position),
        }
    }

    /// [`Self::lead`] as `file:line:column`.
    pub fn place(&self, located: &Located) -> String {
        let (name, position) = self.lead(located);
        place(name, position)
    }

    /// "built into site/a.html:3:10 and 2 more pages", for a finding whose source is known.
    pub fn built_into(&self, located: &Located) -> Option<String> {
        let others = located.source.as_ref()?.pages? - 1;
        let first = format!("built into {}", place(&self.name, located.position));
        Some(if others == 0 {
            first
        } else {
            format!("{first} and {}", count(others, "more page"))
        })
    }

    /// [`Self::message`] with [`Self::built_into`].
    pub fn message_with_pages(&self, located: &Located) -> Arc<str> {
        let message = self.message(located);
        self.built_into(located)
            .map_or(message.clone(), |pages| format!("{message} ({pages})").into())
    }
}

fn place(name: &str, position: Position) -> String {
    format!("{name}:{}:{}", position.line + 1, position.column + 1)
}

impl Outcome<'_> {
    /// Counts the findings into the summary.
    pub fn tally(&mut self) {
        let mut counts = [0; Severity::Error as usize + 1];
        for located in self.files.iter().flat_map(|file| &file.findings) {
            counts[located.finding.severity as usize] += 1;
        }
        let summary = &mut self.summary;
        [_, summary.hints, summary.infos, summary.warnings, summary.errors] = counts;
    }

    /// Renders each file's part on all cores, and writes the parts in order.
    pub fn write_each(
        &self,
        separator: &[u8],
        out: &mut dyn std::io::Write,
        render: impl Fn(&FileReport, &mut Vec<u8>) -> std::io::Result<()> + Sync,
    ) -> std::io::Result<()> {
        let mut before: &[u8] = b"";
        for files in self.files.chunks(512) {
            let part = |file| {
                let mut part = Vec::new();
                render(file, &mut part).map(|()| part)
            };
            for part in files.par_iter().map(part).collect::<Vec<_>>() {
                let part = part?;
                if !part.is_empty() {
                    out.write_all(std::mem::replace(&mut before, separator))?;
                    out.write_all(&part)?;
                }
            }
        }
        Ok(())
    }
}

impl Summary {
    pub fn require_complete(&self) -> anyhow::Result<()> {
        match &self.shortfall {
            Some(shortfall) => anyhow::bail!("{shortfall}"),
            None => Ok(()),
        }
    }

    /// "Checked 12 links in 3 pages (root: public): 1 error, 2 warnings"
    pub fn headline(&self) -> String {
        let links = count(self.links, "link");
        let pages = count(self.pages, "page");
        let label = if self.roots.len() == 1 { "root" } else { "roots" };
        let roots = self.roots.join(", ");
        format!("Checked {links} in {pages} ({label}: {roots}): {}", self.verdict())
    }

    /// "1 error, 2 warnings"
    pub fn verdict(&self) -> String {
        let counts = [
            (self.errors, "error"),
            (self.warnings, "warning"),
            (self.infos, "note"),
            (self.hints, "hint"),
        ];
        let counts: Vec<_> =
            counts.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| count(n, noun)).collect();
        let found = if counts.is_empty() { "no faults".to_owned() } else { counts.join(", ") };
        if self.shortfall.is_some() { found + ", but most pages were not read" } else { found }
    }
}

fn is_some<S: Serializer>(value: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(value.is_some())
}
