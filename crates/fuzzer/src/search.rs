//! The stress loop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use whorl_judge::{Case, Program, Session, Shard, in_parallel};
use whorl_spec::{GenerateError, Scale};

use crate::inputs::{Variety, from_generator, from_spec, generator_seed};
use crate::pace::Pace;
use crate::schedule::plan;
use crate::{Error, Failure, Inputs, Progress, Reference, Tester};

/// Without a spec, this many more of a generator's inputs are tried for a shorter failure.
const FURTHER_CASES: (u64, u64) = (3000, 100);
const FURTHER_TIME: Duration = Duration::from_secs(10);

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

struct State {
    summary: Summary,
    pace: Pace,
    variety: Variety,
    bad: Option<Result<Failure, Error>>,
    /// The latest cases that passed, so that those after a failure can be left out of the count.
    recent: Vec<u64>,
    first_skip: Option<Error>,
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
        let state = State {
            summary: Summary::default(),
            pace: Pace::new(),
            variety: Variety::default(),
            bad: None,
            recent: Vec::new(),
            first_skip: None,
        };
        let search = Search {
            tester: self,
            inputs,
            seed,
            first_bad: AtomicU64::new(u64::MAX),
            state: Mutex::new(state),
        };
        let unsteady = search.generator_is_unsteady()?;
        search.run(budget, progress);

        let first_bad = search.first_bad.load(Relaxed);
        let (mut summary, bad, repeats) = {
            let mut state = search.state();
            let late = state.recent.iter().filter(|&&index| index > first_bad).count() as u64;
            state.summary.cases -= late;
            // A search that compared nothing has shown nothing.
            let nothing_ran = state.summary.cases == 0 && state.bad.is_none();
            let bad = if nothing_ran { state.first_skip.take().map(Err) } else { state.bad.take() };
            (std::mem::take(&mut state.summary), bad, state.variety.warning())
        };
        let unsteady = unsteady.then(|| "the generator ignores its seed: one seed gave two different inputs, so a run cannot be repeated".to_owned());
        summary.warnings.extend(unsteady.or(repeats));
        match bad {
            None => {}
            Some(Err(error)) if error.is_cancelled() => {}
            Some(Err(error)) => return Err(error),
            Some(Ok(failure)) => {
                (summary.cases, summary.failed_case) = (summary.cases + 1, Some(first_bad + 1));
                summary.failure = Some(match (self.spec, inputs) {
                    (Some(spec), _) => self.minimise(spec, failure, None, progress)?.0,
                    (None, Inputs::Generator(generator)) => {
                        search.shortest(generator, failure, first_bad, progress)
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

    /// Runs `work` on every job's thread, each with a warm session.
    fn on_all_workers(&self, work: impl Fn(&mut Session) + Sync) {
        let jobs = self.tester.judge.jobs();
        in_parallel(jobs, jobs, |worker| {
            whorl_runner::keep_on_core(worker, jobs);
            work(&mut self.tester.judge.warm_session());
        });
    }

    fn run(&self, budget: Budget, progress: &(dyn Fn(Progress) + Sync)) {
        let (started, next) = (Instant::now(), AtomicU64::new(0));
        let cancel = &self.tester.judge.runner().settings().cancel;
        self.on_all_workers(|session| {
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
        const REMEMBERED: usize = 1 << 16;
        let mut state = self.state();
        let bad = match outcome {
            Ok(Outcome::Passed { scale, compared }) => {
                state.summary.uncompared += u64::from(!compared);
                state.summary.cases += 1;
                state.summary.largest += u64::from(scale == Scale::Largest);
                if state.recent.len() == REMEMBERED {
                    state.recent.drain(..REMEMBERED / 2);
                }
                state.recent.push(index);
                None
            }
            Ok(Outcome::Skipped(cause)) => {
                state.summary.skipped += 1;
                state.first_skip = state.first_skip.take().or(cause);
                None
            }
            Ok(Outcome::Failed(failure)) => Some(Ok(*failure)),
            Err(error) if error.is_cancelled() => None,
            Err(error) => Some(Err(error)),
        };
        if bad.is_some() && index < self.first_bad.fetch_min(index, Relaxed) {
            state.bad = bad;
        }
        state.summary.cases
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
                let input = from_generator(
                    session,
                    generator,
                    generator_seed(self.seed, index),
                    tester.spec,
                )?;
                self.state().variety.add(&input);
                input
            }
        };
        let unwanted = || self.first_bad.load(Relaxed) < index;
        let mut case = Case::new(&input, None);
        case.unwanted = &unwanted;
        // There is no backing off from these: a reference that does not finish one is hanging.
        let is_tiny = matches!(plan.scale, Scale::Within { size: ..=2, magnitude: ..=4 });
        let started = Instant::now();
        let answer = match (plan.scale, tester.reference) {
            (Scale::Largest, Reference::Brute(_)) => Ok(None),
            _ if is_tiny => tester.answer(session, &case, tester.full_patience()),
            _ => tester.answer(session, &case, patience),
        };
        let answer = match answer {
            Err(error) if error.is_overload() && plan.scale == Scale::Largest => None,
            Err(error) if error.is_overload() && !is_tiny => {
                self.state().pace.record(plan.scale, None);
                return Ok(Outcome::Skipped(Some(error)));
            }
            answer => answer?,
        };
        self.state().pace.record(plan.scale, Some(started.elapsed()));
        case.answer = answer.as_deref();
        let compared = answer.is_some() || tester.judge.rules().interactor.is_some();
        let failure =
            tester.evaluate(session, &case)?.map(|failure| tester.confirm(failure)).transpose()?;
        Ok(failure.flatten().map_or(Outcome::Passed { scale: plan.scale, compared }, |failure| {
            Outcome::Failed(Box::new(failure))
        }))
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

    /// The shortest failure of the same verdict among the generator's next inputs.
    fn shortest(
        &self,
        generator: &Program,
        found: Failure,
        found_at: u64,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Failure {
        let tester = self.tester;
        let count = if tester.is_quick() && generator.starts_quickly() {
            FURTHER_CASES.0
        } else {
            FURTHER_CASES.1
        };
        let (verdict, original_bytes) = (found.judgement.verdict, found.input.len());
        let (started, next, bound) =
            (Instant::now(), AtomicU64::new(found_at + 1), AtomicUsize::new(original_bytes));
        let best = Mutex::new((found_at, found));
        let try_shorter = |session: &mut Session, index: u64| -> Result<Option<Failure>, Error> {
            let input = from_generator(session, generator, generator_seed(self.seed, index), None)?;
            if input.len() > bound.load(Relaxed) || input.len() == original_bytes {
                return Ok(None);
            }
            let answer =
                tester.answer(session, &Case::new(&input, None), tester.full_patience())?;
            let failure = tester.evaluate(session, &Case::new(&input, answer.as_deref()))?;
            Ok(failure
                .filter(|failure| failure.judgement.verdict == verdict)
                .map(|failure| tester.confirm(failure))
                .transpose()?
                .flatten())
        };
        self.on_all_workers(|session| {
            while let index = next.fetch_add(1, Relaxed)
                && index <= found_at + count
                && started.elapsed() < FURTHER_TIME
                && !tester.judge.runner().settings().cancel.is_set()
            {
                // The failure in hand stands, whatever goes wrong on another input.
                if let Ok(Some(failure)) = try_shorter(session, index) {
                    let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
                    if (failure.input.len(), index) < (best.1.input.len(), best.0) {
                        bound.store(failure.input.len(), Relaxed);
                        *best = (index, failure);
                    }
                }
                progress(Progress::Shrinking(bound.load(Relaxed)));
            }
        });
        Failure { original_bytes, ..best.into_inner().unwrap_or_else(PoisonError::into_inner).1 }
    }
}
