//! Plans renaming an anchor, with every link and selector repaired.

use anyhow::{Context, Result, bail};
use foldhash::HashSet;

use crate::language::FileRole;
use crate::language::References;
use crate::language::html::is_in_script;
use crate::language::markdown;
use crate::language::page::AnchorOrigin;
use crate::refactor::rename::NewNames;

use super::neighbours::OtherSites;
use super::unread_link;
use super::unread_pages::{apparent_links, excluded_pages, is_unread_page};
use crate::language::page::{Fragment, LinkKind};
use crate::progress::Progress;
use crate::project::write::{FileEdit, Plan};
use crate::project::{FileNames, Project, Request};
use crate::refactor::last_check::{Intent, broken_links};
use crate::refactor::planner::{Note, Notes, Planner, plain_text};
use crate::refactor::rename::Renaming;
use crate::refactor::{guessed_root, references};
use crate::site::{AnchorKey, Document, FileId, Reader, Site};
use crate::text::{self, Span, quoted};

/// With `at`, only the anchor there is renamed if it merely repeats an earlier one's name.
pub fn plan_rename(
    project: &Project,
    renaming: &Renaming,
    at: Option<Span>,
    request: &Request,
    progress: &Progress,
) -> Result<Plan> {
    let site = project.site();
    let renaming = &Renaming { page: site.real_source(renaming.page), ..*renaming };
    let plan = |page: &Document| {
        let target = renaming.target(page);
        let heading = match target {
            // Away from its heading, an anchor is known by its slug, and may be given another.
            Some(anchor) if anchor.origin == AnchorOrigin::Slug && at.is_none() => {
                wording_for(page, &page.text[anchor.span], renaming.new)?
            }
            _ => renaming.new.to_owned(),
        };
        let renaming = &Renaming { new: &heading, ..*renaming };
        let names = renaming.new_names(page)?;
        let first = target.map(|anchor| anchor.tag);
        let mut anchors = page.page.anchors.iter();
        let Some(repeat) =
            anchors.find(|anchor| Some(anchor.span) == at && Some(anchor.tag) != first)
        else {
            return plan_everywhere(renaming, &names, page, request, progress);
        };
        let edit = FileEdit::of(page, text::combine(renaming.in_tag(page, repeat.tag)));
        let mut plan = Plan { edits: Vec::from_iter(edit), ..Plan::default() };
        if let Some(refusal) = plan.settle_aliases(site).first() {
            bail!("nothing was renamed: {refusal}");
        }
        Ok(plan)
    };
    let name = FileNames::new(site, &request.folder).of(renaming.page);
    Reader::new(site).open(renaming.page, plan).with_context(|| format!("cannot read {name}"))?
}

/// `new` is a slug, or else the heading itself.
fn wording_for(page: &Document, old: &str, new: &str) -> Result<String> {
    if markdown::slug(new) != new {
        return Ok(new.to_owned());
    }
    markdown::reworded(page.language, old, new).with_context(|| {
        let old = quoted(old);
        format!("there is no telling how {old} should read as #{new}; give the new heading itself, as in '#New heading'")
    })
}

/// Plans bringing links along to anchors that have their new names already.
pub fn plan_relinking(
    project: &Project,
    names: &NewNames,
    request: &Request,
    progress: &Progress,
) -> Result<Plan> {
    let mut planner = Planner::new(project.site(), &request.folder, progress);
    let asking = pages_asking_for(project.site(), names, progress)?;
    planner.edit_each(&asking, |document, _| Ok(text::combine(names.in_links(document))))?;
    Ok(planner.finish())
}

fn pages_asking_for(site: &Site, names: &NewNames, progress: &Progress) -> Result<Vec<FileId>> {
    let mut asking = vec![names.page];
    let files = site.all_files();
    let aliases = files.iter().copied().filter(|&file| site.real_source(file) == names.page);
    for page in aliases.chain(site.includers(names.page)) {
        for old in names.by_old.keys() {
            asking.extend(references::pages_asking_for(site, page, Some(old), progress)?);
        }
    }
    asking.sort_unstable_by_key(|&file| site.path(file));
    asking.dedup();
    Ok(asking)
}

fn plan_everywhere(
    renaming: &Renaming,
    names: &NewNames,
    page: &Document,
    request: &Request,
    progress: &Progress,
) -> Result<Plan> {
    guessed_root::require_whole_site(page)?;
    let site = page.site;
    let folder = &request.folder;
    let neighbours = OtherSites::open(site, request, progress)?;
    let mut asking = pages_asking_for(site, names, progress)?;
    asking.retain(|&file| !neighbours.have(file));
    let loaded = loaded_by(page);
    let is_stylesheet = |file: &FileId| site.role(*file) == Some(FileRole::Stylesheet);
    let stylesheets: Vec<FileId> = loaded.iter().copied().filter(is_stylesheet).collect();
    let mut files = asking.clone();
    files.extend(stylesheets.iter().filter(|sheet| !asking.contains(sheet)));

    let origin = renaming.target(page).map_or(AnchorOrigin::Id, |anchor| anchor.origin);
    let own = renaming.references(page, origin);
    let mut planner = Planner::new(site, folder, progress);
    planner.edit_each(&files, |document, notes| {
        let mut changes = names.in_links(document);
        if document.file == renaming.page {
            changes.extend(
                renaming
                    .target(document)
                    .iter()
                    .flat_map(|anchor| renaming.in_tag(document, anchor.tag)),
            );
            changes.extend(own.changes.iter().cloned());
            if renaming.keeps_old_name {
                changes.push(vec![renaming.old_anchor(document)?]);
            }
            notes.breaks = unclear_selectors(document, &own);
        } else if stylesheets.contains(&document.file) {
            let references = renaming.references(document, origin);
            notes.breaks = unclear_selectors(document, &references);
            if let Some(first) = references.changes.first()
                && let Some(other) = other_page_styled(renaming, site, document.file)
            {
                let note = format!("this selector is also about {}", quoted(&site.name(other)));
                notes.breaks.push((first[0].span.start, note));
            } else {
                changes.extend(references.changes);
            }
        }
        Ok(text::combine(changes))
    })?;
    let mut unread = site.all_files().to_vec();
    unread.retain(|&file| file != page.file && is_unread_page(site, file));
    unread.extend(excluded_pages(site));
    planner.search_each(&unread, |file, text| {
        let breaks = unread_links(names, site, file, text.unwrap_or_default());
        Notes { breaks, ..Notes::default() }
    });

    let mut plan = planner.finish();
    let own_path = site.absolute_path(page.file);
    if !plan.edits.iter().any(|edit| edit.path == own_path) {
        bail!("nothing was renamed: {}", plan.left.join("; "));
    }
    plan.left.extend(left_in_code(renaming, page, &own, &loaded, &FileNames::new(site, folder)));
    plan.extend(neighbours.plan_rename(names)?);
    let broken = broken_links(&plan, Intent::RenameAnchor, site, &asking, folder, progress)?;
    plan.breaks.extend(broken);
    Ok(plan)
}

fn unclear_selectors(document: &Document, references: &References) -> Vec<Note> {
    let note = |&span: &Span| {
        (span.start, format!("the selector with {} may mean the id", quoted(&document.text[span])))
    };
    references.unclear.iter().map(note).collect()
}

/// Another page that loads a stylesheet, and has the old or the new id.
fn other_page_styled(renaming: &Renaming, site: &Site, stylesheet: FileId) -> Option<FileId> {
    let keys = [renaming.old, renaming.new].map(AnchorKey::new);
    let mut pending = vec![stylesheet];
    let mut seen = HashSet::from_iter([stylesheet, renaming.page]);
    while let Some(sheet) = pending.pop() {
        for user in site.graph().referrers(sheet).into_iter().filter(|&user| seen.insert(user)) {
            if site.role(user) == Some(FileRole::Stylesheet) {
                pending.push(user);
            } else if site.outline(user).is_some_and(|o| keys.iter().any(|&key| o.has_anchor(key)))
            {
                return Some(user);
            }
        }
    }
    None
}

fn unread_links(names: &NewNames, site: &Site, file: FileId, text: &str) -> Vec<Note> {
    if !text.contains('#') {
        return Vec::new();
    }
    let mut links = apparent_links(site, file, text, &[names.page]);
    links.retain(|link| {
        link.target == names.page && link.fragment.as_ref().and_then(|f| names.of(f)).is_some()
    });
    links.iter().map(|link| unread_link(text, link.span)).collect()
}

/// The files that a page loads, and those that its stylesheets do.
fn loaded_by(page: &Document) -> Vec<FileId> {
    let site = page.site;
    let links = page.links();
    let links =
        links.filter(|(_, link, _)| matches!(link.kind, LinkKind::Resource | LinkKind::Graphic));
    let mut files: Vec<FileId> = links.filter_map(|(.., target)| target.file()).collect();
    files.retain(|&file| !site.is_page(file));
    let mut stylesheets = files.clone();
    stylesheets.retain(|&file| site.role(file) == Some(FileRole::Stylesheet));
    files.extend(site.graph().reached_from(&stylesheets).into_keys());
    files.sort_unstable_by_key(|&file| site.path(file));
    files.dedup();
    files
}

/// What a script may still do with the old name, a sentence each.
fn left_in_code(
    renaming: &Renaming,
    page: &Document,
    own: &References,
    loaded: &[FileId],
    names: &FileNames,
) -> Vec<String> {
    let site = page.site;
    let old = quoted(renaming.old);
    let mut left = Vec::new();
    let range = format!("{0}-{0}", renaming.old);
    if Fragment::parse(&range).is_some_and(|range| range.line_range().is_some()) {
        left.push(format!("line ranges that start or end at {old} were not changed"));
    }
    let names_it = |&file: &FileId| {
        site.path(file).extension().is_some_and(|extension| extension == "js" || extension == "mjs")
            && plain_text(site, file).is_some_and(|text| is_in_script(&text, renaming.old))
    };
    let own = own.is_in_script.then_some(page.file);
    for file in own.into_iter().chain(loaded.iter().copied().filter(names_it)) {
        let name = names.of(file);
        left.push(format!("{name} also names {old} in a script, which was not changed"));
    }
    left
}
