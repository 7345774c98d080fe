//! Seeded random choices.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Random choices that are the same for a seed in every version and on every machine.
///
/// Stored seeds stand for stored tests, so only ChaCha8's raw words are used: `rand` may change how
/// it maps them to ranges.
#[derive(Debug, Clone)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// One of the independent streams of a seed.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&stream.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `bound`, or 0 if `bound` is.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// A number from `low` to `high`, inclusive.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let span = high.abs_diff(low);
        let offset = if span < 1 << 48 {
            (u128::from(self.word()) * (span + 1)) >> 64
        } else {
            let wide = u128::from(self.word()) << 64 | u128::from(self.word());
            span.checked_add(1).map_or(wide, |count| wide % count)
        };
        low.min(high).wrapping_add_unsigned(offset)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
