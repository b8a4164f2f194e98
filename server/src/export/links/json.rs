//! The list for programs.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Item, LinkList, Section};

#[derive(Serialize)]
struct JsonList<'a> {
    version: u32,
    notes: &'a [String],
    sections: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    source: &'a str,
    title: Option<&'a str>,
    shown: &'a [String],
    captions: &'a [String],
    #[serde(serialize_with = "links")]
    links: &'a [Item],
}

#[derive(Serialize)]
struct Link<'a> {
    text: &'a str,
    url: &'a str,
    line: usize,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    wrapped: &'a [String],
}

pub fn write<'a>(list: &'a LinkList, out: &mut dyn Write) -> io::Result<()> {
    let entry = |Section { source, title, shown, captions, links, .. }: &'a Section| Entry {
        source,
        title: title.as_deref(),
        shown,
        captions,
        links,
    };
    let sections = list.sections.iter().map(entry).collect();
    serde_json::to_writer(&mut *out, &JsonList { version: 1, notes: &list.notes, sections })?;
    writeln!(out)
}

fn links<S: Serializer>(items: &[Item], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items.iter().map(|Item { text, url, line, wrapped, .. }| Link {
        text,
        url,
        line: *line,
        wrapped,
    }))
}
