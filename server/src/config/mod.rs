//! Settings as plain types. Knows nothing of who uses them.
//!
//! Each option is declared once. A field's comment is its help text, on the command line and in
//! the schema.

mod check;
mod documents;
mod file;
mod filter;
mod markup;
mod network;
mod options;
mod pack;
mod paths;
pub mod pattern;
mod rules;
mod schema;
mod site;

pub use self::check::*;
pub use self::documents::*;
pub use self::file::{ConfigError, ConfigFile, Trust};
pub use self::filter::FilterOptions;
pub use self::network::*;
pub use self::options::Options;
pub use self::pack::*;
pub use self::paths::{is_web_url, normalise, require_below};
pub use self::pattern::Pattern;
pub use self::rules::{RuleOptions, Severity, WordOptions, Www};
pub use self::schema::Schema;
pub use self::site::*;

pub const FILE_NAME: &str = "linkwright.toml";
