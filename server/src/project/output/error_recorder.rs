//! A writer that remembers its failure, which libraries hide in errors of their own.

use std::io::{self, ErrorKind, Write};

pub struct ErrorRecorder<W> {
    writer: W,
    pub failure: Option<ErrorKind>,
}

impl<W> ErrorRecorder<W> {
    pub fn new(writer: W) -> Self {
        Self { writer, failure: None }
    }
}

impl<W: Write> Write for ErrorRecorder<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).inspect_err(|error| self.failure = Some(error.kind()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().inspect_err(|error| self.failure = Some(error.kind()))
    }
}
