//! Reads a target as a user types it: a path from the current folder, or a URL, with its anchor.

use std::path::Path;

use anyhow::{Context, Result};

use super::Place;
use crate::language::page::has_scheme;
use crate::site::{FileId, Files, Kind, ROOT, Site};
use crate::source::{as_listed, normalise};

pub fn parse(site: &Site, written: &str, folder: &Path) -> Result<Place> {
    let is_url = !site.is_on_disk() || (has_scheme(written) && !Path::new(written).is_absolute());
    let (path, anchor) = split_anchor(site.files(), written, folder);
    match as_listed(&normalise(&folder.join(path))).strip_prefix(site.root()) {
        Ok(inside) if !is_url => Ok(Place::Local(inside.to_owned(), anchor.map(str::to_owned))),
        _ => Place::of_url(site, written)
            .with_context(|| format!("{written} is neither a path in the site nor a URL")),
    }
}

/// `page.html#id` as its two parts, unless a file has that whole name.
pub fn split_anchor<'a>(
    files: &dyn Files,
    written: &'a str,
    folder: &Path,
) -> (&'a str, Option<&'a str>) {
    let exists = |path: &str| files.kind(&folder.join(path)) != Kind::Missing;
    if exists(written) {
        return (written, None);
    }
    let splits =
        written.match_indices('#').map(|(at, _)| (&written[..at], Some(&written[at + 1..])));
    splits
        .clone()
        .find(|(path, _)| exists(path))
        .or(splits.clone().next())
        .unwrap_or((written, None))
}

/// The file at a path from the root, or the page that the folder there serves.
pub fn page_at(site: &Site, path: &Path) -> Option<FileId> {
    let place = if site.is_on_disk() {
        site.locate(&site.root().join(path))?
    } else {
        site.existing_child(ROOT, path.as_os_str().as_encoded_bytes())?
    };
    if site.kind(place).is_served() {
        Some(place)
    } else {
        site.index_page(place).or_else(|| site.readme(place))
    }
}
