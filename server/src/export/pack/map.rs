//! The list of a document's targets, by which other documents link into it.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::Medium;
use crate::text;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct TargetMap {
    version: u64,
    pub(super) format: Medium,
    /// Sorted by name.
    targets: Vec<MapTarget>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MapTarget {
    /// `page` or `page#anchor`.
    pub name: String,
    /// Its place among all names, so it holds while no target is added or removed.
    pub id: usize,
    /// The characters of text before it.
    pub offset: usize,
    /// Its URL within the document.
    pub location: String,
}

impl TargetMap {
    /// Numbers the targets.
    pub(super) fn new(format: Medium, mut targets: Vec<MapTarget>) -> Self {
        targets.sort_by(|a, b| a.name.cmp(&b.name));
        for (target, id) in targets.iter_mut().zip(1..) {
            target.id = id;
        }
        Self { version: VERSION, format, targets }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: u64,
        }
        const NO_MAP: &str = "it is not a file that --write-map wrote";
        let text = text::decode(bytes, encoding_rs::UTF_8).text;
        let Head { version } = serde_json::from_str(&text).context(NO_MAP)?;
        ensure!(
            version == VERSION,
            "it has version {version}, and this program reads {VERSION}; write it again with --write-map"
        );
        let mut map: Self = serde_json::from_str(&text).context(NO_MAP)?;
        map.targets.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(map)
    }

    /// Whether `--write-map` wrote this, even in a version that cannot be read.
    pub fn is_any_version(bytes: &[u8]) -> bool {
        let text = text::decode(bytes, encoding_rs::UTF_8).text;
        serde_json::from_str::<BTreeMap<String, IgnoredAny>>(&text).is_ok_and(|keys| {
            ["version", "format", "targets"].iter().all(|&key| keys.contains_key(key))
        })
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        Ok(writeln!(out)?)
    }

    pub(super) fn find(&self, page: &str, anchor: Option<&str>) -> Option<&MapTarget> {
        let name = target_name(page, anchor);
        let at = self.targets.binary_search_by(|target| target.name.cmp(&name)).ok()?;
        Some(&self.targets[at])
    }
}

pub(super) fn target_name(page: &str, anchor: Option<&str>) -> String {
    anchor.map_or_else(|| page.to_owned(), |anchor| format!("{page}#{anchor}"))
}
