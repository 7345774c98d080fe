//! Choosing numbers and strings in the shapes that break solutions.

use std::collections::HashSet;

use crate::Dice;
use crate::model::{Content, Order};

/// How the values of one variable are spread throughout one input.
#[derive(Debug, Clone, Copy)]
pub(super) enum Flavour {
    Uniform,
    /// Mostly uniform, with some bounds and zeros.
    Spiced,
    Top,
    Ends,
    /// Every number of digits is as likely.
    Logarithmic,
    /// Only this many different values, which the salt decides.
    Few(usize, u64),
}

impl Flavour {
    pub(super) fn roll(dice: &mut Dice) -> Self {
        match dice.below(20) {
            0..6 => Self::Uniform,
            6..11 => Self::Spiced,
            11..14 => Self::Top,
            14..16 => Self::Ends,
            16..18 => Self::Logarithmic,
            _ => Self::Few(1 + dice.below(3), dice.word()),
        }
    }

    pub(super) fn pick(self, dice: &mut Dice, (low, high): (i128, i128)) -> i128 {
        let nudge = |dice: &mut Dice| dice.pick(&[0, 0, 0, 1, 2]);
        let value = match self {
            Self::Spiced if dice.chance(30) => {
                dice.pick(&[low, high, 0, low.saturating_add(1), high.saturating_sub(1)])
            }
            Self::Uniform | Self::Spiced => dice.between(low, high),
            Self::Ends if dice.chance(50) => low.saturating_add(nudge(dice)),
            Self::Top | Self::Ends => high.saturating_sub(nudge(dice)),
            Self::Logarithmic => {
                let bits = dice.below(129 - high.abs_diff(low).leading_zeros() as usize);
                let (low, high) = near_zero((low, high), 1 << bits.min(126));
                dice.between(low, high)
            }
            Self::Few(count, salt) => {
                let share = salt.rotate_left(21 * dice.below(count) as u32);
                low.wrapping_add_unsigned(u128::from(share) % high.abs_diff(low).saturating_add(1))
            }
        };
        value.clamp(low, high)
    }
}

/// The part of a range within `reach` of its value nearest to zero.
pub fn near_zero((low, high): (i128, i128), reach: i128) -> (i128, i128) {
    let origin = 0.clamp(low, high);
    (low.max(origin.saturating_sub(reach)), high.min(origin.saturating_add(reach)))
}

/// For distinct content, `range` has at least `length` values.
pub(super) fn array(
    dice: &mut Dice,
    length: usize,
    range: (i128, i128),
    content: Content,
    order: Order,
) -> Vec<i128> {
    let flavour = Flavour::roll(dice);
    let mut values: Vec<_> = match content {
        Content::Any => (0..length).map(|_| flavour.pick(dice, range)).collect(),
        Content::Distinct | Content::Permutation => distinct(dice, length, range, flavour),
        Content::Parents => {
            return super::graph::parents(dice, length + 1)
                .into_iter()
                .map(|parent| range.0 + parent as i128)
                .collect();
        }
    };
    let chance_order =
        dice.pick(&[&[Order::Rising, Order::Falling][..], &[Order::Any; 10]].concat());
    if order == Order::Any { chance_order } else { order }.sort(&mut values);
    values
}

fn distinct(
    dice: &mut Dice,
    length: usize,
    (mut low, high): (i128, i128),
    flavour: Flavour,
) -> Vec<i128> {
    if matches!(flavour, Flavour::Top) {
        low = low.max(high.saturating_sub(length as i128));
    }

    if high.abs_diff(low) < 2 * length as u128 {
        let mut all: Vec<_> = (low..=high).collect();
        dice.shuffle(&mut all);
        all.truncate(length);
        return all;
    }

    let mut seen = HashSet::with_capacity(length);
    let flavour = if matches!(flavour, Flavour::Uniform) { flavour } else { Flavour::Spiced };
    std::iter::repeat_with(|| flavour.pick(dice, (low, high)))
        .filter(|&value| seen.insert(value))
        .take(length)
        .collect()
}

/// `variety` bounds how many different characters are likely.
pub(super) fn text(dice: &mut Dice, alphabet: &[u8], length: usize, variety: usize) -> Vec<u8> {
    let mut letters = alphabet.to_vec();
    if dice.chance(50) {
        dice.shuffle(&mut letters);
    }

    letters.truncate(variety.max(2));
    let usual = dice.pick(&letters);
    let usual_percent = dice.pick(&[0, 0, 0, 0, 40, 40, 70, 90, 100]);
    let mut text: Vec<_> = (0..length)
        .map(|_| if dice.chance(usual_percent) { usual } else { dice.pick(&letters) })
        .collect();
    match dice.below(12) {
        0 => (0..length / 2).for_each(|index| text[length - 1 - index] = text[index]),
        1 => {
            let period = 1 + dice.below(4);
            (period..length).for_each(|index| text[index] = text[index - period]);
        }
        _ => {}
    }
    text
}
