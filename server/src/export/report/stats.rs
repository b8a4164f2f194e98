//! A site's link structure in figures.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::refs::ListFormat;
use crate::text::{count, printable};

#[derive(Debug, Default)]
pub struct Stats {
    pub pages: Vec<PageFigures>,
    /// How many links lead to each other host.
    pub hosts: BTreeMap<String, usize>,
}

#[derive(Debug, Serialize)]
pub struct PageFigures {
    pub page: String,
    pub links: usize,
    /// How many other files link to it.
    pub inbound: usize,
    /// Clicks from an entry page; `None` if no chain of links leads to it.
    pub depth: Option<usize>,
    /// Such a page needs no link, and so is no orphan.
    #[serde(skip)]
    pub is_paperwork: bool,
}

impl Stats {
    /// Text shows the `top` entries of each list; JSON has them all.
    pub fn write(mut self, format: ListFormat, top: usize, out: &mut dyn Write) -> Result<()> {
        self.pages.sort_by(|a, b| a.page.cmp(&b.page));
        let pages = &self.pages;
        let links = self.pages.iter().map(|page| page.links).sum();
        let orphans = pages.iter().filter(|page| page.depth.is_none() && !page.is_paperwork);
        let orphans: Vec<_> = orphans.map(|page| (page.inbound, page.page.clone())).collect();
        if format == ListFormat::Json {
            let summary =
                serde_json::json!({"pages": pages.len(), "links": links, "orphans": orphans.len()});
            let hosts = serde_json::to_string(&self.hosts)?;
            write!(out, r#"{{"version":1,"summary":{summary},"hosts":{hosts},"pages":"#)?;
            serde_json::to_writer(&mut *out, pages)?;
            return Ok(writeln!(out, "}}")?);
        }

        let mut per_page: Vec<usize> = pages.iter().map(|page| page.links).collect();
        per_page.sort_unstable();
        let median = count(per_page.get(per_page.len() / 2).copied().unwrap_or(0), "link");
        let totals = format!("{} in {}", count(links, "link"), count(pages.len(), "page"));
        writeln!(out, "{totals}; the median page has {median}")?;
        let mut by_depth = BTreeMap::<usize, usize>::new();
        for depth in pages.iter().filter_map(|page| page.depth) {
            *by_depth.entry(depth).or_default() += 1;
        }
        let by_depth = by_depth.into_iter().map(|(depth, pages)| (pages, count(depth, "click")));
        section("Pages by click depth", by_depth.collect(), top.max(20), out)?;
        let ranked = |mut rows: Vec<(usize, String)>| {
            rows.retain(|&(figure, _)| figure > 0);
            rows.sort_by_key(|&(figure, _)| Reverse(figure));
            rows
        };
        let by = |figure: fn(&PageFigures) -> usize| {
            ranked(pages.iter().map(|p| (figure(p), p.page.clone())).collect())
        };
        section("Most links", by(|page| page.links), top, out)?;
        section("Linked from most pages", by(|page| page.inbound), top, out)?;
        let hosts = self.hosts.into_iter().map(|(host, links)| (links, host));
        section("Links to other hosts", ranked(hosts.collect()), top, out)?;
        section("Orphans, with the number of pages that link to them", orphans, top, out)
    }
}

fn section(
    title: &str,
    rows: Vec<(usize, String)>,
    most: usize,
    out: &mut dyn Write,
) -> Result<()> {
    if !rows.is_empty() {
        writeln!(out, "\n{title}")?;
    }
    for (figure, name) in rows.iter().take(most) {
        writeln!(out, "{figure:>9}  {}", printable(name))?;
    }
    if rows.len() > most {
        writeln!(out, "{:>9}  and {} more", "", rows.len() - most)?;
    }
    Ok(())
}
