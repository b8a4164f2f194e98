//! The kinds of file that are written.

use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Medium {
    Epub,
    Html,
}

impl Medium {
    pub fn of(output: &Path) -> Option<Self> {
        match output.extension()?.to_ascii_lowercase().to_str()? {
            "epub" => Some(Self::Epub),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

/// The kind of file that markup or CSS is written into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Epub,
    Html,
    /// An SVG image, which can load nothing, inside this many others.
    Svg(u8),
}

impl From<Medium> for Host {
    fn from(medium: Medium) -> Self {
        match medium {
            Medium::Epub => Self::Epub,
            Medium::Html => Self::Html,
        }
    }
}
