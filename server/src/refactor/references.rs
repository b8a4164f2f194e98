//! Who links where.

use anyhow::Result;
use foldhash::HashSet;

use super::Place;
use crate::progress::Progress;
use crate::site::{AnchorKey, Document, FileId, Site, Target};

/// What `describe` makes of the links to `place`, which it gets by index, file by file.
pub fn links_to<T: Send>(
    site: &Site,
    place: &Place,
    progress: &Progress,
    describe: impl Fn(&Document, Vec<usize>) -> Vec<T> + Sync,
) -> Result<Vec<T>> {
    let file = match place {
        Place::Local(path, anchor) if site.is_on_disk() => {
            let file =
                site.locate(&site.root().join(path)).filter(|&file| site.kind(file).is_served());
            file.map(|file| (file, anchor.as_deref()))
        }
        _ => None,
    };
    let files = match file {
        Some((file, anchor)) if site.graph().knows_every_edge() => {
            pages_asking_for(site, file, anchor, progress)?
        }
        _ => {
            let mut all = site.all_files().to_vec();
            all.retain(|&file| site.has_links(file));
            all.sort_unstable_by_key(|&file| site.path(file).as_os_str());
            all
        }
    };
    progress.begin("Searching", files.len());
    let found = site.open_each(&files, progress, |document| {
        // A page's links within itself are no references to the page as a whole.
        let is_within = |&link: &usize| {
            matches!(place, Place::Local(_, None))
                && document.targets[link].file() == Some(document.file)
        };
        let links = (0..document.targets.len())
            .filter(|link| place.holds(document, *link).is_some() && !is_within(link));
        describe(document, links.collect())
    })?;
    Ok(found.into_iter().flatten().flatten().collect())
}

/// The page itself, and the files that may link to it or to its `anchor`, by way of redirect
/// stubs too. Needs `Retention::Graph`.
pub fn pages_asking_for(
    site: &Site,
    page: FileId,
    anchor: Option<&str>,
    progress: &Progress,
) -> Result<Vec<FileId>> {
    site.survey(progress)?;
    let key = anchor.map(AnchorKey::new);
    let mut found = vec![page];
    let mut ways_in = vec![page];
    let mut seen = HashSet::from_iter([page]);
    while let Some(target) = ways_in.pop() {
        for file in site.graph().referrers(target) {
            let Some(outline) = site.known_outline(file) else { continue };
            let mut edges = outline.edges_to(target).iter();
            if edges.any(|edge| key.is_none_or(|key| key == edge.anchor || key == edge.encoded)) {
                found.push(file);
            }
            let leads_on = outline.redirect.and_then(Target::file) == Some(target);
            if anchor.is_some() && leads_on && seen.insert(file) {
                ways_in.push(file);
            }
        }
    }
    found.sort_unstable_by_key(|&file| site.path(file).as_os_str());
    found.dedup();
    Ok(found)
}
