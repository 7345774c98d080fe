//! Reading a file without copying it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::Mmap;

/// Smaller files are read, which is as fast and works for pipes too.
const MAP_FROM_BYTES: u64 = 1 << 20;

/// A file's bytes, mapped if it is large. The file must not be changed while they are in use.
#[derive(Debug)]
pub struct FileBytes(Storage);

#[derive(Debug)]
enum Storage {
    Mapped(Mmap),
    Read(Vec<u8>),
}

impl FileBytes {
    /// Opens a file or a pipe, and refuses one with more than `limit` bytes.
    pub fn open(path: &Path, limit: u64) -> io::Result<Self> {
        let file = File::open(path)?;
        match file.metadata()?.len() {
            length if length > limit => Err(too_large(limit)),
            // SAFETY: the mapping is read-only, and the type's contract excludes a writer.
            MAP_FROM_BYTES.. => Ok(Self(Storage::Mapped(unsafe { Mmap::map(&file)? }))),
            _ => Self::read(file, limit),
        }
    }

    /// Reads a stream to its end, with the same refusal.
    pub fn read(stream: impl Read, limit: u64) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(1024);
        if stream.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
            return Err(too_large(limit));
        }
        Ok(Self(Storage::Read(bytes)))
    }

    /// The bytes, owned.
    pub fn into_vec(self) -> Vec<u8> {
        match self.0 {
            Storage::Mapped(map) => map.to_vec(),
            Storage::Read(bytes) => bytes,
        }
    }
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("larger than the limit of {} MiB", limit >> 20))
}

impl Deref for FileBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Mapped(map) => map,
            Storage::Read(bytes) => bytes,
        }
    }
}
