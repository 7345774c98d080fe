//! The tests that an audit proposes.

use std::collections::HashSet;
use std::time::Duration;

use whorl_judge::Judge;
use whorl_workflow::NewTest;

use crate::harness::{Harness, Search};
use crate::limits::{self, Extreme};
use crate::pool::Pool;
use crate::{Cheap, Error, Findings, Suspect, Witness, enlargement, selection};

/// Tests count as too small if a valid input is this many times as long as their longest.
const SIZE_GAP: u64 = 10;
/// And as too easy if it takes the reference this many times as long.
const TIME_GAP: u32 = 2;
const NOISE: Duration = Duration::from_millis(20);
const MOST_LARGE_INPUTS: usize = 2;

impl Findings {
    fn propose(&mut self, witness: &Witness, purpose: String) -> Option<&mut NewTest> {
        if witness.rests_on_guess || self.proposals.iter().any(|other| other.input == witness.input)
        {
            return None;
        }
        if witness.is_too_much_for_subject
            && let Some(subject) = &self.subject
        {
            self.warn(format!("{subject} exceeds the time or memory limit on a valid input that the reference handles"));
        }
        self.proposed_answers.push(witness.answer.clone());
        let input = witness.input.clone();
        self.proposals.push(NewTest { input, purpose, seed: None, saved_case: None, group: None });
        self.proposals.last_mut()
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Returns those that are valid, and that a right solution passes.
    pub(crate) fn propose_saved_cases(
        &mut self,
        harness: &Harness,
        judge: &Judge,
    ) -> Result<Vec<Witness>, Error> {
        let mut witnesses = Vec::new();
        for test in harness.bench.saved_cases()? {
            match harness.vet(judge, test.input.load()?, false)? {
                Ok(witness) => {
                    let purpose = format!("was saved as {}", test.name);
                    if let Some(proposal) = self.propose(&witness, purpose) {
                        proposal.saved_case = Some(test);
                    }
                    witnesses.push(witness);
                }
                Err(trouble) => {
                    let reason = trouble.as_deref().unwrap_or("it is not valid");
                    self.warn(format!("{} makes no test: {reason}", test.name));
                }
            }
        }
        Ok(witnesses)
    }

    pub(crate) fn propose_extremes(&mut self, extremes: &[Extreme]) {
        for Extreme { witness, seed, reaches } in extremes {
            let purpose = format!("has {}", limits::listed(reaches));
            if let Some(proposal) = self.propose(witness, purpose) {
                proposal.seed = *seed;
            }
        }
    }

    /// Where all tests are far smaller than an input may be, nothing would stop a slow solution.
    pub(crate) fn propose_large_inputs(
        &mut self,
        harness: &Harness,
        judge: &Judge,
        pool: &Pool,
        time: Duration,
    ) -> Result<(), Error> {
        let longest_test = harness.tests.tests.last().map_or(0, |test| test.input.size());
        let proposed = self.proposals.iter().map(|test| test.input.len());
        let of_pool = pool.large.first().map(|largest| largest.input.len());
        let longest = proposed.chain(of_pool).max().unwrap_or(0);
        if pool.large.is_empty() && longest < 1 << 12
            || (longest as u64) < SIZE_GAP * longest_test
            || harness.rests_on_guess()?
        {
            return Ok(());
        }

        self.largest_valid_bytes = Some(longest);
        for witness in enlargement::laborious_inputs(harness, judge, pool, time)? {
            self.propose(&witness, "repeats a small input up to the largest size".to_owned());
        }

        let mut kinds = HashSet::new();
        let large = pool.large.iter().filter(|witness| kinds.insert(witness.kind_of_answer()));
        for Witness { input, .. } in large.take(MOST_LARGE_INPUTS) {
            if let Ok(witness) = harness.vet(judge, input.clone(), false)? {
                self.propose(&witness, "is far larger than the tests were".to_owned());
            }
        }
        Ok(())
    }

    /// Where the tests are small, or ask little of the reference.
    pub(crate) fn propose_slowest_input(
        &mut self,
        harness: &Harness,
        judge: &Judge,
        time: Duration,
    ) -> Result<(), Error> {
        if harness.rests_on_guess()? {
            return Ok(());
        }

        let reference = harness.bench.rulebook().required_reference()?;
        let slowest = match harness.search(judge, reference, Search::ForSlowInput, time) {
            Err(Error::Search(error)) if error.input().is_some() => None,
            summary => summary?.slowest,
        };
        let Some(found) = slowest else { return Ok(()) };
        let Ok(witness) = harness.vet(judge, found.input, false)? else { return Ok(()) };

        if self.largest_valid_bytes.is_some()
            || harness.time_on(judge, &witness.input)?
                > Some(harness.longest_time_on_tests(judge)? * TIME_GAP + NOISE)
        {
            self.propose(&witness, "takes the reference longest".to_owned());
        }
        Ok(())
    }

    /// The holes and their inputs are known by now.
    pub(crate) fn propose_for_holes(
        &mut self,
        harness: &Harness,
        judge: &Judge,
        pool: &Pool,
        suspicions: &[Vec<usize>],
    ) -> Result<(), Error> {
        let subject = self.subject.clone().unwrap_or_default();
        for hole in self.holes.clone() {
            let purpose = match &hole.suspect {
                Suspect::Submission(name) => format!("rejects {name}"),
                Suspect::Cheap(cheap) => format!("rejects {cheap}"),
                Suspect::Mutant(mutant) => {
                    format!("catches a slip on line {} of {subject}", mutant.mutation.line)
                }
            };
            let witness = self.witnesses[hole.witness].clone();
            self.propose(&witness, purpose);
            if let Suspect::Cheap(Cheap { group: Some(group), .. }) = hole.suspect
                && let Some(proposal) =
                    self.proposals.iter_mut().find(|test| test.input == witness.input)
            {
                proposal.group.get_or_insert(group);
            }
        }

        // Only a mutant that passes shows that the tests lack variety.
        if !self.holes.iter().any(|hole| hole.suspect.is_mutant()) {
            return Ok(());
        }

        let chosen = [
            (selection::keenest(suspicions, pool.small.len()), "catches slips that few inputs do"),
            (selection::most_varied(&pool.small), "is among the longest with its kind of answer"),
        ];
        for (indices, purpose) in chosen {
            for index in indices {
                let Witness { input, rests_on_guess, .. } = &pool.small[index];
                if let Ok(witness) = harness.vet(judge, input.clone(), *rests_on_guess)? {
                    self.propose(&witness, purpose.to_owned());
                }
            }
        }
        Ok(())
    }
}
