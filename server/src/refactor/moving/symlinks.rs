//! The symbolic links in a site, which an edit or a move has to reckon with.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::refactor::moves::Relocations;
use crate::site::{Kind, ROOT, Site};
use crate::source::{normalise, real_entry, real_location};

/// Refuses a move that would leave a symbolic link leading nowhere.
pub(super) fn require_whole(site: &Site, moves: &Relocations) -> Result<()> {
    let real_root = site.files().real_path(site.root())?;
    let after = |path: &Path| {
        let inside = path.strip_prefix(site.root()).or_else(|_| path.strip_prefix(&real_root)).ok();
        inside.map_or(path.to_owned(), |inside| site.root().join(moves.path_after(inside)))
    };
    // A link may lead through a linked folder, and a move may be asked for through one.
    let real = |path: &Path| real_entry(site.files(), path);
    let moved: Vec<_> = moves.0.iter().map(|(old, _)| real(&site.root().join(old))).collect();
    for (link, written) in all(site) {
        let leads_from = |link: &Path| normalise(&link.with_file_name("").join(&written));
        let target = leads_from(&link);
        let new_link = after(&link);
        let moves_by_another_name =
            new_link == link && moved.iter().any(|old| real(&target).starts_with(old));
        ensure!(
            leads_from(&new_link) == after(&target) && !moves_by_another_name,
            "the move would break the symbolic link {}; change or remove that first",
            link.strip_prefix(site.root()).unwrap_or(&link).display()
        );
    }
    Ok(())
}

/// The same moves as they show through linked folders, by paths from the root.
pub(super) fn other_names(site: &Site, pairs: &[(PathBuf, PathBuf)]) -> Vec<(PathBuf, PathBuf)> {
    let links = all(site).into_iter().map(|(link, _)| link).filter(|link| link.is_dir());
    let mut others = Vec::new();
    for folder in links.chain([site.root().to_owned()]) {
        let real_folder = real_location(site.files(), &folder);
        let through = |path: &Path| {
            let real = real_entry(site.files(), path);
            let name = folder.join(real.strip_prefix(&real_folder).ok()?);
            Some(name.strip_prefix(site.root()).ok()?.to_owned())
        };
        for (old, new) in pairs {
            if let Some((other_old, other_new)) = through(old).zip(through(new))
                && site.root().join(&other_old) != *old
            {
                others.push((other_old, other_new));
            }
        }
    }
    others
}

/// Each working link in the folders that are read, and the path that it holds.
fn all(site: &Site) -> Vec<(PathBuf, PathBuf)> {
    let mut folders = vec![ROOT];
    let mut entries = Vec::new();
    while let Some(folder) = folders.pop() {
        for entry in site.children(folder) {
            match site.kind(entry) {
                Kind::Folder => folders.extend(site.is_read(entry).then_some(entry)),
                Kind::BrokenLink => {}
                _ => entries.push(entry),
            }
        }
    }
    let read = |&entry| {
        let link = site.absolute_path(entry);
        std::fs::read_link(&link).ok().map(|written| (link, written))
    };
    entries.par_iter().filter_map(read).collect()
}
