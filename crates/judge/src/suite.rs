//! A problem's tests.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use whorl_runner::{FileBytes, Key};

use crate::{Error, Group, TestOptions};

const MAX_FILE_BYTES: u64 = 1 << 30;

/// An input or an answer. A file is read each time that it is needed.
#[derive(Clone)]
#[non_exhaustive]
pub enum Data {
    /// In a file of at most 1 GiB.
    File(PathBuf),
    /// In memory.
    Bytes(Arc<[u8]>),
}

impl Data {
    /// The text as if it had been saved as plain UTF-8 with LF line ends.
    pub fn load(&self) -> Result<Vec<u8>, Error> {
        self.load_raw().map(whorl_checker::normalise)
    }

    /// The bytes as they are.
    pub fn load_raw(&self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.to_vec()),
            Self::File(path) => FileBytes::open(path, MAX_FILE_BYTES)
                .map(FileBytes::into_vec)
                .map_err(|cause| Error::Data { path: path.clone(), cause }),
        }
    }
}

/// Shows no path, so that keys do not depend on where a package was unpacked.
impl fmt::Debug for Data {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Data")
    }
}

/// One test.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Test {
    /// Its name, such as `secret/07`.
    pub name: String,
    /// Its input.
    pub input: Data,
    /// Its answer. A stress test saves none where no reference could give one.
    pub answer: Option<Data>,
    /// Its own settings.
    pub options: TestOptions,
}

impl Test {
    /// A test with no settings of its own.
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input, answer, options: TestOptions::default() }
    }
}

/// Tests in their order, and how they are scored.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Suite {
    /// The tests.
    pub tests: Vec<Test>,
    /// Absent where a submission simply passes or fails.
    pub scoring: Option<Group>,
}

impl Suite {
    /// The score of a submission that passes every test, if there are scores.
    pub fn best_score(&self) -> Option<f64> {
        let root = self.scoring.as_ref()?;
        Some(root.grade(root, &self.tests, &vec![None; self.tests.len()]).maximum)
    }

    /// A hash of every test's content and settings. It reads all the files.
    pub fn key(&self) -> Result<Key, Error> {
        self.tests.iter().try_fold(Key::new("suite").with(&self.scoring), |key, test| {
            let mut data = [&test.input]
                .into_iter()
                .chain(&test.answer)
                .chain(test.options.files.iter().map(|(_, data)| data));
            data.try_fold(key.with(test), |key, data| Ok(key.with_bytes(&data.load_raw()?)))
        })
    }
}
