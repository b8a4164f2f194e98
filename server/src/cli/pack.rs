use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::common::Inputs;
use super::terminal;
use crate::config::PackOptions;
use crate::export::pack::job;
use crate::text::count;

/// Pack a site into one offline document, EPUB or HTML
#[derive(clap::Args)]
pub struct Arguments {
    /// The document to write, whose name ends in .epub or .html
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    options: PackOptions,

    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(Arguments { output, options, inputs }: Arguments) -> Result<ExitCode> {
    let (sources, request) = inputs.read(|all| all.documents.pack = options)?;
    let packed =
        terminal::interruptible(|progress| job::pack(&sources, &request, &output, progress))?;
    let pages = count(packed.pages, "page");
    let resources = count(packed.resources, "resource");
    let mut summary = format!("Packed {pages} and {resources} into {}", output.display());
    if packed.unresolved > 0 {
        summary += &format!("; {} not packed", count(packed.unresolved, "linked URL"));
    }
    terminal::status(&summary);
    Ok(ExitCode::SUCCESS)
}
