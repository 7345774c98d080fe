//! Asking running work to stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that all of its clones share. Once it is set, programs are stopped and calls return
/// [`crate::Error::Cancelled`].
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that Ctrl-C and SIGTERM set. A second such signal ends the process.
    pub fn on_signals() -> io::Result<Self> {
        let cancel = Self::default();
        crate::platform::set_on_interrupt(&cancel.0)?;
        Ok(cancel)
    }

    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
