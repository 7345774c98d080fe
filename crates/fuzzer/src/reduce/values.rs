//! The passes that make numbers and characters simpler. The repair keeps each within its bounds.

use whorl_spec::Spec;
use whorl_spec::case::{Record, Value};
use whorl_spec::model::Kind;
use whorl_spec::pattern::Pattern;

use super::{Shrinker, bisect};

/// Every number that is not a size.
pub(super) fn numbers<'a>(spec: &'a Spec, case: &'a mut Record) -> Vec<&'a mut i128> {
    let mut found = Vec::new();
    case.visit(&spec.block, &mut |kind, value| match (kind, value) {
        (Kind::Number(var, _) | Kind::Tally(var, _), _) if spec.variables[*var].is_size => {}
        (_, Value::Number(number)) => found.push(number),
        (_, Value::Numbers(numbers)) => found.extend(numbers),
        _ => {}
    });
    found
}

/// Every character that may be replaced, with its alphabet.
pub(super) fn characters<'a>(spec: &'a Spec, case: &'a mut Record) -> Vec<(&'a mut u8, &'a [u8])> {
    let mut found = Vec::new();
    case.visit(&spec.block, &mut |kind, value| match (kind, value) {
        (Kind::Text(_, alphabet, _), Value::Text(text)) => {
            found.extend(text.iter_mut().map(|cell| (cell, &alphabet[..])))
        }
        (Kind::Pattern(_, pattern), Value::Text(text)) => found.extend(
            text.iter_mut().filter_map(|cell| pattern.class_of(*cell).map(|class| (cell, class))),
        ),
        (Kind::Grid(grid), Value::Rows(rows)) => {
            let ordinary = rows.iter_mut().flatten().filter(|cell| !grid.once.contains(cell));
            found.extend(ordinary.map(|cell| (cell, &grid.alphabet[..])));
        }
        _ => {}
    });
    found
}

/// Every token that a regular expression describes.
fn matches<'a>(spec: &'a Spec, case: &'a mut Record) -> Vec<(&'a mut Vec<u8>, &'a Pattern)> {
    let mut found = Vec::new();
    case.visit(&spec.block, &mut |kind, value| {
        if let (Kind::Pattern(_, pattern), Value::Text(text)) = (kind, value) {
            found.push((text, &**pattern));
        }
    });
    found
}

/// Makes each number `change(index, number)`.
pub(super) fn map_numbers(spec: &Spec, case: &mut Record, change: impl Fn(usize, i128) -> i128) {
    for (index, number) in numbers(spec, case).into_iter().enumerate() {
        *number = change(index, *number);
    }
}

impl Shrinker<'_, '_> {
    /// Deleting characters cannot lead from one of a pattern's alternatives to another.
    pub(super) fn simplify_patterns(&mut self) {
        let spec = self.spec;
        let count = matches(spec, &mut self.best).len();
        self.in_chunks(
            |_| count,
            |_| 1,
            |case, range, _| {
                for (text, pattern) in
                    matches(spec, case).into_iter().take(range.end).skip(range.start)
                {
                    text.clone_from(&pattern.simplest);
                }
            },
        );
    }

    pub(super) fn current_numbers(&mut self) -> Vec<i128> {
        numbers(self.spec, &mut self.best).into_iter().map(|number| *number).collect()
    }

    pub(super) fn try_numbers(&mut self, change: impl Fn(usize, i128) -> i128) -> bool {
        let spec = self.spec;
        self.attempt(|case| map_numbers(spec, case, &change))
    }

    /// The first of some values with which the case fails, if the chosen numbers all take it.
    pub(super) fn first_value(
        &mut self,
        values: impl IntoIterator<Item = i128>,
        chosen: impl Fn(usize) -> bool,
    ) -> Option<i128> {
        let spec = self.spec;
        self.first_of(values, |case, &value| {
            map_numbers(spec, case, |index, number| if chosen(index) { value } else { number })
        })
    }

    pub(super) fn lower_in_bulk(&mut self) {
        let spec = self.spec;
        let count = self.current_numbers().len();
        self.try_numbers(|_, _| 0);
        self.compress_by_rank();
        for divisor in [1000, 10, 2] {
            while self.try_numbers(|_, number| number / divisor) {}
        }

        self.in_chunks(
            |_| count,
            |_| 1,
            |case, range, _| {
                map_numbers(
                    spec,
                    case,
                    |index, number| if range.contains(&index) { 0 } else { number },
                )
            },
        );
    }

    /// Keeps order, equality and sign.
    fn compress_by_rank(&mut self) {
        let mut sorted = self.current_numbers();
        sorted.push(0);
        sorted.sort_unstable();
        sorted.dedup();
        let rank = |number| sorted.partition_point(|&other| other < number) as i128;
        self.try_numbers(|_, number| rank(number) - rank(0));
    }

    pub(super) fn lower_equal_values(&mut self) {
        let mut distinct = self.current_numbers();
        distinct.sort_unstable();
        distinct.dedup();
        for &value in distinct.iter().rev().take(self.patience()) {
            let holders: Vec<_> =
                self.current_numbers().into_iter().map(|number| number == value).collect();
            if holders.iter().filter(|&&holds| holds).count() > 1 {
                self.lower(value, |index| holders.get(index) == Some(&true));
            }
            // Relabelling: two neighbouring values trade places everywhere.
            let smaller = value - value.signum();
            self.try_numbers(|_, number| {
                if number == value {
                    smaller
                } else if number == smaller {
                    value
                } else {
                    number
                }
            });
        }
    }

    pub(super) fn lower_singly(&mut self) {
        let mut misses = 0;
        for index in 0..self.current_numbers().len() {
            let Some(&value) = self.current_numbers().get(index) else { return };
            misses += usize::from(!self.lower(value, |other| other == index));
            // Of a large input only the first few are worth the time.
            if misses > self.patience() || index > 8 * self.patience() {
                return;
            }
        }
    }

    /// For values that only matter by their order, their difference or their sum.
    pub(super) fn lower_pairs(&mut self) {
        let spec = self.spec;
        let count = self.current_numbers().len();
        for (first, second) in (0..count)
            .flat_map(|first| (first + 1..count.min(first + 4)).map(move |second| (first, second)))
            .take(self.patience())
        {
            let values = self.current_numbers();
            let Some((&left, &right)) = values.get(first).zip(values.get(second)) else { return };
            let set = |case: &mut Record, &(left, right): &(i128, i128)| {
                map_numbers(spec, case, |index, number| match index {
                    _ if index == first => left,
                    _ if index == second => right,
                    _ => number,
                })
            };
            let (left, right) = self.first_of([(right, left)], set).unwrap_or((left, right));
            let most = left.saturating_abs().min(right.saturating_abs());
            let with_left = |rest: i128| {
                (left - (most - rest) * left.signum(), right - (most - rest) * right.signum())
            };

            // A stuck pair costs little: the search starts only if one of these gains something.
            let rests = [0, most / 2, most - 1].into_iter().filter(|rest| (0..most).contains(rest));
            let set_rest = |case: &mut Record, &rest: &i128| set(case, &with_left(rest));
            if let Some(rest) = self.first_of(rests, set_rest) {
                bisect(0, rest, |rests| self.first_of(rests.iter().copied(), set_rest));
            }
        }
    }

    /// Moves the chosen numbers, all `value` now, as near to zero as a binary search finds.
    fn lower(&mut self, value: i128, chosen: impl Fn(usize) -> bool) -> bool {
        const SMALL: i128 = 3;
        let sign = value.signum();
        let size = value.saturating_abs();
        let small = (0..size.min(SMALL + 1)).flat_map(|small| [small, small * sign]);
        // Where one step down already passes, the search would most likely find nothing.
        let near = [size / 2, size - 1].into_iter().filter(|&near| near > SMALL);
        let firsts = small.chain(near.map(|near| near * sign)).chain((sign < 0).then_some(size));
        let Some(found) = self.first_value(firsts, &chosen) else { return false };
        if found.signum() == sign && found.abs() > SMALL {
            bisect(SMALL, found.abs(), |sizes| {
                self.first_value(sizes.iter().map(|size| size * sign), &chosen).map(i128::abs)
            });
        }
        true
    }

    pub(super) fn simplify_characters(&mut self) {
        let spec = self.spec;
        let count = characters(spec, &mut self.best).len();
        // Renaming by first appearance keeps which characters are equal.
        self.attempt(|case| {
            let mut seen = Vec::new();
            for (cell, alphabet) in characters(spec, case) {
                let rank = seen.iter().position(|known| known == cell).unwrap_or(seen.len());
                seen.extend((rank == seen.len()).then_some(*cell));
                *cell = alphabet.get(rank).copied().unwrap_or(*cell);
            }
        });

        self.in_chunks(
            |_| count,
            |length| if length == 1 { 3 } else { 1 },
            |case, range, rank| {
                for (cell, alphabet) in
                    characters(spec, case).into_iter().take(range.end).skip(range.start)
                {
                    *cell = alphabet[rank.min(alphabet.len() - 1)];
                }
            },
        );
    }
}
