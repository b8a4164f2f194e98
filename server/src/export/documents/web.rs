//! What these jobs ask of a crawl, and learn from it.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;
use url::Url;

use crate::config::Options;
use crate::export::links::Sieve;
use crate::export::report::status::Account;
use crate::project::{Request, Settings, Source};
use crate::site::{FileId, LeftOut, Serving, Site};
use crate::text::count;

pub(super) fn follow_only_kept_links(sources: &[Source], request: &mut Request) -> Result<()> {
    let Settings { general, sites, .. } = Settings::load(&request.folder, request)?;
    if general.documents.links.sieve.local_only == Some(true) {
        request.overrides.network.offsite_depth = Some(0);
    }
    // With no source, the configured sites are crawled, each under its own options.
    let crawled = |site: &&Options| sources.is_empty() && site.site.root.is_none();
    let sites: Vec<&Options> = sites.iter().filter(crawled).collect();
    let drops_by_text = |options: &&Options| {
        let wanted = &options.documents.links.sieve;
        wanted.exclude_navigation == Some(true) || wanted.exclude_contact == Some(true)
    };
    // Without a hook, the crawl need not read any link's text.
    if sites.iter().chain([&&general]).any(drops_by_text) {
        let own: Vec<_> =
            sites.iter().map(|site| (Serving::new(&site.site), Sieve::new(site))).collect();
        let general = Sieve::new(&general);
        request.crawl.follows = Some(Arc::new(move |url, text| {
            let holders = own.iter().filter(|(site, _)| site.path_within(url).is_some());
            let innermost = holders.max_by_key(|(site, _)| site.url.path().len());
            innermost.map_or(&general, |(_, sieve)| sieve).by_text(text).is_none()
        }));
    }
    Ok(())
}

/// The page that each URL source led to.
pub(super) fn root_pages(site: &Site) -> HashMap<Url, FileId> {
    let roots = site.crawl_log().into_iter().flat_map(|log| &log.roots);
    roots.filter_map(|root| Some((root.asked.clone(), root.file?))).collect()
}

/// The sites that a crawl started from, and its first pages.
pub(super) fn roots(site: &Site) -> (Vec<Serving>, Vec<FileId>) {
    let (mut homes, mut pages) = (Vec::<Serving>::new(), Vec::new());
    for root in site.crawl_log().iter().flat_map(|log| &log.roots) {
        if !homes.iter().any(|home| home.is_own_host(&root.url)) {
            homes.push(Serving { url: root.url.clone(), ..site.serving.clone() });
        }
        pages.extend(root.file);
    }
    (homes, pages)
}

pub(super) fn account_for_crawl(
    site: &Site,
    read: &mut Account,
    skipped: &mut Account,
    cut_short: &mut Account,
) {
    let Some(log) = site.crawl_log() else { return };
    let (requests, bytes) =
        (count(log.requests as usize, "request"), count(log.bytes as usize, "byte"));
    read.sentences.push(format!("{bytes} fetched in {requests}"));
    let mut counts = std::collections::BTreeMap::<LeftOut, usize>::new();
    let accounts = [skipped, cut_short];
    for (url, &why) in &log.left_out {
        *counts.entry(why).or_default() += 1;
        accounts[usize::from(is_limit(why))].details.push(format!("{url}: {why}"));
    }
    for (why, urls) in counts {
        accounts[usize::from(is_limit(why))].sentences.push(why.note(urls));
    }
}

fn is_limit(why: LeftOut) -> bool {
    matches!(
        why,
        LeftOut::Interrupted
            | LeftOut::Time
            | LeftOut::Bytes
            | LeftOut::Links
            | LeftOut::Pages
            | LeftOut::Depth
    )
}
