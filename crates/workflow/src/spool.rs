//! Bytes that wait on disk, so that memory does not grow with the tests or the class.

use std::fs::File;
use std::io::{self, Write};

use whorl_runner::system;

/// Its file has no name, so even SIGKILL leaves nothing of it.
pub struct Spool {
    file: File,
    length: u64,
}

#[derive(Clone, Copy)]
pub struct Ticket {
    start: u64,
    length: usize,
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, length: 0 })
    }

    pub fn put(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<Ticket> {
        let bytes = bytes.as_ref();
        self.file.write_all(bytes)?;
        let ticket = Ticket { start: self.length, length: bytes.len() };
        self.length += bytes.len() as u64;
        Ok(ticket)
    }

    pub fn get(&self, ticket: Ticket) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; ticket.length];
        system::read_exact_at(&self.file, &mut bytes, ticket.start)?;
        Ok(bytes)
    }

    pub fn text(&self, ticket: Ticket) -> io::Result<String> {
        String::from_utf8(self.get(ticket)?).map_err(io::Error::other)
    }
}
