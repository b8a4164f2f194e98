//! What every step of packing reads.

use super::assets::Assets;
use super::{Contents, Library, Medium, Neighbours};
use crate::config::PackOptions;
use crate::progress::Progress;

/// One document in the making.
pub struct PackJob<'a> {
    pub library: &'a Library<'a>,
    pub contents: &'a Contents,
    pub neighbours: &'a Neighbours,
    pub options: &'a PackOptions,
    pub medium: Medium,
    pub modified: jiff::Timestamp,
    pub assets: Assets,
    pub progress: &'a Progress,
}

impl PackJob<'_> {
    pub(super) fn writes_map(&self) -> bool {
        self.options.write_map.is_some()
    }
}
