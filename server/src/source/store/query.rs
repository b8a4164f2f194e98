//! Reads the link database: who links where, and the figures of each page.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::Result;
use foldhash::HashMap;
use rusqlite::{Row, params};
use serde::Serialize;
use url::Url;

use super::Database;
use crate::site::address;
use crate::text::count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UrlId(i64);

pub struct StoredSite {
    pub id: i64,
    pub name: String,
    pub folder: Option<PathBuf>,
    pub is_unfinished: bool,
}

/// A URL, with its file if it is in an indexed folder.
pub struct Named {
    pub address: String,
    pub file: Option<PathBuf>,
}

pub struct StoredLink {
    pub site: i64,
    pub page: Named,
    /// After redirects, if it is in a site.
    pub target: Named,
    pub is_to_itself: bool,
    pub fragment: Option<String>,
    pub written: String,
    pub text: Option<String>,
    pub line: u32,
    pub column: u32,
    pub history: History,
    /// The URL as linked, and the end of its redirects.
    pub targets: [UrlId; 2],
}

/// Times are in UTC, as RFC 3339 writes them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct History {
    /// `works`, `dead`, `unverified` or `unchecked`.
    pub status: String,
    pub reason: Option<String>,
    pub last_check: Option<String>,
    pub last_success: Option<String>,
    /// Checks since the last success.
    pub failures: u32,
}

pub struct StoredPage {
    pub name: Named,
    pub links: usize,
    pub inbound: usize,
    pub depth: Option<usize>,
}

const LINKS: &str = "SELECT site, own.address, own.file, end.address, end.file, end.id = own.id, fragment, written, text, line, col,
        target.status, target.reason, target.last_check, target.last_success, target.failures, target.id, end.id
    FROM link JOIN page ON page.id = link.page JOIN url AS own ON own.id = page.url JOIN url AS target ON target.id = link.target
        JOIN url AS end ON end.id = coalesce(target.leads_to, target.id)";

impl Database {
    pub fn sites(&self) -> Result<Vec<StoredSite>> {
        let query = "SELECT id, name, folder, crawl IS NOT NULL OR refreshed IS NULL FROM site ORDER BY name";
        self.all(query, [], |row| {
            let folder: Option<String> = row.get(2)?;
            Ok(StoredSite {
                id: row.get(0)?,
                name: row.get(1)?,
                folder: folder.map(PathBuf::from),
                is_unfinished: row.get(3)?,
            })
        })
    }

    /// The URL, or the page that it serves.
    pub fn find_url(&self, url: &Url) -> Result<Vec<UrlId>> {
        let query = "SELECT iif(is_local, coalesce(leads_to, id), id) FROM url WHERE address = ?1 AND (?2 OR file IS NOT NULL)";
        let folder = address(url).trim_end_matches('/').to_owned();
        // A folder's links are kept under the names of their files.
        let indexes = ["index.html", "index.htm"].map(|index| (format!("{folder}/{index}"), false));
        for (address, is_any) in [(address(url).into_owned(), true)].into_iter().chain(indexes) {
            if let Some(id) = self.one(query, params![address, is_any])? {
                return Ok(vec![UrlId(id)]);
            }
        }
        Ok(Vec::new())
    }

    /// The file at `path`, or all below it.
    pub fn find_path(&self, path: &Path) -> Result<Vec<UrlId>> {
        let path = path.to_string_lossy();
        let first = format!("{path}{MAIN_SEPARATOR}");
        let past = format!("{path}{}", char::from(MAIN_SEPARATOR as u8 + 1));
        let query = "SELECT id FROM url WHERE file = ?1 UNION SELECT id FROM url WHERE file >= ?2 AND file < ?3";
        self.all(query, params![path, first, past], |row| row.get(0).map(UrlId))
    }

    pub fn links_to(&self, target: UrlId) -> Result<Vec<StoredLink>> {
        let query = format!(
            "{LINKS} WHERE link.target IN (SELECT ?1 UNION SELECT id FROM url WHERE leads_to = ?1)"
        );
        self.all(&query, [target.0], link)
    }

    /// `None` if it is no page.
    pub fn links_from(&self, page: UrlId) -> Result<Option<Vec<StoredLink>>> {
        let is_page = self.one::<i64>("SELECT 1 FROM page WHERE url = ?1", [page.0])?.is_some();
        let query = format!("{LINKS} WHERE page.url = ?1");
        is_page.then(|| self.all(&query, [page.0], link)).transpose()
    }

    /// Depths count from `entries`, else from those that were indexed.
    pub fn pages(&self, site: &StoredSite, entries: &[UrlId]) -> Result<Vec<StoredPage>> {
        let mut edges = HashMap::<i64, Vec<i64>>::default();
        let mut inbound = HashMap::<i64, usize>::default();
        let query = "SELECT page.url, coalesce(leads_to, url.id) FROM page CROSS JOIN link ON link.page = page.id
            CROSS JOIN url ON url.id = link.target WHERE site = ?1 AND is_local";
        self.each(query, [site.id], |row| {
            edges.entry(row.get(0)?).or_default().push(row.get(1)?);
            Ok(())
        })?;
        for (page, targets) in &mut edges {
            targets.sort_unstable();
            targets.dedup();
            for &target in targets.iter().filter(|&target| target != page) {
                *inbound.entry(target).or_default() += 1;
            }
        }
        let query = "SELECT coalesce(leads_to, id) FROM entry JOIN url ON url.id = entry.url WHERE site = ?1";
        let indexed = || self.all(query, [site.id], |row| row.get(0).map(UrlId));
        let entries = if entries.is_empty() { &indexed()? } else { entries };
        let mut queue: VecDeque<_> = entries.iter().map(|entry| (entry.0, 0)).collect();
        let mut depths: HashMap<i64, usize> = queue.iter().copied().collect();
        while let Some((page, depth)) = queue.pop_front() {
            for target in edges.remove(&page).unwrap_or_default() {
                depths.entry(target).or_insert_with(|| queue.push_back_mut((target, depth + 1)).1);
            }
        }
        let query = "SELECT url.id, address, url.file, links FROM page JOIN url ON url.id = page.url WHERE site = ?1 AND NOT is_stylesheet";
        self.all(query, [site.id], |row| {
            let id: i64 = row.get(0)?;
            Ok(StoredPage {
                name: named(row, 1)?,
                links: row.get::<_, u32>(3)? as usize,
                inbound: inbound.get(&id).copied().unwrap_or(0),
                depth: depths.get(&id).copied(),
            })
        })
    }

    /// How many links in a site's pages lead to each other host.
    pub fn count_hosts(
        &self,
        site: &StoredSite,
        hosts: &mut BTreeMap<String, usize>,
    ) -> Result<()> {
        let query = "SELECT address, count(*) FROM url CROSS JOIN link ON link.target = url.id CROSS JOIN page ON page.id = link.page
            WHERE site = ?1 AND NOT is_stylesheet AND url.id NOT IN (SELECT url FROM page WHERE site = ?1) AND NOT is_local GROUP BY url.id";
        self.each(query, [site.id], |row| {
            if let Ok(url) = Url::parse(row.get_ref(0)?.as_str()?)
                && matches!(url.scheme(), "http" | "https" | "ftp")
                && let Some(host) = url.host_str()
            {
                *hosts.entry(host.to_owned()).or_default() += row.get::<_, u32>(1)? as usize;
            }
            Ok(())
        })
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some((reason, checked)) = self.reason.as_ref().zip(self.last_check.as_ref()) else {
            return f.write_str("never checked");
        };
        write!(f, "{} ({reason}), checked {checked}", self.status)?;
        match (count(self.failures as usize, "failure"), &self.last_success) {
            _ if self.failures == 0 => Ok(()),
            (failures, Some(worked)) => write!(f, "; {failures} since it last worked, {worked}"),
            (failures, None) => write!(f, "; {failures} and no success"),
        }
    }
}

fn named(row: &Row, first: usize) -> rusqlite::Result<Named> {
    let file: Option<String> = row.get(first + 1)?;
    Ok(Named { address: row.get(first)?, file: file.map(PathBuf::from) })
}

fn link(row: &Row) -> rusqlite::Result<StoredLink> {
    let time = |column| {
        let seconds: rusqlite::Result<Option<i64>> = row.get(column);
        seconds.map(|seconds| Some(jiff::Timestamp::from_second(seconds?).ok()?.to_string()))
    };
    let status = row.get::<_, Option<String>>(11)?.unwrap_or_else(|| "unchecked".to_owned());
    Ok(StoredLink {
        site: row.get(0)?,
        page: named(row, 1)?,
        target: named(row, 3)?,
        is_to_itself: row.get(5)?,
        fragment: row.get(6)?,
        written: row.get(7)?,
        text: row.get(8)?,
        line: row.get(9)?,
        column: row.get(10)?,
        history: History {
            status,
            reason: row.get(12)?,
            last_check: time(13)?,
            last_success: time(14)?,
            failures: row.get(15)?,
        },
        targets: [UrlId(row.get(16)?), UrlId(row.get(17)?)],
    })
}
