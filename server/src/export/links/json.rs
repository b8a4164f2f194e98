//! The list for programs.

use std::io::{self, Write};

use serde::Serialize;

use super::{LinkList, Section};

#[derive(Serialize)]
struct JsonList<'a> {
    version: u32,
    notes: &'a [String],
    sections: &'a [Section],
}

pub fn write(list: &LinkList, out: &mut dyn Write) -> io::Result<()> {
    let LinkList { sections, notes } = list;
    serde_json::to_writer(&mut *out, &JsonList { version: 1, notes, sections })?;
    writeln!(out)
}
