//! Counts a site's links.

use std::path::Path;

use anyhow::Result;
use foldhash::HashMap;

use super::markdown_pages::{earlier_markdown, entry_pages};
use super::report::stats::{PageFigures, Stats};
use crate::language::is_paperwork;
use crate::language::page::UrlParts;
use crate::progress::Progress;
use crate::project::{FileNames, Project};
use crate::rules::check::{Coverage, require_pages};
use crate::site::{FileId, Target};

/// Adds a site's figures to `stats`. Needs `Retention::Graph`.
pub fn add(stats: &mut Stats, project: &Project, folder: &Path, progress: &Progress) -> Result<()> {
    let site = project.site();
    let names = FileNames::new(site, folder);
    let mut pages = project.documents();
    let walk = site.walk(&project.selection);
    require_pages(project, &walk, folder)?;
    pages.retain(|&file| site.language(file).is_none_or(|language| language.is_page()));
    let earlier = earlier_markdown(project);
    pages.retain(|page| !earlier.contains(page));
    progress.begin("Counting", pages.len());
    let counts = site.open_each(&pages, progress, |document| {
        let mut hosts = HashMap::<&str, usize>::default();
        for (_, link, _) in document.links().filter(|&(.., target)| target == Target::External) {
            *hosts.entry(UrlParts::new(&link.url).origin).or_default() += 1;
        }
        let host = |origin: &str| {
            let url = document.base.join(origin).ok()?;
            if site.is_unpublished(&url) { None } else { url.host_str().map(str::to_owned) }
        };
        let hosts: Vec<_> =
            hosts.into_iter().filter_map(|(origin, links)| Some((host(origin)?, links))).collect();
        (document.links().count(), hosts)
    })?;

    Coverage::of(project, &walk, progress)?.require_most()?;

    site.survey(progress)?;
    let depths = site.graph().reached_from(&entry_pages(project, |_| true)?);
    let mut inbound = HashMap::<FileId, usize>::default();
    for &file in site.all_files().iter().filter(|file| !earlier.contains(file)) {
        let Some(outline) = site.known_outline(file) else { continue };
        for edges in outline.edges.chunk_by(|a, b| a.target == b.target) {
            if edges[0].target != file {
                *inbound.entry(edges[0].target).or_default() += 1;
            }
        }
    }
    for (file, counted) in pages.into_iter().zip(counts) {
        let (links, hosts) = match counted {
            Ok(counted) => counted,
            Err(reason) => {
                progress.warn(format!("{} cannot be read: {reason}", names.of(file)));
                continue;
            }
        };
        for (host, links) in hosts {
            *stats.hosts.entry(host).or_default() += links;
        }
        let inbound = inbound.get(&file).copied().unwrap_or(0);
        let depth = depths.get(&file).copied();
        let is_paperwork = is_paperwork(site.path(file));
        stats.pages.push(PageFigures { page: names.of(file), links, inbound, depth, is_paperwork });
    }
    Ok(())
}
