//! Fetches what is to be packed from the web.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Sources;
use crate::export::pack::{self, SiteFile};
use crate::rules::check::Coverage;
use crate::site::{LeftOut, Retention};
use crate::source::crawl::{self, CrawlPlan, Needs, Root};

impl Sources<'_> {
    /// Gives each seed for a URL its page. A description file is worth packing without them.
    pub(super) fn crawl_named(&mut self, may_fail: bool) -> Result<()> {
        let uncrawled = self.seeds.iter().filter(|seed| seed.pages.is_empty());
        let roots: Vec<_> = uncrawled.map(|seed| seed.root.clone()).collect();
        if roots.is_empty() {
            return Ok(());
        }
        let site = if may_fail { self.crawl_or_warn(roots)? } else { Some(self.crawl(roots)?) };
        let Some((index, site)) = site.zip(self.crawls.last()) else { return Ok(()) };
        let Some(log) = site.crawl_log() else { return Ok(()) };
        if !may_fail {
            Coverage::of_crawl(log).require_most().context("nothing is written")?;
        }
        let uncrawled = self.seeds.iter_mut().filter(|seed| seed.pages.is_empty());
        for (seed, root) in uncrawled.zip(&log.roots) {
            seed.root.url = root.url.clone();
            match root.file.filter(|&file| site.is_page(file)) {
                Some(file) => seed.pages.push(SiteFile { site: index, file }),
                None => {
                    let answer =
                        if root.file.is_none() { site.answers.get(&root.asked) } else { None };
                    let why = answer.as_ref().map_or("it is not a page", |answer| &answer.reason);
                    ensure!(may_fail, "cannot pack {}: {why}", root.asked);
                    self.progress.warn(format!("{} is left out: {why}", root.asked));
                }
            }
        }
        Ok(())
    }

    pub(super) fn crawl_or_warn(&mut self, roots: Vec<Root>) -> Result<Option<usize>> {
        let crawled = self.crawl(roots);
        self.progress.proceed()?;
        Ok(crawled.map_err(|why| self.progress.warn(format!("{why:#}"))).ok())
    }

    /// Returns the new site's index in the library.
    fn crawl(&mut self, roots: Vec<Root>) -> Result<usize> {
        let offsite_resources =
            self.options.network.checks_external() && !self.options.documents.pack.stays_on_host();
        let neighbours = self.neighbours.clone();
        let needs: Needs = Arc::new(move |text, link, limits| {
            pack::needs(text, link, limits.keeps_images) && !neighbours.claims(&link.url)
        });
        let plan = CrawlPlan {
            needs: Some(needs),
            keeps_resources: true,
            offsite_resources,
            checks_outside: false,
            ..CrawlPlan::new(roots, &self.options)
        };
        let site = crawl::crawl(&self.client, &plan, Retention::Anchors, self.progress)?;
        self.progress.proceed()?;
        // Depth and filters are the user's own choice; these may come as a surprise.
        if let Some(log) = site.crawl_log() {
            for &why in BTreeSet::from_iter(log.left_out.values()) {
                if why <= LeftOut::Pages || matches!(why, LeftOut::Robots | LeftOut::SignOut) {
                    self.progress.warn(format!("some URLs are left out: {why}"));
                }
            }
            for note in log.failure_notes() {
                self.progress.warn(note);
            }
        }
        self.crawls.push(site);
        Ok(self.projects.len() + self.crawls.len() - 1)
    }
}
