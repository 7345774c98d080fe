//! Shrinking a failing input by edits to its value tree, or in `freeform` to its plain text.
//!
//! Each step is edit, repair, validate, test. Only a strictly smaller input that still fails is
//! kept, so the search ends, and the same answers from the test give the same result.

mod cut;
mod explore;
mod freeform;
mod leaps;
mod records;
mod structure;
mod trials;
mod values;

use std::ops::Range;

use whorl_infer::Guess;
use whorl_spec::case::{Record, Value};
use whorl_spec::model::Kind;
use whorl_spec::pattern::simplicity;
use whorl_spec::read::Layout;
use whorl_spec::writer::Writer;
use whorl_spec::{InputError, Spec};

use crate::repair::repair_with;

pub(crate) use structure::Site;
pub(crate) use trials::{Attempts, bisect, chunks_before, patience_for};
pub use trials::{Trial, Trials};

const LARGE_BYTES: usize = 20_000;

/// The smallest input that the search finds to fail. `input` may have any layout, and comes back as
/// it is if nothing smaller fails.
///
/// `trials` gets only valid inputs, each once, and each smaller than the last that failed.
pub fn by_spec(spec: &Spec, input: &[u8], trials: &mut dyn Trials) -> Result<Vec<u8>, InputError> {
    within(spec, input, &mut Attempts::new(trials))
}

/// By the guessed spec if that takes `input`, and else by lines and tokens.
///
/// With `is_checked`, `trials` passes over invalid inputs, so candidates may go beyond the guess.
pub fn by_guess(guess: &Guess, input: &[u8], is_checked: bool, trials: &mut dyn Trials) -> Vec<u8> {
    let attempts = &mut Attempts::new(trials);
    let within_guess =
        |input: &[u8], attempts: &mut Attempts| within(guess.spec().ok()?, input, attempts).ok();
    let start = match within_guess(input, attempts) {
        Some(shrunk) if !is_checked => return shrunk,
        Some(shrunk) => shrunk,
        None => input.to_vec(),
    };

    let reduced = freeform::reduce(&start, is_checked, attempts);
    if reduced == start { reduced } else { within_guess(&reduced, attempts).unwrap_or(reduced) }
}

fn within(spec: &Spec, input: &[u8], attempts: &mut Attempts) -> Result<Vec<u8>, InputError> {
    let mut best = spec.read(input, Layout::Any, true)?;
    attempts.allow_for(input);
    let weight = Weight::of(spec, &mut best);

    let mut shrinker = Shrinker { spec, weight, best, attempts, improvements: 0 };
    shrinker.run();
    Ok(if shrinker.improvements == 0 { input.to_vec() } else { shrinker.weight.bytes })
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
}

struct Shrinker<'a, 't> {
    spec: &'a Spec,
    best: Record,
    weight: Weight,
    attempts: &'a mut Attempts<'t>,
    improvements: usize,
}

impl Shrinker<'_, '_> {
    fn run(&mut self) {
        // Where only the length matters, this makes every later candidate several times as cheap.
        if self.weight.bytes.len() > LARGE_BYTES {
            self.try_numbers(|_, _| 0);
        }

        // Later passes cost more, and are worth it only once the earlier ones find nothing.
        let stages: [&dyn Fn(&mut Self); 5] = [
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
            &Self::lower_by_leaps,
            &Self::explore,
        ];

        let mut stage = 0;
        while stage < stages.len() && !self.is_spent() {
            let before = self.improvements;
            stages[stage](self);
            stage = if self.improvements == before { stage + 1 } else { 0 };
        }
    }

    fn is_spent(&self) -> bool {
        self.attempts.is_spent()
    }

    /// Returns whether the edited case is the new best.
    fn attempt(&mut self, edit: impl Fn(&mut Record)) -> bool {
        self.first_of([()], |case, ()| edit(case)).is_some()
    }

    /// The first choice with which the edited case fails. That is the new best.
    fn first_of<C>(
        &mut self,
        choices: impl IntoIterator<Item = C>,
        edit: impl FnMut(&mut Record, &C),
    ) -> Option<C> {
        self.first_within(usize::MAX, choices, edit)
    }

    fn first_within<C>(
        &mut self,
        tries: usize,
        choices: impl IntoIterator<Item = C>,
        mut edit: impl FnMut(&mut Record, &C),
    ) -> Option<C> {
        let Self { spec, best, weight: limit, attempts, .. } = self;
        let candidates = choices.into_iter().map(|choice| {
            let mut case = best.clone();
            edit(&mut case, &choice);
            repair_with(spec, &mut case, &mut ())?;
            let weight = Weight::of(spec, &mut case);
            let is_worth_trying = weight < *limit && spec.validate(&weight.bytes).is_ok();
            let input = is_worth_trying.then(|| weight.bytes.clone())?;
            Some(((choice, case, weight), input))
        });
        let (choice, case, weight) =
            attempts.first_failing(candidates, limit.bytes.len(), tries)?;
        (self.best, self.weight) = (case, weight);
        self.improvements += 1;
        Some(choice)
    }

    fn patience(&self) -> usize {
        if self.is_spent() { 0 } else { patience_for(self.weight.bytes.len()) }
    }

    /// Offers `edit` a whole sequence, then its halves, its quarters and so on, last ones first, and
    /// each in as many `ways` as there are for a chunk of its length.
    fn in_chunks(
        &mut self,
        length: impl Fn(&mut Record) -> usize,
        ways: impl Fn(usize) -> usize,
        edit: impl Fn(&mut Record, Range<usize>, usize),
    ) {
        let mut chunk = length(&mut self.best);
        while chunk > 0 && !self.is_spent() {
            let mut end = length(&mut self.best);
            loop {
                let choices = chunks_before(end, chunk, self.weight.bytes.len())
                    .flat_map(|range| (0..ways(range.len())).map(move |way| (range.clone(), way)));
                let found =
                    self.first_of(choices, |case, (range, way)| edit(case, range.clone(), *way));
                let Some((range, _)) = found else { break };
                end = range.start.min(length(&mut self.best));
            }
            chunk = if chunk == 1 { 0 } else { chunk.div_ceil(2).min(length(&mut self.best)) };
        }
    }
}
