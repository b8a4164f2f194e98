//! A crawl whose ledger is the database.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use url::Url;

use super::{Indexed, path_of};
use crate::engine::check::Coverage;
use crate::engine::web::{Job, Questions, ask, note_answers};
use crate::progress::Progress;
use crate::site::{Detail, LeftOut, Serving, Site};
use crate::source::crawl::{Crawled, Ledger, Outcome, Spool, assemble, explore};
use crate::store::{DiskLedger, SiteRecord};

const RESUMED: &str = "resumed an unfinished crawl; what it had fetched was not asked for again";
const UNFINISHED: &str = "the crawl is unfinished; the same command resumes it";

/// As a crawl in memory, but it can be resumed, and its links are kept. Drops only pages that it
/// saw to be gone, as its scope may be narrower than the index's.
pub fn crawl(
    path: &Path,
    job: &Job,
    detail: Detail,
    progress: &Progress,
) -> Result<(Site, Vec<String>)> {
    let record = SiteRecord { name: &job.name, folder: None, config: None };
    let (mut ledger, crawled, notes) =
        run(DiskLedger::open(path, &record, &job.plan, true, progress)?, job, progress)?;
    ledger.conclude(&crawled)?;
    let site = assemble(&job.plan, crawled, &mut ledger, detail)?;
    ledger.close()?.finish()?;
    Ok((site, notes))
}

pub fn index(job: &Job, config: Option<&Path>, progress: &Progress) -> Result<Indexed> {
    let (path, record) =
        (path_of(&job.options)?, SiteRecord { name: &job.name, folder: None, config });
    let (ledger, crawled, mut notes) =
        run(DiskLedger::open(path, &record, &job.plan, false, progress)?, job, progress)?;
    progress.begin("Indexing", 0);
    let mut dropped = ledger.conclude(&crawled)?;
    let left_out = count_left_out(&ledger, crawled.stop)?;
    if crawled.stop.is_none() && !left_out.contains_key(&LeftOut::Pages) {
        dropped += ledger.drop_unreached()?;
    }
    notes.extend(left_out.into_iter().map(|(why, urls)| why.note(urls)));
    let coverage = Coverage::of_crawl(&crawled.log);
    notes.extend(coverage.notes.iter().cloned());
    let mut external = Questions::default();
    for address in if job.options.network.checks_external() {
        ledger.refresh.external_targets()?
    } else {
        Vec::new()
    } {
        let is_open = matches!(ledger.outcome(&address)?, None | Some(Outcome::LeftOut(_)))
            && !job.options.filter.excludes(&[&address]);
        let url = Url::parse(&address)
            .ok()
            .filter(|url| is_open && matches!(url.scheme(), "http" | "https" | "ftp"));
        url.iter().for_each(|url| external.add(url, None));
    }
    let refresh = ledger.close()?;

    // The pages are on disk; this site only says what was crawled, and takes the answers.
    let mut site = Site::crawled(
        Arc::new(Spool::default()),
        Serving::new(&job.options.site),
        Default::default(),
        Detail::Anchors,
    );
    site.set_crawl_log(crawled.log);
    let asked = external.urls();
    notes.extend(ask(&site, &job.options.network, external, &[], progress)?);
    note_answers(&refresh.database, &site, &asked)?;
    let (pages, links) = refresh.finish()?;
    coverage.require_most().with_context(|| job.name.clone())?;
    Ok(Indexed { name: job.name.clone(), pages, links, dropped, notes })
}

fn run(
    mut ledger: DiskLedger,
    job: &Job,
    progress: &Progress,
) -> Result<(DiskLedger, Crawled, Vec<String>)> {
    match explore(&job.client, &job.plan, &mut ledger, progress) {
        Ok(crawled) => {
            let notes = [(ledger.is_resumed, RESUMED), (crawled.stop.is_some(), UNFINISHED)];
            Ok((
                ledger,
                crawled,
                notes
                    .into_iter()
                    .filter(|&(applies, _)| applies)
                    .map(|(_, note)| note.to_owned())
                    .collect(),
            ))
        }
        // Or the next run would carry on from a root that has failed.
        Err(fault) => ledger.close().and(Err(fault)),
    }
}

fn count_left_out(ledger: &DiskLedger, stop: Option<LeftOut>) -> Result<BTreeMap<LeftOut, usize>> {
    let mut counts = BTreeMap::new();
    let mut add = |why: Option<LeftOut>| {
        why.into_iter().for_each(|why| *counts.entry(why).or_default() += 1);
        Ok(())
    };
    ledger.outcomes(&mut |_, outcome| {
        add(if let Outcome::LeftOut(why) = outcome { Some(why) } else { None })
    })?;
    ledger.unvisited(&mut |_| add(stop))?;
    Ok(counts)
}
