//! Against a clock, only half of the workers may be on long cases, so that small ones go on beside them.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) struct LongRuns(Mutex<State>);

struct State {
    free: usize,
    /// The index of each, and its number among the blind cases.
    waiting: VecDeque<(u64, u64)>,
}

/// The right to take long, until it is dropped.
pub(crate) struct Slot<'a>(&'a LongRuns);

impl LongRuns {
    pub(crate) fn new(jobs: usize, has_deadline: bool) -> Self {
        let free = if has_deadline { (jobs / 2).max(1) } else { jobs };
        Self(Mutex::new(State { free, waiting: VecDeque::new() }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn slot(&self) -> Option<Slot<'_>> {
        let mut state = self.state();
        state.free = state.free.checked_sub(1)?;
        Some(Slot(self))
    }

    pub(crate) fn put_off(&self, index: u64, blind: u64) {
        self.state().waiting.push_back((index, blind));
    }

    /// The case that has waited longest, if a slot is free for it.
    pub(crate) fn next_waiting(&self) -> Option<(u64, u64, Slot<'_>)> {
        let mut state = self.state();
        let free = state.free.checked_sub(1)?;
        let (index, blind) = state.waiting.pop_front()?;
        state.free = free;
        Some((index, blind, Slot(self)))
    }

    /// The indices of the cases that never had their turn.
    pub(crate) fn left_over(&self) -> Vec<u64> {
        self.state().waiting.iter().map(|(index, _)| *index).collect()
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.0.state().free += 1;
    }
}
