//! Which scale each case has. It depends on the seed and the case's index alone, so the same seed
//! meets the same failure with any number of threads or shards.

use whorl_spec::{Dice, Scale};

const SIZES: [u64; 15] = [1, 2, 3, 4, 5, 6, 8, 12, 18, 30, 60, 130, 300, 1100, 3000];
/// In a thousand cases. Most bugs show on tiny inputs, which also cost least.
const SIZE_SHARES: [usize; 15] = [10, 60, 120, 130, 130, 130, 130, 100, 70, 50, 30, 24, 12, 3, 1];
const MAGNITUDES: [u64; 10] = [1, 2, 4, 4, 10, 10, 100, 100_000, u64::MAX, u64::MAX];
/// The next size comes within reach after this many cases.
const CASES_PER_SIZE: u64 = 4;
const FIRST_LARGEST: u64 = 64;
/// One case in this many runs in a fresh process: at first, and after the early cases.
const FRESH_ONE_IN: (usize, usize) = (2, 32);
const EARLY_CASES: u64 = 200;

pub(crate) struct Plan {
    pub seed: u64,
    pub scale: Scale,
}

/// With `hunting`, there is nothing to compare with, and large inputs are the point.
pub(crate) fn plan(seed: u64, index: u64, hunting: bool) -> Plan {
    let mut dice = Dice::new(seed, index);
    let seed = dice.word();
    if is_largest(index, hunting) {
        return Plan { seed, scale: Scale::Largest };
    }
    let reach = ((index / CASES_PER_SIZE).min(SIZES.len() as u64 - 1)) as usize;
    // On the way up, each size is met at once, so a slow language reaches them all too.
    let level = if index < CASES_PER_SIZE * 13 && index % CASES_PER_SIZE < 2 {
        reach
    } else {
        let mut ticket = dice.below(SIZE_SHARES[..=reach].iter().sum());
        SIZE_SHARES
            .iter()
            .position(|&share| ticket.checked_sub(share).map(|rest| ticket = rest).is_none())
            .unwrap_or(0)
    };
    Plan {
        seed,
        scale: Scale::Within {
            size: SIZES[level],
            magnitude: MAGNITUDES[dice.below(MAGNITUDES.len())],
        },
    }
}

/// All cases of a fork server share its addresses and its start, so a bug that depends on those
/// shows only in a fresh process.
pub(crate) fn runs_fresh(seed: u64, index: u64) -> bool {
    let one_in = if index < EARLY_CASES { FRESH_ONE_IN.0 } else { FRESH_ONE_IN.1 };
    Dice::new(!seed, index).below(one_in) == 0
}

/// Largest inputs come ever more rarely, two for each doubling of the cases, so that a solution
/// near its time limit does not starve the small ones.
fn is_largest(index: u64, hunting: bool) -> bool {
    if hunting {
        return index >= FIRST_LARGEST / 2 && index.is_multiple_of(5);
    }
    let doublings = (index / FIRST_LARGEST).checked_ilog2();
    // The shift spreads them over the shards.
    doublings
        .is_some_and(|doublings| (index - (FIRST_LARGEST << doublings)) / 2 == u64::from(doublings))
}
