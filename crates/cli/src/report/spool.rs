//! Parts of a report that wait on disk, so that memory does not grow with the class.

use std::fs::File;
use std::io::{self, Write};

use whorl_runner::system;

pub(super) struct Spool {
    file: File,
    length: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Ticket {
    start: u64,
    length: usize,
}

impl Spool {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, length: 0 })
    }

    pub(super) fn put(&mut self, text: &str) -> io::Result<Ticket> {
        self.file.write_all(text.as_bytes())?;
        let ticket = Ticket { start: self.length, length: text.len() };
        self.length += text.len() as u64;
        Ok(ticket)
    }

    pub(super) fn get(&self, ticket: Ticket) -> io::Result<String> {
        let mut bytes = vec![0; ticket.length];
        system::read_exact_at(&self.file, &mut bytes, ticket.start)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    }
}
