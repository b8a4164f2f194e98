use std::mem::ManuallyDrop;
use std::process::ExitCode;

use anyhow::Result;

use super::common::Inputs;
use super::output::Output;
use super::terminal;
use crate::config::{MapFormat, MapOptions, SieveOptions};
use crate::export::documents::{Map, Opened};

/// Draw a site map: a page to explore, or a sitemap for search engines
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    output: Output,

    /// The kind of map [default: by the output's extension, else html]
    #[arg(long)]
    format: Option<MapFormat>,

    /// A page where visitors come in, as a path from the root [default: the index page]
    #[arg(long, value_name = "PAGE")]
    entry: Vec<String>,

    #[command(flatten)]
    map: MapOptions,

    #[command(flatten)]
    sieve: SieveOptions,

    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { output, format, entry, map, sieve, inputs } = arguments;
    let (sources, request) = inputs.read(|options| {
        options.documents.map = MapOptions { format, ..map };
        options.documents.links.sieve = sieve;
        options.rules.entry = entry;
    })?;
    let output = output.file();
    // Freeing a large site takes longer than letting the process end with it.
    let opened = terminal::interruptible(|progress| Opened::new(&sources, &request, progress))?;
    let opened = ManuallyDrop::new(opened);
    let map = terminal::interruptible(|progress| Map::draw(&opened, output, progress))?;
    let map = ManuallyDrop::new(map);
    match output {
        Some(path) => map.save(path).map(|()| terminal::wrote(path, &map.summary()))?,
        None => terminal::emit(None, [], |out| map.write(out))?,
    }
    Ok(ExitCode::SUCCESS)
}
