//! The steps of an audit, and how they share its time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use whorl_judge::{Judge, Suite, in_parallel};
use whorl_package::description::TLE;
use whorl_runner::Source;
use whorl_workflow::Workbench;

use crate::harness::{Harness, Search};
use crate::hunt::{Bag, Hunt, Survivor};
use crate::mutants::Trial;
use crate::pool::Pool;
use crate::subject::Subject;
use crate::{Error, Findings, Hole, Overscored, Suspect, limits, selection};

/// The shares of the time by which each step ends, unless it is done sooner.
const CHECKER_END: f64 = 0.08;
const SUBMISSIONS_END: f64 = 0.45;
const MUTANTS_END: f64 = 0.68;
const LIMITS_END: f64 = 0.78;
const SEARCHES_END: f64 = 0.95;
/// The shares for gathering inputs, and for each way to make a large one.
const GATHERING: f64 = 0.18;
const ENLARGING: f64 = 0.08;
const LEAST_FOR_CHEAP_PROGRAMS: Duration = Duration::from_secs(5);
/// The least and the most time of one search.
const SEARCH_OF_SUBMISSION: (Duration, Duration) =
    (Duration::from_secs(1), Duration::from_secs(10));
const SEARCH_OF_MUTANT: (Duration, Duration) = (Duration::from_millis(700), Duration::from_secs(3));

pub struct Auditing {
    /// After about this long, no more is started. Building the problem's programs does not count.
    pub time: Duration,
    /// It orders the mutants, and starts the searches.
    pub seed: u64,
    /// The right solution that is mutated, in place of one of the problem's.
    pub subject: Option<Source>,
}

impl Default for Auditing {
    fn default() -> Self {
        Self { time: Duration::from_secs(60), seed: 1, subject: None }
    }
}

#[derive(Clone, Copy)]
pub enum Progress {
    Preparing,
    TryingChecker,
    GatheringInputs,
    ReachingBounds,
    TryingWrongSubmissions,
    TryingMutants { done: usize, all: usize, holes: usize },
    SearchingLonger { done: usize, all: usize, holes: usize },
    TryingRightSolutions,
}

struct Clock<'c> {
    started: Instant,
    time: Duration,
    cancel: &'c whorl_runner::Cancel,
}

impl Clock<'_> {
    fn left_until(&self, share: f64) -> Duration {
        let left = self.time.mul_f64(share).saturating_sub(self.started.elapsed());
        if self.cancel.is_set() { Duration::ZERO } else { left }
    }

    fn is_before(&self, share: f64) -> bool {
        !self.left_until(share).is_zero()
    }
}

/// Audits a problem's own tests, without its saved cases. Nothing is written.
pub fn audit(
    bench: &Workbench,
    auditing: &Auditing,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Findings, Error> {
    progress(Progress::Preparing);
    bench.rulebook().required_reference()?;
    let subject = Subject::choose(bench, auditing.subject.as_ref())?;
    let harness =
        Harness::new(bench, subject.as_ref().map(|subject| &subject.program), auditing.seed)?;
    let judge = bench.judge()?;
    let for_mutants = match &subject {
        Some(subject) => harness.tests_for_mutants(&subject.name, &subject.program)?,
        None => Suite::default(),
    };
    let mut findings = Findings {
        tests: harness.tests.tests.len(),
        subject: subject.as_ref().map(|subject| subject.name.clone()),
        guessed_spec: harness.guess.as_ref().and_then(|guess| Some(guess.text().ok()?.to_owned())),
        equal_tests: limits::equal_tests(&harness)?,
        ..Findings::default()
    };
    let cancel = &judge.runner().settings().cancel;
    let clock = Clock { started: Instant::now(), time: auditing.time, cancel };

    progress(Progress::TryingChecker);
    findings.jury_flaws = bench.search_checker(auditing.seed, &|| clock.is_before(CHECKER_END))?;

    progress(Progress::GatheringInputs);
    let saved = findings.propose_saved_cases(&harness, judge)?;
    let pool = Pool::gather(&harness, judge, auditing.time.mul_f64(GATHERING))?;
    let known = saved.iter().collect();
    let hunt = Hunt { harness: &harness, pool: &pool, known, bag: Default::default() };
    let run = Run { hunt: &hunt, clock: &clock, progress };
    let mut survivors = run.try_wrong_submissions(judge, &mut findings)?;
    if let Some(subject) = &subject {
        let has_time = &|| clock.is_before(MUTANTS_END);
        let trial = Trial { hunt: &hunt, subject, tests: &for_mutants, has_time, progress };
        survivors.extend(trial.run(&mut findings)?);
    }

    // Large inputs come late, since one of them can take a validator much of the time.
    progress(Progress::ReachingBounds);
    let enlarging = auditing.time.mul_f64(ENLARGING);
    let least_until = Instant::now() + enlarging;
    let has_time =
        || clock.is_before(LIMITS_END) || (Instant::now() < least_until && !cancel.is_set());
    let reaching = limits::reach(&harness, judge, &has_time)?;
    findings.propose_extremes(&reaching.extremes);
    findings.propose_large_inputs(&harness, judge, &pool, enlarging)?;
    findings.propose_slowest_input(&harness, judge, enlarging)?;

    let hunt =
        Hunt { known: reaching.extremes.iter().map(|extreme| &extreme.witness).collect(), ..hunt };
    let run = Run { hunt: &hunt, clock: &clock, progress };
    findings.not_told_apart = run.search_longer(survivors, subject.as_ref())?;
    if bench.problem().chosen_group.is_some() {
        // A wrong submission may well be right within one group.
        findings.not_told_apart.retain(Suspect::is_mutant);
    }

    let mut bag = std::mem::take(&mut *hunt.bag());
    selection::concentrate(&harness, judge, &mut bag, &|| clock.is_before(1.0))?;
    take_holes(&mut bag, &mut findings);
    findings.missed_limits = reaching.missed;
    let troubles = pool.troubles.iter().cloned().chain(reaching.troubles).chain(bag.troubles);
    troubles.for_each(|trouble| findings.warn(trouble));
    findings.interrupted = clock.cancel.is_set();
    if !findings.interrupted {
        let until = Instant::now() + enlarging.max(LEAST_FOR_CHEAP_PROGRAMS);
        findings.try_cheap_programs(&harness, judge, &pool, &|| Instant::now() < until)?;
        findings.propose_for_holes(&harness, judge, &pool, &bag.suspicions)?;
        progress(Progress::TryingRightSolutions);
        findings.find_disputes(&harness)?;
    }
    Ok(findings)
}

struct Run<'r, 'h, 'w, 'a> {
    hunt: &'r Hunt<'h, 'w, 'a>,
    clock: &'r Clock<'r>,
    progress: &'r (dyn Fn(Progress) + Sync),
}

impl Run<'_, '_, '_, '_> {
    /// Returns those that nothing has told apart yet.
    fn try_wrong_submissions(
        &self,
        judge: &Judge,
        findings: &mut Findings,
    ) -> Result<Vec<Survivor>, Error> {
        (self.progress)(Progress::TryingWrongSubmissions);
        let harness = self.hunt.harness;
        let mut survivors = Vec::new();
        let all = harness.bench.problem().submissions.iter();
        let wrong = Vec::from_iter(all.filter(|filed| filed.required_rejection().is_some()));
        let built = harness
            .bench
            .builder()
            .in_parallel(&wrong, |one| harness.build(&one.name, &one.source));
        for (submission, program) in wrong.into_iter().zip(built) {
            let program = match program? {
                Ok(program) => program,
                Err(warning) => {
                    findings.warn(warning);
                    continue;
                }
            };
            let passes = harness.passes(judge, &program, &harness.tests)?;
            if let Err(fault) = passes {
                findings.jury_faults.push(format!("{}: {fault}", submission.name));
            } else if passes == Ok(true) {
                let is_slow = submission.required_rejection() == Some(TLE);
                let search = if is_slow { Search::ForSlowInput } else { Search::WithFeedback };
                let suspect = Suspect::Submission(submission.name.clone());
                survivors.push((Survivor { suspect, program, folder: None }, search));
            } else if let Some((_, most)) = submission.score()
                && let Some((score, groups)) = harness.excess_of(judge, &program, most)?
            {
                let name = submission.name.clone();
                findings.overscored.push(Overscored { name, score, most, groups });
            }
        }

        let each = self.clock.left_until(SUBMISSIONS_END) / survivors.len().max(1) as u32;
        let each = each.clamp(SEARCH_OF_SUBMISSION.0, SEARCH_OF_SUBMISSION.1);
        let mut left = Vec::new();
        for (survivor, search) in survivors {
            if !self.hunt.try_known_inputs(judge, &survivor)?
                && !self.hunt.search(judge, &survivor, search, each)?
            {
                left.push(survivor);
            }
        }
        Ok(left)
    }

    /// Tries the survivors on the known inputs, shares what time is left among them, and returns those that survive that too.
    fn search_longer(
        &self,
        survivors: Vec<Survivor>,
        subject: Option<&Subject>,
    ) -> Result<Vec<Suspect>, Error> {
        let harness = self.hunt.harness;
        let all = survivors.len();
        let jobs = harness.bench.builder().jobs;
        let are_holes = in_parallel(jobs, all, |done| {
            let holes = self.hunt.bag().holes.len();
            (self.progress)(Progress::SearchingLonger { done, all, holes });
            let judge = harness.lone_judge()?;
            let survivor = &survivors[done];
            let is_due = self.clock.is_before(1.0) || !survivor.suspect.is_mutant();
            if !is_due || self.clock.cancel.is_set() {
                return Ok(false);
            }
            let is_hole = self.hunt.try_inputs(&judge, survivor, Vec::new()).and_then(|is_hole| {
                let share =
                    self.clock.left_until(SEARCHES_END) / (all - done).div_ceil(jobs) as u32;
                if is_hole || share.is_zero() {
                    return Ok(is_hole);
                }
                let time = share.clamp(SEARCH_OF_MUTANT.0, SEARCH_OF_MUTANT.1);
                let alone =
                    subject.map_or(Ok(None), |subject| survivor.built_alone(subject, harness))?;
                self.hunt.search(
                    &judge,
                    alone.as_ref().unwrap_or(survivor),
                    Search::WithFeedback,
                    time,
                )
            });
            is_hole.or_else(|error| if self.clock.cancel.is_set() { Ok(false) } else { Err(error) })
        });

        let mut left = Vec::new();
        for (survivor, is_hole) in survivors.into_iter().zip(are_holes) {
            if !is_hole? {
                left.push(survivor.suspect);
            }
        }
        left.sort_by_key(line_of);
        Ok(left)
    }
}

/// Submissions come before the mutants.
fn line_of(suspect: &Suspect) -> usize {
    if let Suspect::Mutant(mutant) = suspect { mutant.mutation.line } else { 0 }
}

/// In the order of the source, with only the inputs that show one.
fn take_holes(bag: &mut Bag, findings: &mut Findings) {
    findings.holes = bag.holes.drain(..).map(|(hole, _)| hole).collect();
    findings.holes.sort_by_key(|hole| line_of(&hole.suspect));
    let mut used = Vec::new();
    for Hole { witness, .. } in &mut findings.holes {
        if !used.contains(witness) {
            used.push(*witness);
            findings.witnesses.push(Arc::unwrap_or_clone(bag.witnesses[*witness].clone()));
        }
        *witness = used.iter().position(|kept| kept == witness).unwrap_or_default();
    }
}
