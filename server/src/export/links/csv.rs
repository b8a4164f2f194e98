//! The list for spreadsheets.

use std::borrow::Cow;
use std::io::Write;

use super::LinkList;

pub fn write(list: &LinkList, out: &mut dyn Write) -> csv::Result<()> {
    let mut rows = csv::Writer::from_writer(out);
    rows.write_record(["source", "line", "text", "url", "caption"])?;
    for section in &list.sections {
        let source = section.addresses().join(" ");
        let caption = section.captions.join(" ");
        for link in &section.links {
            let cells =
                [&source, &link.line.to_string(), &link.lines().join("\n"), &link.url, &caption];
            rows.write_record(cells.map(|cell| inert(cell).into_owned()))?;
        }
    }
    Ok(rows.flush()?)
}

/// A spreadsheet runs a cell that starts as a formula does, unless an apostrophe comes first.
fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
