use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::common::Common;
use super::source::parse_source;
use super::terminal;
use crate::config::RuleOptions;
use crate::progress::Progress;
use crate::project::write::{Lock, OnFailure, Plan};
use crate::project::{self, Builds, Request, Source, Sources};
use crate::refactor::fix::{self, Pruning, Recipe, Restyling};
use crate::refactor::{Place, places};
use crate::rules::Checker;
use crate::rules::check::{prepare, require_pages};
use crate::site::{AnchorKey, Document, FileId, Kind, Reader};
use crate::source::Access;
use crate::text::{Span, count, printable};

/// Repair links: apply the safe fixes, or the changes that you ask for
#[derive(clap::Args)]
pub struct Arguments {
    /// Folders and files, or one FILE:LINE[:COLUMN] to list what can be done there
    #[arg(value_name = "PATH")]
    paths: Vec<OsString>,

    /// Show the changes and write nothing
    #[arg(long, alias = "dry-run")]
    diff: bool,

    /// Apply the action with this number at FILE:LINE[:COLUMN]
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["prune", "absolutize", "relativize", "retarget"])]
    pick: Option<usize>,

    /// Unwrap the certainly broken links that no safe fix repairs; --prune=remove takes their text too
    #[arg(long, value_name = "HOW", num_args = 0..=1, require_equals = true, default_missing_value = "unwrap")]
    prune: Option<Pruning>,

    /// Make links absolute, or root-relative if no site URL is known
    #[arg(long, conflicts_with = "relativize")]
    absolutize: bool,

    /// Make links within the site relative
    #[arg(long)]
    relativize: bool,

    /// Point every link to OLD (a page, page#anchor, folder or URL) at NEW
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], conflicts_with_all = ["only", "prune", "absolutize", "relativize"])]
    retarget: Vec<String>,

    /// Touch only the links to this page, page#anchor, folder or URL
    #[arg(long, value_name = "TARGET")]
    only: Option<String>,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut request =
        arguments.common.request(|options| options.rules = arguments.rules.clone())?;
    request.access = Access::Edit;
    if let [only] = &arguments.paths[..]
        && let Some(cursor) = Cursor::parse(only)
    {
        request.overrides.rules.hints = Some(true);
        return at_cursor(&cursor, &arguments, &request);
    }
    ensure!(
        arguments.pick.is_none(),
        "--pick needs one place, written as FILE:LINE or FILE:LINE:COLUMN"
    );
    let is_a_way =
        |path: &&OsString| (*path == "remove" || *path == "unwrap") && !Path::new(path).exists();
    if let Some(how) = arguments.prune.and(arguments.paths.iter().find(is_a_way)) {
        bail!("write --prune={}, with the equals sign", how.display());
    }
    let sources: Vec<Source> =
        arguments.paths.iter().map(|path| parse_source(path)).collect::<Result<_>>()?;
    let is_on_disk = |source: &Source| matches!(source, Source::Path(path) if path != "-");
    ensure!(sources.iter().all(is_on_disk), "`fix` changes files; name a folder or a file");

    let (projects, lock) = open(&sources, !arguments.diff, &request)?;
    let mut plan = terminal::with_progress(|progress| {
        let mut plan = Plan::default();
        for project in projects {
            if project.site().is_crawled() {
                continue;
            }
            if let Some(lock) = &lock {
                lock.remove_leftovers(project.site());
            }
            plan.extend(plan_for(&Checker::new(project)?, &arguments, &request.folder, progress)?);
        }
        anyhow::Ok(plan)
    })?;
    plan.require_no_breaks("Leave those files out with --exclude-path")?;
    let failures = match lock {
        Some(lock) => {
            terminal::uninterrupted(|| plan.apply(lock, OnFailure::SkipFile, &request.folder))?
        }
        None => {
            terminal::emit(None, [], |out| plan.write_diff(&request.folder, out))?;
            Vec::new()
        }
    };
    plan.left.iter().for_each(|note| terminal::warning(note));
    let verb = if arguments.diff { "Would make" } else { "Made" };
    terminal::status(&format!("{verb} {}", extent(&plan)));
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(ExitCode::SUCCESS)
}

/// "3 changes in 2 files".
pub(super) fn extent(plan: &Plan) -> String {
    format!("{} in {}", count(plan.changes(), "change"), count(plan.edits.len(), "file"))
}

fn open(
    sources: &[Source],
    writes: bool,
    request: &Request,
) -> Result<(Vec<project::Project>, Option<Lock>)> {
    terminal::with_progress(|progress| {
        if !writes {
            return Ok((project::open(sources, request, progress)?, None));
        }
        project::open_locked(sources, request, progress)
            .map(|(projects, lock)| (projects, Some(lock)))
    })
}

fn plan_for(
    checker: &Checker,
    arguments: &Arguments,
    folder: &Path,
    progress: &Progress,
) -> Result<Plan> {
    let project = &checker.project;
    let walk = project.site().walk(&project.selection);
    require_pages(project, &walk, folder)?;
    let documents = walk.files.iter().filter(|&&file| project.is_document(file));
    let (built, others): (Vec<_>, Vec<_>) = documents.partition(|&&file| project.is_output(file));
    let mut plan = Plan::default();
    if built.is_empty() || !others.is_empty() {
        let recipe = prepared(checker, arguments, folder, progress)?;
        plan = fix::plan(checker, &others, &recipe, folder, progress)?;
    }
    if !built.is_empty()
        && let Some(sources) = Sources::of(project)?
    {
        plan.extend(plan_for_output(checker, &built, &sources, arguments, folder, progress)?);
        plan.extend(plan_for_sources(sources, arguments, folder, progress)?);
    }
    for (_, output) in Builds::open(project, &walk, |_| false)?.fresh {
        let checker = Checker::new(output)?;
        let Some(sources) = Sources::of(&checker.project)? else { continue };
        let files = checker.project.documents();
        plan.extend(plan_for_output(&checker, &files, &sources, arguments, folder, progress)?);
    }
    Ok(plan)
}

/// The next build would undo an edit in its output, so the edits go where its links were written.
fn plan_for_output(
    checker: &Checker,
    files: &[FileId],
    sources: &Sources,
    arguments: &Arguments,
    folder: &Path,
    progress: &Progress,
) -> Result<Plan> {
    if sources.publication.is_none() {
        let Arguments { prune, absolutize, relativize, retarget, .. } = arguments;
        ensure!(
            prune.is_none() && !absolutize && !relativize && retarget.is_empty(),
            "only safe fixes can be made in these sources; to edit the built pages, leave out --sources"
        );
    } else if arguments.only.is_some() || !arguments.retarget.is_empty() {
        // These name places among the sources.
        return Ok(Plan::default());
    }
    let recipe = prepared(checker, arguments, folder, progress)?;
    fix::plan_in_sources(checker, files, sources, &recipe, folder, progress)
}

/// What `fix` would do in the project that a named output folder is built from.
fn plan_for_sources(
    sources: Sources,
    arguments: &Arguments,
    folder: &Path,
    progress: &Progress,
) -> Result<Plan> {
    let Some(publication) = sources.publication else { return Ok(Plan::default()) };
    let checker = Checker::new(sources.project)?;
    let mut files: Vec<_> = publication.files().map(|(file, _)| file).collect();
    files.retain(|&file| checker.site().is_read(file) && checker.site().has_links(file));
    files.sort_unstable_by_key(|&file| checker.site().path(file));
    fix::plan(&checker, &files, &prepared(&checker, arguments, folder, progress)?, folder, progress)
}

/// Gets what the fixes need, and says which to make.
fn prepared(
    checker: &Checker,
    arguments: &Arguments,
    folder: &Path,
    progress: &Progress,
) -> Result<Recipe> {
    let site = checker.site();
    let place = |written: Option<&String>| {
        written.map(|written| places::parse(site, written, folder)).transpose()
    };
    let style = match arguments {
        Arguments { absolutize: true, .. } => Some(Restyling::Absolutize),
        Arguments { relativize: true, .. } => Some(Restyling::Relativize),
        _ => None,
    };
    let recipe = Recipe {
        // A change of style or target does only that, unless more is asked for.
        safe_fixes: (style.is_none() && arguments.retarget.is_empty())
            || arguments.prune.is_some()
            || !arguments.rules.select.is_empty(),
        rule: None,
        prune: arguments.prune,
        style,
        only: place(arguments.only.as_ref().or(arguments.retarget.first()))?,
        retarget: place(arguments.retarget.get(1))?,
    };
    if let Some(new @ Place::Local(path, anchor)) = &recipe.retarget {
        let has = |name: &String| {
            places::page_at(site, path).is_some_and(|page| {
                site.lacking(page, |o| o.has_anchor(AnchorKey::new(name))).is_none()
            })
        };
        let file = site.locate(&site.root().join(path));
        let exists = file.is_some_and(|file| site.kind(file) != Kind::Missing);
        ensure!(exists && anchor.as_ref().is_none_or(has), "the new target {new} does not exist");
    }
    if arguments.absolutize && site.hosting.public_url().is_none() {
        progress.warn(
            "no site URL is known, so links become root-relative; set --site-url for absolute ones",
        );
    }
    for note in prepare(checker, progress)? {
        progress.warn(note);
    }
    Ok(recipe)
}

/// A place as the reports name it, counted from one.
struct Cursor {
    path: PathBuf,
    line: usize,
    column: Option<usize>,
}

impl Cursor {
    fn parse(written: &OsString) -> Option<Self> {
        let pattern = Regex::new(r"^(.+?):([1-9][0-9]*)(?::([1-9][0-9]*))?:?$").ok()?;
        let text = written.to_str()?;
        if Path::new(text).exists() || text.contains("://") {
            return None;
        }
        let parts = pattern.captures(text)?;
        let column = parts.get(3).and_then(|column| column.as_str().parse().ok());
        Some(Self { path: parts[1].into(), line: parts[2].parse().ok()?, column })
    }

    fn span(&self, text: &str) -> Option<Span> {
        let rope = ropey::Rope::from_str(text);
        let line = rope.get_line(self.line - 1)?;
        let start = rope.line_to_byte(self.line - 1);
        match self.column {
            Some(column) => Some(Span::at(start + line.try_char_to_byte(column - 1).ok()?)),
            None => Some(Span::new(start, start + line.len_bytes().saturating_sub(1))),
        }
    }
}

fn at_cursor(cursor: &Cursor, arguments: &Arguments, request: &Request) -> Result<ExitCode> {
    let sources = [Source::Path(cursor.path.clone())];
    let (mut projects, lock) =
        open(&sources, arguments.pick.is_some() && !arguments.diff, request)?;
    let checker = terminal::with_progress(|progress| {
        let checker = Checker::new(projects.remove(0))?;
        prepare(&checker, progress).map(|_| checker)
    })?;
    let project = &checker.project;
    let act = |document: &Document| {
        let span = cursor.span(document.text).context("the file has no such line or column")?;
        let mut actions = fix::actions_at(&checker, document, span);
        ensure!(!actions.is_empty(), "there is no finding and no link to change there");
        let Some(number) = arguments.pick else {
            let list = actions
                .iter()
                .zip(1..)
                .map(|(action, number)| format!("{number:>2}. {}\n", printable(&action.fix.title)));
            terminal::print(list.collect::<String>())?;
            terminal::status("Apply one with --pick NUMBER");
            return Ok(());
        };
        let most = actions.len();
        ensure!((1..=most).contains(&number), "--pick takes a number from 1 to {most} here");
        let fix = actions.remove(number - 1).fix;
        let title = fix.title.clone();
        let mut plan = fix::plan_one(fix, document, request)?;
        if let Some(refusal) = plan.settle_aliases(document.site).first() {
            bail!("{refusal}");
        }
        let Some(lock) = lock else {
            return terminal::emit(None, [], |out| plan.write_diff(&request.folder, out));
        };
        terminal::uninterrupted(|| plan.apply(lock, OnFailure::ChangeNothing, &request.folder))?;
        terminal::status(&title);
        Ok(())
    };
    let file = *project.selection.first().context("the file is in no site")?;
    ensure!(
        !project.is_output(file),
        "{} is built, and not edited; `linkwright check` names the place that wrote each broken link",
        cursor.path.display()
    );
    Reader::new(project.site())
        .open(file, act)
        .with_context(|| format!("cannot read {}", cursor.path.display()))??;
    Ok(ExitCode::SUCCESS)
}
