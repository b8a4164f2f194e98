//! Brings one site's rows up to date. Each page is replaced as a whole, and what is gone is
//! dropped only at the end, so a refresh that is cut short loses nothing.

use std::collections::hash_map::Entry;
use std::fs::File;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use foldhash::HashMap;
use rusqlite::params;

use super::database::explain;
use super::{Database, cache_folder, now};
use crate::progress::Progress;
use crate::site::Answer;
use crate::source::crawl::{LinkFacts, PageFacts};

pub struct SiteRecord<'a> {
    pub name: &'a str,
    pub folder: Option<&'a Path>,
    /// The configuration file, if this is one of its sites.
    pub config: Option<&'a Path>,
}

pub struct PageRecord<'a> {
    pub address: &'a str,
    /// From the site's folder.
    pub file: Option<&'a str>,
    pub facts: &'a PageFacts,
}

pub struct Refresh {
    pub database: Database,
    pub(super) site: i64,
    pub(super) run: i64,
    /// Keeps other processes from this one site. The system frees it however this process ends.
    _lock: File,
}

impl Refresh {
    pub fn start(path: &Path, record: &SiteRecord, progress: &Progress) -> Result<Self> {
        let mut refresh = Self::join(path, record, progress)?;
        refresh.start_run()?;
        Ok(refresh)
    }

    /// Takes the site as the last run left it.
    pub(super) fn join(path: &Path, record: &SiteRecord, progress: &Progress) -> Result<Self> {
        let database = Database::for_writing(path)?;
        let lock = lock(&database.path, record.name, progress)?;
        let upsert = "INSERT INTO site (name, folder, config) VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET config = coalesce(?3, config) RETURNING id, run";
        let [folder, config] =
            [record.folder, record.config].map(|path| path.map(Path::to_string_lossy));
        let row = database.write(|| {
            database.row(upsert, params![record.name, folder, config], |row| row.try_into())
        })?;
        let (site, run) = row.context("the database did not take the site")?;
        Ok(Self { database, site, run, _lock: lock })
    }

    pub(super) fn start_run(&mut self) -> Result<()> {
        self.run += 1;
        let update = "UPDATE site SET run = ?2 WHERE id = ?1";
        self.database.write(|| self.database.run(update, [self.site, self.run]))
    }

    pub fn put_pages<'a>(&self, pages: impl IntoIterator<Item = PageRecord<'a>>) -> Result<()> {
        let mut ids = HashMap::default();
        self.database
            .write(|| pages.into_iter().try_for_each(|page| self.put_page(&page, &mut ids)))
    }

    /// `ids` are those of URLs met earlier in this transaction, after which another process may drop them.
    pub(super) fn put_page<'a>(
        &self,
        &PageRecord { address, file, facts }: &PageRecord<'a>,
        ids: &mut HashMap<&'a str, i64>,
    ) -> Result<()> {
        let database = &self.database;
        let upsert = "INSERT INTO page (url, site, file, title, is_stylesheet, run, links)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
            ON CONFLICT DO UPDATE SET file = ?3, title = ?4, is_stylesheet = ?5, run = ?6, links = ?7";
        let url = database.url_id(address)?;
        let PageFacts { title, is_stylesheet, link_count, .. } = facts;
        let row = params![url, self.site, file, title, is_stylesheet, self.run, *link_count as i64];
        database.run(upsert, row)?;
        let page: Option<i64> =
            database.one("SELECT id FROM page WHERE url = ?1 AND site = ?2", [url, self.site])?;
        database.run("DELETE FROM link WHERE page = ?1", [page])?;
        let mut insert =
            database.prepare("INSERT INTO link VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)")?;
        for (number, link) in (0_i64..).zip(&facts.links) {
            let target = match ids.entry(&link.target) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(vacant) => *vacant.insert(database.url_id(&link.target)?),
            };
            let LinkFacts { fragment, written, text, .. } = link;
            let [line, column] = [link.line, link.column].map(|number| number as i64);
            let row = params![page, number, target, fragment, written, text, line, column];
            insert.execute(row).map_err(explain)?;
        }
        Ok(())
    }

    /// Notes a folder's files, and the paths in it that are linked to but missing.
    pub fn note_files<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a str, PathBuf, Answer)>,
    ) -> Result<()> {
        let note = |(address, path, answer): (&str, PathBuf, Answer)| {
            self.note(address, true, None, &answer)?;
            let update = "UPDATE url SET file = ?2 WHERE address = ?1";
            self.database.run(update, params![address, path.to_string_lossy()])
        };
        self.database.write(|| files.into_iter().try_for_each(note))
    }

    pub(super) fn note(
        &self,
        address: &str,
        is_local: bool,
        leads_to: Option<&str>,
        answer: &Answer,
    ) -> Result<()> {
        let end = leads_to.map(|end| self.database.url_id(end)).transpose()?;
        let update = "UPDATE url SET is_local = is_local OR ?2, leads_to = ?3 WHERE id = ?1";
        self.database.run(update, params![self.database.url_id(address)?, is_local, end])?;
        self.database.note_answer(address, answer)
    }

    /// Where visitors come in.
    pub fn set_entries<'a>(&self, addresses: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let database = &self.database;
        database.write(|| {
            database.run("DELETE FROM entry WHERE site = ?1", [self.site])?;
            for address in addresses {
                let url = database.url_id(address)?;
                database.run("REPLACE INTO entry VALUES (?1, ?2)", [self.site, url])?;
            }
            Ok(())
        })
    }

    /// Drops the pages that this run has not seen and whose file `is_gone`. Returns how many.
    pub fn drop_files(&self, is_gone: impl Fn(&str) -> bool) -> Result<usize> {
        let query = "SELECT id, file FROM page WHERE site = ?1 AND run < ?2";
        let mut stale: Vec<(i64, String)> =
            self.database.all(query, [self.site, self.run], |row| row.try_into())?;
        stale.retain(|(_, file)| is_gone(file));
        let delete =
            |&(page, _): &_| self.database.change("DELETE FROM page WHERE id = ?1", [page]);
        self.database.write(|| stale.iter().map(delete).sum())
    }

    /// The off-site URLs that the site's pages link to.
    pub fn external_targets(&self) -> Result<Vec<String>> {
        let query = "SELECT end.address FROM url JOIN url AS end ON end.id = iif(url.is_local, url.leads_to, url.id)
            WHERE NOT end.is_local AND EXISTS (SELECT 1 FROM link JOIN page ON page.id = link.page WHERE target = url.id AND site = ?1)";
        self.database.all(query, [self.site], |row| row.get(0))
    }

    /// Forgets the URLs that nothing links to any more. Returns the site's pages and links.
    pub fn finish(&self) -> Result<(usize, usize)> {
        let database = &self.database;
        database.write(|| {
            database.run("UPDATE site SET refreshed = ?2 WHERE id = ?1", [self.site, now()])
        })?;
        database.tidy()?;
        let count = |query| {
            database.one::<i64>(query, [self.site]).map(|count| count.unwrap_or_default() as usize)
        };
        let pages = count("SELECT count(*) FROM page WHERE site = ?1 AND NOT is_stylesheet")?;
        Ok((pages, count("SELECT coalesce(sum(links), 0) FROM page WHERE site = ?1")?))
    }
}

impl Database {
    /// Drops the sites that `config` once listed, apart from `kept`. Returns their names.
    pub fn drop_sites(&self, config: &Path, kept: &[String]) -> Result<Vec<String>> {
        let query = "SELECT id, name FROM site WHERE config = ?1";
        let mut gone: Vec<(i64, String)> =
            self.all(query, [config.to_string_lossy()], |row| row.try_into())?;
        gone.retain(|(_, name)| !kept.contains(name));
        for &(site, _) in &gone {
            self.write(|| {
                self.forget_crawl(site)?;
                self.run("DELETE FROM page WHERE site = ?1", [site])?;
                self.run("DELETE FROM entry WHERE site = ?1", [site])?;
                self.run("DELETE FROM site WHERE id = ?1", [site])
            })?;
            self.tidy()?;
        }
        Ok(gone.into_iter().map(|(_, name)| name).collect())
    }

    pub(super) fn forget_crawl(&self, site: i64) -> Result<()> {
        for table in ["crawl_claim", "crawl_queue", "crawl_outcome", "crawl_body"] {
            self.run(&format!("DELETE FROM {table} WHERE site = ?1"), [site])?;
        }
        self.run("UPDATE site SET crawl = NULL, crawl_active = NULL WHERE id = ?1", [site])
    }

    fn tidy(&self) -> Result<()> {
        let unused = "DELETE FROM url WHERE NOT EXISTS (SELECT 1 FROM link WHERE target = url.id)
            AND NOT EXISTS (SELECT 1 FROM page WHERE page.url = url.id) AND id NOT IN (SELECT url FROM entry)
            AND NOT EXISTS (SELECT 1 FROM url AS other WHERE other.leads_to = url.id)";
        self.write(|| {
            // The end of a redirect is unused only once its start has gone.
            while self.change(unused, [])? > 0 {}
            self.each("PRAGMA incremental_vacuum", [], |_| Ok(()))
        })
    }
}

fn lock(database: &Path, site: &str, progress: &Progress) -> Result<File> {
    let hash = foldhash::quality::FixedState::default().hash_one((database, site));
    let name = format!("linkwright-{hash:016x}.lock");
    let open = |folder: PathBuf| File::options().append(true).create(true).open(folder.join(&name));
    let file = cache_folder().and_then(open).or_else(|_| open(std::env::temp_dir()));
    let file = file.context("cannot make a lock file")?;
    let mut is_told = false;
    while let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
        if !std::mem::replace(&mut is_told, true) {
            progress.warn(format!("waiting for another process, which is refreshing {site}"));
        }
        progress.proceed()?;
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(file)
}
