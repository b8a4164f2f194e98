//! Markdown as GitHub shows it, through the real binary.

mod cases;
mod fixing;
mod moving;
mod reading;
mod renaming;
mod sources;
#[path = "../support/mod.rs"]
pub mod support;

use support::Sandbox;

/// A site in one string, as the top of a repository.
pub fn repository(files: &str) -> Sandbox {
    let sandbox = Sandbox::new(files);
    git2::Repository::init(sandbox.root()).unwrap();
    sandbox
}
