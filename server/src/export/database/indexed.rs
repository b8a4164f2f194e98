//! What the refresh of a folder and that of a crawl share.

use std::path::Path;

use anyhow::{Context, Result};

use crate::config::Options;

/// How the refresh of one site went.
pub struct Indexed {
    pub name: String,
    pub pages: usize,
    pub links: usize,
    /// Pages that are gone.
    pub dropped: usize,
    pub notes: Vec<String>,
}

pub(super) fn path_of(options: &Options) -> Result<&Path> {
    let path = options.network.db.as_deref();
    path.context("name the database with --db FILE, or with `db` in linkwright.toml")
}
