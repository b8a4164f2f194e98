//! Site maps, link lists and reports.

mod links;
mod mail;
mod map;
mod opened;
mod reading;
mod report;
mod status;

use std::io::Write;
use std::path::Path;

use anyhow::Result;

pub use self::links::Links;
pub use self::map::Map;
pub use self::opened::Opened;
pub use self::report::{Delivery, Report};

use crate::project::output::{Earlier, format_of, is_generated};
use crate::project::write_output;
use crate::rules::Checker;

/// Never replaces an input, except a page that an earlier run generated.
fn save(
    path: &Path,
    inputs: &[Checker],
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let inputs = if Earlier::at(path) == Some(Earlier::Page) { &[] } else { inputs };
    write_output(path, Checker::projects(inputs), |file| write(file))
}
