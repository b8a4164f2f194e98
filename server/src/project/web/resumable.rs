//! A crawl whose ledger is the database, so that it can be resumed.

use std::path::Path;

use anyhow::Result;

use super::Job;
use crate::progress::Progress;
use crate::site::{Retention, Site};
use crate::source::crawl::{Crawled, assemble, explore};
use crate::source::store::{DiskLedger, SiteRecord};

const RESUMED: &str = "resumed an unfinished crawl; what it had fetched was not asked for again";
const UNFINISHED: &str = "the crawl is unfinished; the same command resumes it";

/// As a crawl in memory, but it can be resumed, and its links are kept. Drops only pages that it
/// saw to be gone, as its scope may be narrower than the index's.
pub fn crawl(
    path: &Path,
    job: &Job,
    retention: Retention,
    progress: &Progress,
) -> Result<(Site, Vec<String>)> {
    let record = SiteRecord { name: &job.name, folder: None, config: None };
    let (mut ledger, crawled, notes) =
        run(DiskLedger::open(path, &record, &job.plan, true, progress)?, job, progress)?;
    ledger.conclude(&crawled)?;
    let site = assemble(&job.plan, crawled, &mut ledger, retention)?;
    ledger.close()?.finish()?;
    Ok((site, notes))
}

pub fn run(
    mut ledger: DiskLedger,
    job: &Job,
    progress: &Progress,
) -> Result<(DiskLedger, Crawled, Vec<String>)> {
    let crawled = match explore(&job.client, &job.plan, &mut ledger, progress) {
        Ok(crawled) => crawled,
        // Or the next run would carry on from a root that has failed.
        Err(fault) => return ledger.close().and(Err(fault)),
    };
    let resumed = ledger.is_resumed.then_some(RESUMED);
    let unfinished = crawled.stop.map(|_| UNFINISHED);
    Ok((ledger, crawled, resumed.into_iter().chain(unfinished).map(str::to_owned).collect()))
}
