//! Fills and reads the link database.

mod folder;
mod indexed;
mod local_file;
mod reading;
mod web;

use anyhow::Result;

pub use self::indexed::Indexed;
pub use self::reading::{StoredReference, StoredSites};
use crate::progress::{Cancelled, Progress};
use crate::project::open_paths;
use crate::project::web::{jobs, list_entries, replaces_default_source};
use crate::project::{Request, Settings, Source};
use crate::source::store::Database;

#[derive(Default)]
pub struct Index {
    /// One site that cannot be read does not keep the others from being refreshed.
    pub sites: Vec<Result<Indexed>>,
    /// The sites that are no longer configured.
    pub dropped_sites: Vec<String>,
    pub was_interrupted: bool,
}

/// Refreshes each site that `sources` touch. With none: the configured sites, else the current folder.
pub fn index(sources: &[Source], request: &Request, progress: &Progress) -> Result<Index> {
    let settings = Settings::load(&request.folder, request)?;
    let is_configured = sources.is_empty() && !replaces_default_source(request)?;
    let follows_file = is_configured && request.overrides.site.root.is_none();
    let config = if follows_file { settings.file.as_deref() } else { None };
    let listed = list_entries(sources, request, progress)?.iter().map(|entry| &entry.source);
    let mut paths: Vec<Source> = sources.iter().chain(listed).cloned().collect();
    paths.retain(|source| matches!(source, Source::Path(_)));
    let groups: Vec<Vec<Source>> = if !is_configured {
        vec![paths]
    } else if settings.sites.is_empty() {
        vec![vec![Source::Path(request.folder.clone())]]
    } else {
        let roots = settings.sites.iter().filter_map(|site| site.site.root.clone());
        roots.map(|root| vec![Source::Path(root)]).collect()
    };

    let mut index = Index::default();
    for group in &groups {
        match open_paths(group, request, progress) {
            Ok(projects) => index.sites.extend(
                projects.iter().map(|project| folder::index(project, config, request, progress)),
            ),
            Err(fault) => index.sites.push(Err(fault)),
        }
    }
    for job in jobs(sources, request, progress)?.iter().take_while(|_| !progress.is_cancelled()) {
        index.sites.push(web::index(job, config, progress));
    }
    index.was_interrupted = progress.is_cancelled();
    index.sites.retain(|site| !site.as_ref().is_err_and(|fault| fault.is::<Cancelled>()));
    anyhow::ensure!(
        index.was_interrupted || !index.sites.is_empty(),
        "no site to index; name a folder or a URL"
    );

    let is_whole = !index.was_interrupted && index.sites.iter().all(Result::is_ok);
    if is_whole
        && let Some(config) = config
        && let Some(path) = &settings.general.network.db
    {
        let crawled = settings.sites.iter().filter(|site| site.site.root.is_none());
        let crawled = crawled.filter_map(|site| Some(site.site.site_url.as_ref()?.0.to_string()));
        let kept: Vec<String> =
            index.sites.iter().flatten().map(|site| site.name.clone()).chain(crawled).collect();
        index.dropped_sites = Database::for_writing(path)?.drop_sites(config, &kept)?;
    }
    Ok(index)
}
