use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::common::Common;
use super::{fix, terminal};
use crate::progress::Progress;
use crate::project::write::{self, Lock, OnFailure, Plan};
use crate::project::{Project, Request, Settings};
use crate::refactor::rename::Renaming;
use crate::refactor::{moving, places};
use crate::site::Retention;
use crate::source::{Access, as_listed, normalise, relative_name};

/// Move a file or folder, or rename page.html#id, and repair every link
#[derive(clap::Args)]
pub struct Arguments {
    /// A file, a folder, or page.html#id
    old: String,

    /// Its new path or an existing folder to move it into; for an id, #new or page.html#new
    new: String,

    /// Show the changes and write nothing
    #[arg(long, alias = "dry-run")]
    diff: bool,

    /// Leave a page at each old address that sends visitors on
    #[arg(long)]
    redirect: bool,
    /// Go ahead although links that cannot be repaired will break
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    common: Common,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut request = arguments.common.request(|_| {})?;
    request.access = Access::Edit;
    // A move that was cut short may have taken the file away.
    terminal::with_progress(|progress| {
        write::recover(&request.folder.join(&arguments.old), progress)
    });
    let (written, anchor) = places::split_anchor(&*request.files, &arguments.old, &request.folder);
    let old = as_listed(&normalise(&request.folder.join(written)));
    ensure!(old.symlink_metadata().is_ok(), "{written} does not exist");
    if anchor.is_some() {
        request.retention = Retention::Graph;
    }
    let settings = Settings::load(&old, &request)?;
    for warning in &settings.warnings {
        terminal::warning(warning);
    }
    let placement = crate::project::place_around(&old, &settings, &request)?;
    let lock = if arguments.diff {
        None
    } else {
        Some(terminal::with_progress(|progress| Lock::take(placement.folders(), progress))?)
    };
    let project = placement.open(&request)?;
    if let Some(lock) = &lock {
        lock.remove_leftovers(project.site());
    }
    let (mut plan, deed) = terminal::with_progress(|progress| match anchor {
        Some(anchor) => rename(&project, &old, anchor, &arguments, &request, progress),
        None => relocate(&project, old.clone(), &arguments, &request, progress),
    })?;
    if arguments.diff {
        terminal::emit(None, [], |out| plan.write_diff(&request.folder, out))?;
    }
    if !arguments.force {
        plan.require_no_breaks("To go ahead all the same, add --force")?;
    }
    if let Some(lock) = lock {
        terminal::uninterrupted(|| plan.apply(lock, OnFailure::ChangeNothing, &request.folder))?;
    }
    for note in plan.breaks.iter().chain(&plan.left) {
        terminal::warning(note);
    }

    let ending = if arguments.diff { " would be made" } else { "" };
    terminal::status(&format!("{deed}: {}{ending}", fix::extent(&plan)));
    std::mem::forget(project);
    Ok(ExitCode::SUCCESS)
}

fn relocate(
    project: &Project,
    old: PathBuf,
    arguments: &Arguments,
    request: &Request,
    progress: &Progress,
) -> Result<(Plan, String)> {
    let typed = normalise(&request.folder.join(&arguments.new));
    let mut new = as_listed(&typed);
    if new == old && typed != old {
        // Only the spelling changes, on a disk that does not tell the two apart.
        new.set_file_name(typed.file_name().unwrap_or_default());
    } else if new.is_dir() || (arguments.new.ends_with(['/', MAIN_SEPARATOR]) && !old.is_dir()) {
        new.extend(old.file_name());
    }
    let name = |path| relative_name(path, &request.folder);
    let deed = format!("{} → {}", name(&old), name(&new));
    let pairs = [(old, new)];
    let plan = if arguments.redirect {
        moving::plan_moves_with_stubs(project, &pairs, request, progress)?
    } else {
        moving::plan_moves(project, &pairs, moving::Occupied::Refuse, request, progress)?
    };
    Ok((plan, deed))
}

fn rename(
    project: &Project,
    path: &Path,
    old: &str,
    arguments: &Arguments,
    request: &Request,
    progress: &Progress,
) -> Result<(Plan, String)> {
    let site = project.site();
    let (written, new) = places::split_anchor(site.files(), &arguments.new, &request.folder);
    let is_same_page = written.is_empty() || normalise(&request.folder.join(written)) == path;
    let new = if is_same_page { new } else { None };
    let new = new.context("an anchor stays in its page: write the new name as '#name'")?;
    ensure!(!arguments.redirect, "--redirect is for pages; an anchor cannot redirect");
    let page = places::page_at(site, path.strip_prefix(site.root())?)
        .context("that folder has no index page")?;
    let plan = moving::plan_rename(project, &Renaming { page, old, new }, None, request, progress)?;
    Ok((plan, format!("#{old} → #{new}")))
}
