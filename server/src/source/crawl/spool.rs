//! The bodies of a crawl: in memory, and past a size in one temporary file that vanishes with the
//! process.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};
use foldhash::HashMap;

use crate::site::{Content, Entry, Files, Kind};
use crate::text::Encoding;

/// A small site needs no file.
const MOST_IN_MEMORY: usize = 4 << 20;
/// Where the file cannot be written, a crawl still goes this far.
const MOST_WITHOUT_FILE: usize = 256 << 20;

const NO_ROOM: &str =
    "cannot keep the crawled pages in the temporary folder; free some space there, or set TMPDIR";

#[derive(Default)]
pub struct Spool {
    in_memory: usize,
    file: Option<File>,
    bodies: HashMap<Box<str>, (Stored, Option<&'static Encoding>)>,
    faults: HashMap<Box<str>, String>,
}

enum Stored {
    InMemory(Vec<u8>),
    InFile { start: u64, length: usize },
}

impl Spool {
    pub fn add(&mut self, address: &str, body: Vec<u8>) -> Result<()> {
        let in_memory = self.in_memory + body.capacity();
        let written = (in_memory > MOST_IN_MEMORY).then(|| self.write(&body));
        let stored = match written {
            Some(Ok(stored)) => stored,
            Some(Err(error)) if in_memory > MOST_WITHOUT_FILE => {
                return Err(error).context(NO_ROOM);
            }
            _ => {
                self.in_memory = in_memory;
                Stored::InMemory(body)
            }
        };
        self.bodies.insert(address.into(), (stored, None));
        Ok(())
    }

    fn write(&mut self, body: &[u8]) -> io::Result<Stored> {
        let file = match &mut self.file {
            Some(file) => file,
            empty => empty.insert(tempfile::tempfile()?),
        };
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(body).map(|()| Stored::InFile { start, length: body.len() })
    }

    pub(super) fn set_encoding(&mut self, address: &str, encoding: Option<&'static Encoding>) {
        if let Some(body) = self.bodies.get_mut(address) {
            body.1 = encoding;
        }
    }

    pub(super) fn set_fault(&mut self, address: &str, fault: String) {
        self.faults.insert(address.into(), fault);
    }

    pub(super) fn load<'a>(
        &self,
        address: &str,
        buffer: &'a mut Vec<u8>,
    ) -> io::Result<Option<Content<'a>>> {
        let Some((stored, encoding)) = self.bodies.get(address) else { return Ok(None) };
        match (stored, &self.file) {
            (Stored::InMemory(body), _) => buffer.clone_from(body),
            (&Stored::InFile { start, length }, Some(file)) => {
                buffer.resize(length, 0);
                read_at(file, buffer, start)?;
            }
            (_, None) => return Ok(None),
        }
        Ok(Some(Content::Bytes(buffer, *encoding)))
    }
}

/// Moves no shared cursor, so that all cores can read at once.
#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], start: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, start)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], start: u64) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, buffer, start)?;
    if read == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

impl Files for Spool {
    fn list(&self, _: &Path) -> io::Result<Vec<Entry>> {
        Ok(Vec::new())
    }

    fn kind(&self, path: &Path) -> Kind {
        if self.bodies.contains_key(&*path.to_string_lossy()) { Kind::File } else { Kind::Missing }
    }

    fn read<'a>(&self, file: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Content<'a>> {
        let address = file.to_string_lossy();
        if let Some(fault) = self.faults.get(&*address) {
            return Err(io::Error::other(fault.clone()));
        }
        self.load(&address, buffer)?.ok_or_else(|| io::Error::other("its body was not downloaded"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bodies_that_spill_to_the_file_read_back_the_same() {
        let mut spool = Spool { in_memory: MOST_IN_MEMORY - 5, ..Spool::default() };
        let mut buffer = Vec::new();
        for round in [["first", "a second"], ["3", "the fourth"]] {
            for body in &round {
                spool.add(body, body.as_bytes().to_vec()).unwrap();
            }
            for body in round.iter().rev() {
                spool.load(body, &mut buffer).unwrap();
                assert_eq!(buffer, body.as_bytes());
            }
        }
        assert!(spool.file.is_some());
    }
}
