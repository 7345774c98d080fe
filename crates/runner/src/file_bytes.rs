//! Reading a whole file, within a limit.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use crate::stamp::Stamp;

/// A copy of a file's bytes. A mapping would be quicker, but ends the process with SIGBUS when
/// someone truncates the file.
#[derive(Debug)]
pub struct FileBytes(Vec<u8>);

impl FileBytes {
    /// Reads a file or a pipe. It is an error if that has more than `limit` bytes, or changes while
    /// it is read.
    pub fn open(path: &Path, limit: u64) -> io::Result<Self> {
        let file = File::open(path)?;
        let before = file.metadata()?;
        if before.len() > limit {
            return Err(too_large(limit));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(before.len() as usize + 1)?;
        crate::platform::prefer_huge_pages(bytes.spare_capacity_mut());
        let read = Self::read_into(bytes, &file, limit)?;
        if before.is_file() && Stamp::of(&file.metadata()?) != Stamp::of(&before) {
            return Err(io::Error::other("it changed while it was read"));
        }
        Ok(read)
    }

    /// Reads a stream to its end, with the same refusal.
    pub fn read(stream: impl Read, limit: u64) -> io::Result<Self> {
        Self::read_into(Vec::new(), stream, limit)
    }

    fn read_into(mut bytes: Vec<u8>, stream: impl Read, limit: u64) -> io::Result<Self> {
        if stream.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
            return Err(too_large(limit));
        }
        Ok(Self(bytes))
    }

    pub fn into_vec(self) -> Vec<u8> {
        self.0
    }
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("larger than the limit of {} MiB", limit >> 20))
}

impl Deref for FileBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}
