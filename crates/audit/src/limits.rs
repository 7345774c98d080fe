//! The bounds that the tests miss, inputs that reach them, and tests that are equal.

use std::collections::HashMap;

use whorl_judge::{Judge, in_parallel};
use whorl_spec::{Limit, Scale, Spec};

use crate::harness::Harness;
use crate::{Error, MissedLimit, Witness};

/// Inputs of each kind that are drawn before a bound counts as out of reach.
const ATTEMPTS: u64 = 4;

/// An input that reaches some of the missed bounds.
pub(crate) struct Extreme {
    pub witness: Witness,
    /// The seed that [`Spec::generate`] made it from, as the largest input.
    pub seed: Option<u64>,
    pub reaches: Vec<Limit>,
}

/// A way to make an input: for a bound or freely, and at a scale.
type Attempt<'l> = (Option<&'l Limit>, Scale);

#[derive(Default)]
pub(crate) struct Reaching {
    pub missed: Vec<MissedLimit>,
    pub extremes: Vec<Extreme>,
    /// What right solutions did on valid inputs that they should pass.
    pub troubles: Vec<String>,
}

pub(crate) fn reach(
    harness: &Harness,
    judge: &Judge,
    has_time: &dyn Fn() -> bool,
) -> Result<Reaching, Error> {
    let (Some(spec), mut reaching) = (harness.spec()?, Reaching::default()) else {
        return Ok(Reaching::default());
    };
    let missed = missed_by_tests(harness, spec)?;
    let mut open = missed.clone();

    // Random inputs first: one that is pinned to a bound has little else in it.
    let is_size_missed = missed.iter().any(|limit| limit.is_size && limit.is_upper);
    let mut attempts: Vec<Attempt> =
        Vec::from_iter(is_size_missed.then_some((None, Scale::Largest)));
    attempts.extend(
        missed.iter().filter(|limit| limit.is_upper).map(|limit| (Some(limit), Scale::Largest)),
    );
    attempts.extend(missed.iter().map(|limit| (Some(limit), Scale::Modest)));
    for (limit, scale) in attempts {
        for seed in (0..ATTEMPTS).map(|attempt| harness.seed.wrapping_add(attempt)) {
            if limit.is_some_and(|limit| !open.contains(limit)) || !has_time() {
                break;
            }

            let input = match limit {
                Some(limit) => spec.draw_reaching(limit, seed, scale),
                None => spec.generate_largest(seed).ok().map(|largest| largest.input),
            };
            let Some(input) = input else { continue };

            let reaches = reached(spec, &open, &input);
            if reaches.is_empty() {
                continue;
            }

            match harness.vet(judge, input, false)? {
                Err(trouble) => reaching.troubles.extend(
                    trouble
                        .map(|what| format!("on a valid input with {}, {what}", listed(&reaches))),
                ),
                Ok(witness) => {
                    open.retain(|limit| !reaches.contains(limit));
                    reaching.extremes.push(Extreme {
                        witness,
                        seed: limit.is_none().then_some(seed),
                        reaches,
                    });
                    break;
                }
            }
        }
    }

    reaching.missed = missed
        .into_iter()
        .map(|limit| MissedLimit { is_reachable: !open.contains(&limit), limit })
        .collect();

    // The ends of a guessed range may only be where its examples or its patience ended.
    reaching.missed.retain(|missed| missed.is_reachable || harness.guess.is_none());
    Ok(reaching)
}

fn missed_by_tests(harness: &Harness, spec: &Spec) -> Result<Vec<Limit>, Error> {
    let mut limits = spec.limits();
    let tests = &harness.tests.tests;
    let of_test =
        |index: usize| Ok::<_, Error>(reached(spec, &limits, &tests[index].input.load()?));
    for reaches in in_parallel(harness.bench.builder().jobs, tests.len(), of_test) {
        let reaches = reaches?;
        limits.retain(|limit| !reaches.contains(limit));
    }
    Ok(limits)
}

fn reached(spec: &Spec, limits: &[Limit], input: &[u8]) -> Vec<Limit> {
    let flagged = limits.iter().zip(spec.limits_reached(limits, input));
    flagged.filter(|(_, is_reached)| *is_reached).map(|(limit, _)| limit.clone()).collect()
}

pub(crate) fn listed(limits: &[Limit]) -> String {
    Vec::from_iter(limits.iter().map(Limit::to_string)).join(", ")
}

/// A package repeats a test in each group that it belongs to, so only tests of one folder are compared.
pub(crate) fn equal_tests(harness: &Harness) -> Result<Vec<Vec<String>>, Error> {
    let mut places = HashMap::new();
    let mut sets = Vec::<Vec<String>>::new();
    let is_scored = harness.bench.suite()?.scoring.is_some();
    for test in &harness.tests.tests {
        let folder = test.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let group = is_scored.then_some((folder, &test.options.groups));
        let files = test
            .options
            .files
            .iter()
            .map(|(name, data)| Ok((name, blake3::hash(&data.load_raw()?))));
        let key = (
            blake3::hash(&test.input.load()?),
            group,
            &test.options.arguments,
            files.collect::<Result<Vec<_>, Error>>()?,
        );
        let place = *places.entry(key).or_insert(sets.len());
        sets.resize(sets.len().max(place + 1), Vec::new());
        sets[place].push(test.name.clone());
    }
    sets.retain(|names| names.len() > 1);
    Ok(sets)
}
