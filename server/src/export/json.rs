//! What the JSON formats share.

use std::io::{self, Write};

use serde::Serialize;

/// Writes the fields of `content` on one line, after the format's version.
pub fn write(content: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        content: T,
    }
    serde_json::to_writer(&mut *out, &Versioned { version: 1, content })?;
    writeln!(out)
}
