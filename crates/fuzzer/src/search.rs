//! The stress loop.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use whorl_judge::{Session, Shard, in_parallel};
use whorl_spec::{GenerateError, Scale};

use crate::inputs::{Variety, from_generator, from_spec, generator_seed};
use crate::pace::Pace;
use crate::schedule::{plan, runs_fresh};
use crate::tally::{Counted, Tally};
use crate::{Error, Failure, Inputs, Progress, Reference, Tester};

/// When a search that finds nothing ends. The default is after 10 seconds.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Budget {
    /// Cases in all shards together.
    pub cases: Option<u64>,
    /// Time for the search, not counting shrinking.
    pub time: Option<Duration>,
    /// The part of the cases that is run here.
    pub shard: Shard,
}

impl Default for Budget {
    fn default() -> Self {
        Self { cases: None, time: Some(Duration::from_secs(10)), shard: Shard::default() }
    }
}

/// What a search found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The cases that were run, the failing one included.
    pub cases: u64,
    /// How many of them were of the largest size.
    pub largest: u64,
    /// How many of them had no answer, and were checked only for crashes and limits.
    pub uncompared: u64,
    /// Cases that were left out because the reference was too slow for them.
    pub skipped: u64,
    /// Cases that were left out because a validator rejects their inputs.
    pub invalid: u64,
    /// What it said of the first of them.
    pub first_objection: Option<String>,
    /// The smallest failure.
    pub failure: Option<Failure>,
    /// The number, from 1, of the case that failed first. A budget of that many finds it again.
    pub failed_case: Option<u64>,
    /// Whether the work was cancelled before its end.
    pub interrupted: bool,
    /// What the user should know about the generator.
    pub warnings: Vec<String>,
}

enum Outcome {
    Passed { scale: Scale, compared: bool },
    Skipped(Option<Error>),
    Invalid { objection: String, input: Vec<u8> },
    Failed(Box<Failure>),
}

struct Search<'a> {
    tester: &'a Tester<'a>,
    inputs: Inputs<'a>,
    seed: u64,
    /// The earliest case that has failed. Later ones are dropped, and earlier ones still finish.
    first_bad: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    tally: Tally,
    pace: Pace,
    variety: Variety,
    bad: Option<Result<Failure, Error>>,
    first_skip: Option<Error>,
    /// With its index and the objection.
    first_invalid: Option<(u64, String, Vec<u8>)>,
}

impl Tester<'_> {
    /// Tries seeded cases, small ones first, and shrinks the first that fails.
    ///
    /// The same seed gives the same failure with any number of jobs, as long as the programs are
    /// deterministic and the reference keeps up.
    pub fn stress(
        &self,
        inputs: Inputs,
        seed: u64,
        budget: Budget,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, Error> {
        let search = Search {
            tester: self,
            inputs,
            seed,
            first_bad: AtomicU64::new(u64::MAX),
            state: Mutex::default(),
        };
        let unsteady = search.generator_is_unsteady()?;
        search.run(budget, progress);

        let first_bad = search.first_bad.load(Relaxed);
        let state = search.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut summary = state.tally.before(first_bad);
        if unsteady {
            let warning = "the generator ignores its seed: one seed gave two different inputs, so a run cannot be repeated";
            summary.warnings.push(warning.to_owned());
        } else {
            summary.warnings.extend(state.variety.warning());
        }
        let first_invalid = state.first_invalid.filter(|(index, ..)| *index < first_bad);
        summary.first_objection = first_invalid.as_ref().map(|(_, objection, _)| objection.clone());
        let mut bad = state.bad;
        // A search that ran nothing has shown nothing.
        if bad.is_none() && summary.cases == 0 && !self.judge.runner().settings().cancel.is_set() {
            let count = summary.invalid;
            let none_valid = first_invalid.map(|(_, objection, input)| Error::NoValidInput {
                count,
                objection,
                input,
            });
            bad = state.first_skip.or(none_valid).map(Err);
        }
        match bad {
            None => {}
            Some(Err(error)) if error.is_cancelled() => {}
            Some(Err(error)) => return Err(error),
            Some(Ok(failure)) => {
                summary.cases += 1;
                summary.failed_case = Some(first_bad + 1);
                summary.failure = Some(match (self.spec, inputs) {
                    (Some(spec), _) => self.minimise(spec, failure, None, progress)?.0,
                    (None, Inputs::Generator(generator)) => {
                        self.shortest(generator, seed, failure, first_bad, progress)
                    }
                    (None, _) => failure,
                });
            }
        }
        summary.interrupted = self.judge.runner().settings().cancel.is_set();
        Ok(summary)
    }
}

impl Search<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run(&self, budget: Budget, progress: &(dyn Fn(Progress) + Sync)) {
        let (started, next) = (Instant::now(), AtomicU64::new(0));
        let cancel = &self.tester.judge.runner().settings().cancel;
        self.tester.on_all_workers(|session| {
            while !cancel.is_set()
                && (next.load(Relaxed) == 0
                    || budget.time.is_none_or(|time| started.elapsed() < time))
            {
                let index = budget.shard.index(next.fetch_add(1, Relaxed));
                if index >= budget.cases.unwrap_or(u64::MAX) || index > self.first_bad.load(Relaxed)
                {
                    return;
                }
                let outcome = self.try_case(session, index);
                progress(Progress::Searching(self.record(index, outcome)));
            }
        });
    }

    /// Returns how many cases have passed.
    fn record(&self, index: u64, outcome: Result<Outcome, Error>) -> u64 {
        let mut state = self.state();
        let mut bad = None;
        match outcome {
            Ok(Outcome::Passed { scale, compared }) => {
                state
                    .tally
                    .add(index, Counted::Passed { is_largest: scale == Scale::Largest, compared });
            }
            Ok(Outcome::Skipped(cause)) => {
                state.tally.add(index, Counted::Skipped);
                state.first_skip = state.first_skip.take().or(cause);
            }
            Ok(Outcome::Invalid { objection, input }) => {
                state.tally.add(index, Counted::Invalid);
                if state.first_invalid.as_ref().is_none_or(|(first, ..)| index < *first) {
                    state.first_invalid = Some((index, objection, input));
                }
            }
            Ok(Outcome::Failed(failure)) => bad = Some(Ok(*failure)),
            Err(error) if error.is_cancelled() => {}
            Err(error) => bad = Some(Err(error)),
        }
        if bad.is_some() && index < self.first_bad.fetch_min(index, Relaxed) {
            state.bad = bad;
        }
        state.tally.passed()
    }

    fn try_case(&self, session: &mut Session, index: u64) -> Result<Outcome, Error> {
        let tester = self.tester;
        let mut plan = plan(self.seed, index, !tester.checks_answers());
        if matches!(self.inputs, Inputs::Generator(_)) {
            plan.scale = Scale::Modest;
        }
        let Some(patience) = self.state().pace.patience(plan.scale, tester.full_patience()) else {
            return Ok(Outcome::Skipped(None));
        };
        let input = match self.inputs {
            Inputs::Aimed(generate) => generate(plan.seed, plan.scale),
            Inputs::Spec(spec) => match from_spec(spec, plan.seed, plan.scale) {
                // A spec that has been met before is only hard to meet at this scale.
                Err(cause @ GenerateError::Unsatisfiable { .. }) if index >= 8 => {
                    return Ok(Outcome::Skipped(Some(cause.into())));
                }
                input => input?,
            },
            Inputs::Generator(generator) => {
                let seed = generator_seed(self.seed, index);
                let input = from_generator(session, generator, seed, tester.spec)?;
                self.state().variety.add(&input);
                input
            }
        };
        let unwanted = || self.first_bad.load(Relaxed) < index;
        let mut case = tester.case(&input, None);
        case.unwanted = &unwanted;
        if let Some(objection) = tester.objection(session, &case)? {
            return Ok(Outcome::Invalid { objection, input });
        }

        let is_largest = plan.scale == Scale::Largest;
        // There is no backing off from these: a reference that does not finish one is hanging.
        let is_tiny = matches!(plan.scale, Scale::Within { size: ..=2, magnitude: ..=4 });
        let answer = match tester.reference {
            Reference::Brute(_) if is_largest => Ok((None, Duration::ZERO)),
            _ if is_tiny => tester.answer(session, &case, tester.full_patience()),
            _ => tester.answer(session, &case, patience),
        };
        let (answer, cpu) = match answer {
            Err(error) if error.is_overload() && is_largest => (None, Duration::ZERO),
            Err(error) if error.is_overload() && !is_tiny => {
                self.state().pace.record(plan.scale, None);
                return Ok(Outcome::Skipped(Some(error)));
            }
            answer => answer?,
        };
        self.state().pace.record(plan.scale, Some(cpu));
        case.answer = answer.as_deref();

        let failure = if runs_fresh(self.seed, index) {
            tester.evaluate(&mut tester.judge.session(), &case)?
        } else {
            tester.evaluate(session, &case)?
        };
        let compared = answer.is_some() || tester.judge.rules().interactor.is_some();
        Ok(match failure.map(|failure| tester.confirm(failure)).transpose()?.flatten() {
            Some(failure) => Outcome::Failed(Box::new(failure)),
            None => Outcome::Passed { scale: plan.scale, compared },
        })
    }

    fn generator_is_unsteady(&self) -> Result<bool, Error> {
        let Inputs::Generator(generator) = self.inputs else { return Ok(false) };
        let first = || {
            from_generator(
                &mut self.tester.judge.session(),
                generator,
                generator_seed(self.seed, 0),
                self.tester.spec,
            )
        };
        let inputs = in_parallel(self.tester.judge.jobs(), 2, |_| first());
        let inputs: Vec<_> = inputs.into_iter().collect::<Result<_, _>>()?;
        Ok(inputs[0] != inputs[1])
    }
}
