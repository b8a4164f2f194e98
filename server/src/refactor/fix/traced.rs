//! Makes the safe fixes of a built site in the sources that wrote its links.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::language::page::UrlParts;
use crate::progress::Progress;
use crate::project::Sources;
use crate::project::write::Plan;
use crate::refactor::planner::Planner;
use crate::rules::check::tracing::{Tracer, Written};
use crate::rules::{Checker, Finding};
use crate::site::{Document, FileId, Style};
use crate::text::{self, Edit, count, quoted, shared_ends};

/// What the safe fix of a built link comes to at the place that wrote it.
#[derive(Clone)]
struct Proposal {
    written: Arc<Written>,
    /// `None` if there is no telling, or pages disagree.
    new: Option<String>,
    /// False for a relative link that pages share as it is, which may work on the others.
    suits_all_pages: bool,
}

/// For the links in the built `files` that `is_wanted` accepts. Sources that are checked by their
/// generator's rules are left to their own fixes.
pub fn plan(
    built: &Checker,
    files: &[FileId],
    sources: &Sources,
    is_wanted: impl Fn(&Document, &Finding) -> bool + Sync,
    folder: &Path,
    progress: &Progress,
) -> Result<Plan> {
    let tracer = Tracer::new(sources);
    progress.begin("Fixing", files.len());
    let propose = |document: &Document| proposals(built, &tracer, document, &is_wanted);
    let found = built.site().open_each(files, progress, propose)?;

    let site = sources.site();
    let mut untraced = 0;
    let mut by_file = BTreeMap::<FileId, BTreeMap<usize, Proposal>>::new();
    for proposal in found.into_iter().flatten().flatten() {
        let Some(proposal) = proposal else {
            untraced += 1;
            continue;
        };
        let written = &proposal.written;
        if site.is_source(written.file) && site.publication(written.file).is_some() {
            continue;
        }
        let places = by_file.entry(written.file).or_default();
        let agreed = places.entry(written.span.start).or_insert_with(|| proposal.clone());
        agreed.suits_all_pages |= proposal.suits_all_pages;
        if agreed.new != proposal.new {
            agreed.new = None;
        }
    }

    let mut planner = Planner::new(site, folder, progress);
    planner.edit_each(&Vec::from_iter(by_file.keys().copied()), |document, notes| {
        let mut edits = Vec::new();
        for Proposal { written, new, suits_all_pages } in by_file[&document.file].values() {
            let is_there = document.text.get(written.span.range()) == Some(&written.text);
            match new {
                Some(new) if is_there && *suits_all_pages => {
                    edits.push(Edit::replace(written.span, new.clone()));
                }
                _ => {
                    let why = "no one edit is certain to suit every page that shows it";
                    let note = format!("{} was left: {why}", quoted(&written.text));
                    notes.left.push((written.span.start, note));
                }
            }
        }
        let changes = edits.len();
        Ok((edits, changes))
    })?;
    let mut plan = planner.finish();
    if untraced > 0 {
        let links = count(untraced, "link");
        plan.left
            .push(format!("{links} in the built site could not be traced to a source, and stayed"));
    }
    Ok(plan)
}

/// One for each link that has a safe fix; `None` if it cannot be traced.
fn proposals(
    built: &Checker,
    tracer: &Tracer,
    document: &Document,
    is_wanted: impl Fn(&Document, &Finding) -> bool,
) -> Vec<Option<Proposal>> {
    let context = built.context_in_bulk(document);
    let page = std::cell::LazyCell::new(|| tracer.page(document));
    let mut all = Vec::new();
    for finding in built.check(document, |rule| built.rules.is_fixed_in_bulk(rule)) {
        let Some(link) = finding.link.filter(|_| is_wanted(document, &finding)) else { continue };
        let Some(edits) = context.safe_fix(&finding) else { continue };
        all.push(page.trace(link).map(|written| {
            let old = &document.page.links[link].url;
            let depends_on_page = Style::of(old) == Style::Relative
                && (written.text == *old || UrlParts::new(old).is_pathless());
            let suits_all_pages = Some(written.file) == page.source || !depends_on_page;
            let new = new_url(document, link, &edits);
            let new = new.and_then(|new| carried_over(document, &written.text, old, &new));
            Proposal { written, new, suits_all_pages }
        }));
    }
    all
}

fn new_url(document: &Document, link: usize, edits: &[Edit]) -> Option<String> {
    let text = text::apply(document.text, edits);
    let page = document.language.scan(&text);
    let is_same_page = page.links.len() == document.page.links.len();
    is_same_page.then(|| page.links[link].url.to_string())
}

/// `written` with the change from `old` to `new`, if it ends as `old` does.
fn carried_over(document: &Document, written: &str, old: &str, new: &str) -> Option<String> {
    // The source's language is not known, and so neither are its escapes.
    if !new.chars().all(|it| it.is_alphanumeric() || "/.-_#%~:@".contains(it)) {
        return None;
    }
    if written == old {
        return Some(new.to_owned());
    }
    // Resolved, the two differ in the same way on every page. A template may double a slash.
    let resolved = |url| Some(document.base.join(url).ok()?.as_str().replace("//", "/"));
    let old = resolved(old)?;
    let new = resolved(new)?;
    let shared = &old[..shared_ends(&old, &new).0];
    let start = shared.rfind('#').or(shared.rfind('/').map(|slash| slash + 1))?;
    let (old, new) = (&old[start..], &new[start..]);
    let kept = written.strip_suffix(old).filter(|_| !old.is_empty())?;
    let is_whole_name = kept.is_empty() || kept.ends_with('/') || old.starts_with('#');
    is_whole_name.then(|| format!("{kept}{new}"))
}
