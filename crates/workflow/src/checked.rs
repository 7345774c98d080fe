//! What `verify` has seen of one submission.

use std::time::Duration;

use whorl_judge::{Outcome, Results};

use crate::batch::Entry;

/// One submission against what the package expects of it.
pub struct Checked {
    pub entry: Entry,
    /// Its outcome, or why it was not run.
    pub outcome: Result<Outcome, String>,
    pub breach: Option<String>,
    pub reused: bool,
    /// Its slowest run, which may be one that was given more time to see how much it needs.
    pub peak: Option<Peak>,
}

impl Checked {
    pub fn results(&self) -> Option<&Results> {
        self.outcome.as_ref().ok()?.results()
    }
}

/// A submission's slowest run on some tests.
#[derive(Clone, Copy, Default)]
pub struct Peak {
    pub cpu: Duration,
    /// That as a share of its time limit.
    pub share: f64,
    /// Whether it was stopped, and would have taken longer.
    pub was_stopped: bool,
}
