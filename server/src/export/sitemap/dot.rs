//! The map as a Graphviz graph: a cluster for each folder, a node for each page.

use std::io::{self, Write};

use super::model::SiteMap;
use crate::text::printable;

pub fn write(map: &SiteMap, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "digraph site {{\nlabel={};", quoted(&map.title))?;
    writeln!(out, "rankdir=LR;\nnode [shape=box, style=rounded];")?;
    for (number, (folder, pages, ends)) in map.outline().enumerate() {
        writeln!(out, "subgraph cluster_{number} {{\nlabel={};", quoted(&folder.name))?;
        for (index, page) in (folder.start..).zip(pages) {
            let colour = if page.broken.is_empty() { "" } else { ", color=red" };
            let style = if page.is_orphan { ", style=\"rounded,dashed\"" } else { "" };
            let label = quoted(page.label());
            let url = quoted(&page.address);
            writeln!(out, "{index} [label={label}, URL={url}{colour}{style}];")?;
        }
        write!(out, "{}", "}\n".repeat(ends))?;
    }
    for (from, page) in map.pages.iter().enumerate() {
        for to in &page.links {
            writeln!(out, "{from} -> {to};")?;
        }
    }
    writeln!(out, "}}")
}

/// Graphviz expands both backslash escapes and entities.
fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    )
}
