use std::process::ExitCode;

use anyhow::Result;

use super::common::Inputs;
use super::output::Output;
use super::terminal;
use crate::config::{LinkFormat, LinkOptions};
use crate::export::documents::{Links, Opened};

/// Extract, filter and tidy a list of links
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    output: Output,

    /// The kind of list [default: by the output's extension, else text]
    #[arg(long)]
    format: Option<LinkFormat>,

    #[command(flatten)]
    links: LinkOptions,

    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { output, format, links, inputs } = arguments;
    let (sources, request) =
        inputs.read(|options| options.documents.links = LinkOptions { format, ..links })?;
    let output = output.file();
    let opened = terminal::interruptible(|progress| Opened::new(&sources, &request, progress))?;
    let links = terminal::interruptible(|progress| Links::extract(&opened, output, progress))?;
    match output {
        Some(path) => links.save(path).map(|()| terminal::wrote(path, &links.summary()))?,
        None => terminal::emit(None, [], |out| links.write(out))?,
    }
    links.changes().iter().for_each(|change| terminal::status(change));
    Ok(ExitCode::SUCCESS)
}
