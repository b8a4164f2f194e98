//! Bringing links along to a heading that was reworded by typing.

use anyhow::{Context, Result};
use foldhash::HashSet;
use tower_lsp::lsp_types::{Range, Url};

use super::slug_history::headings;
use super::state::LspState;
use super::subject::Subject;
use crate::language::page::AnchorOrigin;
use crate::progress::Progress;
use crate::project::write::Plan;
use crate::refactor::moving;
use crate::refactor::rename::NewNames;
use crate::site::{AnchorKey, Document};
use crate::text::count;

/// The title of the action, if `range` has a line of a changed heading and some link needs it.
pub fn offer(subject: &Subject, range: Range, progress: &Progress) -> Option<String> {
    let names = new_names(subject)?;
    let mut positions = subject.positions();
    let heading = headings(&subject.document.page).find(|heading| {
        let lines = positions.range(heading.tag);
        lines.start.line <= range.end.line
            && range.start.line <= lines.end.line
            && names.by_old.values().any(|new| *new == heading.name)
    })?;
    // Its own slugs matter, and those of its repeats, whose numbers it may have shifted.
    let mut stems = HashSet::from_iter([stem(&heading.name)]);
    stems.extend(
        names.by_old.iter().filter(|(_, new)| **new == heading.name).map(|(old, _)| stem(old)),
    );

    let asked = asked_for(subject.document, progress).ok()?;
    let mut needed = Vec::from_iter(&names.by_old);
    needed.retain(|(old, _)| asked.contains(&AnchorKey::new(old)));
    if !needed.iter().any(|(old, _)| stems.contains(stem(old))) {
        return None;
    }
    let is_only_one = needed.iter().all(|(_, new)| **new == heading.name);
    let what = if is_only_one { "this heading" } else { "the changed headings" };
    let links = plan(subject, &names, progress).ok()?.changes();
    (links > 0).then(|| format!("Update {} to {what}", count(links, "link")))
}

pub fn update_links(state: &LspState, uri: &Url, progress: &Progress) -> Result<Plan> {
    let path = state.path_of(uri)?;
    state.site_to_edit(&path).context("no link was updated")?;
    let planned = state.with_document(uri, |subject| {
        new_names(subject).map(|names| plan(subject, &names, progress)).transpose()
    })?;
    let Some(plan) = planned else { return Ok(Plan::default()) };
    if !plan.edits.is_empty() {
        state.apply(&plan, "linkwright fix")?;
    }
    state.with_history(&path, |history| history.links_have_followed());
    Ok(plan)
}

/// `None` if no slug has changed. A site generator makes slugs by rules of its own.
fn new_names(subject: &Subject) -> Option<NewNames> {
    let document = subject.document;
    if !document.language.is_source() || document.page.is_template {
        return None;
    }
    subject.state.foreground.settle();
    let mut by_old = subject.state.with_history(subject.path, |history| history.renames())?;
    // An author may keep the old name alive with `<a id>`.
    for anchor in &document.page.anchors {
        if anchor.origin != AnchorOrigin::Slug {
            by_old.remove(&*anchor.name);
        }
    }
    (!by_old.is_empty()).then_some(NewNames { page: document.file, by_old })
}

fn plan(subject: &Subject, names: &NewNames, progress: &Progress) -> Result<Plan> {
    let live = subject.live;
    let request = subject.state.request(&live.folder);
    moving::plan_relinking(&live.checker.project, names, &request, progress)
}

/// The anchors of a page that some link asks for.
fn asked_for(page: &Document, progress: &Progress) -> Result<HashSet<AnchorKey>> {
    let site = page.site;
    site.survey(progress)?;
    let mut asked = HashSet::default();
    for referrer in site.graph().referrers(page.file) {
        let Some(outline) = site.known_outline(referrer) else { continue };
        asked.extend(
            outline.edges_to(page.file).iter().flat_map(|edge| [edge.anchor, edge.encoded]),
        );
    }
    // A page's outline leaves out the links to itself that work.
    for (link, target) in page.page.links.iter().zip(&page.targets) {
        if target.file() == Some(page.file)
            && let Some(fragment) = link.anchor()
        {
            asked.extend(fragment.anchor_names().map(AnchorKey::new));
        }
    }
    Ok(asked)
}

/// A slug without the number that a repeat gets.
fn stem(slug: &str) -> &str {
    match slug.rsplit_once('-') {
        Some((stem, number)) if number.parse::<usize>().is_ok() => stem,
        _ => slug,
    }
}
