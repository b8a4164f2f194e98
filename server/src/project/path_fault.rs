//! A failure to open a site that a change on disk may mend.

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Debug)]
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

impl fmt::Display for PathFault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for PathFault {}
