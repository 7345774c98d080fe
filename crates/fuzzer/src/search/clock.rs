//! The time that a search has used. Building a program is not searching, and stops the clock.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) struct Clock(Mutex<State>);

struct State {
    used: Duration,
    since: Instant,
    pauses: usize,
}

/// The clock goes on when the last of these is dropped.
pub(crate) struct Pause<'a>(&'a Clock);

impl Clock {
    pub(crate) fn start() -> Self {
        Self(Mutex::new(State { used: Duration::ZERO, since: Instant::now(), pauses: 0 }))
    }

    fn updated(&self) -> MutexGuard<'_, State> {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        let passed = now - std::mem::replace(&mut state.since, now);
        if state.pauses == 0 {
            state.used += passed;
        }
        state
    }

    pub(crate) fn used(&self) -> Duration {
        self.updated().used
    }

    pub(crate) fn pause(&self) -> Pause<'_> {
        self.updated().pauses += 1;
        Pause(self)
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        self.0.updated().pauses -= 1;
    }
}
