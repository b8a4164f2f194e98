use std::process::ExitCode;

use anyhow::Result;

use super::common::Inputs;
use super::terminal;
use crate::export::database::{self, Indexed};
use crate::project::Settings;
use crate::text::{count, printable};

/// Build or refresh the link database that --db names
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(Arguments { inputs }: Arguments) -> Result<ExitCode> {
    let (sources, request) = inputs.read(|_| {})?;
    let index = terminal::interruptible(|progress| database::index(&sources, &request, progress))?;
    let dropped = index.dropped_sites.iter();
    let dropped = dropped.map(|name| format!("{name}: dropped, as it is no longer configured"));
    let lines = index.sites.iter().flatten().flat_map(describe).chain(dropped);
    terminal::print(lines.map(|line| format!("{}\n", printable(&line))).collect::<String>())?;

    let faults = index.sites.iter().filter_map(|site| site.as_ref().err());
    let mut faults: Vec<_> = faults.map(|fault| format!("{fault:#}")).collect();
    if let Err(fault) = Settings::require_heeded(&sources, &request) {
        faults.push(format!("{fault:#}"));
    }
    if index.was_interrupted {
        faults.push("interrupted; what was indexed so far is kept".to_owned());
    }
    for fault in &faults {
        terminal::error(fault);
    }
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(2) })
}

fn describe(Indexed { name, pages, links, dropped, notes }: &Indexed) -> Vec<String> {
    let mut totals = format!("{name}: {}, {}", count(*pages, "page"), count(*links, "link"));
    if *dropped > 0 {
        totals += &format!(", {} dropped", count(*dropped, "page"));
    }
    [totals].into_iter().chain(notes.iter().map(|note| format!("  {note}"))).collect()
}
