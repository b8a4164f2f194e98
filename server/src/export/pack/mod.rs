//! Sites as one offline document: an EPUB, or a single HTML file.
//!
//! [`gather`] finds the pages with the fast scanner and [`Contents`] orders them. Then each is
//! parsed, converted and written on its own, on all cores. Knows nothing of the network: whatever
//! is packed is in the [`Library`] by then.

mod assets;
mod contents;
pub mod description;
mod dom;
pub mod exclusions;
mod gather;
mod hole;
pub mod job;
mod library;
mod links;
mod map;
mod markup;
mod names;
mod needs;
mod neighbours;
mod order;
mod style;
mod write;
mod xml;

use std::io::Write;
use std::path::Path;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::assets::ImageRules;
pub use self::contents::Contents;
pub use self::gather::{Gathered, Seed, gather};
pub use self::library::{Absence, Library, Place};
pub use self::map::Map;
pub use self::needs::needs;
pub use self::neighbours::{Neighbour, Neighbours};
pub use self::order::natural_key;

use self::assets::Assets;
use self::markup::{Converted, Facts};
use crate::config::PackOptions;
use crate::progress::Progress;
use crate::site::Reader;
use crate::text::count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Medium {
    Epub,
    Html,
}

/// One document in the making.
pub struct Job<'a> {
    pub library: &'a Library<'a>,
    pub contents: &'a Contents,
    pub neighbours: &'a Neighbours,
    pub options: &'a PackOptions,
    pub medium: Medium,
    pub modified: jiff::Timestamp,
    pub assets: Assets,
    pub progress: &'a Progress,
}

pub struct Packed {
    pub pages: usize,
    /// Images and fonts.
    pub resources: usize,
    /// The distinct URLs that links name and the document does not hold.
    pub unresolved: usize,
    /// Only with `--write-map`.
    pub map: Option<Map>,
}

impl Medium {
    pub fn of(output: &Path) -> Option<Self> {
        match output.extension()?.to_ascii_lowercase().to_str()? {
            "epub" => Some(Self::Epub),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

impl Job<'_> {
    pub fn write(&self, out: &mut impl Write) -> Result<Packed> {
        let (facts, map) = match self.medium {
            Medium::Epub => write::epub(self, out)?,
            Medium::Html => write::single_file(self, out)?,
        };
        self.report_warnings(&facts);
        let resources =
            self.assets.all().iter().filter(|asset| asset.kind != assets::Kind::CSS).count();
        let unresolved: foldhash::HashSet<_> =
            facts.iter().flat_map(|page| &page.gaps).map(|gap| gap.key).collect();
        Ok(Packed { pages: facts.len(), resources, unresolved: unresolved.len(), map })
    }

    fn writes_map(&self) -> bool {
        self.options.write_map.is_some()
    }

    /// Converts every page, and hands each to `finish` on the thread that converted it.
    fn convert_all<T: Send>(
        &self,
        finish: impl Fn(usize, Converted) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.progress.begin("Packing", self.contents.pages.len());
        let pages = self.contents.pages.par_iter().enumerate();
        let convert = |readers: &mut Vec<Reader>, (index, page): (usize, &contents::Page)| {
            self.progress.proceed()?;
            let converted =
                readers[page.place.site].open(page.place.file, |d| markup::convert(self, index, d));
            self.progress.advance();
            finish(
                index,
                converted.map_err(|why| anyhow!("cannot read {} any more: {why}", page.name))?,
            )
        };
        pages.map_init(|| self.library.readers(), convert).collect()
    }

    /// A fault that many pages share, such as a missing stylesheet, is told once.
    fn report_warnings(&self, facts: &[Facts]) {
        let mut pages = std::collections::BTreeMap::<&str, Vec<usize>>::new();
        for (index, page) in facts.iter().enumerate() {
            page.warnings.iter().for_each(|warning| pages.entry(warning).or_default().push(index));
        }
        let mut warnings: Vec<_> = pages.into_iter().collect();
        warnings.sort_by_key(|(_, pages)| pages[0]);
        for (warning, mut pages) in warnings {
            pages.dedup();
            let first = self.library.name(self.contents.pages[pages[0]].place);
            self.progress.warn(match pages.len() - 1 {
                0 => format!("{first}: {warning}"),
                more => format!("{first} and {}: {warning}", count(more, "more page")),
            });
        }
    }
}
