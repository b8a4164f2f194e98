//! A failure to open a site that a change on disk may mend.

use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct PathFault {
    /// The file or folder at fault.
    pub path: PathBuf,
    message: String,
}

impl PathFault {
    pub(super) fn new(path: &Path, message: String) -> Self {
        Self { path: path.to_owned(), message }
    }
}
