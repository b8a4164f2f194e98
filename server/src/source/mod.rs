//! Where a site's files come from. Knows nothing of rules.

pub mod crawl;
mod disk;
mod git;
mod listed_names;
mod overlay;
mod renames;
mod root;
mod watcher;

pub use disk::{Disk, real_entry, real_location, relative_name};
pub use git::is_outside_version_control;
pub use listed_names::as_listed;
pub use overlay::Overlay;
pub use root::{Access, Surroundings, project_folders};
pub use watcher::{Notice, Watcher};

pub use crate::config::normalise;
