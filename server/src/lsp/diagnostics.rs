//! Findings as diagnostics.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use serde_json::json;
use tower_lsp::lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString};

use super::positions::Positions;
use super::sites::LiveSite;
use super::state::State;
use crate::config::Severity;
use crate::rules::Finding;
use crate::rules::check::findings_of;
use crate::site::{Document, FileId, Reader};
use crate::text::count;

pub const SOURCE: &str = "linkwright";

/// VS Code drops every diagnostic of a file past the thousandth.
const MOST_PER_RULE: usize = 100;

impl State {
    /// The diagnostics of a file. Only an open one gets hints, which are about text being written.
    pub fn diagnose(
        &self,
        live: &LiveSite,
        reader: &mut Reader,
        file: FileId,
        is_open: bool,
    ) -> Vec<Diagnostic> {
        let least = if is_open { Severity::Hint } else { Severity::Info };
        let in_document = |document: &Document| {
            let findings = findings_of(&live.checker, document, least);
            let mut diagnostics = self.diagnostics(live, &findings, document.text);
            diagnostics.extend(
                is_open
                    .then(|| {
                        super::description::diagnostics(
                            document,
                            &mut self.positions(document.text),
                        )
                    })
                    .into_iter()
                    .flatten(),
            );
            diagnostics
        };
        let checker = &live.checker;
        let findings = match live.is_checked(file, is_open).then(|| reader.open(file, in_document))
        {
            Some(Ok(diagnostics)) => return diagnostics,
            _ if !live.site().is_read(file)
                || live.site().kind(file) == crate::site::Kind::Missing =>
            {
                Vec::new()
            }
            Some(Err(reason)) => checker.unreadable(file, &reason.0).into_iter().collect(),
            None => checker.check_file(file),
        };
        let is_shown = |finding: &Finding| finding.severity >= least;
        self.diagnostics(live, &findings.into_iter().filter(is_shown).collect::<Vec<_>>(), "")
    }

    pub fn diagnostic(
        &self,
        live: &LiveSite,
        finding: &Finding,
        positions: &mut Positions,
    ) -> Diagnostic {
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
            _ if self.preferences.read().hints_as_problems => DiagnosticSeverity::INFORMATION,
            _ => DiagnosticSeverity::HINT,
        };
        Diagnostic {
            range: positions.range(finding.span),
            severity: Some(severity),
            code: Some(NumberOrString::String(finding.rule.name.to_owned())),
            source: Some(SOURCE.to_owned()),
            message: live.checker.explain(&finding.cause).in_full(),
            ..Diagnostic::default()
        }
    }

    pub fn publish(&self, path: &Path, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
        if let Some(uri) = self.uri_of(path) {
            self.wait(self.client.publish_diagnostics(uri, diagnostics, version));
        }
    }

    fn diagnostics(&self, live: &LiveSite, findings: &[Finding], text: &str) -> Vec<Diagnostic> {
        let (mut positions, mut diagnostics) = (self.positions(text), Vec::new());
        let (shown, mut left_out) = choose(findings);
        for (finding, is_shown) in findings.iter().zip(shown) {
            if is_shown {
                diagnostics.push(self.diagnostic(live, finding, &mut positions));
            } else if let Some(more) = left_out.remove(finding.rule.name) {
                let message =
                    format!("{} of this rule in this file not shown", count(more, "more finding"));
                let stated = Finding { cause: message.into(), ..finding.clone() };
                diagnostics.push(Diagnostic {
                    data: Some(json!({"more": more})),
                    ..self.diagnostic(live, &stated, &mut positions)
                });
            }
        }
        diagnostics
    }
}

/// Which findings are shown, one of each cause first, and how many of each rule are not.
fn choose(findings: &[Finding]) -> (Vec<bool>, HashMap<&'static str, usize>) {
    let (mut shown, mut counts, mut causes) =
        (vec![false; findings.len()], HashMap::<_, usize>::default(), HashSet::default());
    let mut left_out = HashMap::default();
    for is_first_round in [true, false] {
        for (finding, is_shown) in
            findings.iter().zip(&mut shown).filter(|(_, is_shown)| !**is_shown)
        {
            let count = counts.entry(finding.rule.name).or_default();
            *is_shown =
                *count < MOST_PER_RULE && (!is_first_round || causes.insert(&finding.cause));
            *count += usize::from(*is_shown);
            if !is_first_round && !*is_shown {
                *left_out.entry(finding.rule.name).or_default() += 1;
            }
        }
    }
    (shown, left_out)
}
