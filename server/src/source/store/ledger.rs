//! A crawl's ledger in the link database, so that it outlives its process and outgrows memory.

use std::hash::BuildHasher;
use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::params;
use url::Url;

use super::{Database, PageRecord, Refresh, SiteRecord, now};
use crate::progress::Progress;
use crate::site::{Verdict, address};
use crate::source::crawl::{
    Claim, CrawlPlan, Crawled, End, Ledger, PageFacts, Spool, Visit, Visited,
};

/// What a crawl found longer ago than this is too old to carry on from.
const LONGEST_BREAK: i64 = 24 * 3600;
const BATCH: i64 = 4096;

pub struct DiskLedger {
    pub refresh: Refresh,
    pub is_resumed: bool,
    keeps_bodies: bool,
    /// The wave, address and details of the last visit handed out.
    cursor: (u64, String, String),
}

impl DiskLedger {
    /// Carries on with an unfinished crawl that had the same plan, or begins anew.
    pub fn open(
        path: &Path,
        record: &SiteRecord,
        plan: &CrawlPlan,
        keeps_bodies: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let mut refresh = Refresh::join(path, record, progress)?;
        let signature = format!("{} {keeps_bodies}", plan.signature());
        let query = "SELECT 1 FROM site WHERE id = ?1 AND crawl = ?2 AND crawl_active > ?3";
        let unfinished = params![refresh.site, signature, now() - LONGEST_BREAK];
        let is_resumed = refresh.database.one::<i64>(query, unfinished)?.is_some();
        if !is_resumed {
            refresh.start_run()?;
            let Refresh { database, site, .. } = &refresh;
            let update = "UPDATE site SET crawl = ?2, crawl_active = ?3 WHERE id = ?1";
            database.write(|| {
                database.forget_crawl(*site)?;
                database.run(update, params![site, signature, now()])
            })?;
        }
        Ok(Self { refresh, is_resumed, keeps_bodies, cursor: Default::default() })
    }

    /// Notes each URL's status, and drops the pages that are pages no more. Returns how many.
    pub fn conclude(&self, crawled: &Crawled) -> Result<usize> {
        let (database, site) = self.parts();
        let query = "SELECT address, outcome FROM crawl_outcome WHERE site = ?1 AND address > ?2 AND NOT is_noted ORDER BY address LIMIT ?3";
        let mut last = String::new();
        let mut dropped = 0;
        loop {
            let batch: Vec<(String, String)> =
                database.all(query, params![site, last, BATCH], |row| row.try_into())?;
            let Some((end, _)) = batch.last() else { break };
            dropped += database.write(|| {
                database.run("UPDATE crawl_outcome SET is_noted = 1 WHERE site = ?1 AND address > ?2 AND address <= ?3", params![site, last, end])?;
                batch.iter().map(|(address, outcome)| self.note(address, parse(outcome)?, crawled)).sum::<Result<usize>>()
            })?;
            last.clone_from(end);
        }
        database.write(|| self.fold_twins())?;
        self.refresh.set_entries(crawled.log.roots.iter().map(|root| root.url.as_str()))?;
        Ok(dropped)
    }

    /// Drops the pages that the crawl did not reach, apart from those behind a page that could not
    /// be read this time. Returns how many.
    pub fn drop_unreached(&self) -> Result<usize> {
        let delete = "WITH RECURSIVE kept (id) AS (
                SELECT page.id FROM page JOIN url ON url.id = page.url WHERE site = ?1 AND run < ?2 AND status = 'unverified'
                UNION SELECT page.id FROM kept JOIN link ON link.page = kept.id JOIN url ON url.id = link.target
                    JOIN page ON page.url = coalesce(url.leads_to, url.id) WHERE site = ?1 AND run < ?2)
            DELETE FROM page WHERE site = ?1 AND run < ?2 AND id NOT IN kept";
        let (database, site) = self.parts();
        database.write(|| database.change(delete, [site, self.refresh.run]))
    }

    /// Keeps the ledger only if there is something left to resume.
    pub fn close(self) -> Result<Refresh> {
        let (database, site) = self.parts();
        database.roll_back()?;
        if self.first_wave()?.is_none() {
            database.write(|| database.forget_crawl(site))?;
        }
        Ok(self.refresh)
    }

    fn note(&self, own: &str, outcome: Visited, crawled: &Crawled) -> Result<usize> {
        let is_no_page = match &outcome {
            Visited::Content(content) => content.language().is_none(),
            other => matches!(other, Visited::Redirect { .. } | Visited::Status(Verdict::Dead, _)),
        };
        let is_local = Url::parse(own).is_ok_and(|url| crawled.scope.is_on_any_site(&url));
        let answer = End::of(self, Some(outcome))?.answer(crawled.signs);
        let end = answer.redirect.as_ref().map(|redirect| address(&redirect.to));
        self.refresh.note(own, is_local, end.as_deref(), &answer)?;
        let delete = "DELETE FROM page WHERE url = (SELECT id FROM url WHERE address = ?1) AND site = ?2 AND run < ?3";
        // A redirect to a server's passing fault does not prove the page gone.
        if !is_no_page || answer.verdict == Verdict::Unverified {
            return Ok(0);
        }
        self.refresh.database.change(delete, params![own, self.refresh.site, self.refresh.run])
    }

    /// Of the URLs that serve one page, the plainest stands for all, as in a crawled site.
    fn fold_twins(&self) -> Result<()> {
        let (database, site) = self.parts();
        let twins = "SELECT * FROM (SELECT address, first_value(address) OVER (PARTITION BY identity
                ORDER BY NOT is_followed, instr(address, '?') > 0, length(address), address) AS plainest
            FROM crawl_outcome WHERE site = ?1 AND identity IS NOT NULL) WHERE address != plainest";
        database.each(twins, [site], |row| {
            let twin = database.url_id(row.get_ref(0)?.as_str()?)?;
            let plainest = database.url_id(row.get_ref(1)?.as_str()?)?;
            let update = "UPDATE url SET leads_to = ?2 WHERE id = ?1 OR leads_to = ?1";
            database.run(update, [twin, plainest])?;
            database.run("DELETE FROM page WHERE url = ?1 AND site = ?2", [twin, site])
        })
    }

    fn parts(&self) -> (&Database, i64) {
        (&self.refresh.database, self.refresh.site)
    }

    fn change_queue(&self, statement: &str, visit: &Visit) -> Result<()> {
        let (database, site) = self.parts();
        let details = serde_json::to_string(&(visit.role, visit.place, visit.hops))?;
        database.run(statement, params![site, visit.wave() as i64, visit.address, details])
    }
}

impl Ledger for DiskLedger {
    fn keeps_bodies(&self) -> bool {
        self.keeps_bodies
    }

    fn keeps_facts(&self) -> bool {
        true
    }

    fn begin(&mut self) -> Result<()> {
        self.refresh.database.begin()
    }

    fn commit(&mut self) -> Result<()> {
        let (database, site) = self.parts();
        let update = "UPDATE site SET crawl_active = ?2 WHERE id = ?1 AND crawl_active != ?2";
        database.run(update, [site, now()])?;
        database.commit()
    }

    fn claim(&self, address: &str, region: u32) -> Result<Option<Claim>> {
        let (database, site) = self.parts();
        let query =
            "SELECT wave, cost FROM crawl_claim WHERE site = ?1 AND address = ?2 AND region = ?3";
        database.row(query, params![site, address, region], |row| {
            Ok(Claim { wave: row.get::<_, i64>(0)? as u64, cost: row.get(1)? })
        })
    }

    fn set_claim(&mut self, address: &str, region: u32, claim: Claim) -> Result<()> {
        let (database, site) = self.parts();
        let insert = "REPLACE INTO crawl_claim VALUES (?1, ?2, ?3, ?4, ?5)";
        database.run(insert, params![site, address, region, claim.wave as i64, claim.cost])
    }

    fn enqueue(&mut self, visit: Visit) -> Result<()> {
        self.change_queue("REPLACE INTO crawl_queue VALUES (?1, ?2, ?3, ?4)", &visit)
    }

    fn first_wave(&self) -> Result<Option<u64>> {
        let (database, site) = self.parts();
        let query = "SELECT wave FROM crawl_queue WHERE site = ?1 ORDER BY wave LIMIT 1";
        Ok(database.one::<i64>(query, [site])?.map(|wave| wave as u64))
    }

    fn take(&mut self, wave: u64) -> Result<Vec<Visit>> {
        if self.cursor.0 != wave {
            self.cursor = (wave, String::new(), String::new());
        }
        let (database, site) = self.parts();
        let (_, address, details) = &self.cursor;
        let query = "SELECT address, visit FROM crawl_queue WHERE site = ?1 AND wave = ?2 AND (address, visit) > (?3, ?4) ORDER BY address, visit LIMIT ?5";
        let rows: Vec<(String, String)> =
            database.all(query, params![site, wave as i64, address, details, BATCH], |row| {
                row.try_into()
            })?;
        if let Some((address, details)) = rows.last().cloned() {
            self.cursor = (wave, address, details);
        }
        let visit = |(address, details): (String, String)| {
            let (role, place, hops) = parse(&details)?;
            Ok(Visit { address: address.into(), role, place, hops })
        };
        rows.into_iter().map(visit).collect()
    }

    fn dequeue(&mut self, visit: &Visit) -> Result<()> {
        self.change_queue(
            "DELETE FROM crawl_queue WHERE site = ?1 AND wave = ?2 AND address = ?3 AND visit = ?4",
            visit,
        )
    }

    fn unvisited(&self, each: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        let (database, site) = self.parts();
        database.each("SELECT DISTINCT address FROM crawl_queue WHERE site = ?1", [site], |row| {
            each(row.get_ref(0)?.as_str()?)
        })
    }

    fn outcome(&self, address: &str) -> Result<Option<Visited>> {
        let (database, site) = self.parts();
        let query = "SELECT outcome FROM crawl_outcome WHERE site = ?1 AND address = ?2";
        let stored: Option<String> = database.one(query, params![site, address])?;
        stored.as_deref().map(parse).transpose()
    }

    fn outcomes(&self, each: &mut dyn FnMut(&str, Visited) -> Result<()>) -> Result<()> {
        let (database, site) = self.parts();
        database.each("SELECT address, outcome FROM crawl_outcome WHERE site = ?1", [site], |row| {
            each(row.get_ref(0)?.as_str()?, parse(row.get_ref(1)?.as_str()?)?)
        })
    }

    fn record(&mut self, address: &str, outcome: &Visited) -> Result<()> {
        let (database, site) = self.parts();
        let content = if let Visited::Content(content) = outcome { Some(content) } else { None };
        let identity = content
            .and_then(|content| content.identity(address))
            .map(|identity| foldhash::quality::FixedState::default().hash_one(identity) as i64);
        let is_followed = content.is_some_and(|content| content.is_followed);
        let row = params![site, address, serde_json::to_string(outcome)?, identity, is_followed];
        database.run("REPLACE INTO crawl_outcome VALUES (?1, ?2, ?3, ?4, ?5, 0)", row)
    }

    fn body(&self, address: &str) -> Result<Option<Vec<u8>>> {
        let (database, site) = self.parts();
        let query = "SELECT body FROM crawl_body WHERE site = ?1 AND address = ?2";
        database.one(query, params![site, address])
    }

    fn keep_body(&mut self, address: &str, body: Vec<u8>) -> Result<()> {
        let (database, site) = self.parts();
        database.run("REPLACE INTO crawl_body VALUES (?1, ?2, ?3)", params![site, address, body])
    }

    fn take_bodies(&mut self) -> Result<Spool> {
        let (database, site) = self.parts();
        let mut spool = Spool::default();
        database.each("SELECT address, body FROM crawl_body WHERE site = ?1", [site], |row| {
            spool.add(row.get_ref(0)?.as_str()?, row.get(1)?)
        })?;
        Ok(spool)
    }

    fn note_page(&mut self, address: &str, facts: &PageFacts) -> Result<()> {
        self.refresh.put_page(&PageRecord { address, file: None, facts }, &mut Default::default())
    }
}

fn parse<T: serde::de::DeserializeOwned>(stored: &str) -> Result<T> {
    serde_json::from_str(stored).context("the database is damaged; delete it and start again")
}
