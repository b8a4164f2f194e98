//! Shows a plan without carrying it out.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::{FileEdit, Plan};
use crate::source::{Disk, relative_name};
use crate::text;

impl Plan {
    /// The changes as a unified diff.
    pub fn write_diff(&self, folder: &Path, out: &mut dyn Write) -> Result<()> {
        let name = |path: &Path| text::printable(&relative_name(path, folder)).into_owned();
        let diff = |old: &str, new: &str, old_name: &str, new_name: &str| {
            let mut config = similar::TextDiff::configure();
            let diff = config.timeout(std::time::Duration::from_secs(1)).diff_lines(old, new);
            diff.unified_diff().header(old_name, new_name).to_string()
        };
        for edits in self.edits.chunks(256) {
            let of_file = |edit: &FileEdit| {
                let old = format!("a/{}", name(&edit.path));
                let new = format!("b/{}", name(&edit.path));
                edit.with_text(&Disk, |_, text| {
                    diff(text, &text::apply(text, &edit.edits), &old, &new)
                })
            };
            for diff in edits.par_iter().map(of_file).collect::<Result<Vec<_>>>()? {
                out.write_all(diff.as_bytes())?;
            }
        }
        for (from, to) in &self.moves {
            writeln!(out, "rename from {}\nrename to {}", name(from), name(to))?;
        }
        for (path, text) in &self.new_files {
            out.write_all(diff("", text, "/dev/null", &format!("b/{}", name(path))).as_bytes())?;
        }
        Ok(())
    }
}
