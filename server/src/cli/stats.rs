use std::process::ExitCode;

use anyhow::Result;

use super::common::Inputs;
use super::output::ListOutput;
use super::terminal;
use crate::export::database::StoredSites;
use crate::export::report::stats::Stats;
use crate::site::Retention;

/// Count links per page, inbound links, click depth, orphans and hosts
#[derive(clap::Args)]
pub struct Arguments {
    /// A page where visitors come in, as a path from the root [default: the index page]
    #[arg(long, value_name = "PAGE")]
    entry: Vec<String>,

    /// How many entries of each list to show; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,

    #[command(flatten)]
    output: ListOutput,

    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (sources, mut request) =
        arguments.inputs.read(|options| options.rules.entry = arguments.entry.clone())?;
    request.retention = Retention::Graph;
    let (projects, stats) = terminal::interruptible(|progress| {
        if let Some(stored) = StoredSites::open(&sources, &request, progress)? {
            stored.require_other_file(arguments.output.file())?;
            return Ok((&mut [][..], stored.stats()?));
        }
        let projects = crate::project::open(&sources, &request, progress)?.leak();
        let mut all = Stats::default();
        for project in &*projects {
            crate::export::stats::add(&mut all, project, &request.folder, progress)?;
            project.notes.iter().for_each(|note| progress.warn(note));
        }
        anyhow::Ok((projects, all))
    })?;
    terminal::emit(arguments.output.file(), &*projects, |out| {
        stats.write(arguments.output.format(), arguments.top, out)
    })?;
    Ok(ExitCode::SUCCESS)
}
