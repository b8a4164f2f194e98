//! Files as they lay before a move that has been made, so that it is planned like any other.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::site::{Content, Entry, Files, Kind};

/// The old path and the new, both absolute.
pub type Move = (PathBuf, PathBuf);

pub struct Unmoved {
    now: Arc<dyn Files>,
    moves: Vec<Move>,
}

impl Unmoved {
    pub fn new(now: Arc<dyn Files>, moves: Vec<Move>) -> Self {
        Self { now, moves }
    }

    /// Where what was at `path` is now. An error if only the move put something there.
    fn place_of(&self, path: &Path) -> io::Result<PathBuf> {
        let place = path_after(path, &self.moves);
        if place == path && self.moves.iter().any(|(_, new)| path.starts_with(new)) {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(place)
    }
}

impl Files for Unmoved {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = self.now.list(&self.place_of(folder)?)?;
        entries.retain(|entry| self.place_of(&folder.join(&entry.name)).is_ok());
        for (old, new) in &self.moves {
            if old.parent() == Some(folder)
                && let Some(name) = old.file_name()
            {
                entries.push(Entry { name: name.to_owned(), kind: self.now.kind(new) });
            }
        }
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> Kind {
        self.place_of(path).map_or(Kind::Missing, |place| self.now.kind(&place))
    }

    fn read<'a>(&self, file: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Content<'a>> {
        self.now.read(&self.place_of(file)?, buffer)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.now.real_path(&self.place_of(path)?)?;
        let back: Vec<_> = self.moves.iter().map(|(old, new)| (new.clone(), old.clone())).collect();
        Ok(path_after(&real, &back))
    }
}

/// Where `path` is once the moves are made.
pub fn path_after(path: &Path, moves: &[Move]) -> PathBuf {
    for (old, new) in moves {
        if let Ok(inside) = path.strip_prefix(old) {
            return new.iter().chain(inside).collect();
        }
    }
    path.to_owned()
}
