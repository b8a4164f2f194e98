//! Reads a target as a user types it: a path from the current folder, or a URL, with its anchor.

use std::path::Path;

use anyhow::{Context, Result};

use super::Place;
use crate::language::page::has_scheme;
use crate::site::{Kind, Site};
use crate::source::{as_listed, normalise};

pub fn parse(site: &Site, written: &str, folder: &Path) -> Result<Place> {
    let is_url = site.is_crawled() || (has_scheme(written) && !Path::new(written).is_absolute());
    let (path, anchor) = split_anchor(site.files(), written, folder);
    match as_listed(&normalise(&folder.join(path))).strip_prefix(site.root()) {
        Ok(inside) if !is_url => Ok(Place::Local(inside.to_owned(), anchor.map(str::to_owned))),
        _ => Place::of_url(site, written)
            .with_context(|| format!("{written} is neither a path in the site nor a URL")),
    }
}

/// `page.html#id` as its two parts, unless a file has that whole name.
pub fn split_anchor<'a>(
    files: &dyn crate::site::Files,
    written: &'a str,
    folder: &Path,
) -> (&'a str, Option<&'a str>) {
    let exists = |path: &str| files.kind(&folder.join(path)) != Kind::Missing;
    let mut splits =
        written.match_indices('#').map(|(at, _)| (&written[..at], Some(&written[at + 1..])));
    let first = if exists(written) { None } else { splits.clone().next() };
    first
        .map(|first| splits.find(|(path, _)| exists(path)).unwrap_or(first))
        .unwrap_or((written, None))
}

/// The file at a path from the root, or the page that the folder there serves.
pub fn page_at(site: &Site, path: &Path) -> Option<crate::site::FileId> {
    let place = if site.is_crawled() {
        site.existing_child(crate::site::ROOT, path.as_os_str().as_encoded_bytes())?
    } else {
        site.locate(&site.root().join(path))?
    };
    if site.kind(place).is_served() {
        Some(place)
    } else {
        site.index_page(place).or_else(|| site.readme(place))
    }
}
