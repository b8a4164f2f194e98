use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use super::common::Common;
use super::output::ListOutput;
use super::terminal;
use crate::export::database::StoredSites;
use crate::export::report::refs::{self, ListFormat, Reference};
use crate::progress::Progress;
use crate::project::{FileNames, Project};
use crate::refactor::{Place, places, references};
use crate::site::{Document, Reader};
use crate::text::count;

/// List the links to a page, anchor, folder or URL, or the links in a page
#[derive(clap::Args)]
pub struct Arguments {
    /// A page, page#anchor, folder or URL
    #[arg(required_unless_present = "from")]
    target: Option<String>,

    /// List the links in this page; with a TARGET, only those that lead there
    #[arg(long, value_name = "PAGE")]
    from: Option<String>,

    /// The folder or URL to search [default: the configured sites, else .]
    #[arg(long = "in", value_name = "SOURCE")]
    sources: Vec<OsString>,

    #[command(flatten)]
    output: ListOutput,

    #[command(flatten)]
    common: Common,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let request = arguments.common.request(|_| {})?;
    let sources = arguments.common.sources(&arguments.sources, &request)?;
    if let Some(stored) =
        terminal::with_progress(|progress| StoredSites::open(&sources, &request, progress))?
    {
        return list_stored(&stored, &arguments);
    }
    let (projects, found) = terminal::interruptible(|progress| {
        let projects = crate::project::open(&sources, &request, progress)?.leak();
        let found =
            projects.iter().map(|project| search(project, &arguments, &request.folder, progress));
        let found: Vec<_> = found.collect::<Result<_>>()?;
        anyhow::Ok((projects, found))
    })?;
    if let Some(page) = &arguments.from
        && found.iter().all(Option::is_none)
    {
        bail!("{page} is no page of the site");
    }
    let found: Vec<_> = found.into_iter().flatten().flatten().collect();
    terminal::emit(arguments.output.file(), &*projects, |out| {
        refs::write(&found, arguments.output.format(), out)
    })?;
    terminal::status(&tally(&found));
    Ok(ExitCode::SUCCESS)
}

/// JSON has each link's history. Text tells of the target that was asked about, and of those that fail.
fn list_stored(stored: &StoredSites, arguments: &Arguments) -> Result<ExitCode> {
    let found = stored.references(arguments.target.as_deref(), arguments.from.as_deref())?;
    let output = arguments.output.file();
    stored.require_other_file(output)?;
    if arguments.output.format() == ListFormat::Json {
        let list = serde_json::json!({"version": 1, "links": found});
        terminal::emit(output, [], |out| Ok(writeln!(out, "{list}")?))?;
    }
    let (found, histories): (Vec<_>, Vec<_>) =
        found.into_iter().map(|link| (link.reference, link.history)).unzip();
    if arguments.output.format() == ListFormat::Text {
        terminal::emit(output, [], |out| refs::write(&found, arguments.output.format(), out))?;
        let targets = found.iter().filter_map(|link| link.target.split('#').next());
        let mut histories: BTreeMap<_, _> = targets.zip(histories).collect();
        let is_only = histories.len() == 1;
        histories.retain(|_, history| history.failures > 0 || is_only);
        for (target, history) in &histories {
            terminal::status(&format!("{target}: {history}"));
        }
    }
    terminal::status(&format!("{}, from the database", tally(&found)));
    Ok(ExitCode::SUCCESS)
}

fn tally(found: &[Reference]) -> String {
    let files = found.chunk_by(|a, b| a.file == b.file).count();
    format!("{} in {}", count(found.len(), "link"), count(files, "file"))
}

/// `None` if the page of `--from` is not in this site.
fn search(
    project: &Project,
    arguments: &Arguments,
    folder: &Path,
    progress: &Progress,
) -> Result<Option<Vec<Reference>>> {
    let site = project.site();
    let names = FileNames::new(project.site(), folder);
    let target =
        arguments.target.as_ref().map(|target| places::parse(site, target, folder)).transpose()?;
    let describe = |document: &Document, links| refs::describe(document, links, &names);
    let Some(from) = &arguments.from else {
        return target
            .map(|target| references::links_to(site, &target, progress, describe))
            .transpose();
    };
    let Place::Local(path, _) = places::parse(site, from, folder)? else { return Ok(None) };
    let Some(page) = places::page_at(site, &path) else { return Ok(None) };
    let list = |document: &Document| {
        let leads_there = |&link: &usize| {
            target.as_ref().is_none_or(|target| target.holds(document, link).is_some())
        };
        describe(document, (0..document.targets.len()).filter(leads_there).collect())
    };
    Reader::new(site).open(page, list).map(Some).with_context(|| format!("cannot read {from}"))
}
