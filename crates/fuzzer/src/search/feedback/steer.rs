//! Changing one value of an input so that the two sides of a comparison meet.

use whorl_runner::Comparison;
use whorl_spec::Dice;

use crate::explore::Explorer;

const TRIES: usize = 8;

/// A comparison in the solution or in the reference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub program: usize,
    pub index: usize,
}

/// Two values that were compared, and differed.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lead {
    pub site: Site,
    pub sides: (i64, i64),
    /// They were the last that differed there, and not the closest.
    pub is_last: bool,
    /// How often the sides were equal, which in a loop over a string is how far it got.
    pub matches: usize,
}

/// A value was changed for the sake of a lead.
#[derive(Debug, Clone, Copy)]
pub(super) struct Move {
    pub lead: Lead,
    pub place: usize,
    pub from: i128,
    pub to: i128,
}

impl Lead {
    pub(super) fn of(site: Site, comparison: &Comparison, is_last: bool) -> Option<Self> {
        let sides = if is_last { comparison.last } else { comparison.closest }?;
        Some(Self { site, sides, is_last, matches: comparison.outcomes[1] as usize })
    }

    pub(super) fn gap(self) -> i128 {
        i128::from(self.sides.1) - i128::from(self.sides.0)
    }

    /// Whether a side stands in the input, as a number or a character.
    pub(super) fn is_read_from(self, input: &[u8]) -> bool {
        [self.sides.0, self.sides.1].into_iter().any(|side| {
            let number = side.to_string();
            u8::try_from(side)
                .is_ok_and(|character| character.is_ascii_graphic() && input.contains(&character))
                || input.split(u8::is_ascii_whitespace).any(|token| token == number.as_bytes())
        })
    }

    /// A guess at which value one side comes from, and how.
    pub(super) fn follow(
        self,
        explorer: &Explorer,
        input: &[u8],
        dice: &mut Dice,
    ) -> Option<(Vec<u8>, Move)> {
        let values = explorer.values(input);
        let left = i128::from(self.sides.0);
        let right = i128::from(self.sides.1);
        let holders: Vec<_> = (0..values.len())
            .filter(|&place| values[place] == left || values[place] == right)
            .collect();
        let next_holder = holders.iter().find(|&&place| place >= self.matches);
        (0..TRIES).find_map(|_| {
            let place = match (dice.below(10), next_holder) {
                (0..2, Some(&next)) => next + dice.below(2),
                (0..7, _) if !holders.is_empty() => holders[dice.below(holders.len())],
                // What is compared last was most likely read last.
                (0..4, _) if self.is_last => values.len().checked_sub(1 + dice.below(2))?,
                _ => dice.below(values.len()),
            };
            let from = *values.get(place)?;
            let (ours, other) = if from == right || (from != left && dice.chance(40)) {
                (right, left)
            } else {
                (left, right)
            };
            let to = match dice.below(10) {
                _ if from == ours => other,
                0 => from ^ ours ^ other,
                1 | 2 if ours != 0 => {
                    let root = 1.0 / (1 + dice.below(3)) as f64;
                    (from as f64 * (other as f64 / ours as f64).powf(root)).round() as i128
                }
                // A small step shows the slope, also where a remainder is taken.
                3..7 => from.checked_add([1, -1][dice.below(2)])?,
                _ => from.checked_add(other - ours)?,
            };
            Some((explorer.with_value(input, place, to)?, Move { lead: self, place, from, to }))
        })
    }
}

impl Move {
    pub(super) fn is_probe(self) -> bool {
        self.from.abs_diff(self.to) == 1
    }

    /// Where the line through the gap before and the gap after reaches zero.
    pub(super) fn onward(self, after: Lead) -> Option<Self> {
        let change = after.gap() - self.lead.gap();
        let step = after.gap().checked_mul(self.to.checked_sub(self.from)?)?.checked_div(change)?;
        (step != 0).then_some(Self {
            lead: after,
            from: self.to,
            to: self.to.checked_sub(step)?,
            ..self
        })
    }
}
