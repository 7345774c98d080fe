//! Windows has no pipes that a program can open as files in its folder.

use std::io;
use std::path::Path;

use super::streams::{Incoming, Outgoing};

pub(crate) enum NamedPipes {}

impl NamedPipes {
    pub(crate) fn make(_read: &Path, _written: &Path) -> io::Result<(Self, Incoming)> {
        Err(io::Error::other("a manager for CMS needs Linux or macOS; on Windows, use WSL 2"))
    }

    pub(crate) fn is_connected(&self) -> bool {
        match *self {}
    }

    pub(crate) fn connect(&mut self) -> Option<Outgoing> {
        match *self {}
    }

    pub(crate) fn release(&mut self) {
        match *self {}
    }
}
