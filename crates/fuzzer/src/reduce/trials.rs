//! Having candidates tried, several at a time, with the result of trying them one by one.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

/// The total size of all candidates that one search may build, beyond a multiple of its input.
const BUDGET_BYTES: usize = 40 << 20;
const BUDGET_IN_INPUTS: usize = 40;
const COST_OF_A_CANDIDATE: usize = 100;

/// What the caller's test says of a candidate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trial {
    /// It fails as the original does.
    Fails,
    /// It does not.
    Passes,
    /// End the search with the best so far.
    Stop,
}

/// A test that can work on several candidates at once. The search goes on as if each were to pass,
/// and takes back what it started after one that fails, so its result does not depend on the width.
pub trait Trials {
    /// How many candidates may be under way.
    fn width(&self) -> usize;
    /// Begins to test a candidate.
    fn start(&mut self, input: Vec<u8>);
    /// Waits for the oldest one under way.
    fn finish(&mut self) -> Trial;
    /// Drops all that are under way.
    fn abandon(&mut self);
    /// How many tests may be spent on chance once no single edit helps.
    fn spare_tries(&self) -> usize;
    /// Asked when the search has built as many bytes as it may: whether it gets more.
    fn goes_on(&mut self) -> bool {
        false
    }
    /// Numbers that the failure may have to do with, such as a program's constants.
    fn constants(&self) -> &[i128] {
        &[]
    }
}

/// What has been tried, and what may still be.
pub(crate) struct Attempts<'a> {
    pub trials: &'a mut dyn Trials,
    tried: HashSet<u64>,
    /// Counted in bytes, not seconds, so that the result does not depend on the machine.
    budget: usize,
    is_stopped: bool,
}

struct Started<T> {
    candidate: T,
    hash: u64,
    budget_left: usize,
}

impl<'a> Attempts<'a> {
    pub(crate) fn new(trials: &'a mut dyn Trials) -> Self {
        Self { trials, tried: HashSet::new(), budget: 0, is_stopped: false }
    }

    /// Starts the budget of a search from `input`.
    pub(crate) fn allow_for(&mut self, input: &[u8]) {
        self.budget = BUDGET_BYTES + BUDGET_IN_INPUTS * input.len();
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.budget == 0 || self.is_stopped
    }

    /// The first of at most `tries` new candidates that fails. Each is charged as `bytes`, also a
    /// `None`, which is one that was built in vain.
    pub(crate) fn first_failing<T>(
        &mut self,
        mut candidates: impl Iterator<Item = Option<(T, Vec<u8>)>>,
        bytes: usize,
        mut tries: usize,
    ) -> Option<T> {
        let mut under_way = VecDeque::new();
        loop {
            while under_way.len() < self.trials.width().max(1) && tries > 0 && !self.is_spent() {
                let Some(built) = candidates.next() else {
                    tries = 0;
                    break;
                };
                self.budget = self.budget.saturating_sub(bytes + COST_OF_A_CANDIDATE);
                if self.budget == 0 && self.trials.goes_on() {
                    self.budget = BUDGET_BYTES;
                }
                let Some((candidate, input)) = built else { continue };
                let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&input);
                if self.tried.insert(hash) {
                    self.trials.start(input);
                    under_way.push_back(Started { candidate, hash, budget_left: self.budget });
                    tries -= 1;
                }
            }

            let oldest = under_way.pop_front()?;
            let trial = self.trials.finish();
            if trial != Trial::Passes {
                self.trials.abandon();
                for later in under_way {
                    self.tried.remove(&later.hash);
                }
                (self.budget, self.is_stopped) = (oldest.budget_left, trial == Trial::Stop);
                return (trial == Trial::Fails).then_some(oldest.candidate);
            }
        }
    }
}

/// How many misses in a row a pass puts up with. Large inputs make each one dear.
pub(crate) fn patience_for(bytes: usize) -> usize {
    match bytes {
        0..1000 => 200,
        1000..20_000 => 24,
        _ => 4,
    }
}

/// The chunks of a sequence before `end`, last ones first, as many as there is patience for.
pub(crate) fn chunks_before(
    end: usize,
    chunk: usize,
    bytes: usize,
) -> impl Iterator<Item = Range<usize>> {
    let ends = (1..=end).rev().step_by(chunk).take(patience_for(bytes) + 1);
    ends.map(move |end| end.saturating_sub(chunk)..end)
}

/// A binary search for the least that fails, above one that passes. `first_failing` gets the steps
/// that the search takes if all pass.
pub(crate) fn bisect(
    mut passing: i128,
    mut failing: i128,
    mut first_failing: impl FnMut(&[i128]) -> Option<i128>,
) {
    loop {
        // Far apart, the number of digits is sought first.
        let middle = |&passing: &i128| {
            let geometric = (passing.max(1).isqrt() * failing.max(0).isqrt()).max(passing + 1);
            let middle = if failing / 8 > passing { geometric } else { passing.midpoint(failing) };
            (failing - passing > 1).then_some(middle)
        };
        let steps: Vec<_> = std::iter::successors(middle(&passing), middle).collect();
        let Some(found) = first_failing(&steps) else { return };
        passing = steps.into_iter().take_while(|&step| step < found).last().unwrap_or(passing);
        failing = found;
    }
}
