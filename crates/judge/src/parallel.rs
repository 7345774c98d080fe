//! Spreading work over cores and over machines.

use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Calls `work` for each index below `count` on up to `jobs` threads, starting them in order.
pub fn in_parallel<T: Send>(jobs: usize, count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices
            .take_while(|&index| index < count)
            .map(|index| (index, work(index)))
            .collect::<Vec<_>>()
    };
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.max(1).min(count)).map(|_| scope.spawn(worker)).collect();
        threads
            .into_iter()
            .flat_map(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// One of N disjoint parts of a job, written `I/N` with I from 1. The default is the whole job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    offset: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { offset: 0, count: 1 };

    /// The index in the whole job of this part's piece number `own`, both from 0.
    pub fn index(self, turn: u64) -> u64 {
        turn.saturating_mul(self.count).saturating_add(self.offset)
    }

    /// Whether a piece of the whole job is this part's.
    pub fn holds(self, index: u64) -> bool {
        index % self.count == self.offset
    }

    pub fn is_whole(self) -> bool {
        self.count == 1
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, count)| number.parse::<u32>().ok().zip(count.parse().ok()));
        let (number, count) =
            numbers.filter(|&(number, count)| (1..=count).contains(&number)).ok_or(ShardError)?;
        Ok(Self { offset: (number - 1).into(), count: count.into() })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a shard is I/N with I from 1 to N, such as 2/8")]
pub struct ShardError;
