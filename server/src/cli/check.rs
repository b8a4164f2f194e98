mod watch;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::inputs::Inputs;
use super::output::Output;
use super::terminal;
use crate::config::{CheckFormat, CheckOptions, RuleOptions, Severity};
use crate::engine::{Project, Request};

use crate::report::{Outcome, Summary};
use crate::{engine, report};

/// Report broken links and other findings
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    output: Output,

    /// Also add a Markdown summary to the end of this file, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,

    /// Write all errors and warnings to the baseline, in place of failing on them
    #[arg(long)]
    update_baseline: bool,

    /// Check again whenever the site changes
    #[arg(short, long, conflicts_with_all = ["update_baseline", "summary"])]
    watch: bool,

    #[command(flatten)]
    rules: RuleOptions,

    #[command(flatten)]
    check: CheckOptions,

    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut request = arguments.inputs.common.request_with(|options| {
        (options.rules, options.check) = (arguments.rules.clone(), arguments.check.clone());
    })?;
    if arguments.watch {
        return watch::run(&arguments, request);
    }
    request.crawl.report = Some(engine::format_of(arguments.output.file()).unwrap_or_default());
    let sources = arguments.inputs.common.sources(&arguments.inputs.sources, &request)?;
    // Freeing a large site takes longer than letting the process end with it.
    let projects =
        terminal::interruptible(|progress| engine::open(&sources, &request, progress))?.leak();
    arguments.summary.iter().try_for_each(|path| engine::require_summary_file(path, projects))?;
    let outcome = std::mem::ManuallyDrop::new(check_and_report(&arguments, &request, projects)?);
    engine::Settings::require_heeded(&sources, &request)?;
    let Summary { errors, warnings, .. } = outcome.summary;
    let fails = errors > 0 || (warnings > 0 && projects[0].options.check.fails(Severity::Warning));
    Ok(ExitCode::from(u8::from(fails)))
}

fn check_and_report<'a>(
    arguments: &Arguments,
    request: &Request,
    projects: &'a [Project],
) -> Result<Outcome<'a>> {
    let (configured, output) = (&projects[0].options.check, arguments.output.file());
    let format = configured.format.or(engine::format_of(output));
    let options = &CheckOptions { format, ..configured.clone() };
    let folder = names_from(options, &request.folder);
    let outcome = terminal::interruptible(|progress| match arguments.update_baseline {
        true => engine::check::update_baseline(projects, &folder, progress),
        false => engine::check::check(projects, &folder, progress),
    })?;
    if let Some(file) = output {
        engine::check::require_no_loss(&outcome.summary, file)?;
    }
    terminal::emit(output, projects, |out| {
        report::write(&outcome, options, terminal::has_colour(output), out)
    })?;
    if let Some(file) = output {
        terminal::wrote(file, &outcome.summary.verdict());
    }
    if let Some(path) = &arguments.summary {
        let mut text = b"\n".to_vec();
        report::write(
            &outcome,
            &CheckOptions { format: Some(CheckFormat::Markdown), ..options.clone() },
            false,
            &mut text,
        )?;
        let appended = File::options()
            .create(true)
            .append(true)
            .open(path)
            .and_then(|mut file| file.write_all(&text));
        appended.with_context(|| format!("cannot write {}", path.display()))?;
    }
    outcome.summary.require_complete()?;
    Ok(outcome)
}

/// GitHub finds a file only by its path from the top of the repository, wherever a step runs.
fn names_from(options: &CheckOptions, current: &Path) -> PathBuf {
    let is_for_github = matches!(options.format, Some(CheckFormat::Github | CheckFormat::Sarif));
    let workspace =
        std::env::var_os("GITHUB_WORKSPACE").and_then(|path| dunce::canonicalize(path).ok());
    workspace
        .filter(|top| is_for_github && current.starts_with(top))
        .unwrap_or_else(|| current.to_owned())
}
