//! The passes that make numbers and characters simpler. The repair keeps each within its bounds.

use super::Shrinker;
use crate::Spec;
use crate::case::{Record, Value};
use crate::model::Kind;
use crate::pattern::Pattern;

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

impl Shrinker<'_> {
    /// Deleting characters cannot lead from one of a pattern's alternatives to another.
    pub(super) fn simplify_patterns(&mut self) {
        let spec = self.spec;
        let count = matches(spec, &mut self.best).len();
        self.in_chunks(
            |_| count,
            |shrinker, range| {
                shrinker.attempt(|case| {
                    for (text, pattern) in
                        matches(spec, case).into_iter().take(range.end).skip(range.start)
                    {
                        text.clone_from(&pattern.simplest);
                    }
                })
            },
        );
    }

    fn current_numbers(&mut self) -> Vec<i128> {
        numbers(self.spec, &mut self.best).into_iter().map(|number| *number).collect()
    }

    /// Tries the case in which each number is `change(index, number)`.
    fn map_numbers(&mut self, change: impl Fn(usize, i128) -> i128) -> bool {
        let spec = self.spec;
        self.attempt(|case| {
            numbers(spec, case)
                .into_iter()
                .enumerate()
                .for_each(|(index, number)| *number = change(index, *number))
        })
    }

    pub(super) fn lower_in_bulk(&mut self) {
        let count = self.current_numbers().len();
        self.map_numbers(|_, _| 0);
        self.compress_by_rank();
        for divisor in [1000, 10, 2] {
            while self.map_numbers(|_, number| number / divisor) {}
        }
        self.in_chunks(
            |_| count,
            |shrinker, range| {
                shrinker
                    .map_numbers(|index, number| if range.contains(&index) { 0 } else { number })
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
        self.map_numbers(|_, number| rank(number) - rank(0));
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
            self.map_numbers(|_, number| {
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

    /// For values that only matter by their difference or their order.
    pub(super) fn lower_pairs(&mut self) {
        let count = self.current_numbers().len();
        for (first, second) in (0..count)
            .flat_map(|first| (first + 1..count.min(first + 4)).map(move |second| (first, second)))
            .take(self.patience())
        {
            let values = self.current_numbers();
            let Some((&left, &right)) = values.get(first).zip(values.get(second)) else { return };
            let with = |new: (i128, i128)| {
                move |index, number| {
                    if index == first {
                        new.0
                    } else if index == second {
                        new.1
                    } else {
                        number
                    }
                }
            };
            let mut step = left.saturating_abs().min(right.saturating_abs());
            let mut now = (left, right);
            if self.map_numbers(with((right, left))) {
                now = (right, left);
            }
            // Steps are halved only while something is gained, so a stuck pair costs little.
            let mut misses = 0;
            while step > 0 && misses < 3 {
                let lowered = (now.0 - step * now.0.signum(), now.1 - step * now.1.signum());
                if self.map_numbers(with(lowered)) {
                    (now, misses) = (lowered, 0);
                } else {
                    (step, misses) = (step / 2, misses + 1);
                }
            }
        }
    }

    /// Moves the chosen numbers, all `value` now, as near to zero as a binary search finds.
    fn lower(&mut self, value: i128, chosen: impl Fn(usize) -> bool) -> bool {
        let sign = value.signum();
        let mut set =
            |to: i128| self.map_numbers(|index, number| if chosen(index) { to } else { number });
        if (0..value.saturating_abs().min(4))
            .any(|size| set(size) || (sign < 0 && size > 0 && set(-size)))
        {
            return true;
        }
        let (mut passing, mut failing) = (3, value.saturating_abs());
        // Where one step down already passes, the search would most likely find nothing.
        let is_loose =
            [failing / 2, failing - 1].into_iter().find(|&size| size > passing && set(size * sign));
        let Some(start) = is_loose else { return sign < 0 && set(failing) };
        failing = start;
        while failing - passing > 1 {
            let middle = passing.midpoint(failing);
            *if set(middle * sign) { &mut failing } else { &mut passing } = middle;
        }
        true
    }

    pub(super) fn simplify_characters(&mut self) {
        let spec = self.spec;
        let count = characters(spec, &mut self.best).len();
        let reset = |case: &mut Record, range: &std::ops::Range<usize>, rank: usize| {
            for (cell, alphabet) in
                characters(spec, case).into_iter().take(range.end).skip(range.start)
            {
                *cell = alphabet[rank.min(alphabet.len() - 1)];
            }
        };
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
            |shrinker, range| {
                let ranks = if range.len() == 1 { 3 } else { 1 };
                (0..ranks).any(|rank| shrinker.attempt(|case| reset(case, &range, rank)))
            },
        );
    }
}
