//! The names of cache entries.

use std::fmt::Debug;
use std::sync::LazyLock;

use crate::platform;
use crate::stamp::Stamp;

/// The name of a cache entry: a hash of all that the entry depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(blake3::Hash);

impl Key {
    /// Starts a key for one kind of entry. Each version of Whorl has keys of its own.
    pub fn new(kind: &str) -> Self {
        Self(blake3::hash(env!("CARGO_PKG_VERSION").as_bytes())).with_bytes(kind.as_bytes())
    }

    /// Starts a key for what Whorl's own code decides, such as a verdict. Two builds of one version
    /// may decide differently, so each executable has keys of its own.
    pub fn of_this_build(kind: &str) -> Self {
        static EXECUTABLE: LazyLock<Option<Stamp>> =
            LazyLock::new(|| Stamp::at(&platform::own_executable().ok()?));
        Self::new(kind).with(&*EXECUTABLE)
    }

    pub fn with_bytes(self, bytes: &[u8]) -> Self {
        Self(blake3::keyed_hash(self.0.as_bytes(), bytes))
    }

    /// A key that also depends on all that `value` shows of itself.
    pub fn with(self, value: &impl Debug) -> Self {
        self.with_bytes(format!("{value:?}").as_bytes())
    }

    pub(super) fn name(self) -> String {
        self.0.to_hex()[..32].to_owned()
    }
}
