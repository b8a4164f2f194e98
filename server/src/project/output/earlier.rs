//! Knows the files that an earlier run wrote, by how they start.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::marks::PAGE_START;
use super::marks::is_single_file;

/// A packed page shows what it is within this many bytes.
const PACK_START: usize = 1024;

/// Whether a page is a map, list or report that an earlier run wrote.
pub fn is_generated(text: &str) -> bool {
    // Version control may have changed the line ends.
    let mut lines = text.lines();
    PAGE_START.lines().all(|expected| lines.next() == Some(expected))
}

/// What an earlier run wrote.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Earlier {
    /// A map, list or report.
    Page,
    Pack,
}

impl Earlier {
    pub fn at(path: &Path) -> Option<Self> {
        let start = start_of(path);
        if is_generated(&String::from_utf8_lossy(&start)) {
            Some(Self::Page)
        } else {
            is_single_file(&start[..start.len().min(PACK_START)]).then_some(Self::Pack)
        }
    }
}

/// Empty for what is no regular file or cannot be read.
pub fn start_of(path: &Path) -> Vec<u8> {
    let length = PACK_START.max(PAGE_START.len() * 2);
    let mut start = Vec::new();
    if path.is_file() {
        start.reserve(length);
        let _ = File::open(path).and_then(|file| file.take(length as u64).read_to_end(&mut start));
    }
    start
}
