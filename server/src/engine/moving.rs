//! Plans moving files, with every link repaired.

mod anchors;
mod mentions;
mod neighbours;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use self::anchors::plan_rename;
use self::mentions::{Mentions, may_be_text};
use self::neighbours::Neighbours;
use super::planner::{Note, Planner};
use super::write::Plan;
use super::{Project, Request, guessed_root, symlinks};
use crate::format::{Format, is_template_name};
use crate::progress::Progress;
use crate::refactor::moves::{Moves, Repair};
use crate::refactor::redirect_page;
use crate::site::{FileId, Kind, Site, Style};
use crate::text::{self, Edit, quoted};

/// What becomes of a file that is in the way of a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occupied {
    Refuse,
    /// The user has told their editor to replace it.
    Replace,
}

/// `pairs` are absolute old and new paths.
pub fn plan_moves(
    project: &Project,
    pairs: &[(PathBuf, PathBuf)],
    occupied: Occupied,
    request: &Request,
    progress: &Progress,
) -> Result<Plan> {
    let site = project.site();
    let inside: Vec<_> = pairs
        .iter()
        .map(|(old, new)| within_root(site, old, new, occupied))
        .collect::<Result<_>>()?;
    let (moves, mut planner) =
        (Moves::new(site, &inside), Planner::new(site, &request.folder, progress));
    let (mut documents, mut templates, mut others) = (Vec::new(), Vec::new(), Vec::new());
    let neighbours = Neighbours::open(site, request, progress)?;
    for &file in site.all_files().iter() {
        match site.format(file) {
            // A neighbour repairs its own documents. The rest of its files are searched here.
            Some(format) if format.has_links() && neighbours.have(file) => {}
            _ if neighbours.have(file) => others.push(file),
            Some(format) if Format::has_links(format) => documents.push(file),
            _ if is_template_name(site.file_name(file)) => templates.push(file),
            _ => others.push(file),
        }
    }
    symlinks::require_whole(site, &moves)?;

    let mentions = Mentions::new(site, &moves)?;
    progress.begin("Repairing links", documents.len() + templates.len());
    planner.edit_each(&documents, |document, left| {
        guessed_root::require_whole_site(document)?;
        let edits = combined(moves.repairs(document), left);
        left.extend(left.is_empty().then(|| mentions.in_document(document)).flatten());
        Ok(edits)
    })?;
    let unknown: Vec<_> =
        templates.iter().filter(|&&file| site.known_outline(file).is_none()).collect();
    planner.edit_each(&templates, |document, left| {
        let edits = combined(moves.repairs_in_template(document), left);
        left.extend(left.is_empty().then(|| mentions.in_template(document)).flatten());
        Ok(edits)
    })?;
    // A template is no page, so its links must not stay in the site's graph.
    unknown.into_iter().for_each(|&file| site.forget(file));

    // A file that moves takes its links along, whether or not it is read.
    others.extend(
        pairs.iter().filter_map(|(old, _)| site.locate(old)).filter(|&file| !site.is_read(file)),
    );
    others.retain(|&file| may_be_text(site.path(file)));
    planner.search_each(&others, |file, text| mentions.first(file, text, |_| false));

    let mut plan = Plan { moves: pairs.to_vec(), ..planner.finish() };
    plan.left.extend(moves.stranded_routes().into_iter().map(|route| {
        let (source, destination) = (quoted(&route.written), quoted(&route.destination));
        format!("{}: the rule for {source} still leads to {destination}", route.file)
    }));
    plan.extend(neighbours.plan_moves(&moves, pairs)?);
    Ok(plan)
}

/// A document's edits with their count. `left` gets the first link that cannot be repaired.
fn combined(repairs: Vec<Repair>, left: &mut Vec<Note>) -> (Vec<Edit>, usize) {
    if let Some((link, _)) = repairs.iter().find(|(_, edits)| edits.is_none()) {
        left.push((link.span.start, format!("{} could not be rewritten", quoted(&link.url))));
    }
    text::combine(repairs.into_iter().filter_map(|(_, edits)| edits))
}

/// A page at each moved page's old place, which sends visitors on.
pub fn redirect_stubs(site: &Site, old: &Path, new: &Path) -> Result<Vec<(PathBuf, String)>> {
    let moves = Moves::new(site, &[within_root(site, old, new, Occupied::Refuse)?]);
    let stub = |file: FileId| {
        let new =
            site.serving.url_of(&moves.new_path(site.path(file)).filter(|_| site.is_page(file))?);
        let url = Style::Relative.spell(&site.serving.url_of(site.path(file)), &new, "");
        Some((site.absolute_path(file), redirect_page(&url)))
    };
    let stubs: Vec<_> =
        site.walk(site.locate(old).as_slice()).files.into_iter().filter_map(stub).collect();
    ensure!(!stubs.is_empty(), "only a page can redirect, and no page moves; leave out --redirect");
    Ok(stubs)
}

fn within_root(
    site: &Site,
    old: &Path,
    new: &Path,
    occupied: Occupied,
) -> Result<(PathBuf, PathBuf)> {
    let (files, root) = (site.files(), site.root());
    let inside = |path: &Path| {
        let existing = path.ancestors().skip(1).find_map(|above| files.real_path(above).ok());
        let stays = existing
            .zip(files.real_path(root).ok())
            .is_none_or(|(above, root)| above.starts_with(root));
        let inside =
            path.strip_prefix(root).ok().filter(|inside| stays && !inside.as_os_str().is_empty());
        inside.map(Path::to_owned).with_context(|| {
            format!("{} is not inside the site's root, {}", path.display(), root.display())
        })
    };
    let (old, new) = (inside(old)?, inside(new)?);
    let kind =
        |path: &Path| site.locate(&root.join(path)).map_or(Kind::Missing, |file| site.kind(file));
    ensure!(kind(&old) != Kind::Missing, "{} does not exist", old.display());
    ensure!(
        kind(&new) == Kind::Missing || occupied == Occupied::Replace,
        "{} exists already; nothing is overwritten",
        new.display()
    );
    let holds_extra_root =
        site.serving.extra_roots().any(|folder| folder.starts_with(root.join(&old)));
    ensure!(
        !holds_extra_root,
        "{} is or holds an extra root; move it by hand, and change the setting",
        old.display()
    );
    ensure!(!new.starts_with(&old), "{} cannot move into itself", old.display());
    Ok((old, new))
}
