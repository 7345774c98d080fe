//! Looking for an input that tells a program which passes the tests from a right one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tempfile::TempDir;
use whorl_fuzzer::Failure;
use whorl_judge::{Judge, Judgement, Program, Verdict};

use crate::arena::{Arena, Search};
use crate::{Error, Hole, Suspect, Witness};

/// A known input that is longer is shrunk for each program that it rejects.
pub(crate) const READABLE_BYTES: usize = 300;

/// A program that passes every test.
pub(crate) struct Survivor {
    pub suspect: Suspect,
    pub program: Program,
    pub is_slow: bool,
    /// Where a mutant's source is.
    pub _folder: Option<TempDir>,
}

#[derive(Default)]
pub(crate) struct Bag {
    /// Each has shown a hole.
    pub witnesses: Vec<Arc<Witness>>,
    pub holes: Vec<(Hole, Program)>,
    pub troubles: Vec<String>,
}

pub(crate) struct Hunt<'h, 'w, 'a> {
    pub arena: &'h Arena<'w, 'a>,
    /// Those that become tests in any case: saved cases, and inputs at the bounds.
    pub known: Vec<&'h Witness>,
    pub bag: Mutex<Bag>,
}

impl Hunt<'_, '_, '_> {
    pub(crate) fn bag(&self) -> MutexGuard<'_, Bag> {
        self.bag.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tries the inputs that are at hand, and a search between the short and the long ones. Returns
    /// whether a hole was found.
    pub(crate) fn pursue(
        &self,
        judge: &Judge,
        survivor: &Survivor,
        search: Search,
        time: Duration,
    ) -> Result<bool, Error> {
        let (arena, program) = (self.arena, &survivor.program);
        let earlier = self.bag().witnesses.clone();
        let at_hand = self.known.iter().copied().chain(earlier.iter().map(Arc::as_ref));
        let (short, long): (Vec<_>, Vec<_>) =
            at_hand.partition(|witness| witness.input.len() <= READABLE_BYTES);
        for witness in short {
            if let Some(judgement) = arena.rejection(judge, program, witness)? {
                self.record(survivor, witness.clone(), &judgement);
                return Ok(true);
            }
        }
        let found = match arena.search(judge, program, search, time) {
            Err(Error::Search(error)) if error.input().is_some() => {
                self.bag().troubles.push(format!("a search had to end: {error}"));
                None
            }
            summary => summary?.failure,
        };
        if let Some(failure) = found
            && self.confirm(judge, survivor, failure)?
        {
            return Ok(true);
        }
        for witness in long {
            let Some(judgement) = arena.rejection(judge, program, witness)? else { continue };
            // An input that is just too much for it would not be on another machine.
            let shrinks = judgement.verdict != Verdict::TimeLimitExceeded;
            let shrunk =
                shrinks.then(|| arena.shrink(judge, program, &witness.input).ok()?).flatten();
            if !shrunk.map_or(Ok(false), |failure| self.confirm(judge, survivor, failure))? {
                self.record(survivor, witness.clone(), &judgement);
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// A failure shows a hole only if a right solution passes its input.
    fn confirm(&self, judge: &Judge, survivor: &Survivor, failure: Failure) -> Result<bool, Error> {
        let rests_on_guess = failure.rests_on_guess && failure.unshrunk.is_none();
        match self.arena.vet(judge, failure.unshrunk.unwrap_or(failure.input), rests_on_guess)? {
            Ok(witness) => {
                let judgement = self.arena.rejection(judge, &survivor.program, &witness)?;
                Ok(judgement.map(|judgement| self.record(survivor, witness, &judgement)).is_some())
            }
            Err(trouble) => {
                let trouble = trouble.filter(|_| !rests_on_guess);
                self.bag().troubles.extend(trouble.map(|what| {
                    format!("on a valid input, {what}; `whorl stress` on it shows one")
                }));
                Ok(false)
            }
        }
    }

    fn record(&self, survivor: &Survivor, witness: Witness, judgement: &Judgement) {
        let mut bag = self.bag();
        let known = bag.witnesses.iter().position(|other| other.input == witness.input);
        let index = known.unwrap_or(bag.witnesses.len());
        bag.witnesses.extend(known.is_none().then(|| witness.into()));
        let (verdict, reason) = (judgement.verdict, judgement.reason.clone().unwrap_or_default());
        let hole = Hole { suspect: survivor.suspect.clone(), witness: index, verdict, reason };
        bag.holes.push((hole, survivor.program.clone()));
    }
}
