//! Which design is counted or timed next.

use std::sync::Arc;
use std::time::Duration;

use whorl_spec::Dice;

use super::Run;
use crate::explore::Design;
use crate::{Error, Failure};

const MAX_RANKED: usize = 24;
/// Counts this close to one that was timed most likely come from the same behaviour.
const SAME_COUNT: f64 = 0.05;
/// A search that has timed nothing yet may overrun its budget by this many inputs.
const LAST_CHANCES: u64 = 8;

/// What an input comes from.
#[derive(Clone)]
pub(super) enum Recipe {
    Design(Design),
    Input(Arc<[u8]>),
    /// The source's own largest input of this number.
    Drawn(u64),
}

pub(super) struct Job {
    pub recipe: Recipe,
    /// The seed of a change to the recipe.
    pub variation: Option<u64>,
    /// The change is to the input, and not to its design.
    pub mutates: bool,
    /// Otherwise it is counted.
    pub is_timed: bool,
}

struct Ranked {
    recipe: Recipe,
    /// For each value.
    steps: f64,
    was_timed: bool,
}

#[derive(Default)]
pub(super) struct Results {
    pub cases: u64,
    pub timed: u64,
    pub invalid: u64,
    pub first_invalid: Option<Vec<u8>>,
    pub longest: Option<(Recipe, Vec<u8>, Duration)>,
    pub failure: Option<(Recipe, Failure)>,
}

pub(super) struct Ranking {
    dice: Dice,
    /// Those that are yet to be counted, and to be timed. The next is last.
    to_count: Vec<Design>,
    to_time: Vec<Design>,
    can_count: bool,
    /// The largest inputs are small enough to be counted, and so to be climbed on value by value.
    is_small: bool,
    /// The most steps first.
    ranking: Vec<Ranked>,
    timed_counts: Vec<f64>,
    counting: Duration,
    timing: Duration,
    jobs: u64,
    last_chances: u64,
    has_timed_last: bool,
    results: Results,
    error: Option<Error>,
}

impl Ranking {
    pub(super) fn new(seed: u64, families: &[Design], can_count: bool, is_small: bool) -> Self {
        let waiting: Vec<_> = families.iter().rev().cloned().collect();
        Self {
            dice: Dice::new(seed, u64::MAX - 3),
            to_count: waiting.clone(),
            to_time: waiting,
            can_count,
            is_small,
            ranking: Vec::new(),
            timed_counts: Vec::new(),
            counting: Duration::ZERO,
            timing: Duration::ZERO,
            jobs: 0,
            last_chances: LAST_CHANCES,
            has_timed_last: false,
            results: Results::default(),
            error: None,
        }
    }

    /// Counting and timing get as much time as each other.
    pub(super) fn next_job(&mut self, is_over: bool, most_jobs: Option<u64>) -> Option<Job> {
        let is_over = is_over || most_jobs.is_some_and(|most| self.jobs >= most);
        if is_over && self.results.longest.is_some() {
            return self.time_the_highest_count();
        }
        if is_over {
            self.last_chances = self.last_chances.checked_sub(1)?;
        }
        self.jobs += 1;
        let counts = self.can_count && !is_over && self.counting <= self.timing;
        Some(counts.then(|| self.next_count()).flatten().unwrap_or_else(|| self.next_timing()))
    }

    /// The likeliest to be slowest is not left untimed for want of a moment.
    fn time_the_highest_count(&mut self) -> Option<Job> {
        let best =
            self.ranking.first_mut().filter(|best| !best.was_timed && !self.has_timed_last)?;
        (best.was_timed, self.has_timed_last) = (true, true);
        Some(Job::of(best.recipe.clone(), true))
    }

    fn next_count(&mut self) -> Option<Job> {
        if let Some(design) = self.to_count.pop() {
            return Some(Job::of(Recipe::Design(design), false));
        }
        let among = self.dice.below(self.ranking.len()) + 1;
        let recipe = self.ranking.get(self.dice.below(among) / 2)?.recipe.clone();
        Some(self.varied(recipe, false))
    }

    fn next_timing(&mut self) -> Job {
        let is_new = |ranked: &&mut Ranked| {
            let is_known = self
                .timed_counts
                .iter()
                .any(|&steps| (ranked.steps / steps - 1.0).abs() < SAME_COUNT);
            !ranked.was_timed && !is_known
        };
        let choice = self.dice.below(10);
        let best_timed = self.timed_counts.iter().copied().fold(0.0, f64::max);
        if let Some(best) = self
            .ranking
            .iter_mut()
            .find(is_new)
            .filter(|best| choice < 3 || best.steps >= best_timed)
        {
            best.was_timed = true;
            self.timed_counts.push(best.steps);
            return Job::of(best.recipe.clone(), true);
        }

        if choice < 8
            && let Some(design) = self.to_time.pop()
        {
            return Job::of(Recipe::Design(design), true);
        }

        match &self.results.longest {
            Some((recipe @ (Recipe::Design(_) | Recipe::Input(_)), ..)) if self.dice.chance(80) => {
                self.varied(recipe.clone(), true)
            }
            _ => Job::of(Recipe::Drawn(self.jobs), true),
        }
    }

    fn varied(&mut self, recipe: Recipe, is_timed: bool) -> Job {
        Job {
            recipe,
            variation: Some(self.dice.word()),
            mutates: self.is_small && self.dice.chance(60),
            is_timed,
        }
    }

    /// Returns whether the search is over.
    pub(super) fn record(
        &mut self,
        job: &Job,
        recipe: Recipe,
        run: Result<Run, Error>,
        spent: Duration,
    ) -> bool {
        *if job.is_timed { &mut self.timing } else { &mut self.counting } += spent;
        let is_longest =
            |cpu| self.results.longest.as_ref().is_none_or(|(_, _, longest)| cpu > *longest);
        match run {
            Ok(Run::Invalid(input)) => {
                self.results.invalid += u64::from(input.is_some());
                self.results.first_invalid = self.results.first_invalid.take().or(input);
                return false;
            }
            Ok(Run::Counted(steps)) => self.rank(recipe, steps),
            Ok(Run::Timed(input, cpu)) if is_longest(cpu) => {
                self.results.longest = Some((recipe, input, cpu))
            }
            Ok(Run::Timed(..)) => {}
            Ok(Run::Failed(failure)) => {
                self.results.failure.get_or_insert((recipe, *failure));
            }
            Err(error) if error.is_cancelled() => return false,
            Err(error) => self.error = Some(error),
        }

        self.results.cases += 1;
        self.results.timed += u64::from(job.is_timed);
        self.results.failure.is_some() || self.error.is_some()
    }

    /// An equal takes its forerunner's place, which keeps the ranking varied and lets a climb drift.
    fn rank(&mut self, recipe: Recipe, steps: f64) {
        let place = self.ranking.partition_point(|ranked| ranked.steps > steps);
        match self.ranking.get_mut(place) {
            Some(equal) if equal.steps == steps && steps.is_finite() => equal.recipe = recipe,
            _ => self.ranking.insert(place, Ranked { recipe, steps, was_timed: false }),
        }
        self.ranking.truncate(MAX_RANKED);
    }

    pub(super) fn longest(&self) -> Duration {
        self.results.longest.as_ref().map_or(Duration::ZERO, |(_, _, cpu)| *cpu)
    }

    pub(super) fn results(&mut self) -> Result<Results, Error> {
        match self.error.take() {
            Some(error) if self.results.failure.is_none() => Err(error),
            _ => Ok(std::mem::take(&mut self.results)),
        }
    }
}

impl Job {
    fn of(recipe: Recipe, is_timed: bool) -> Self {
        Self { recipe, variation: None, mutates: false, is_timed }
    }
}
