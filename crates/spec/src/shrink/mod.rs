//! Shrinking a failing input by edits to its value tree.
//!
//! Each step is edit, repair, validate, test. Only a strictly smaller input that still fails is
//! kept, so the search ends, and the same answers from the test give the same result.

mod cut;
mod explore;
mod repair;
mod structure;
mod values;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use crate::case::{Record, Value};
use crate::model::Kind;
use crate::pattern::simplicity;
use crate::read::Layout;
use crate::writer::Writer;
use crate::{InputError, Spec};

/// The total size of all candidates that one search may build, beyond a multiple of its input.
const BUDGET_BYTES: usize = 40 << 20;
const BUDGET_IN_INPUTS: usize = 40;
pub(crate) const COST_OF_A_CANDIDATE: usize = 100;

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

/// How many tests may be spent on chance once no single edit helps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// None, for tests that take seconds.
    Least,
    /// Some dozens, for tests that start a heavy runtime.
    Light,
    /// Over a thousand.
    Thorough,
}

impl Spec {
    /// The smallest input that the search finds to fail. `input` may have any layout, and comes
    /// back as it is if nothing smaller fails.
    ///
    /// `test` sees only valid inputs, each once, and each smaller than the last that failed.
    pub fn shrink(
        &self,
        input: &[u8],
        effort: Effort,
        mut test: impl FnMut(&[u8]) -> Trial,
    ) -> Result<Vec<u8>, InputError> {
        let mut best = self.read(input, Layout::Any, true)?;
        let mut shrinker = Shrinker {
            spec: self,
            weight: Weight::of(self, &mut best),
            best,
            test: &mut test,
            tried: HashSet::new(),
            budget: budget_for(input),
            runs: 0,
            failed_draws: 0,
            improvements: 0,
        };
        shrinker.run(match effort {
            Effort::Least => 0,
            Effort::Light => 40,
            Effort::Thorough => 1500,
        });
        Ok(if shrinker.improvements == 0 { input.to_vec() } else { shrinker.weight.bytes })
    }
}

pub(crate) fn budget_for(input: &[u8]) -> usize {
    BUDGET_BYTES + BUDGET_IN_INPUTS * input.len()
}

/// How many misses in a row a pass puts up with. Large inputs make each one dear.
pub(crate) fn patience_for(bytes: usize) -> usize {
    match bytes {
        0..1000 => 200,
        1000..20_000 => 24,
        _ => 4,
    }
}

/// The strict order on inputs: fields are compared in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    tokens: usize,
    characters: usize,
    /// Distances from zero, and places in the alphabet.
    total: u128,
    negatives: usize,
    bytes: Vec<u8>,
}

impl Weight {
    fn of(spec: &Spec, case: &mut Record) -> Self {
        let mut writer = Writer::default();
        case.write(spec, &spec.block, &mut writer);
        let mut weight = Self {
            tokens: writer.tokens,
            characters: 0,
            total: 0,
            negatives: 0,
            bytes: writer.bytes,
        };
        case.visit(&spec.block, &mut |kind, value| match (kind, &*value) {
            (_, Value::Number(number)) => weight.add_number(*number),
            (_, Value::Numbers(numbers)) => {
                numbers.iter().for_each(|&number| weight.add_number(number))
            }
            (Kind::Text(_, alphabet, _), Value::Text(text)) => weight.add_text(text, alphabet),
            (Kind::Pattern(..), Value::Text(text)) => {
                weight.characters += text.len();
                let ranks = text.iter().map(|&character| u128::from(simplicity(character)));
                weight.total = weight.total.saturating_add(ranks.sum());
            }
            (Kind::Grid(grid), Value::Rows(rows)) => {
                rows.iter().for_each(|row| weight.add_text(row, &grid.alphabet))
            }
            _ => {}
        });
        weight
    }

    fn add_number(&mut self, number: i128) {
        self.total = self.total.saturating_add(number.unsigned_abs());
        self.negatives += usize::from(number < 0);
    }

    fn add_text(&mut self, text: &[u8], alphabet: &[u8]) {
        self.characters += text.len();
        let ranks = text
            .iter()
            .filter_map(|character| alphabet.iter().position(|known| known == character));
        self.total = self.total.saturating_add(ranks.sum::<usize>() as u128);
    }

    fn length(&self) -> (usize, usize) {
        (self.tokens, self.characters)
    }
}

struct Shrinker<'a> {
    spec: &'a Spec,
    best: Record,
    weight: Weight,
    test: &'a mut dyn FnMut(&[u8]) -> Trial,
    tried: HashSet<u64>,
    /// Counted in bytes, not seconds, so that the result does not depend on the machine.
    budget: usize,
    runs: usize,
    failed_draws: usize,
    improvements: usize,
}

impl Shrinker<'_> {
    fn run(&mut self, exploration: usize) {
        // Later passes cost more, and are worth it only once the earlier ones find nothing.
        let stages: [&dyn Fn(&mut Self); 4] = [
            &|shrinker| {
                shrinker.delete_ranges();
                shrinker.lower_in_bulk();
                shrinker.simplify_patterns();
                shrinker.simplify_characters();
            },
            &|shrinker| {
                shrinker.lower_equal_values();
                shrinker.lower_singly();
            },
            &Self::lower_pairs,
            &|shrinker| shrinker.explore(exploration),
        ];
        let mut stage = 0;
        while stage < stages.len() && !self.is_spent() {
            let before = self.improvements;
            stages[stage](self);
            stage = if self.improvements == before { stage + 1 } else { 0 };
        }
    }

    fn is_spent(&self) -> bool {
        self.budget == 0
    }

    /// Returns whether the edited case is the new best.
    fn attempt(&mut self, edit: impl FnOnce(&mut Record)) -> bool {
        if self.is_spent() {
            return false;
        }
        let mut case = self.best.clone();
        edit(&mut case);
        let repaired = repair::repair(self.spec, &mut case);
        self.budget = self.budget.saturating_sub(self.weight.bytes.len() + COST_OF_A_CANDIDATE);
        let Some(weight) = repaired.map(|()| Weight::of(self.spec, &mut case)) else {
            return false;
        };
        if weight >= self.weight
            || !self
                .tried
                .insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(&weight.bytes))
            || self.spec.validate(&weight.bytes).is_err()
        {
            return false;
        }
        self.runs += 1;
        match (self.test)(&weight.bytes) {
            Trial::Fails => {
                (self.best, self.weight) = (case, weight);
                self.improvements += 1;
                return true;
            }
            Trial::Passes => {}
            Trial::Stop => self.budget = 0,
        }
        false
    }

    fn patience(&self) -> usize {
        if self.is_spent() { 0 } else { patience_for(self.weight.bytes.len()) }
    }

    /// Offers `edit` a whole sequence, then its halves, its quarters and so on, last ones first.
    fn in_chunks(
        &mut self,
        length: impl Fn(&mut Self) -> usize,
        mut edit: impl FnMut(&mut Self, Range<usize>) -> bool,
    ) {
        let mut chunk = length(self);
        while chunk > 0 && !self.is_spent() {
            let (mut end, mut misses) = (length(self), 0);
            while end > 0 && misses <= self.patience() {
                let start = end.saturating_sub(chunk);
                misses = if edit(self, start..end) { 0 } else { misses + 1 };
                end = start.min(length(self));
            }
            chunk = if chunk == 1 { 0 } else { chunk.div_ceil(2).min(length(self)) };
        }
    }
}
