//! Lowering a number whose neighbours pass: the failure may need its remainder, its last digits or
//! some property, which a binary search loses.

use super::values::map_numbers;
use super::{Shrinker, bisect};

/// Of an input with more numbers, only the first are tried.
const MAX_NUMBERS: usize = 12;
const SMALL_STRIDES: i128 = 12;

/// A lower size for a number.
#[derive(Clone, Copy)]
enum Leap {
    To(i128),
    /// Down by this much, and if that fails too, by its multiples.
    By(i128),
}

impl Shrinker<'_, '_> {
    pub(super) fn lower_by_leaps(&mut self) {
        let spec = self.spec;
        let tries = self.attempts.trials.spare_tries() / 2;
        let mut numbers: Vec<_> = self.current_numbers().into_iter().enumerate().collect();
        numbers.retain(|(_, number)| number.unsigned_abs() > 4);
        numbers.truncate(MAX_NUMBERS.min(self.patience()));

        let constants = self.attempts.trials.constants();
        let each: Vec<_> = numbers
            .iter()
            .map(|(_, number)| leaps(number.saturating_abs(), constants, tries))
            .collect();

        // The numbers take turns, so that each gets its likeliest leaps.
        let choices = (0..tries).flat_map(|turn| {
            numbers.iter().zip(&each).filter_map(move |(&(index, number), leaps)| {
                Some((index, number, *leaps.get(turn)?))
            })
        });
        let found =
            self.first_within(tries, choices, |case, &(chosen, number, leap)| {
                let size = match leap {
                    Leap::To(size) => size,
                    Leap::By(stride) => number.saturating_abs() - stride,
                };
                map_numbers(spec, case, |index, current| {
                    if index == chosen { size * number.signum() } else { current }
                })
            });

        if let Some((chosen, number, Leap::By(stride))) = found {
            let size = number.saturating_abs();
            let sign = number.signum();
            bisect(-1, size / stride - 1, |multiples| {
                let values =
                    multiples.iter().map(|multiple| (size % stride + multiple * stride) * sign);
                self.first_value(values, |index| index == chosen).map(|value| value.abs() / stride)
            });
        }
    }
}

/// The likeliest first. The count upwards ends in the least value for certain, if it gets far enough.
fn leaps(size: i128, constants: &[i128], most: usize) -> Vec<Leap> {
    let powers = |base: i128| {
        std::iter::successors(Some(base), move |power| power.checked_mul(base))
            .take_while(|&power| power < size)
    };
    let mut nearby: Vec<_> = constants
        .iter()
        .copied()
        .filter(|constant| (SMALL_STRIDES..size).contains(constant))
        .collect();
    nearby.sort_unstable();

    let kinds: [Vec<Leap>; 6] = [
        (4..size).take(most).map(Leap::To).collect(),
        (2..size.min(SMALL_STRIDES)).chain(nearby.iter().copied()).map(Leap::By).collect(),
        nearby
            .iter()
            .flat_map(|&constant| [constant, constant + 1, constant - 1])
            .map(Leap::To)
            .collect(),
        powers(10)
            .flat_map(|power| {
                [Leap::By(power), Leap::To(power), Leap::To(size / power), Leap::To(power - 1)]
            })
            .collect(),
        powers(2)
            .skip(2)
            .flat_map(|power| [Leap::To(power), Leap::By(power), Leap::To(power - 1)])
            .collect(),
        (2..)
            .map(|root: i128| [root * root, root * root * root])
            .take_while(|powers| powers[0] < size)
            .take(most / 16)
            .flatten()
            .map(Leap::To)
            .collect(),
    ];
    (0..most)
        .flat_map(|turn| kinds.iter().filter_map(move |kind| kind.get(turn).copied()))
        .collect()
}
