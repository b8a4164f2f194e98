//! A file that can take another's place in one step.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Creates `path` with the owner and permissions of `original`, if that exists.
pub fn create_like(path: &Path, original: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    if let Ok(existing) = fs::metadata(original) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only a privileged user may give a file away; anyone else keeps it.
            let _ = fchown(&file, Some(existing.uid()), Some(existing.gid()));
        }
        file.set_permissions(existing.permissions())?;
    }
    Ok(file)
}
