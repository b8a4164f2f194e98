//! The kinds of file that are written.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Medium {
    Epub,
    Html,
}

/// The kind of file that markup or CSS is written into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    Epub,
    Html,
    /// An SVG image, which can load nothing, inside this many others.
    Svg(u8),
}

impl From<Medium> for Carrier {
    fn from(medium: Medium) -> Self {
        match medium {
            Medium::Epub => Self::Epub,
            Medium::Html => Self::Html,
        }
    }
}
