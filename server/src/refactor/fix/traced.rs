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

/// The place that wrote a link which has a safe fix, and its new text if that is certain.
type Proposal = Option<(Arc<Written>, Option<String>)>;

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
    let mut by_file = BTreeMap::<FileId, BTreeMap<usize, (Arc<Written>, Option<String>)>>::new();
    for proposal in found.into_iter().flatten().flatten() {
        let Some((written, new)) = proposal else {
            untraced += 1;
            continue;
        };
        if site.is_source(written.file) && site.publication(written.file).is_some() {
            continue;
        }
        let places = by_file.entry(written.file).or_default();
        let (_, agreed) = places.entry(written.span.start).or_insert((written, new.clone()));
        agreed.take_if(|agreed| Some(&*agreed) != new.as_ref());
    }

    let mut planner = Planner::new(site, folder, progress);
    planner.edit_each(&Vec::from_iter(by_file.keys().copied()), |document, notes| {
        let mut edits = Vec::new();
        for (written, new) in by_file[&document.file].values() {
            match new {
                Some(new) if document.text.get(written.span.range()) == Some(&written.text) => {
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

fn proposals(
    built: &Checker,
    tracer: &Tracer,
    document: &Document,
    is_wanted: impl Fn(&Document, &Finding) -> bool,
) -> Vec<Proposal> {
    let context = built.context_in_bulk(document);
    let page = std::cell::LazyCell::new(|| tracer.page(document));
    let mut all = Vec::new();
    for finding in built.check(document, |rule| built.rules.is_fixed_in_bulk(rule)) {
        let Some(link) = finding.link.filter(|_| is_wanted(document, &finding)) else { continue };
        let Some(edits) = context.safe_fix(&finding) else { continue };
        all.push(page.trace(link).map(|written| {
            let old = &document.page.links[link].url;
            // A relative link that pages share may work on the others.
            let depends_on_page = Style::of(old) == Style::Relative
                && (written.text == *old || UrlParts::new(old).is_pathless());
            let may_change = Some(written.file) == page.source || !depends_on_page;
            let new = new_url(document, link, &edits).filter(|_| may_change);
            let new = new.and_then(|new| carried_over(&written.text, old, &new));
            (written, new)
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
fn carried_over(written: &str, old: &str, new: &str) -> Option<String> {
    let shared = &old[..shared_ends(old, new).0];
    let start = if written == old {
        0
    } else {
        shared.rfind('#').or(shared.rfind('/').map(|slash| slash + 1)).unwrap_or(0)
    };
    let (old, new) = (&old[start..], &new[start..]);
    let kept = written.strip_suffix(old)?;
    let is_whole_name = kept.is_empty() || kept.ends_with('/') || old.starts_with('#');
    // The source's language is not known, and so neither are its escapes.
    let is_plain = new.chars().all(|it| it.is_alphanumeric() || "/.-_#%~:@".contains(it));
    (is_whole_name && is_plain && !old.is_empty()).then(|| format!("{kept}{new}"))
}
