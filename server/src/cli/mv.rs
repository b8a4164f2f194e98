use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::common::Common;
use super::terminal;
use crate::engine::write::Plan;
use crate::engine::{self, Project, Request, Settings, moving, places};
use crate::progress::Progress;
use crate::refactor::rename::Renaming;
use crate::site::Detail;
use crate::source::{normalise, relative_name};
use crate::text::count;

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

    #[command(flatten)]
    common: Common,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut request = arguments.common.request()?;
    let (written, anchor) = places::split_anchor(&*request.files, &arguments.old, &request.folder);
    let old = normalise(&request.folder.join(written));
    ensure!(old.symlink_metadata().is_ok(), "{written} does not exist");
    if anchor.is_some() {
        request.detail = Detail::Graph;
    }
    let project = site_holding(&old, &request)?;
    let (plan, deed) = terminal::with_progress(|progress| match anchor {
        Some(anchor) => rename(&project, &old, anchor, &arguments, &request, progress),
        None => relocate(&project, old.clone(), &arguments, &request, progress),
    })?;
    match arguments.diff {
        true => terminal::emit(None, [], |out| plan.write_diff(&request.folder, out))?,
        // Stopping halfway would leave links that lead nowhere, so one Ctrl-C lets it finish.
        false => terminal::interruptible(|_| plan.apply_whole(&request.folder))?,
    }
    plan.left.iter().for_each(|note| terminal::warning(note));
    let (changes, files) = (count(plan.changes(), "change"), count(plan.edits.len(), "file"));
    terminal::status(&format!(
        "{deed}: {changes} in {files}{}",
        if arguments.diff { " would be made" } else { "" }
    ));
    std::mem::forget(project);
    Ok(ExitCode::SUCCESS)
}

/// The whole site, as links to what moves may be anywhere in it.
fn site_holding(path: &Path, request: &Request) -> Result<Project> {
    let settings = Settings::load(path, request)?;
    settings.warnings.iter().for_each(|warning| terminal::warning(warning));
    let is_near = path.starts_with(&request.folder) && settings.site_holding(path).is_none();
    let holder = path.parent().context("that is no part of a site")?;
    let placements =
        engine::place(if is_near { &request.folder } else { holder }, &settings, request)?;
    let placement = placements.into_iter().find(|placement| path.starts_with(&placement.root));
    placement
        .with_context(|| format!("{} is in none of the configured sites", path.display()))?
        .open(request)
}

fn relocate(
    project: &Project,
    old: PathBuf,
    arguments: &Arguments,
    request: &Request,
    progress: &Progress,
) -> Result<(Plan, String)> {
    let mut new = normalise(&request.folder.join(&arguments.new));
    let is_respelling = new != old && new.as_os_str().eq_ignore_ascii_case(&old);
    if (new.is_dir() && !is_respelling)
        || (arguments.new.ends_with(['/', MAIN_SEPARATOR]) && !old.is_dir())
    {
        new.extend(old.file_name());
    }
    let deed = format!(
        "{} → {}",
        relative_name(&old, &request.folder),
        relative_name(&new, &request.folder)
    );
    let mut plan = moving::plan_moves(
        project,
        &[(old.clone(), new.clone())],
        moving::Occupied::Refuse,
        request,
        progress,
    )?;
    if arguments.redirect {
        plan.new_files = moving::redirect_stubs(project.site(), &old, &new)?;
    }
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
    let new = new
        .filter(|_| is_same_page)
        .context("an anchor stays in its page: write the new name as '#name'")?;
    ensure!(!arguments.redirect, "--redirect is for pages; an anchor cannot redirect");
    let page = places::page_at(site, path.strip_prefix(site.root())?)
        .context("that folder has no index page")?;
    let plan = moving::plan_rename(project, &Renaming { page, old, new }, None, request, progress)?;
    Ok((plan, format!("#{old} → #{new}")))
}
