//! Reads sitemaps.org files, plain or gzipped, and the indexes that list them.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use foldhash::HashSet;
use quick_xml::events::Event;
use url::Url;

use crate::language::Language;
use crate::language::html::XHTML;
use crate::progress::Progress;
use crate::site::{bare, read_within_limit};
use crate::source::net::{Client, Robots};

const MOST_FILES: usize = 1000;
const MOST_PAGES: usize = 1_000_000;

#[derive(Debug, Default)]
pub(super) struct Sitemap {
    pub pages: Vec<Url>,
    /// What an index lists.
    pub sitemaps: Vec<Url>,
}

/// The pages in the sitemaps that robots.txt names, else in `sitemap.xml` beside or above `root`.
pub(super) async fn of_site(
    client: &Client,
    robots: &Robots,
    root: &Url,
    progress: &Progress,
) -> Vec<Url> {
    let named = robots.sitemaps(client, root).await;
    if !named.is_empty() {
        return Sitemap { pages: Vec::new(), sitemaps: named }.all_pages(client, progress).await;
    }
    let mut usual: Vec<_> =
        ["sitemap.xml", "/sitemap.xml"].iter().filter_map(|name| root.join(name).ok()).collect();
    usual.dedup();
    let mut faults = Vec::new();
    for url in usual {
        match Sitemap::fetch(client, &url).await {
            Ok(sitemap) => return sitemap.all_pages(client, progress).await,
            Err(fault) => faults.push(format!("{fault:#}")),
        }
    }
    progress.warn(format!("no sitemap was read: {}", faults.join("; ")));
    Vec::new()
}

impl Sitemap {
    /// `None` if the bytes are no sitemap at all.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>> {
        let unpack = || read_within_limit(flate2::read::GzDecoder::new(bytes));
        let unpacked = bytes.starts_with(&[0x1f, 0x8b]).then(unpack);
        let unpacked = unpacked.transpose().context("it cannot be unpacked")?;
        let Ok(decoded) =
            (&XHTML as &dyn Language).decode(unpacked.as_deref().unwrap_or(bytes), None)
        else {
            return Ok(None);
        };
        let text = &*decoded.text;
        let mut reader = quick_xml::Reader::from_str(text);
        let mut sitemap = Self::default();
        let mut is_index = None;
        let mut depth = 0;
        loop {
            match (reader.read_event(), is_index) {
                (Ok(Event::Start(tag) | Event::Empty(tag)), None) => {
                    match tag.local_name().as_ref() {
                        "urlset" => is_index = Some(false),
                        "sitemapindex" => is_index = Some(true),
                        _ => return Ok(None),
                    }
                }
                (Ok(Event::Eof) | Err(_), None) => return Ok(None),
                // Deeper down, `loc` is an image's or a video's.
                (Ok(Event::Start(tag)), Some(is_index))
                    if depth == 1 && tag.local_name().as_ref() == "loc" =>
                {
                    let span =
                        reader.read_to_end(tag.name()).context("it is not well-formed XML")?;
                    let written = text[span.start as usize..span.end as usize].trim();
                    let literal =
                        written.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
                    let url = Url::parse(
                        &literal.map_or_else(|| htmlize::unescape_attribute(written), Into::into),
                    );
                    let list = if is_index { &mut sitemap.sitemaps } else { &mut sitemap.pages };
                    list.extend(url.ok().filter(|url| matches!(url.scheme(), "http" | "https")));
                }
                (Ok(Event::Start(_)), _) => depth += 1,
                (Ok(Event::End(_)), Some(_)) if depth == 0 => return Ok(Some(sitemap)),
                (Ok(Event::End(_)), _) => depth -= 1,
                (Ok(Event::Eof), _) => anyhow::bail!("it ends in the middle"),
                (Err(error), _) => return Err(error).context("it is not well-formed XML"),
                (Ok(_), _) => {}
            }
        }
    }

    pub async fn all_pages(self, client: &Client, progress: &Progress) -> Vec<Url> {
        let mut pages = self.pages;
        let mut pending = VecDeque::from(self.sitemaps);
        let mut seen = HashSet::default();
        while let Some(url) = pending.pop_front() {
            if seen.len() == MOST_FILES || pages.len() >= MOST_PAGES {
                progress.warn(format!(
                    "sitemaps are read only up to {MOST_FILES} files and {MOST_PAGES} pages"
                ));
                break;
            }
            if !seen.insert(url.clone()) {
                continue;
            }
            match Self::fetch(client, &url).await {
                Ok(sitemap) => {
                    pages.extend(sitemap.pages);
                    pending.extend(sitemap.sitemaps.into_iter().take(MOST_FILES));
                }
                Err(fault) => progress.warn(format!("{fault:#}")),
            }
        }
        pages
    }

    async fn fetch(client: &Client, url: &Url) -> Result<Self> {
        let bytes = client.fetch(url).await?.bytes;
        let sitemap =
            Self::parse(&bytes).and_then(|sitemap| sitemap.context("it is not a sitemap"));
        sitemap.with_context(|| format!("cannot read {}", bare(url)))
    }
}
