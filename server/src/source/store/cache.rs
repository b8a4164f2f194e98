//! The external links that worked lately. Nothing here can fail a job: a cache that is damaged is
//! rebuilt, and one that cannot be used is done without.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, ErrorCode, TransactionBehavior, params};
use serde::{Deserialize, Serialize};

use super::{cache_folder, now};
use crate::config::NetworkOptions;
use crate::progress::Progress;
use crate::site::Redirect;
use crate::source::net::Zone;

/// The name carries the format's version, so that two versions never share a file.
const FILE_NAME: &str = "cache-1.sqlite";
const DEFAULT_AGE: i64 = 24 * 3600;
/// Entries are kept this long at least, as another run may allow a greater age.
const KEPT: i64 = 30 * DEFAULT_AGE;

#[derive(Default)]
pub struct Cache {
    open: Option<(PathBuf, Connection)>,
    greatest_age: i64,
}

#[derive(Serialize, Deserialize)]
pub struct Remembered {
    pub reason: String,
    pub redirect: Option<Redirect>,
    pub title: Option<String>,
    pub knows_title: bool,
    /// Those that were found to work.
    pub fragments: BTreeSet<String>,
    pub zone: Zone,
}

impl Cache {
    pub fn open(options: &NetworkOptions, progress: &Progress) -> Self {
        if !options.uses_cache() {
            return Self::default();
        }
        let open = || {
            let path = cache_folder()?.join(FILE_NAME);
            let connection = connect(&path).or_else(|fault| rebuild(&path, fault))?;
            anyhow::Ok((path, connection))
        };
        let greatest_age = options.cache_age.map_or(DEFAULT_AGE, |age| age.0.as_secs() as i64);
        Self { open: open().inspect_err(|fault| warn(fault, progress)).ok(), greatest_age }
    }

    pub fn get(&self, address: &str) -> Option<Remembered> {
        let query = "SELECT answer FROM success WHERE url = ?1 AND time > ?2 - ?3 AND time <= ?2";
        let mut statement = self.open.as_ref()?.1.prepare_cached(query).ok()?;
        let key = params![address, now(), self.greatest_age];
        let answer: String = statement.query_row(key, |row| row.get(0)).ok()?;
        serde_json::from_str(&answer).ok()
    }

    /// `None` forgets an address.
    pub fn update(self, news: &[(String, Option<Remembered>)], progress: &Progress) {
        if news.is_empty() {
            return;
        }
        let Some((path, connection)) = self.open else { return };
        let write = |mut connection: Connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let oldest = now() - KEPT.max(self.greatest_age);
            transaction.execute("DELETE FROM success WHERE time < ?1", [oldest])?;
            for (address, remembered) in news {
                match remembered {
                    Some(remembered) => transaction
                        .prepare_cached("REPLACE INTO success VALUES (?1, ?2, ?3)")?
                        .execute(params![address, now(), serde_json::to_string(remembered)?])?,
                    None => transaction
                        .prepare_cached("DELETE FROM success WHERE url = ?1")?
                        .execute([address])?,
                };
            }
            anyhow::Ok(transaction.commit()?)
        };
        if let Err(fault) = write(connection).or_else(|fault| write(rebuild(&path, fault)?)) {
            warn(&fault, progress);
        }
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    connection.execute_batch("CREATE TABLE IF NOT EXISTS success (url TEXT PRIMARY KEY, time INTEGER NOT NULL, answer TEXT NOT NULL) WITHOUT ROWID")?;
    Ok(connection)
}

fn rebuild(path: &Path, fault: anyhow::Error) -> Result<Connection> {
    let code = fault.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code);
    if !matches!(
        code,
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt | ErrorCode::Unknown)
    ) {
        return Err(fault);
    }
    std::fs::remove_file(path)?;
    connect(path)
}

fn warn(fault: &anyhow::Error, progress: &Progress) {
    progress.warn(format!("the cache is not used: {fault}; --no-cache silences this"));
}
