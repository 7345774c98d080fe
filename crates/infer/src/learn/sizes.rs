//! Finding the bounds of counts and lengths, by generating inputs in which one of them is pinned.

use whorl_spec::{Scale, Spec};

use super::{Oracle, edge, last_accepted};
use crate::draft::{Draft, ExtentId};
use crate::extent::round_numbers;

const LARGEST: i64 = 1_000_000;
/// From here on a valid input costs a validator much, and an invalid count nothing, so larger sizes
/// are tried from the top.
const COSTLY: i64 = 10_000;
/// Below this, bounds such as 18 and 40 are common.
const ROUND_FROM: i64 = 100;
const MAX_PROBE_BYTES: usize = 40 << 20;
const MAX_SIZES: usize = 12;

/// A way to fill an input around the pinned size. Another rule may refuse any one of them.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Filling {
    seed: u64,
    magnitude: u64,
    spread: bool,
}

const FILLINGS: [Filling; 5] = [
    Filling { seed: 1, magnitude: u64::MAX, spread: false },
    Filling { seed: 2, magnitude: 2, spread: false },
    Filling { seed: 3, magnitude: u64::MAX, spread: true },
    Filling { seed: 4, magnitude: u64::MAX, spread: true },
    Filling { seed: 5, magnitude: 0, spread: false },
];

/// Widens the draft's sizes. Returns whether some size was reached only with values kept apart.
pub(super) fn push(draft: &mut Draft, oracle: &mut Oracle) -> bool {
    let is_free = |&size: &ExtentId| {
        let extent = &draft.extents[size];
        (extent.is_size || extent.is_range_of_indices) && extent.ceiling.is_none()
    };
    let sizes: Vec<_> = (0..draft.extents.len()).filter(is_free).take(MAX_SIZES).collect();

    let mut needs_spread = false;
    for size in sizes {
        let mut prober = Prober { draft, size, oracle, fillings: FILLINGS.to_vec() };
        let least = prober.least();
        let most =
            if draft.extents[size].is_size { prober.most() } else { draft.extents[size].most };
        needs_spread |= prober.fillings[0].spread && most >= ROUND_FROM;
        draft.extents[size].least = least;
        draft.extents[size].most = most;
    }
    needs_spread
}

struct Prober<'a, 'o> {
    draft: &'a Draft,
    size: ExtentId,
    oracle: &'a mut Oracle<'o>,
    /// The one that worked last is first.
    fillings: Vec<Filling>,
}

impl Prober<'_, '_> {
    fn least(&mut self) -> i64 {
        let seen = self.draft.extents[self.size].least;
        (0..seen.min(5)).find(|&value| self.accepts(value, FILLINGS.len())).unwrap_or(seen)
    }

    fn most(&mut self) -> i64 {
        let seen = self.draft.extents[self.size].most;
        let cheap: Vec<_> =
            round_numbers().filter(|&round| round > seen && round <= COSTLY).collect();
        let (accepted, refused) =
            last_accepted(&cheap, |value| self.accepts(value, FILLINGS.len()));
        let accepted = accepted.unwrap_or(seen);
        match refused {
            Some(refused) if refused <= ROUND_FROM => {
                edge(accepted, refused, |value| self.accepts(value, FILLINGS.len()))
            }
            Some(_) => self.before_next_round(accepted),
            None => {
                let mut costly =
                    round_numbers().rev().filter(|&round| round > accepted && round <= LARGEST);
                let accepted = costly.find(|&value| self.accepts(value, 1)).unwrap_or(accepted);
                self.before_next_round(accepted)
            }
        }
    }

    /// A bound such as 15,000 or 4,000 lies between two round numbers, and has two leading digits.
    fn before_next_round(&mut self, accepted: i64) -> i64 {
        let next = round_numbers().find(|&round| round > accepted).unwrap_or(accepted);
        let step = 10i64.pow(accepted.max(ROUND_FROM).ilog10() - 1);
        let between = (accepted / step + 1..next.min(LARGEST) / step).map(|digits| digits * step);
        match &Vec::from_iter(between)[..] {
            // Most bounds are round, which one question settles.
            [first, rest @ ..] if self.accepts(*first, 1) => {
                last_accepted(rest, |value| self.accepts(value, 1)).0.unwrap_or(*first)
            }
            _ => accepted,
        }
    }

    fn accepts(&mut self, value: i64, tries: usize) -> bool {
        let accepted = (0..tries).find(|&place| {
            let make = || pinned(self.draft, self.size, value, self.fillings[place]);
            // A small input is worth keeping.
            if value < ROUND_FROM {
                make().is_some_and(|input| self.oracle.accepts(&input))
            } else {
                self.oracle.ask(make)
            }
        });
        accepted.inspect(|&place| self.fillings[..=place].rotate_right(1)).is_some()
    }
}

/// The other sizes stay as small as the pinned one lets them.
fn pinned(draft: &Draft, size: ExtentId, value: i64, filling: Filling) -> Option<Vec<u8>> {
    let mut extents = draft.extents.clone();
    for other in extents.iter_mut().filter(|extent| extent.is_size) {
        other.most = other.most.max(value.saturating_mul(2));
        // A graph of one node has no room for the edges that the examples had.
        if value < draft.extents[size].least && filling.seed > 1 {
            other.least = other.least.min(i64::from(filling.seed.is_multiple_of(2)));
        }
    }

    // Many values that must differ need a range to match.
    for range in extents.iter_mut().filter(|extent| extent.is_range_of_indices && !extent.is_size) {
        range.least = range.least.max(range.most.min(value.saturating_mul(4)));
    }

    extents[size].least = value;
    extents[size].most = value;
    let spec: Spec = draft.text_with(&extents, filling.spread).parse().ok()?;
    let input =
        spec.draw_briefly(filling.seed, Scale::Within { size: 2, magnitude: filling.magnitude })?;
    (input.len() <= MAX_PROBE_BYTES).then_some(input)
}
