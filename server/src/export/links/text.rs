//! The list as plain text.

use std::io::{self, Write};

use super::{Additions, LinkList};
use crate::text::printable;

pub fn write(list: &LinkList, out: &mut dyn Write) -> io::Result<()> {
    for (index, section) in list.sections.iter().enumerate() {
        let gap = if index == 0 { "" } else { "\n" };
        writeln!(out, "{gap}== {} ==", printable(&section.addresses().join(", ")))?;
        for caption in &section.captions {
            writeln!(out, "{}", printable(caption))?;
        }
        let Additions { prepend, append, .. } = &section.markup;
        for link in &section.links {
            let lines: Vec<_> = link.lines().iter().map(|line| printable(line)).collect();
            let space = if link.text.is_empty() { "" } else { " " };
            let url = printable(&link.url);
            writeln!(out, "{prepend}{}{space}<{url}>{append}", lines.join("\n"))?;
        }
    }
    Ok(())
}
