//! Large inputs that are made of small ones. A random large input often lets a solution stop early.

use std::time::{Duration, Instant};

use whorl_fuzzer::explore::{Explorer, Hints};
use whorl_judge::Judge;

use crate::harness::Harness;
use crate::pool::Pool;
use crate::{Error, Witness, selection};

const LONGEST_PART_BYTES: usize = 300;

/// The one that takes the reference longest, and the same with an ending that changes the answer.
pub(crate) fn laborious_inputs(
    harness: &Harness,
    judge: &Judge,
    pool: &Pool,
    time: Duration,
) -> Result<Vec<Witness>, Error> {
    let explorer = Explorer::new(harness.spec()?, Hints::default());
    let started = Instant::now();
    let is_short = |witness: &&Witness| witness.input.len() <= LONGEST_PART_BYTES;
    let parts = Vec::from_iter(pool.small.iter().filter(is_short).cloned());
    let parts =
        Vec::from_iter(selection::most_varied(&parts).into_iter().map(|index| &parts[index]));

    let mut timed = Vec::new();
    for &part in parts.iter().take_while(|_| started.elapsed() < time) {
        let Some(input) = explorer.enlarged(&part.input, &part.input) else { continue };
        timed.extend(harness.time_on(judge, &input)?.map(|cpu| (cpu, part)));
    }

    let Some(&(_, slowest)) = timed.iter().max_by_key(|(cpu, _)| *cpu) else {
        return Ok(Vec::new());
    };
    let other =
        parts.iter().copied().find(|other| other.kind_of_answer().1 != slowest.kind_of_answer().1);

    let mut witnesses = Vec::new();
    for ending in [slowest].into_iter().chain(other) {
        if let Some(input) = explorer.enlarged(&slowest.input, &ending.input) {
            witnesses.extend(harness.vet(judge, input, false)?.ok());
        }
    }
    Ok(witnesses)
}
