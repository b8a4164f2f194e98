//! The jobs that use the network: crawling, and checking external links.

pub mod resumable;
mod sources;

use anyhow::{Result, bail};

pub use self::sources::{Job, jobs, list_entries, replaces_default_source};
use super::{Project, Request, Source};
use crate::config::{Local, Options};
use crate::progress::{Cancelled, Progress};
use crate::site::{ROOT, Site, Verdict, not_checked};
use crate::source::crawl;
use crate::source::net::{self, Client};

/// Crawls the URLs among `sources`, and those that the options add to them.
pub fn open(sources: &[Source], request: &Request, progress: &Progress) -> Result<Vec<Project>> {
    let mut projects = Vec::new();
    for job in jobs(sources, request, progress)? {
        let retention = request.detail_for(&job.options)?;
        let (site, mut notes) = match &job.options.network.db {
            Some(path) => resumable::crawl(path, &job, retention, progress)?,
            None => (crawl::crawl(&job.client, &job.plan, retention, progress)?, Vec::new()),
        };
        notes.extend(crawl_notes(&site));
        let was_interrupted = progress.is_cancelled();

        projects.push_mut(Project::new(site, job.options, vec![ROOT], request)).notes = notes;
        if was_interrupted && request.crawl.is_all_or_nothing {
            bail!(Cancelled);
        }
        if was_interrupted {
            progress.resume();
            break;
        }
    }

    Ok(projects)
}

/// Settles `--local confirm` for a folder that has a site URL.
pub fn confirm_local(options: &mut Options, progress: &Progress) -> Result<()> {
    let (Some(url), Some(Local::Confirm)) = (&options.site.site_url, options.site.local) else {
        return Ok(());
    };
    let local = if options.network.checks_external() {
        let client = Client::new(&options.network)?;
        let compare = async {
            let download = client.fetch(&url.0).await?;
            anyhow::Ok(crawl::local_by_www_forms(&client, &url.0, &download.bytes).await)
        };
        let compared = net::run(progress, None, compare).map_err(|_| Cancelled)?;
        compared.map_err(|fault| format!("{fault:#}"))
    } else {
        Err("that takes two requests, which need --external".to_owned())
    };
    if let Err(why) = &local {
        progress.warn(format!(
            "the other `www.` form of the site is not confirmed, and counts as external: {why}"
        ));
    }
    options.site.local = Some(local.unwrap_or(Local::Specified));
    Ok(())
}

fn crawl_notes(site: &Site) -> Vec<String> {
    let mut refused = site.answers.all();
    refused.retain(|answer| answer.verdict == Verdict::Unchecked && answer.redirect.is_none());
    let refused = not_checked(refused.iter().map(|answer| &answer.reason));
    site.crawl_log().iter().flat_map(|log| log.notes()).chain(refused).collect()
}
