//! The record of a change to a site. Each step is written down before it is taken, so that
//! whatever was done can be undone: at once after a failure, or by the next run after a kill.

use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::replacement::create_like;
use crate::site::{Files, Kind};
use crate::source::Disk;

const FILE_NAME: &str = "journal-1.jsonl";

pub(super) struct Journal {
    folder: PathBuf,
    file: Mutex<File>,
    /// Whether the site may be half changed, so that the record has to outlive this run.
    pub is_needed: bool,
}

/// One line of the journal.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum JournalStep {
    /// The first line: the folders that the run may change.
    Begin(Vec<AnyPath>),
    /// A move that will come last.
    Intend {
        from: AnyPath,
        to: AnyPath,
    },
    /// A file that holds a new content until that takes its place.
    Stage(AnyPath),
    /// `backup` is a file's name beside the journal, and `digest` that of the new content.
    Replace {
        path: AnyPath,
        backup: String,
        digest: u64,
    },
    MakeFolder(AnyPath),
    Move {
        from: AnyPath,
        to: AnyPath,
    },
    Create {
        path: AnyPath,
        digest: u64,
    },
}

/// A path in JSON, even if it is not Unicode.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum AnyPath {
    Text(String),
    Other(std::ffi::OsString),
}

impl Journal {
    pub fn start(folder: &Path, changed: Vec<PathBuf>) -> io::Result<Self> {
        let file = Mutex::new(File::create_new(folder.join(FILE_NAME))?);
        let journal = Self { folder: folder.to_owned(), file, is_needed: false };
        journal.note(&JournalStep::Begin(changed.iter().map(AnyPath::from).collect()))?;
        Ok(journal)
    }

    pub fn note(&self, step: &JournalStep) -> io::Result<()> {
        let mut line = serde_json::to_vec(step)?;
        line.push(b'\n');
        self.file.lock().write_all(&line)
    }

    /// A name beside `path` for the run's file with this number.
    pub fn staging_path(&self, path: &Path, number: usize) -> PathBuf {
        staging_path(&self.folder, path, &number.to_string())
    }

    /// Keeps a file's present content, and returns the name for [`JournalStep::Replace`].
    pub fn back_up(&self, path: &Path, number: usize) -> io::Result<String> {
        let name = number.to_string();
        let backup = self.folder.join(&name);
        // A second name costs no space, and putting it back needs none.
        fs::hard_link(path, &backup).or_else(|_| fs::copy(path, &backup).map(drop))?;
        Ok(name)
    }

    pub fn undo(&mut self) -> Result<()> {
        undo(&self.folder)?;
        self.is_needed = false;
        Ok(())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if !self.is_needed {
            // The next run tries again.
            let _ = discard(&self.folder);
        }
    }
}

/// The folders that the run whose journal is in `run` may change.
pub(super) fn folders_of(run: &Path) -> Vec<PathBuf> {
    match steps(run).next() {
        Some(JournalStep::Begin(folders)) => {
            folders.iter().map(|folder| folder.path().into()).collect()
        }
        _ => Vec::new(),
    }
}

/// Undoes a run, and discards its folder. It can be repeated. Returns what to tell the user.
pub(super) fn undo(run: &Path) -> Result<Vec<String>> {
    let steps: Vec<JournalStep> = steps(run).collect();
    let mut notes = Vec::new();
    let is_overtaken = was_overtaken(&steps);
    let mut has_undone = false;
    for step in steps.iter().rev() {
        match step {
            JournalStep::Begin(_) | JournalStep::Intend { .. } => {}
            JournalStep::Stage(path) => remove_if_there(path.path())?,
            _ if is_overtaken => {}
            JournalStep::Replace { path, backup, digest } if holds(path.path(), *digest) => {
                restore(run, backup, path.path())
                    .with_context(|| path.path().display().to_string())?;
                has_undone = true;
            }
            JournalStep::Replace { path, backup, .. } => {
                if fs::read(run.join(backup)).is_ok_and(|old| !holds(path.path(), digest(&old))) {
                    let name = path.path().display();
                    notes.push(format!("{name} has changed since, and was left; check its links"));
                }
            }
            // One that something else was put in stays.
            JournalStep::MakeFolder(path) => drop(fs::remove_dir(path.path())),
            JournalStep::Move { from, to }
                if !exists(from) && to.path().symlink_metadata().is_ok() =>
            {
                fs::rename(to.path(), from.path())
                    .with_context(|| to.path().display().to_string())?;
                has_undone = true;
            }
            JournalStep::Create { path, digest } if holds(path.path(), *digest) => {
                remove_if_there(path.path())?
            }
            JournalStep::Move { .. } | JournalStep::Create { .. } => {}
        }
    }
    if is_overtaken {
        notes.push(
            "a move was cut short, and the files have been moved by hand since; check the links"
                .into(),
        );
    } else if has_undone {
        notes.insert(0, "an earlier change was cut short, and has been undone".to_owned());
    }
    discard(run)?;
    Ok(notes)
}

/// Whether the user has since made a move that the run did not get to, so that its edits are right.
fn was_overtaken(steps: &[JournalStep]) -> bool {
    let made = steps.iter().filter(|step| matches!(step, JournalStep::Move { .. })).count();
    let intended = steps.iter().filter_map(|step| match step {
        JournalStep::Intend { from, to } => Some((from, to)),
        _ => None,
    });
    intended.skip(made).any(|(from, to)| !exists(from) && exists(to))
}

/// A last line that was cut short stands for a step that was not taken.
fn steps(run: &Path) -> impl Iterator<Item = JournalStep> {
    let file = File::open(run.join(FILE_NAME)).ok();
    let lines = file.into_iter().flat_map(|file| BufReader::new(file).lines());
    lines.map_while(|line| serde_json::from_str(&line.ok()?).ok())
}

fn restore(run: &Path, backup: &str, path: &Path) -> io::Result<()> {
    let staged = staging_path(run, path, backup);
    let backup = run.join(backup);
    // A backup on another disk cannot be renamed into place.
    fs::rename(&backup, path).or_else(|_| {
        remove_if_there(&staged)?;
        io::copy(&mut File::open(&backup)?, &mut create_like(&staged, path)?)?;
        fs::rename(&staged, path)
    })
}

/// The journal goes first: from then on, there is nothing to undo.
fn discard(run: &Path) -> io::Result<()> {
    remove_if_there(&run.join(FILE_NAME))?;
    // Windows keeps a folder with an open file, for the next run to remove.
    let _ = fs::remove_dir_all(run);
    Ok(())
}

fn staging_path(run: &Path, path: &Path, number: &str) -> PathBuf {
    path.with_file_name(format!(".{}-{number}", run.file_name().unwrap_or_default().display()))
}

fn remove_if_there(path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok() { fs::remove_file(path) } else { Ok(()) }
}

fn exists(path: &AnyPath) -> bool {
    Disk.kind(path.path()) != Kind::Missing
}

fn holds(path: &Path, wanted: u64) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|bytes| digest(&bytes) == wanted)
}

/// The same in every build, as a later one may read the journal.
pub(super) fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = siphasher::sip::SipHasher13::new();
    hasher.write(bytes);
    hasher.finish()
}

impl AnyPath {
    fn path(&self) -> &Path {
        match self {
            Self::Text(text) => Path::new(text),
            Self::Other(other) => Path::new(other),
        }
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for AnyPath {
    fn from(path: &P) -> Self {
        let path = path.as_ref();
        path.to_str().map_or_else(|| Self::Other(path.into()), |text| Self::Text(text.into()))
    }
}
