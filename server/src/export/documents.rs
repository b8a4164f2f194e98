//! Site maps, link lists and reports.

mod links;
mod mail;
mod map;
mod opened;
mod reading;
mod report;
mod status;
mod web;

use std::io::Write;
use std::path::Path;

use anyhow::Result;

pub use self::links::Links;
pub use self::map::Map;
pub use self::opened::Opened;
pub use self::report::{Delivery, Report};

use crate::progress::Progress;
use crate::project::output::{Earlier, format_of, is_generated};
use crate::project::{Request, Source, write_output};
use crate::rules::Checker;

/// Writes a map that an editor will show.
pub fn site_map(
    sources: &[Source],
    request: &Request,
    output: &Path,
    progress: &Progress,
) -> Result<()> {
    let opened = Opened::for_editor(sources, request, progress)?;
    Map::draw(&opened, Some(output), progress)?.save(output)
}

pub fn extract_links(
    sources: &[Source],
    request: &Request,
    output: &Path,
    progress: &Progress,
) -> Result<()> {
    let opened = Opened::for_editor(sources, request, progress)?;
    Links::extract(&opened, Some(output), progress)?.save(output)
}

/// Never replaces an input, except a page that an earlier run generated.
fn save(
    path: &Path,
    inputs: &[Checker],
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let inputs = if Earlier::at(path) == Some(Earlier::Page) { &[] } else { inputs };
    write_output(path, Checker::projects(inputs), |file| write(file))
}
