//! How far a job is, and whether to stop it. The job writes; a front looks now and then.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::Mutex;

#[derive(Default)]
pub struct Progress {
    stage: Mutex<&'static str>,
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
    warnings: Mutex<Vec<Warning>>,
}

pub struct Warning {
    pub text: String,
    /// If so, every job under the same settings repeats it.
    pub is_about_settings: bool,
}

/// The error of a job that was asked to stop.
#[derive(Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Progress {
    /// Starts a stage, named as in "Checking".
    pub fn begin(&self, stage: &'static str, total: usize) {
        *self.stage.lock() = stage;
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    /// For a stage that finds its work as it goes.
    pub fn grow(&self, steps: usize) {
        self.total.fetch_add(steps, Relaxed);
    }

    pub fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    /// The stage, its steps done, and its steps in all.
    pub fn state(&self) -> (&'static str, usize, usize) {
        (*self.stage.lock(), self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// Tells the user something while the job goes on.
    pub fn warn(&self, warning: impl Into<String>) {
        self.warnings.lock().push(Warning { text: warning.into(), is_about_settings: false });
    }

    pub fn warn_of_settings(&self, warning: impl Into<String>) {
        self.warnings.lock().push(Warning { text: warning.into(), is_about_settings: true });
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.take_typed_warnings().into_iter().map(|warning| warning.text).collect()
    }

    pub fn take_typed_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings.lock())
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Clears a request to stop, once a stage has honoured it and what it found is still wanted.
    pub fn resume(&self) {
        self.is_cancelled.store(false, Relaxed);
    }

    pub fn proceed(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}
