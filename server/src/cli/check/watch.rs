//! Checks again whenever something changes that the last check looked at.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::cli::source::parse_source;
use crate::cli::terminal;
use crate::progress::Cancelled;
use crate::project::{Project, Request, Source};
use crate::rules::Checker;
use crate::site::Change;
use crate::source::{Notice, Overlay, Watcher, normalise};

/// A build writes many files; the check waits for a pause, but not for ever.
const PAUSE: Duration = Duration::from_millis(150);
const LONGEST_WAIT: Duration = Duration::from_secs(3);

pub(super) fn run(
    written_sources: &[OsString],
    output: Option<&Path>,
    mut request: Request,
    check: impl Fn(&Request, &[Checker]) -> Result<()>,
) -> Result<ExitCode> {
    let mut paths = Vec::new();
    for written in written_sources {
        match parse_source(written)? {
            Source::Path(path) if written != "-" => {
                paths.push(normalise(&request.folder.join(path)))
            }
            _ => bail!("--watch needs folders or files; a URL or standard input cannot be watched"),
        }
    }
    let sources: Vec<_> = paths.iter().cloned().map(Source::Path).collect();
    let (tell, notices) = mpsc::channel();
    let watcher = Arc::new(
        Watcher::new(move |notice| drop(tell.send(notice))).context("cannot watch files")?,
    );
    request.files = Arc::new(Overlay::new(watcher.clone()));
    paths.extend(request.config.iter().map(|named| request.folder.join(named)));
    paths.push(request.folder.join(crate::config::FILE_NAME));

    let mut last_error = None;
    loop {
        // Until a site opens, its root is known only from its settings.
        let configured = crate::project::Settings::load(&request.folder, &request)
            .map(|settings| settings.sites);
        let roots = configured.into_iter().flatten().filter_map(|site| site.site.root);
        let mut wanted: Vec<PathBuf> = paths.iter().cloned().chain(roots).collect();
        for path in &wanted {
            watcher.watch_above(path);
        }

        let opened =
            terminal::interruptible(|progress| crate::project::open(&sources, &request, progress))
                .and_then(Checker::of_each);
        let checkers = opened.as_deref().unwrap_or_default();
        let settings: Vec<PathBuf> =
            Checker::projects(checkers).flat_map(Project::settings_files).collect();
        for path in &settings {
            watcher.watch_above(path);
        }
        let checked = opened.is_ok().then(|| {
            // An error is not said twice, so one that is showing stays.
            if last_error.is_none() {
                clear_screen(output);
            }
            check(&request, checkers)
        });
        let error =
            opened.as_ref().err().or(checked.as_ref().and_then(|checked| checked.as_ref().err()));
        if error.is_some_and(|error| error.is::<Cancelled>()) {
            return Ok(ExitCode::from(130));
        }
        let error = error.map(|error| format!("{error:#}"));
        if error.is_none() || error != last_error {
            if let Some(error) = &error {
                terminal::error(error);
            }
            terminal::status("Watching for changes; Ctrl-C ends it");
        }
        last_error = error;

        wanted.push(request.folder.clone());
        let output = output.map(|path| normalise(&request.folder.join(path)));
        wait(&notices, |path| match checkers {
            _ if output.as_ref() == Some(path) => false,
            [] => {
                wanted.iter().any(|near| near.starts_with(path) || path.starts_with(near))
                    || path.ends_with(crate::config::FILE_NAME)
            }
            _ => {
                settings.contains(path) || checkers.iter().any(|checker| has_changed(checker, path))
            }
        })?;
    }
}

fn has_changed(checker: &Checker, path: &Path) -> bool {
    let mut builds = checker.builds.get().into_iter().flatten();
    checker.site().refresh(path) != Change::None || builds.any(|build| has_changed(build, path))
}

fn wait(notices: &Receiver<Notice>, matters: impl Fn(&PathBuf) -> bool) -> Result<()> {
    let is_news = |notice: &Notice| !matches!(notice, Notice::Changed(path) if !matters(path));
    notices.iter().find(is_news).context("the files are no longer watched")?;
    let start = Instant::now();
    let mut last = Instant::now();
    while start.elapsed() < LONGEST_WAIT
        && let Ok(notice) = notices.recv_timeout(PAUSE.saturating_sub(last.elapsed()))
    {
        if is_news(&notice) {
            last = Instant::now();
        }
    }
    Ok(())
}

fn clear_screen(output: Option<&Path>) {
    if terminal::has_colour(output) && io::stdout().is_terminal() {
        // A terminal that is gone shows nothing either way.
        let _ = io::stdout().write_all(b"\x1b[2J\x1b[H");
    }
}
