//! Where a site's files come from. Knows nothing of rules.

pub mod crawl;
mod disk;
mod git;
mod listed_names;
pub mod net;
mod overlay;
mod renames;
mod root;
pub mod store;
mod watcher;

pub use self::disk::{Disk, real_entry, real_location, relative_name, shown_name};
pub use self::git::{is_outside_version_control, repository_top};
pub use self::listed_names::as_listed;
pub use self::overlay::Overlay;
pub use self::root::{Access, Surroundings, project_folders};
pub use self::watcher::{Notice, Watcher};

pub use crate::config::normalise;
