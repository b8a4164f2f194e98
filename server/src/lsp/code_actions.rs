//! Fixes for one link, for the file and for the site.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::commands::FIX_SITE;
use super::state::State;
use super::subject::Subject;
use crate::progress::Progress;
use crate::project::write::{FileEdit, Plan};
use crate::refactor::Place;
use crate::refactor::fix::{self, Pruning, Recipe, Restyling};
use crate::rules::{Finding, Repair, Safety};
use crate::text::{Span, quoted};

const QUICK_FIX: &str = "quickfix";
const REWRITE: &str = "refactor.rewrite";
const FIX_ALL: &str = "source.fixAll.linkwright";
const ABSOLUTIZE: &str = "source.linkwright.absolutize";
const RELATIVIZE: &str = "source.linkwright.relativize";
const PRUNE: &str = "source.linkwright.prune";
const FOR_SITE: &str = "source.linkwright.site";
pub const KINDS: [&str; 7] = [QUICK_FIX, REWRITE, FIX_ALL, ABSOLUTIZE, RELATIVIZE, PRUNE, FOR_SITE];

pub fn actions(
    state: &Arc<State>,
    params: CodeActionParams,
    _: &Arc<Progress>,
) -> Result<Option<CodeActionResponse>> {
    state.with_document(&params.text_document.uri, |subject| {
        if !subject.live.is_checked(subject.document.file, true) {
            return Ok(None);
        }
        let is_within = |kind: &str, group: &CodeActionKind| {
            format!("{kind}.").starts_with(&format!("{}.", group.as_str()))
        };
        // Editors ask whenever the cursor moves, and then show no action for the whole file.
        let is_automatic = params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
        let is_wanted = |kind: &str| match &params.context.only {
            Some(groups) => groups.iter().any(|group| is_within(kind, group)),
            None => !is_automatic || !kind.starts_with("source"),
        };
        let mut actions = Vec::new();
        if is_wanted(QUICK_FIX) || is_wanted(REWRITE) {
            let (start, end) =
                (subject.offset(params.range.start), subject.offset(params.range.end));
            actions = at_cursor(subject, Span::new(start.min(end), end));
        }
        actions.extend(for_whole(subject, &is_wanted));
        actions.retain(|action| action.kind.as_ref().is_some_and(|kind| is_wanted(kind.as_str())));
        Ok(Some(actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()))
    })
}

fn at_cursor(subject: &Subject, span: Span) -> Vec<CodeAction> {
    let (state, request) = (subject.state, subject.state.request(subject.path));
    let (mut actions, mut last) = (Vec::<CodeAction>::new(), None::<Finding>);
    let mut for_all = Vec::new();
    for (finding, fix) in fix::actions_at(&subject.live.checker, subject.document, span) {
        let (title, is_safe) = (fix.title.clone(), fix.safety == Safety::Safe);
        let edit = fix::plan_one(fix, subject.document, &request)
            .and_then(|plan| state.workspace_edit(&plan, "linkwright fix"));
        let Some(edit) =
            edit.ok().filter(|edit| !actions.iter().any(|other| other.edit.as_ref() == Some(edit)))
        else {
            continue;
        };
        actions.push(CodeAction {
            diagnostics: finding.as_ref().map(|finding| {
                vec![state.diagnostic(subject.live, finding, &mut subject.positions())]
            }),
            is_preferred: is_safe.then_some(true),
            edit: Some(edit),
            ..action(title, if finding.is_some() { QUICK_FIX } else { REWRITE })
        });
        if let Some(finding) = finding.filter(|finding| last.is_none() && finding.link.is_some()) {
            for_all = for_all_like(subject, &finding);
            last = Some(finding);
        }
    }
    let after_mends = actions
        .iter()
        .position(|action| action.title.starts_with("Ignore"))
        .unwrap_or(actions.len());
    actions.splice(after_mends..after_mends, for_all);
    actions
}

/// What mends a finding and all others of its rule in the file, or of its dead target in the site.
fn for_all_like(subject: &Subject, finding: &Finding) -> Vec<CodeAction> {
    let (document, checker) = (subject.document, &subject.live.checker);
    if !finding.rule.means_broken() {
        let recipe = Recipe { safe_fixes: true, rule: Some(finding.rule), ..Recipe::default() };
        let in_file = for_file(
            subject,
            &format!("Fix every {} in this file", finding.rule.name),
            QUICK_FIX,
            &recipe,
        );
        let title = format!("Fix every {} in the site", finding.rule.name);
        let in_site = in_file.as_ref().map(|_| {
            for_site(
                subject,
                &title,
                QUICK_FIX,
                json!({"safeFixes": true, "rule": finding.rule.name}),
            )
        });
        return in_file.into_iter().chain(in_site).collect();
    }
    let Some(old) = finding.link.and_then(|link| Place::of_link(document, link)) else {
        return Vec::new();
    };
    // As an argument, a folder stands for all in it, and `#` starts an anchor.
    if matches!(&old, Place::Local(path, _) if document.site.root().join(path).is_dir() || path.to_string_lossy().contains('#'))
    {
        return Vec::new();
    }
    let (site, old) = (document.site, old.to_string());
    let explanation = checker.explain(&finding.cause);
    let new = explanation.candidates.first().and_then(|candidate| match &candidate.repair {
        Repair::File(file) => Some(site.name(*file).into_owned()),
        Repair::Anchor(file, name) => Some(format!("{}#{name}", site.name(*file))),
        _ => None,
    });
    let retarget = new.map(|new| {
        (
            format!("Point every link to {} at {}", quoted(&old), quoted(&new)),
            json!({"only": old, "retarget": new}),
        )
    });
    let prune = (
        format!("Remove every link to {} in the site", quoted(&old)),
        json!({"only": old, "prune": Pruning::Unwrap}),
    );
    retarget
        .into_iter()
        .chain([prune])
        .map(|(title, arguments)| for_site(subject, &title, QUICK_FIX, arguments))
        .collect()
}

fn for_whole(subject: &Subject, is_wanted: &dyn Fn(&str) -> bool) -> Vec<CodeAction> {
    let absolute = if subject.document.site.serving.public_url().is_some() {
        "absolute"
    } else {
        "root-relative"
    };
    let style = |style| Recipe { style: Some(style), ..Recipe::default() };
    let jobs = [
        (
            "Apply all safe link fixes".to_owned(),
            FIX_ALL,
            Recipe { safe_fixes: true, ..Recipe::default() },
        ),
        (format!("Make all links {absolute}"), ABSOLUTIZE, style(Restyling::Absolutize)),
        ("Make all links relative".to_owned(), RELATIVIZE, style(Restyling::Relativize)),
        (
            "Remove all broken links".to_owned(),
            PRUNE,
            Recipe { prune: Some(Pruning::Unwrap), ..Recipe::default() },
        ),
    ];
    let in_file = jobs.iter().filter(|(_, kind, _)| is_wanted(kind));
    let in_file = in_file.filter_map(|(title, kind, recipe)| {
        for_file(subject, &format!("{title} in this file"), kind, recipe)
    });
    let in_site = jobs.iter().map(|(title, _, recipe)| {
        let arguments =
            json!({"safeFixes": recipe.safe_fixes, "prune": recipe.prune, "style": recipe.style});
        for_site(subject, &format!("{title} in the site"), FOR_SITE, arguments)
    });
    in_file.chain(in_site).collect()
}

/// `None` if it would change nothing.
fn for_file(
    subject: &Subject,
    title: &str,
    kind: &'static str,
    recipe: &Recipe,
) -> Option<CodeAction> {
    let edits = fix::edits_in(&subject.live.checker, subject.document, recipe, &mut Vec::new());
    let plan = Plan { edits: vec![FileEdit::of(subject.document, edits)?], ..Plan::default() };
    Some(CodeAction {
        edit: Some(subject.state.workspace_edit(&plan, "linkwright fix").ok()?),
        ..action(title.to_owned(), kind)
    })
}

/// A command, so that the site is only read if the action is chosen.
fn for_site(
    subject: &Subject,
    title: &str,
    kind: &'static str,
    mut arguments: Value,
) -> CodeAction {
    arguments["uri"] = json!(subject.state.uri_of(subject.path));
    let command = Command {
        title: title.to_owned(),
        command: FIX_SITE.to_owned(),
        arguments: Some(vec![arguments]),
    };
    CodeAction { command: Some(command), ..action(title.to_owned(), kind) }
}

fn action(title: String, kind: &'static str) -> CodeAction {
    CodeAction { title, kind: Some(CodeActionKind::new(kind)), ..CodeAction::default() }
}
