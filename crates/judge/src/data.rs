//! An input or an answer, in a file or in memory.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use whorl_runner::{FileBytes, Key};

use crate::Error;

const MAX_FILE_BYTES: u64 = 1 << 30;

/// A file is read each time that it is needed.
#[derive(Clone)]
pub enum Data {
    /// In a file of at most 1 GiB.
    File(PathBuf),
    /// In a file that had this hash. Loading it is an error once it has another.
    Sealed(PathBuf, Key),
    Bytes(Arc<[u8]>),
}

impl Data {
    /// The text as if it had been saved as plain UTF-8 with LF line ends.
    pub fn load(&self) -> Result<Vec<u8>, Error> {
        self.load_raw().map(whorl_checker::normalise)
    }

    /// The bytes as they are.
    pub fn load_raw(&self) -> Result<Vec<u8>, Error> {
        let (path, seal) = match self {
            Self::Bytes(bytes) => return Ok(bytes.to_vec()),
            Self::File(path) => (path, None),
            Self::Sealed(path, seal) => (path, Some(*seal)),
        };
        let bytes = FileBytes::open(path, MAX_FILE_BYTES)
            .map_err(|cause| Error::Data { path: path.clone(), cause })?;
        if seal.is_some_and(|seal| seal != hash(&bytes)) {
            return Err(whorl_runner::Error::Changed { path: path.clone() }.into());
        }
        Ok(bytes.into_vec())
    }

    /// In bytes. It is 0 for a file that cannot be read, whose loading then says why.
    pub fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(path) | Self::Sealed(path, _) => {
                path.metadata().map_or(0, |metadata| metadata.len())
            }
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Sealed(path, _) => Some(path),
            Self::Bytes(_) => None,
        }
    }

    pub(crate) fn key(&self) -> Result<Key, Error> {
        match self {
            Self::Sealed(_, seal) => Ok(*seal),
            _ => Ok(hash(&self.load_raw()?)),
        }
    }
}

fn hash(bytes: &[u8]) -> Key {
    Key::new("data").with_bytes(bytes)
}

/// Shows no path, so that keys do not depend on where a package was unpacked.
impl fmt::Debug for Data {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Data")
    }
}
