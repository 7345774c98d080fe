//! Saving time on a program that ends on no test.
//!
//! Beside other runs a program gets twice its limit, in case they slow it. Until it has ended on some
//! test, only the first gets that. The others are stopped at the limit, and run again if it ever ends.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use whorl_runner::Limits;

use crate::judge::limits_beside_others;
use crate::{Judgement, Verdict};

/// For the reason of every test, where runs that were cut short stand.
pub(crate) const CAVEAT: &str =
    "; it ended on no test, so all but the first were stopped at the limit (-j 1 times each alone)";

pub(crate) struct Endless {
    /// `None` where every test gets its full time.
    limits: Option<Limits>,
    first_test: usize,
    has_ended: AtomicBool,
}

impl Endless {
    pub(crate) fn new(limits: Option<Limits>, first_test: usize) -> Self {
        Self { limits, first_test, has_ended: AtomicBool::new(false) }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended.load(Relaxed)
    }

    pub(crate) fn stops_at_limit(&self, test: usize) -> bool {
        self.limits.is_some() && test != self.first_test && !self.has_ended()
    }

    /// Returns whether the run was cut short, and so stands only if the program never ends.
    pub(crate) fn note(&self, judgement: &Judgement, stops_at_limit: bool) -> bool {
        let Some(limits) = self.limits else { return false };
        let was_stopped = judgement.verdict == Verdict::TimeLimitExceeded
            && judgement.usage.cpu > limits_beside_others(limits, stops_at_limit).cpu;
        self.has_ended.fetch_or(!was_stopped, Relaxed);
        was_stopped && stops_at_limit
    }
}
