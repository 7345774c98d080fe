//! Looking past a local minimum. A shorter input often fails only with other values: an overflow
//! needs larger ones, and a wrong greedy choice a particular few.

use whorl_spec::case::Record;
use whorl_spec::read::Layout;
use whorl_spec::{Dice, Scale, Spec};

use super::Shrinker;
use super::structure::Site;
use super::values::{characters, numbers};

/// Larger inputs have too many neighbours for chance to find anything.
const MAX_TOKENS: usize = 400;
/// Candidates that are invalid, known or not smaller cost no run, but are bounded too.
const CANDIDATES_PER_RUN: usize = 8;
/// A spec that is hard to meet makes each fresh input dear.
const MAX_FAILED_DRAWS: usize = 30;

impl Shrinker<'_, '_> {
    /// Tries smaller inputs by chance, until one fails.
    pub(super) fn explore(&mut self) {
        if self.weight.tokens > MAX_TOKENS {
            return;
        }

        let spec = self.spec;
        let tries = self.attempts.trials.spare_tries();
        let mut dice = Dice::new(self.improvements as u64, 1);
        let mut failed_draws = 0;
        self.first_within(tries, 0..tries * CANDIDATES_PER_RUN, |case, round| {
            if round % 2 == 0 {
                mutate(spec, case, &mut dice);
            } else if failed_draws < MAX_FAILED_DRAWS {
                match fresh(spec, &mut dice) {
                    Some(fresh) => *case = fresh,
                    None => failed_draws += 1,
                }
            }
        });
    }
}

fn fresh(spec: &Spec, dice: &mut Dice) -> Option<Record> {
    let scale = Scale::Within {
        size: dice.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 6]),
        magnitude: dice.pick(&[1, 2, 3, 5, 10, 30, 1000, u64::MAX]),
    };
    spec.read(&spec.draw_briefly(dice.word(), scale)?, Layout::Strict, true).ok()
}

/// Deletes one or two elements and changes a few of the values that stay.
fn mutate(spec: &Spec, case: &mut Record, dice: &mut Dice) {
    let before: Vec<i128> = numbers(spec, case).into_iter().map(|number| *number).collect();
    for _ in 0..dice.pick(&[1, 1, 2]) {
        let sites = Site::all(spec, case);
        let Some(site) = sites.get(dice.below(sites.len())) else { break };
        let count = site.count(spec, case);
        let start = dice.below(count);
        site.cut(spec, case, start..count.min(start + 1), dice.chance(70));
    }

    let mut values = numbers(spec, case);
    if dice.chance(10) {
        // The repair turns these into the bounds.
        let extreme = dice.pick(&[i128::MAX, i128::MAX, i128::MIN]);
        values
            .iter_mut()
            .filter(|value| value.unsigned_abs() > 1000)
            .for_each(|value| **value = extreme);
    }

    for _ in 0..dice.below(4).min(values.len()) {
        let index = dice.below(values.len());
        let other = dice.pick(&before);
        let value = &mut *values[index];
        *value = dice.pick(&[
            value.saturating_add(1),
            value.saturating_sub(1),
            value.saturating_add(other),
            other,
            0,
            i128::MAX,
        ]);
    }

    let mut cells = characters(spec, case);
    for _ in 0..dice.below(3).min(cells.len()) {
        let index = dice.below(cells.len());
        *cells[index].0 = dice.pick(cells[index].1);
    }
}
