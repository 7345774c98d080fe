//! Values that several formats state, and their bounds.

use std::path::Path;
use std::time::Duration;

use crate::Error;

/// A time from a file, which must be above zero and at most an hour.
pub(super) fn seconds(path: &Path, key: &str, value: f64) -> Result<Duration, Error> {
    if (0.001..=3600.0).contains(&value) {
        return Ok(Duration::from_secs_f64(value));
    }
    Err(Error::at(path)(format!("`{key}` is {value} s, but must be from 0.001 to 3600")))
}

/// A size from a file, which must be from 1 MiB to 1 TiB.
pub(super) fn mebibytes(path: &Path, key: &str, value: f64) -> Result<u64, Error> {
    if (1.0..=f64::from(1 << 20)).contains(&value) {
        return Ok(value.ceil() as u64);
    }
    Err(Error::at(path)(format!("`{key}` is {value} MiB, but must be from 1 to 1048576")))
}
