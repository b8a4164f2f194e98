//! No generator: the files are served as they lie.

use std::path::Path;

use super::Generator;
use crate::site::Files;

pub struct NoGenerator;

impl NoGenerator {
    /// Any folder can be served.
    pub(super) fn recognise(_root: &Path, _files: &dyn Files) -> Option<Box<dyn Generator>> {
        Some(Box::new(Self))
    }
}

impl Generator for NoGenerator {}
