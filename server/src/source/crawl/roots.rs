//! Where a crawl starts: its roots after their redirects, and the pages of their sitemaps.

use anyhow::{Result, bail, ensure};
use foldhash::HashSet;
use url::Url;

use super::crawler::Crawler;
use super::follow::Offer;
use super::{Crawled, Distance, End, Outcome, Role, Root, Scope, Step, Visit, sitemap};
use crate::config::Local;
use crate::language::page::with_www;
use crate::progress::Cancelled;
use crate::site::{CrawledRoot, LeftOut, address, bare};
use crate::source::net::Client;

/// No real region has this number, so a root is visited again once it has a scope.
const BEFORE_SCOPE: u32 = u32::MAX;

impl Crawler<'_> {
    pub async fn start(&mut self) -> Result<()> {
        let fetcher = self.fetcher.clone();
        let client = &fetcher.client;
        let plan = &fetcher.plan;
        let place = Distance { region: BEFORE_SCOPE, ..Distance::default() };
        let visit =
            |url: &Url, role, place| Visit { address: address(url).into(), role, place, hops: 0 };
        self.offer_all(plan.roots.iter().map(|root| visit(&root.url, Role::Root, place)))?;
        self.run_waves(Visit::FIRST_WAVE).await?;

        let roots = self.roots_after_redirects()?;
        // A resumed crawl has not asked its roots, and it is they that unlock loopback.
        futures_util::future::join_all(plan.roots.iter().map(|root| client.look_up(&root.url)))
            .await;
        self.crawled.local = match (plan.site.local.unwrap_or_default(), roots.first()) {
            (Local::Confirm, Some(root)) => {
                let body = self.ledger.body(root.url.as_str())?.unwrap_or_default();
                if serves_both_www_forms(client, &root.url, &body).await {
                    Local::IgnoreWww
                } else {
                    Local::Specified
                }
            }
            (local, _) => local,
        };
        let scope =
            fetcher.scope.get_or_init(|| Scope::new(&roots, &plan.filter, self.crawled.local));
        let starts: Vec<_> = roots
            .iter()
            .enumerate()
            .map(|(index, root)| visit(&root.url, Role::Page, scope.start(index)))
            .collect();
        self.offer_all(starts.iter().cloned())?;

        let mut regions = HashSet::default();
        for (root, start) in roots.iter().zip(&starts).filter(|(_, start)| {
            plan.network.sitemap == Some(true) && regions.insert(start.place.region)
        }) {
            let listed = sitemap::of_site(client, &fetcher.robots, &root.url, self.progress).await;
            let mut seeds: Vec<_> = listed.iter().map(bare).collect();
            seeds.retain(|url| scope.step(start.place, url, Step::Redirect) == Ok(start.place));
            self.offer_all(seeds.iter().map(|url| visit(url, Role::Page, start.place)))?;
            self.crawled.seeds.append(&mut seeds);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Crawled> {
        let plan = &self.fetcher.plan;
        let roots = self.roots_after_redirects()?;
        let mut faults = Vec::new();
        for (asked, root) in plan.roots.iter().zip(&roots) {
            let asked = bare(&asked.url);
            let url = root.url.clone();
            let end = End::of(self.ledger, self.ledger.outcome(asked.as_str())?)?;
            let reason = match (&end.outcome, self.crawled.stop) {
                (Some(Outcome::Content(_)), _) => None,
                (Some(Outcome::Failed(failure)), _) => Some(failure.to_string()),
                (None, Some(why)) => Some(why.to_string()),
                _ => Some(end.answer(self.fetcher.client.signs()).reason),
            };
            let by_way_of =
                if url == asked { String::new() } else { format!(", which redirects to {url}") };
            faults.extend(reason.map(|reason| format!("cannot read {asked}{by_way_of}: {reason}")));
            let is_trusted = self.fetcher.client.credentials().is_granted(&asked);
            self.crawled.log.roots.push(CrawledRoot { asked, url, file: None, is_trusted });
        }
        ensure!(!roots.is_empty(), "there is no address to start from");
        match faults.first().filter(|_| faults.len() == roots.len()) {
            Some(_) if self.crawled.stop == Some(LeftOut::Interrupted) => bail!(Cancelled),
            Some(fault) => bail!("{fault}"),
            None => Ok(Crawled {
                scope: Scope::new(&roots, &plan.filter, self.crawled.local),
                ..self.crawled
            }),
        }
    }

    fn offer_all(&mut self, visits: impl Iterator<Item = Visit>) -> Result<()> {
        self.ledger.begin()?;
        for visit in visits {
            self.offer(visit.place.region, Offer::Visit(visit))?;
        }
        self.ledger.commit()
    }

    fn roots_after_redirects(&self) -> Result<Vec<Root>> {
        let after_redirects = |root: &Root| {
            let end = End::of(self.ledger, self.ledger.outcome(&address(&root.url))?)?;
            Ok(Root {
                url: bare(end.redirect.as_ref().map_or(&root.url, |redirect| &redirect.to)),
                limits: root.limits.clone(),
            })
        };
        self.fetcher.plan.roots.iter().map(after_redirects).collect()
    }
}

/// Whether `url` with `www.` added or removed serves the same `document`.
pub async fn serves_both_www_forms(client: &Client, url: &Url, document: &[u8]) -> bool {
    let other = [true, false].into_iter().find_map(|is_wanted| with_www(url.as_str(), is_wanted));
    let Some(other) = other.and_then(|other| Url::parse(&other).ok()) else { return false };
    client.fetch(&other).await.is_ok_and(|download| download.bytes == document)
}
