//! Results to standard output or a file; progress, warnings and logs to standard error.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;
use crate::project::{ErrorRecorder, Project};
use crate::text::printable;

/// A job that ends sooner shows no progress bar.
const LONG_RUN: Duration = Duration::from_millis(400);

/// Writes to `output`, else to standard output. A reader that stops reading is no failure.
pub fn emit<'a>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a Project>,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    if let Some(path) = output {
        return crate::project::write_output(path, inputs, |file| write(file));
    }
    let mut stdout = BufWriter::with_capacity(1 << 16, ErrorRecorder::new(io::stdout().lock()));
    let result = write(&mut stdout).and_then(|()| Ok(stdout.flush()?));
    if stdout.get_ref().failure == Some(ErrorKind::BrokenPipe) { Ok(()) } else { result }
}

/// Writes a whole result to standard output.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    emit(None, [], |out| Ok(out.write_all(text.as_ref())?))
}

/// Whether results that go to `output` may be coloured.
pub fn has_colour(output: Option<&Path>) -> bool {
    output.is_none() && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Runs a job, showing its warnings and, if it is long and there is a terminal, a progress bar.
pub fn with_progress<T>(job: impl FnOnce(&Arc<Progress>) -> T) -> T {
    let progress = &Arc::new(Progress::default());
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || show(progress, &ended));
        let _running = running;
        job(progress)
    })
}

/// As [`with_progress`], for a job that answers Ctrl-C by stopping early. A second Ctrl-C, or one
/// after the job, ends the program.
pub fn interruptible<T>(job: impl FnOnce(&Arc<Progress>) -> T) -> T {
    static CURRENT: parking_lot::Mutex<Option<Arc<Progress>>> = parking_lot::Mutex::new(None);
    // This fails only if the handler is there already.
    let _ = ctrlc::set_handler(|| match CURRENT.lock().take() {
        Some(progress) => progress.cancel(),
        None => std::process::exit(130),
    });
    with_progress(|progress| {
        *CURRENT.lock() = Some(progress.clone());
        let result = job(progress);
        *CURRENT.lock() = None;
        result
    })
}

/// Runs a job that is short and must not stop halfway, whatever signal asks for that. The program
/// is to end after it.
pub fn uninterrupted<T>(job: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    let hang_up = [signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let hang_up = [];
    for &signal in signal_hook::consts::TERM_SIGNALS.iter().chain(&hang_up) {
        // Without a handler the job is only as safe as it is from a kill.
        let _ = signal_hook::flag::register(signal, Arc::default());
    }
    job()
}

pub fn error(message: &str) {
    say(AnsiColor::Red.on_default(), "error: ", message);
}

pub fn warning(message: &str) {
    say(AnsiColor::Yellow.on_default(), "warning: ", message);
}

/// Tells what a file now holds.
pub fn wrote(file: &Path, summary: &str) {
    status(&format!("Wrote {}: {summary}", file.display()));
}

/// Tells how a job went, apart from its result.
pub fn status(message: &str) {
    say(Style::new(), "", message);
}

/// `LINKWRIGHT_LOG` names the level, such as `debug`.
pub fn start_logging() {
    let level = std::env::var("LINKWRIGHT_LOG").ok().and_then(|level| level.parse().ok());
    let logger = tracing_subscriber::fmt().with_writer(io::stderr);
    logger.with_max_level(level.unwrap_or(tracing::Level::WARN)).init();
}

fn say(style: Style, label: &str, message: &str) {
    let style = style.bold();
    let lines: Vec<_> = message.lines().map(printable).collect();
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}{}", lines.join("\n"));
}

fn show(progress: &Progress, ended: &mpsc::Receiver<()>) {
    let start = Instant::now();
    let mut bar = None::<ProgressBar>;
    loop {
        let is_running =
            ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout);
        if !is_running && let Some(bar) = bar.take() {
            bar.finish_and_clear();
        }
        for message in progress.take_warnings() {
            bar.as_ref().map_or_else(|| warning(&message), |bar| bar.suspend(|| warning(&message)));
        }
        if !is_running {
            return;
        }
        if start.elapsed() > LONG_RUN && io::stderr().is_terminal() {
            let bar = bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template(
                    "{msg} {wide_bar} {human_pos}/{human_len} {elapsed}",
                );
                ProgressBar::new(0).with_style(style.expect("the template is valid"))
            });
            let (stage, done, total) = progress.state();
            bar.set_message(stage);
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    }
}
