//! The files that several paths reach, which an edit has to reckon with.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::site::{Kind, Site};

/// The files that are reached through a symbolic link: each one's path, and its real path.
pub fn aliases(site: &Site) -> Vec<(PathBuf, PathBuf)> {
    let Ok(real_root) = site.files().real_path(site.root()) else { return Vec::new() };
    let alias = |&file| {
        let path = site.absolute_path(file);
        let is_below_link =
            site.ancestors(file).any(|above| site.kind(above) == Kind::LinkedFolder);
        let real =
            (is_below_link || path.is_symlink()).then(|| site.files().real_path(&path).ok())??;
        (real != real_root.join(site.path(file))).then_some((path, real))
    };
    site.all_files().par_iter().filter_map(alias).collect()
}
