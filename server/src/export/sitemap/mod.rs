//! Site maps: local pages grouped by folder, with what links to them.

mod addresses;
mod arrange;
mod dot;
mod facts;
mod graph;
pub mod html;
mod json;
mod markdown;
pub mod xml;

use std::path::Path;

pub use self::dot::write as write_dot;
pub use self::facts::Facts;
pub use self::json::write as write_json;
pub use self::markdown::write as write_markdown;
use serde::Serialize;

use crate::config::Options;
use crate::site::{FileId, Serving, Site};
use crate::text::count;

/// Serializes to the data of the interactive page.
#[derive(Serialize)]
pub struct SiteMap {
    #[serde(skip)]
    pub title: String,
    /// What was left out, a sentence each.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// Each before its subfolders. The first has no name, and holds one folder for each site.
    pub folders: Vec<Folder>,
    /// In the order of the folders.
    pub pages: Vec<Page>,
    /// Each name once, as generated sites repeat the same ones on thousands of pages.
    pub anchors: Vec<Box<str>>,
}

/// Its own pages are `start..middle`; those of its subfolders go on to `end`.
#[derive(Default, Serialize)]
pub struct Folder {
    /// With its final slash.
    pub name: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    #[serde(skip)]
    pub depth: usize,
    pub start: usize,
    pub middle: usize,
    pub end: usize,
}

#[derive(Default, Serialize)]
pub struct Page {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Within its folder.
    pub name: String,
    /// Its public URL, else a URL from the map's own folder.
    pub address: String,
    /// Its path from the map's own folder, for an editor to open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// How many other pages of the map link to it.
    pub inbound: usize,
    /// Those that are linked to, in the page's order, as indexes into [`SiteMap::anchors`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<u32>,
    /// The other pages that it links to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub broken: Vec<Broken>,
    #[serde(rename = "orphan", skip_serializing_if = "is_false")]
    pub is_orphan: bool,
    #[serde(rename = "redirect", skip_serializing_if = "is_false")]
    pub is_redirect: bool,
    /// Whether search engines are not to list it.
    #[serde(skip)]
    pub is_noindex: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Broken {
    /// As written.
    pub url: String,
    pub rule: &'static str,
}

/// One site's share of a map.
pub struct Part<'a> {
    pub site: &'a Site,
    pub options: &'a Options,
    pub pages: &'a [Facts],
    /// The sites whose pages count as local; a crawl may have several.
    pub homes: &'a [Serving],
    /// Where visitors come in. With none, no page is called an orphan.
    pub entries: &'a [FileId],
}

/// Who will follow the map's addresses, and from where.
#[derive(Clone, Copy)]
pub struct Audience<'a> {
    /// Where the map is kept.
    pub folder: &'a Path,
    pub is_editor: bool,
    /// A search engine wants each page once, whatever the options say.
    pub is_search_engine: bool,
}

impl SiteMap {
    pub fn new(parts: Vec<Part>, audience: Audience) -> Self {
        arrange::arrange(parts.into_iter().map(|part| graph::connect(part, audience)).collect())
    }

    /// "120 pages in 4 folders, 1 broken link, 2 orphans".
    pub fn summary(&self) -> String {
        let folders = self.folders.iter().filter(|folder| folder.middle > folder.start).count();
        let mut summary =
            format!("{} in {}", count(self.pages.len(), "page"), count(folders, "folder"));
        let broken = self.pages.iter().map(|page| page.broken.len()).sum();
        let orphans = self.pages.iter().filter(|page| page.is_orphan).count();
        for (number, noun) in [(broken, "broken link"), (orphans, "orphan")] {
            summary.extend((number > 0).then(|| format!(", {}", count(number, noun))));
        }
        summary
    }

    /// The named folders in order, each with its own pages and the number of folders that end
    /// with them, so that a writer needs no recursion.
    pub fn outline(&self) -> impl Iterator<Item = (&Folder, &[Page], usize)> {
        self.folders.iter().enumerate().skip(1).map(|(index, folder)| {
            let next_depth = self.folders.get(index + 1).map_or(1, |next| next.depth);
            (folder, &self.pages[folder.start..folder.middle], folder.depth + 1 - next_depth)
        })
    }

    /// Each of a page's linked anchors, with its address.
    pub fn anchors_of<'a>(&'a self, page: &'a Page) -> impl Iterator<Item = (&'a str, String)> {
        let names = page.anchors.iter().map(|&anchor| &*self.anchors[anchor as usize]);
        names.map(|name| {
            (name, format!("{}#{}", page.address, crate::language::page::escape_fragment(name)))
        })
    }
}

impl Page {
    pub fn label(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.name)
    }
}

fn is_false(flag: &bool) -> bool {
    !flag
}
