use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::common::Inputs;
use super::output::text_file;
use super::terminal;
use crate::config::{LinkOptions, MapOptions, ReportOptions, RuleOptions};
use crate::export::documents::{Delivery, Report};
use crate::project::Settings;
use crate::source::shown_name;

/// Write or mail one page with the status report, the site map and the links
#[derive(clap::Args)]
pub struct Arguments {
    /// Write the report to this file; may be repeated
    #[arg(short, long, value_name = "FILE", value_parser = text_file())]
    output: Vec<PathBuf>,

    /// Send the mail that a linkwright.toml asks for, although it was only found
    #[arg(long)]
    send_mail: bool,

    #[command(flatten)]
    report: Box<ReportOptions>,

    #[command(flatten)]
    rules: RuleOptions,

    #[command(flatten)]
    map: MapOptions,

    #[command(flatten)]
    links: Box<LinkOptions>,

    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { output, send_mail, report, rules, map, links, inputs } = arguments;
    let (sources, request) = inputs.read(|options| {
        options.documents.report = *report;
        options.documents.map = map;
        options.documents.links = *links;
        options.rules = rules;
    })?;
    let report = Report { files: output, sends_mail: send_mail };
    let opened = terminal::interruptible(|progress| report.open(&sources, &request, progress))?;
    let tell = |delivery: Delivery| {
        match delivery {
            Delivery::Print(page) => terminal::print(page)?,
            Delivery::Saved(path) => {
                terminal::status(&format!("Wrote {}", shown_name(path, &request.folder)))
            }
            Delivery::Mailed(recipients) => {
                terminal::status(&format!("Mailed the report to {recipients}"))
            }
        }
        Ok(())
    };
    terminal::interruptible(|progress| report.deliver(&opened, progress, tell))?;
    Settings::require_heeded(&sources, &request)?;
    Ok(ExitCode::SUCCESS)
}
