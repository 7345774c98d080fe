//! The search for the input that takes longest.
//!
//! Designs are counted at a small size, where steps are cheap and do not jitter, and the best are
//! varied. The best by count, and in turn every known family, are timed at the largest size: some
//! costs, such as a Python `dict`'s, show only there.

mod growth;
mod ranking;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ranking::{Job, Ranking, Recipe};
use whorl_judge::{Session, Tracers, Verdict};
use whorl_spec::Scale;

use crate::explore::Extent;
use crate::input_size::count_values;
use crate::schedule::{Plan, Style};
use crate::source::Source;
use crate::traced::Traced;
use crate::{Budget, Error, Failure, Inputs, Progress, Summary, Tester};

/// At this many values, a quadratic run has far more steps than any other, and is still quick.
const COUNTED_VALUES: usize = 1200;
const COUNTED_UNITS: u64 = 12;

struct SlowSearch<'a> {
    source: Source<'a>,
    traced: Option<Traced>,
    /// Designs are counted at this part of the largest size, where they have about this many values.
    small: (u64, usize),
    ranking: Mutex<Ranking>,
    has_ended: AtomicBool,
}

/// What one input led to.
enum Run {
    /// Nothing valid could be made; a validator rejected this, if anything.
    Invalid(Option<Vec<u8>>),
    Counted(f64),
    Timed(Vec<u8>, Duration),
    Failed(Box<Failure>),
}

impl Tester<'_> {
    /// Looks for the valid input on which the solution takes longest. Outputs are not checked. The
    /// first timeout or crash ends the search, and is the summary's failure.
    ///
    /// Time decides what is tried, so a seed does not fix the result.
    pub fn slowest(
        &self,
        inputs: Inputs,
        seed: u64,
        budget: Budget,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, Error> {
        let source = Source::new(self, inputs, seed.wrapping_add(budget.shard.index(0) << 32));
        progress(Progress::Tracing);
        let traced = source.explorer.spec().and_then(|_| self.traced(self.solution));
        let small = small_size(&source);
        let ranking =
            Ranking::new(source.schedule.seed, source.families(), traced.is_some(), small.0 == 1);
        let hunt = SlowSearch {
            source,
            traced,
            small,
            ranking: Mutex::new(ranking),
            has_ended: AtomicBool::new(false),
        };

        let started = Instant::now();
        let cancel = &self.judge.runner().settings().cancel;
        self.on_all_workers(|session| {
            let mut tracers = self.judge.tracers();
            while !cancel.is_set() && !hunt.has_ended.load(Relaxed) {
                let is_over = budget.time.is_some_and(|time| started.elapsed() > time);
                let Some(job) = hunt.ranking().next_job(is_over, budget.cases) else { return };
                let began = Instant::now();
                let (recipe, run) = hunt.work(session, &mut tracers, &job);
                let mut ranking = hunt.ranking();
                if ranking.record(&job, recipe, run, began.elapsed()) {
                    hunt.has_ended.store(true, Relaxed);
                }
                progress(Progress::Slowing(ranking.longest()));
            }
        });
        hunt.conclude(progress)
    }
}

fn small_size(source: &Source) -> (u64, usize) {
    let mut parts = source.explorer.largest_size().next_power_of_two() / 8;
    loop {
        parts = parts.max(1);
        let input = source
            .families()
            .iter()
            .take(4)
            .find_map(|design| source.explorer.render(design, Extent::Part(parts)));
        let values = input.map_or(0, |input| count_values(&input));
        if parts == 1 || values >= COUNTED_VALUES {
            return (parts, values.max(1));
        }
        parts /= 2;
    }
}

impl SlowSearch<'_> {
    fn ranking(&self) -> MutexGuard<'_, Ranking> {
        self.ranking.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(
        &self,
        session: &mut Session,
        tracers: &mut Tracers,
        job: &Job,
    ) -> (Recipe, Result<Run, Error>) {
        let explorer = &self.source.explorer;
        let recipe = match (&job.recipe, job.variation) {
            (Recipe::Design(design), Some(seed)) if !job.mutates => {
                Recipe::Design(explorer.vary(design, seed))
            }
            (recipe, Some(seed)) => {
                let input = self.input_of(session, recipe, 1).ok().flatten();
                input
                    .and_then(|input| explorer.mutate(&input, &input, seed))
                    .map_or(recipe.clone(), |input| Recipe::Input(input.into()))
            }
            (recipe, None) => recipe.clone(),
        };
        let run = self.run(session, tracers, &recipe, job.is_timed);
        (recipe, run)
    }

    fn input_of(
        &self,
        session: &mut Session,
        recipe: &Recipe,
        parts: u64,
    ) -> Result<Option<Vec<u8>>, Error> {
        Ok(match recipe {
            Recipe::Design(design) => self.source.explorer.render(design, Extent::Part(parts)),
            Recipe::Input(input) => Some(input.to_vec()),
            Recipe::Drawn(index) => {
                let plan = Plan {
                    scale: Scale::Largest,
                    style: Style::Plain,
                    ..self.source.schedule.plan(*index)
                };
                self.source.make(session, *index, plan)?.ok().map(|made| made.input)
            }
        })
    }

    fn run(
        &self,
        session: &mut Session,
        tracers: &mut Tracers,
        recipe: &Recipe,
        is_timed: bool,
    ) -> Result<Run, Error> {
        let tester = self.source.tester;
        let Some(input) =
            self.input_of(session, recipe, if is_timed { 1 } else { self.small.0 })?
        else {
            return Ok(Run::Invalid(None));
        };
        if !tester.admits(session, &input)? {
            return Ok(Run::Invalid(Some(input)));
        }

        if let (Some(traced), false) = (&self.traced, is_timed) {
            let limit = COUNTED_UNITS * traced.unit;
            let trace = tester.trace(tracers, traced, &input, limit)?;
            // One that does not get to its end is worth timing, whatever the cause.
            let steps =
                trace.filter(|trace| trace.output.is_some()).map(|trace| trace.steps as f64);
            // Many small cases are more values, and not more work for each.
            return Ok(Run::Counted(steps.map_or(f64::INFINITY, |steps| {
                steps / count_values(&input).max(self.small.1) as f64
            })));
        }

        let (failure, cpu) = self.time(&input, &|| self.has_ended.load(Relaxed))?;
        Ok(match failure.map(|failure| tester.confirm(failure)).transpose()? {
            Some(Some(failure)) => Run::Failed(Box::new(failure)),
            Some(None) => Run::Invalid(Some(input)),
            None => Run::Timed(input, cpu),
        })
    }

    /// In a fresh process of the plain build.
    fn time(
        &self,
        input: &[u8],
        unwanted: &(dyn Fn() -> bool + Sync),
    ) -> Result<(Option<Failure>, Duration), Error> {
        let tester = self.source.tester;
        let mut case = tester.case(input, None);
        case.checks_without_answer = false;
        case.unwanted = unwanted;
        tester.timed_evaluation(&mut tester.judge.session(), &case)
    }

    fn conclude(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Summary, Error> {
        let tester = self.source.tester;
        let results = self.ranking().results()?;
        let cancel = &tester.judge.runner().settings().cancel;
        let objection = results.first_invalid.as_ref().map(|input| tester.reason_against(input));
        let mut summary = Summary {
            cases: results.cases,
            largest: results.timed,
            uncompared: results.cases,
            invalid: results.invalid,
            first_objection: objection.clone(),
            depends_on_timing: true,
            ..Summary::default()
        };

        let rests_on_guess = self.source.rests_on_guess();
        match (results.failure, results.longest) {
            (Some((recipe, failure)), _)
                if failure.judgement.verdict == Verdict::TimeLimitExceeded =>
            {
                summary.slowest = Some(self.describe(&recipe, failure.input.clone(), None));
                summary.failure = Some(Failure { rests_on_guess, ..failure });
            }
            (Some((_, failure)), _) => {
                let failure = Failure { rests_on_guess, ..failure };
                let seed = self.source.schedule.seed;
                let shrunk = tester.shrink_found(self.source.inputs, seed, failure, 0, progress)?;
                summary.failure = Some(shrunk.failure);
                summary.shrunk_by = shrunk.by;
                summary.beyond_guess = shrunk.question;
            }
            (None, Some((recipe, input, beside_others))) => {
                let (failure, cpu) = self.time(&input, &|| false).unwrap_or((None, beside_others));
                summary.slowest =
                    Some(self.describe(&recipe, input, failure.is_none().then_some(cpu)));
                summary.failure = failure.map(|failure| Failure { rests_on_guess, ..failure });
            }
            (None, None) if cancel.is_set() => {}
            (None, None) => {
                let none_valid = results.first_invalid.zip(objection);
                let count = results.invalid;
                return Err(none_valid.map_or(Error::NothingDrawn, |(input, objection)| {
                    Error::NoValidInput { count, objection, input }
                }));
            }
        }
        if let (Inputs::Guess(guess), Some(failure)) = (self.source.inputs, &summary.failure) {
            let broken = guess.broken_by(&failure.input, guess.assumptions());
            summary.question_unless_sure(guess, &broken);
        }
        summary.interrupted = cancel.is_set();
        Ok(summary)
    }
}
