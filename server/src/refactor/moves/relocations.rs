//! Where paths go when some files and folders move.

use std::path::{Path, PathBuf};

/// Old and new paths.
#[derive(Clone)]
pub struct Relocations(pub Vec<(PathBuf, PathBuf)>);

impl Relocations {
    /// Where a path will be, if it moves.
    pub fn new_path(&self, path: &Path) -> Option<PathBuf> {
        translate(self.0.iter().map(|(old, new)| (old, new)), path)
    }

    pub fn path_after(&self, path: &Path) -> PathBuf {
        self.new_path(path).unwrap_or_else(|| path.to_owned())
    }

    /// Where the file that will be at `path` is now. `None` if the path is left empty.
    pub fn origin(&self, path: &Path) -> Option<PathBuf> {
        let arrived = translate(self.0.iter().map(|(old, new)| (new, old)), path);
        arrived.or_else(|| self.new_path(path).is_none().then(|| path.to_owned()))
    }
}

fn translate<'a>(
    pairs: impl Iterator<Item = (&'a PathBuf, &'a PathBuf)>,
    path: &Path,
) -> Option<PathBuf> {
    let holders = pairs.filter_map(|(from, to)| Some((to, path.strip_prefix(from).ok()?)));
    let (to, rest) = holders.min_by_key(|(_, rest)| rest.as_os_str().len())?;
    Some(to.iter().chain(rest).collect())
}
