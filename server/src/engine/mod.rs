//! Runs each job for both fronts, and owns every write. Knows nothing of LSP or the command line.

pub mod check;
pub mod database;
pub mod documents;
pub mod fix;
mod guessed_root;
mod last_check;
mod likely_cause;
pub mod moving;
mod open;
mod output;
pub mod pack;
mod placement;
pub mod places;
mod planner;
mod project;
pub mod references;
mod settings;
mod stated;
pub mod stats;
mod symlinks;
pub mod web;
pub mod write;

pub use open::{lock, open};
pub use output::{Watched, format_of, require_summary_file, write_output};
pub use placement::{Placement, place, place_around};
pub use project::{Project, Request, Source};
pub use settings::{Settings, schema};
