//! The fixes that are offered at one place, and carrying out the one that was picked.

use anyhow::{Context as _, Result};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::config::{FILE_NAME, Severity};
use crate::language::page::{Link, Notation};
use crate::project::write::{FileEdit, Plan};
use crate::project::{Request, Settings};
use crate::refactor::hashes::renew_hashes;
use crate::rules::Checker;
use crate::rules::check::findings_of;
use crate::rules::{Effect, Finding, Fix, Setting};
use crate::site::{Document, Files};
use crate::text::{Edit, Span};

pub struct Action {
    pub fix: Fix,
    /// `None` for another spelling of a link.
    pub finding: Option<Finding>,
    /// Whether it hides the finding, and mends nothing.
    pub is_suppression: bool,
}

/// What can be done in a stretch of a document.
pub fn actions_at(checker: &Checker, document: &Document, span: Span) -> Vec<Action> {
    /// A selection can cover thousands of links, and a menu cannot.
    const MOST_LINKS: usize = 8;
    let context = checker.context(document);
    let meets = |other: Span| other.start <= span.end && span.start <= other.end;
    let mut findings = findings_of(checker, document, Severity::Hint);
    findings.retain(|finding| {
        let is_whole_value =
            |link: &&Link| link.attribute.is_some() && link.notation == Notation::Plain;
        meets(context.link(finding).filter(is_whole_value).map_or(finding.span, |link| link.tag))
    });
    findings.sort_by_key(|finding| std::cmp::Reverse((meets(finding.span), finding.severity)));
    findings.truncate(MOST_LINKS);
    let mut actions = Vec::new();
    for finding in &findings {
        for fix in context.fixes(finding) {
            actions.push(Action { fix, finding: Some(finding.clone()), is_suppression: false });
        }
    }
    if let Some(link) = document.page.links.iter().position(|link| meets(link.span)) {
        for fix in context.respellings(link) {
            actions.push(Action { fix, finding: None, is_suppression: false });
        }
    }
    for finding in &findings {
        for fix in context.suppressions(finding) {
            actions.push(Action { fix, finding: Some(finding.clone()), is_suppression: true });
        }
    }
    actions
}

/// The plan that carries out one fix for `document`.
pub fn plan_one(fix: Fix, document: &Document, request: &Request) -> Result<Plan> {
    let site = document.site;
    let mut plan = Plan::default();
    match fix.effect {
        Effect::Edit(edits) => {
            plan.edits.extend(FileEdit::of(document, (edits, 1)));
            renew_hashes(&mut plan, site);
        }
        Effect::Create(path, text) => plan.new_files.push((site.root().join(path), text)),
        Effect::Configure(setting) => {
            let Some(path) = Settings::file_for(&site.absolute_path(document.file), request) else {
                plan.new_files.push((site.root().join(FILE_NAME), configured("", &setting)?));
                return Ok(plan);
            };
            let old = request.files.read(&path, &mut Vec::new())?.plain_text();
            let mut new = configured(&old, &setting)?;
            if old.contains("\r\n") {
                new = new.replace("\r\n", "\n").replace('\n', "\r\n");
            }
            let edits = vec![Edit::replace(Span::new(0, old.len()), new)];
            plan.edits.push(FileEdit::new(path, &old, encoding_rs::UTF_8, edits, 1));
        }
    }
    Ok(plan)
}

/// A configuration file's text with one more setting, and all its comments.
fn configured(text: &str, setting: &Setting) -> Result<String> {
    let mut file: DocumentMut = text.parse()?;
    match setting {
        Setting::TurnOff(rule) => {
            let rules =
                file.entry("rules").or_insert(Item::Table(Table::new())).as_table_like_mut();
            rules.context("`rules` is not a table")?.insert(rule, value("off"));
        }
        Setting::Exclude(pattern) => {
            let patterns = file.entry("exclude").or_insert(value(Array::new())).as_array_mut();
            patterns.context("`exclude` is not a list")?.push(pattern);
        }
    }
    Ok(file.to_string())
}
