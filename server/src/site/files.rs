//! What a site needs from wherever its files are kept.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::text::Encoding;

/// A larger file is refused.
pub const LARGEST_FILE: u64 = 64 << 20;

/// The reason given for a file past [`LARGEST_FILE`].
pub fn too_large() -> String {
    format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20)
}

/// All of a stream, which is refused as a file would be.
pub fn read_within_limit(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match stream.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 {
        ..=LARGEST_FILE => Ok(bytes),
        _ => Err(io::Error::other(too_large())),
    }
}

/// All paths are absolute.
pub trait Files: Send + Sync {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    fn kind(&self, path: &Path) -> Kind;

    /// `buffer` is scratch space that callers reuse from one file to the next.
    fn read<'a>(&self, file: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Content<'a>>;

    /// The path with every symbolic link resolved.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }

    /// The files that the repository at `top` has in its index.
    fn tracked(&self, _top: &Path) -> BTreeSet<PathBuf> {
        BTreeSet::new()
    }

    /// The files below `folder` that version control saw renamed or deleted lately.
    fn renames(&self, _folder: &Path) -> Renames {
        Renames::default()
    }
}

/// Paths are from the folder that was asked about. Each other name comes with whether it is certain.
#[derive(Default)]
pub struct Renames {
    pub new_by_old: HashMap<PathBuf, (PathBuf, bool)>,
    pub old_by_new: HashMap<PathBuf, (PathBuf, bool)>,
    /// The paths that a file has left.
    pub vacated: HashSet<PathBuf>,
}

pub struct Entry {
    pub name: OsString,
    pub kind: Kind,
    pub is_link: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A symbolic link to a folder.
    LinkedFolder,
    /// A pipe, socket or device. Opening one could block for ever.
    Special,
    /// A symbolic link that leads nowhere, or in a circle.
    BrokenLink,
    #[default]
    Missing,
}

impl Kind {
    pub fn is_folder(self) -> bool {
        matches!(self, Self::Folder | Self::LinkedFolder)
    }

    /// Whether a server has something to send for it.
    pub fn is_served(self) -> bool {
        matches!(self, Self::File | Self::Special)
    }
}

pub enum Content<'a> {
    /// With the encoding that their server named, if one did.
    Bytes(&'a [u8], Option<&'static Encoding>),
    /// Already decoded, as an editor's buffer is.
    Text(Arc<str>),
}

impl Content<'_> {
    /// The text of a file that cannot declare an encoding, such as a script or a setting.
    pub fn plain_text(&self) -> String {
        match self {
            Self::Bytes(bytes, _) => {
                crate::text::decode(bytes, encoding_rs::UTF_8).text.into_owned()
            }
            Self::Text(text) => text.to_string(),
        }
    }
}
