//! Keeps two runs from changing one site at once, and cleans up after one that was killed.
//!
//! Each run that edits has a folder outside the site, with its journal and a file that it keeps
//! locked. A folder whose lock is free was left by a run that died.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::journal::{self, Journal};
use crate::progress::Progress;
use crate::site::Site;

const HELD: &str = "lock";

/// The right to change some folders, until it is dropped.
pub struct Lock {
    pub(super) journal: Journal,
    /// Whether another run was changing them first.
    pub(in crate::project) has_waited: bool,
    _held: File,
}

impl Lock {
    pub fn take<'a>(folders: impl Iterator<Item = &'a Path>, progress: &Progress) -> Result<Self> {
        let folders: Vec<PathBuf> = folders.map(real).collect();
        let Some((runs, gate)) = runs_folder().and_then(open_gate) else {
            progress.warn("with no folder to keep its state in, linkwright cannot lock the site, or restore it after a kill; set XDG_STATE_HOME");
            return Self::start(&std::env::temp_dir(), folders);
        };
        let mut has_waited = false;
        loop {
            gate.lock().context("cannot lock the site")?;
            let Some(other) = clear_away(&runs, &folders, progress)? else {
                return Ok(Self { has_waited, ..Self::start(&runs, folders)? });
            };
            gate.unlock()?;
            progress.begin("Waiting for another linkwright", 0);
            other.lock()?;
            has_waited = true;
        }
    }

    /// Removes the files that a killed run staged, if its journal no longer leads to them.
    pub fn remove_leftovers(&self, site: &Site) {
        let is_staged = |name: &str| {
            let parts = name.strip_prefix(".linkwright-").and_then(|rest| rest.split_once('-'));
            parts.is_some_and(|(run, number)| run.len() == 6 && number.parse::<usize>().is_ok())
        };
        for &file in site.all_files().iter() {
            if str::from_utf8(site.file_name(file)).is_ok_and(is_staged) {
                // One that stays does no harm.
                let _ = fs::remove_file(site.absolute_path(file));
                site.refresh(&site.absolute_path(file));
            }
        }
    }

    fn start(runs: &Path, folders: Vec<PathBuf>) -> Result<Self> {
        let start = || {
            let mut builder = tempfile::Builder::new();
            // It will hold copies of the user's files.
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let own = builder.prefix("linkwright-").tempdir_in(runs)?;
            let held = File::create(own.path().join(HELD))?;
            held.lock()?;
            let journal = Journal::start(own.path(), folders)?;
            drop(own.keep());
            anyhow::Ok(Self { journal, has_waited: false, _held: held })
        };
        start().with_context(|| format!("cannot keep a record of the change in {}", runs.display()))
    }
}

/// Undoes what a killed run did at, in or around `path`.
pub fn recover(path: &Path, progress: &Progress) {
    let has_runs = |runs: &PathBuf| fs::read_dir(runs).is_ok_and(|mut all| all.next().is_some());
    if let Some((runs, gate)) = runs_folder().filter(has_runs).and_then(open_gate)
        && gate.lock().is_ok()
        && let Err(fault) = clear_away(&runs, &[real(path)], progress)
    {
        progress.warn(format!("{fault:#}"));
    }
}

/// Undoes the dead runs that concern `folders`. Returns the lock of a live one that does.
fn clear_away(runs: &Path, folders: &[PathBuf], progress: &Progress) -> Result<Option<File>> {
    for entry in fs::read_dir(runs)?.flatten() {
        let run = entry.path();
        let overlaps = |theirs: &PathBuf| {
            folders.iter().any(|ours| ours.starts_with(theirs) || theirs.starts_with(ours))
        };
        // A run that died before it named its folders has changed nothing.
        let theirs = journal::folders_of(&run);
        if !theirs.is_empty() && !theirs.iter().any(overlaps) {
            continue;
        }
        let held = File::open(run.join(HELD)).ok();
        if held.as_ref().is_some_and(|held| held.try_lock().is_err()) {
            return Ok(held);
        }
        let undone = journal::undo(&run).with_context(|| {
            let run = run.display();
            format!("cannot undo a change that was cut short; to leave it, delete {run}")
        })?;
        for note in undone {
            progress.warn(note);
        }
    }
    Ok(None)
}

fn runs_folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("linkwright").join("edits"))
}

/// The file that is locked while runs are looked at, or one is added.
fn open_gate(runs: PathBuf) -> Option<(PathBuf, File)> {
    fs::create_dir_all(&runs).ok()?;
    let gate = File::create(runs.with_extension(HELD)).ok()?;
    Some((runs, gate))
}

fn real(path: &Path) -> PathBuf {
    crate::source::real_location(&crate::source::Disk, path)
}
