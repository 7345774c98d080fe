//! Handing the corpus's tasks to any number of threads, with the result of one.
//!
//! Observations reach the corpus in the order of their cases, and each lets it plan a fixed number
//! of cases ahead. So a task depends on its number alone, and not on which cases have finished.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::corpus::{Corpus, Observation, Task};

/// A short lead lets each case build on the last few. It grows, so that many cores stay busy.
const LEAST_LEAD: u64 = 4;
const MOST_LEAD: u64 = 256;
const CASES_PER_LEAD: u64 = 128;

pub(super) struct Relay {
    state: Mutex<State>,
    has_planned: Condvar,
}

struct State {
    corpus: Corpus,
    planned: u64,
    learned: u64,
    tasks: BTreeMap<u64, Task>,
    early: BTreeMap<u64, Observation>,
}

/// A case's duty to report, which it meets when it is dropped. Later cases wait for that.
pub(super) struct Turn<'a> {
    relay: &'a Relay,
    number: u64,
    pub observation: Observation,
}

impl State {
    fn plan_ahead(&mut self) {
        let lead = (LEAST_LEAD + self.learned / CASES_PER_LEAD).min(MOST_LEAD);
        while self.planned < self.learned + lead {
            self.tasks.insert(self.planned, self.corpus.plan());
            self.planned += 1;
        }
    }
}

impl Relay {
    pub(super) fn new(corpus: Corpus) -> Self {
        let mut state = State {
            corpus,
            planned: 0,
            learned: 0,
            tasks: BTreeMap::new(),
            early: BTreeMap::new(),
        };
        state.plan_ahead();
        Self { state: Mutex::new(state), has_planned: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every number before it must be taken too, or this waits for ever.
    pub(super) fn take(&self, number: u64) -> (Task, Turn<'_>) {
        let waiting = self.has_planned.wait_while(self.state(), |state| state.planned <= number);
        let task = waiting.unwrap_or_else(PoisonError::into_inner).tasks.remove(&number);
        (
            task.unwrap_or(Task::Draw),
            Turn { relay: self, number, observation: Observation::default() },
        )
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let state = &mut *self.relay.state();
        state.early.insert(self.number, std::mem::take(&mut self.observation));
        while let Some(observation) = state.early.remove(&state.learned) {
            state.corpus.learn(observation);
            state.learned += 1;
            state.plan_ahead();
        }
        self.relay.has_planned.notify_all();
    }
}
