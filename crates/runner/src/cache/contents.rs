//! The list of an entry's files, by which one that was emptied or damaged is known.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

const FILE: &str = ".whorl-contents";
/// A larger file, such as a precompiled header, is checked by its length and time.
const MAX_HASHED_BYTES: u64 = 16 << 20;

#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Listed {
    name: OsString,
    bytes: u64,
    seal: Seal,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
enum Seal {
    Hash([u8; 32]),
    Modified(SystemTime),
}

impl Listed {
    fn read(folder: &Path, name: OsString) -> io::Result<Self> {
        let file = fs::File::open(folder.join(&name))?;
        let metadata = file.metadata()?;
        let seal = if metadata.len() <= MAX_HASHED_BYTES {
            Seal::Hash(blake3::Hasher::new().update_reader(file)?.finalize().into())
        } else {
            Seal::Modified(metadata.modified()?)
        };
        Ok(Self { name, bytes: metadata.len(), seal })
    }
}

/// Lists what a folder holds now, and returns the files' names.
pub(super) fn record(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut list = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder).map_err(io::Error::other)?;
            list.push(Listed::read(folder, name.into())?);
        }
    }
    let bytes = postcard::to_stdvec(&list).map_err(io::Error::other)?;
    fs::write(folder.join(FILE), with_checksum(&bytes))?;
    Ok(names(list))
}

/// The names of the listed files, if all of them are as they were.
pub(super) fn verify(folder: &Path) -> Option<Vec<PathBuf>> {
    let bytes = without_checksum(fs::read(folder.join(FILE)).ok()?)?;
    let list: Vec<Listed> = postcard::from_bytes(&bytes).ok()?;
    let is_intact =
        |listed: &Listed| Listed::read(folder, listed.name.clone()).is_ok_and(|now| now == *listed);
    list.iter().all(is_intact).then(|| names(list))
}

fn names(list: Vec<Listed>) -> Vec<PathBuf> {
    list.into_iter().map(|listed| listed.name.into()).collect()
}

pub(super) fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    [bytes, blake3::hash(bytes).as_bytes()].concat()
}

/// `None` if the checksum is wrong.
pub(super) fn without_checksum(mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    let checksum = bytes.split_off(bytes.len().checked_sub(blake3::OUT_LEN)?);
    (blake3::hash(&bytes) == checksum[..]).then_some(bytes)
}
