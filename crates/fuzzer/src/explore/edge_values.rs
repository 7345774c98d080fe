//! Numbers that break solutions, and that a uniform choice would never meet.

use whorl_spec::Dice;

use super::Hints;

const TRIES: usize = 8;
const REMEMBERED: usize = 24;
/// Keeps the products of two edge values within an `i128`.
const LARGEST: i128 = 1 << 63;

pub(super) struct EdgeValues<'a> {
    pub hints: &'a Hints,
    /// The input's first few numbers, and its latest.
    earlier: Vec<i128>,
}

impl<'a> EdgeValues<'a> {
    pub(super) fn new(hints: &'a Hints) -> Self {
        Self { hints, earlier: Vec::new() }
    }

    pub(super) fn remember(&mut self, number: i128) {
        if self.earlier.len() == REMEMBERED {
            self.earlier.drain(REMEMBERED / 4..REMEMBERED * 3 / 4);
        }
        self.earlier.push(number);
    }

    pub(super) fn pick(&self, dice: &mut Dice, (low, high): (i128, i128)) -> i128 {
        let reach = low.saturating_abs().max(high.saturating_abs()).clamp(1, LARGEST);
        let mut candidates = (0..TRIES).filter_map(|_| {
            let value = match dice.below(20) {
                0..6 => self.near_hint(dice, reach)?,
                6..10 => self.near_earlier(dice)?,
                10..12 => dice.pick(&[low, high, high, low.midpoint(high), 0]),
                _ => remarkable(dice, reach)?,
            };
            let sign = if low < 0 && dice.chance(40) { -1 } else { 1 };
            value.checked_mul(sign)?.checked_add(dice.pick(&[0, 0, 0, 0, 0, 1, -1, -1]))
        });
        let fitting = candidates.find(|value| (low..=high).contains(value));
        fitting.unwrap_or_else(|| dice.between(low, high))
    }

    fn near_hint(&self, dice: &mut Dice, reach: i128) -> Option<i128> {
        let hint = self.hints.number(dice)?;
        match dice.below(12) {
            0..7 => Some(hint),
            7 => hint.checked_mul(dice.between(2, 4)),
            8 => hint.checked_mul(any_magnitude(dice, reach.checked_div(hint.checked_abs()?)?)),
            9 => hint.checked_pow(dice.pick(&[2, 2, 3])),
            10 => hint.checked_isqrt(),
            _ => hint.checked_div(dice.between(2, 3)),
        }
    }

    fn near_earlier(&self, dice: &mut Dice) -> Option<i128> {
        let last = *self.earlier.last()?;
        let any = dice.pick(&self.earlier);
        let other = dice.pick(&self.earlier);
        let one = if dice.chance(40) { last } else { any };
        match dice.below(12) {
            0..4 => Some(one),
            4 => one.checked_add(other),
            5 => one.checked_sub(other)?.checked_abs(),
            6 => one.checked_mul(other),
            7 => one.checked_mul(dice.between(2, 9)),
            8 => one.checked_mul(one),
            9 => one.checked_div(dice.between(2, 3)),
            10 => one.checked_add(self.hints.number(dice)?),
            _ => self.hints.number(dice)?.checked_sub(one),
        }
    }
}

/// From 1 to `most`, with every number of digits as likely.
pub(super) fn any_magnitude(dice: &mut Dice, most: i128) -> i128 {
    let most = most.max(1);
    let least = 1 << dice.below(most.ilog2() as usize + 1);
    dice.between(least, most.min(least.saturating_mul(2)))
}

pub(super) fn prime_below(number: i128) -> Option<i128> {
    let start = u64::try_from(number).ok()?;
    (2..=start).rev().find(|&candidate| primal_check::miller_rabin(candidate)).map(i128::from)
}

/// A number with a property, up to about `reach`, and often the largest such.
fn remarkable(dice: &mut Dice, reach: i128) -> Option<i128> {
    let target = if dice.chance(25) { reach } else { any_magnitude(dice, reach) };
    let power_of = |base: i128, most: i128| base.pow(most.max(1).ilog(base));
    let last_of = |next: fn(i128, (i128, i128)) -> (i128, i128)| {
        let terms =
            (2..).scan((1, 1), |pair, place| Some(std::mem::replace(pair, next(place, *pair)).1));
        terms.take_while(|&term| term <= target).last()
    };
    Some(match dice.below(18) {
        0..3 => power_of(2, target),
        3 | 4 => power_of(10, target) * dice.pick(&[1, 1, 1, 2, 5]),
        5 | 6 => target.isqrt().pow(2),
        7 | 8 => ((target as f64).cbrt().round() as i128).pow(3),
        9 => power_of(dice.between(3, 16), target),
        10 => {
            let twos = power_of(2, any_magnitude(dice, target));
            twos * power_of(dice.pick(&[3, 5]), target / twos)
        }
        11 => prime_below(target)?,
        12 => {
            let factor = prime_below(target.isqrt())?;
            factor * prime_below(dice.pick(&[factor, factor - 1]))?
        }
        13 => (target.isqrt() * (target.isqrt() + 1)) / dice.pick(&[1, 2]),
        14 => last_of(|_, (older, newer)| (newer, older + newer))?,
        15 => last_of(|place, (_, factorial)| (0, factorial * place))?,
        16 => (power_of(10, target) * 10 - 1) / 9 * dice.between(1, 9),
        _ => {
            let mut digits = target.to_string().into_bytes();
            (0..digits.len() / 2).for_each(|place| {
                let mirrored = digits.len() - 1 - place;
                digits[mirrored] = digits[place];
            });
            str::from_utf8(&digits).ok()?.parse().ok()?
        }
    })
}
