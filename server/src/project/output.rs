//! Writes a result to a file, whole or not at all.

mod author;
mod earlier;
mod error_recorder;
mod inputs;
pub mod marks;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use tempfile::NamedTempFile;

pub use self::author::Author;
pub use self::earlier::{Earlier, is_generated};
pub use self::error_recorder::ErrorRecorder;
pub use self::inputs::require_summary_file;
pub use self::inputs::{is_document, require_no_input, require_unlinked};
use super::Project;
use super::write::create_like;

/// The format that a file's extension names.
pub fn format_of<T: ValueEnum>(output: Option<&Path>) -> Option<T> {
    let extension = output?.extension()?.to_str()?.to_ascii_lowercase();
    let other_name = match &*extension {
        "htm" => "html",
        "md" => "markdown",
        "gv" => "dot",
        "txt" => "text",
        "xml" => "junit",
        same => same,
    };
    T::from_str(&extension, false).or_else(|_| T::from_str(other_name, false)).ok()
}

/// Refuses a `path` that `inputs` read, or that they link to unless the same command wrote it.
pub fn write_output<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Project>,
    write: impl FnOnce(&mut BufWriter<ErrorRecorder<&File>>) -> Result<()>,
) -> Result<()> {
    let inputs: Vec<&Project> = inputs.into_iter().collect();
    require_no_input(path, inputs.iter().copied())?;
    let cannot = || format!("cannot write {}", path.display());
    let real = real_path(path);
    let fill = |file: &File| {
        let mut writer = BufWriter::with_capacity(1 << 16, ErrorRecorder::new(file));
        let result = write(&mut writer).and_then(|()| Ok(writer.flush()?));
        if writer.get_ref().failure.is_some() { result.with_context(cannot) } else { result }
    };
    // A device or a pipe, such as `/dev/stdout`, cannot be replaced.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file() && !existing.is_dir()) {
        return fill(&File::options().write(true).open(path).with_context(cannot)?);
    }
    let staged = stage_beside(&real).with_context(cannot)?;
    fill(staged.as_file())?;
    require_unlinked(path, inputs, |earlier| match Author::of(staged.path()) {
        Some(author) => author == earlier,
        // A list of findings or references may have no line at all.
        None => is_empty(staged.path()) && matches!(earlier, Author::Check | Author::Refs),
    })?;
    staged.persist(&real).map_err(|failure| failure.error).with_context(cannot)?;
    Ok(())
}

/// A file that can take `path`'s place in one step, with its owner and permissions.
fn stage_beside(path: &Path) -> std::io::Result<NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    tempfile::Builder::new()
        .prefix(".linkwright-")
        .make_in(folder, |staged| create_like(staged, path))
}

fn is_empty(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() == 0)
}

fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
