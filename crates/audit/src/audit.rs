//! The steps of an audit, and how they share its time.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use whorl_judge::{Judge, Suite, in_parallel};
use whorl_package::{NewTest, Workbench};
use whorl_runner::Source;

use crate::arena::{Arena, Search};
use crate::hunt::{Bag, Hunt, Survivor};
use crate::limits::{self, Extreme};
use crate::subject::Subject;
use crate::{Error, Findings, Hole, Mutation, Suspect, Witness, selection};

/// The shares of the time by which each step ends, unless it is done sooner.
const LIMITS_END: f64 = 0.25;
const MUTANTS_END: f64 = 0.8;
const SEARCHES_END: f64 = 0.95;
/// Most holes show within the first few hundred cases.
const FIRST_SEARCH: Duration = Duration::from_millis(700);
const LONGEST_SEARCH: Duration = Duration::from_secs(10);
const LONGEST_SEARCH_OF_MUTANT: Duration = Duration::from_secs(4);

/// How an audit is made.
#[derive(Debug, Clone)]
#[non_exhaustive]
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

/// What an audit is doing.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Progress {
    Preparing,
    ReachingBounds,
    TryingWrongSubmissions,
    TryingMutants { done: usize, all: usize, holes: usize },
    SearchingLonger { done: usize, all: usize, holes: usize },
}

/// What became of one mutant.
enum Fate {
    NotTried,
    NotCompiled,
    Caught,
    Hole,
    Survived(Survivor),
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
    let arena = Arena::new(bench, subject.as_ref().map(|subject| &subject.program), auditing.seed)?;
    let judge = bench.judge()?;
    let for_mutants =
        subject.as_ref().map(|own| arena.tests_for_mutants(&own.name, &own.program)).transpose()?;
    let mut findings = Findings {
        tests: arena.tests.tests.len(),
        subject: subject.as_ref().map(|subject| subject.name.clone()),
        guessed_spec: arena.guess.as_ref().and_then(|guess| Some(guess.text().ok()?.to_owned())),
        equal_tests: limits::equal_tests(&arena)?,
        ..Findings::default()
    };
    let clock = Clock {
        started: Instant::now(),
        time: auditing.time,
        cancel: &judge.runner().settings().cancel,
    };

    progress(Progress::ReachingBounds);
    let saved = saved_cases(&arena, judge, &mut findings)?;
    let reaching = limits::reach(&arena, judge, &|| clock.is_before(LIMITS_END))?;
    let known = saved.iter().chain(reaching.extremes.iter().map(|extreme| &extreme.witness));
    let hunt = Hunt { arena: &arena, known: known.collect(), bag: Default::default() };
    let run = Run { hunt: &hunt, clock: &clock, progress };
    let mut survivors = run.try_wrong_submissions(judge, &mut findings)?;
    if let (Some(subject), Some(tests)) = (&subject, &for_mutants) {
        survivors.extend(run.try_mutants(subject, tests, &mut findings)?);
    }
    findings.not_told_apart = run.search_longer(survivors)?;

    let mut bag = std::mem::take(&mut *hunt.bag());
    selection::concentrate(&arena, judge, &mut bag, &|| clock.is_before(1.1))?;
    findings.proposals.extend(reaching.extremes.iter().map(proposal_at_bounds));
    findings.missed_limits = reaching.missed;
    findings.warnings.extend(reaching.troubles);
    conclude(bag, &mut findings);
    findings.interrupted = clock.cancel.is_set();
    Ok(findings)
}

/// Those that are valid, and that a right solution passes. They are proposed as tests.
fn saved_cases(
    arena: &Arena,
    judge: &Judge,
    findings: &mut Findings,
) -> Result<Vec<Witness>, Error> {
    let mut witnesses = Vec::new();
    for test in arena.bench.saved_cases()? {
        let input = test.input.load()?;
        match arena.vet(judge, input.clone(), false)? {
            Ok(witness) => {
                let mut proposal = NewTest::new(input, format!("was saved as {}", test.name));
                proposal.saved_case = Some(test);
                findings.proposals.push(proposal);
                witnesses.push(witness);
            }
            Err(trouble) => {
                let reason = trouble.unwrap_or("it is not valid".to_owned());
                findings.warnings.push(format!("{} makes no test: {reason}", test.name));
            }
        }
    }
    Ok(witnesses)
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
        let (arena, mut survivors) = (self.hunt.arena, Vec::new());
        let wrong = arena.bench.wrong_submissions();
        let built = in_parallel(arena.bench.jobs(), wrong.len(), |index| {
            arena.bench.build("submission", &wrong[index].source)
        });
        for (submission, program) in wrong.into_iter().zip(built) {
            let program = match program {
                Err(error)
                    if error.is_missing_language() || error.compiler_messages().is_some() =>
                {
                    findings.warnings.push(format!(
                        "{} is left out, since it cannot be built here",
                        submission.name
                    ));
                    continue;
                }
                program => program?,
            };
            if arena.passes(judge, &program, &arena.tests)? == Some(true) {
                let suspect = Suspect::Submission(submission.name);
                survivors.push(Survivor {
                    suspect,
                    program,
                    is_slow: submission.is_slow,
                    _folder: None,
                });
            }
        }
        // They are known to be wrong, so they get up to half of the time.
        let each = (self.clock.left_until(0.5) / survivors.len().max(1) as u32)
            .clamp(FIRST_SEARCH, LONGEST_SEARCH);
        let mut left = Vec::new();
        for survivor in survivors {
            let search = if survivor.is_slow { Search::ForSlowInput } else { Search::WithFeedback };
            if !self.hunt.pursue(judge, &survivor, search, each)? {
                left.push(survivor);
            }
        }
        Ok(left)
    }

    fn try_mutants(
        &self,
        subject: &Subject,
        tests: &Suite,
        findings: &mut Findings,
    ) -> Result<Vec<Survivor>, Error> {
        let (arena, done) = (self.hunt.arena, AtomicUsize::new(0));
        let mutations = subject.mutations(arena.seed);
        let fates = in_parallel(arena.bench.jobs(), mutations.len(), |index| {
            let (done, all, holes) =
                (done.fetch_add(1, Relaxed), mutations.len(), self.hunt.bag().holes.len());
            if index > 0 && !self.clock.is_before(MUTANTS_END) {
                return Ok(Fate::NotTried);
            }
            (self.progress)(Progress::TryingMutants { done, all, holes });
            let fate = self.try_mutant(subject, &mutations[index], tests);
            if self.clock.cancel.is_set() { Ok(Fate::NotTried) } else { fate }
        });
        let mut survivors = Vec::new();
        for fate in fates {
            match fate? {
                Fate::NotTried => findings.not_tried += 1,
                Fate::NotCompiled => findings.not_compiled += 1,
                Fate::Caught => findings.caught += 1,
                Fate::Hole => {}
                Fate::Survived(survivor) => survivors.push(survivor),
            }
        }
        Ok(survivors)
    }

    fn try_mutant(
        &self,
        subject: &Subject,
        mutation: &Mutation,
        tests: &Suite,
    ) -> Result<Fate, Error> {
        let arena = self.hunt.arena;
        let Some((program, folder)) = subject.build(arena.bench, mutation)? else {
            return Ok(Fate::NotCompiled);
        };
        let judge = arena.lone_judge()?;
        if arena.passes(&judge, &program, tests)? != Some(true) {
            return Ok(Fate::Caught);
        }
        let suspect = Suspect::Mutant(subject.describe(mutation));
        let survivor = Survivor { suspect, program, is_slow: false, _folder: Some(folder) };
        let is_hole = self.hunt.pursue(&judge, &survivor, Search::Blind, FIRST_SEARCH)?;
        Ok(if is_hole { Fate::Hole } else { Fate::Survived(survivor) })
    }

    /// Shares what time is left among the survivors, and returns those that survive that too.
    fn search_longer(&self, survivors: Vec<Survivor>) -> Result<Vec<Suspect>, Error> {
        let (arena, all) = (self.hunt.arena, survivors.len());
        let jobs = arena.bench.jobs();
        let are_holes = in_parallel(jobs, all, |done| {
            (self.progress)(Progress::SearchingLonger {
                done,
                all,
                holes: self.hunt.bag().holes.len(),
            });
            let share = self.clock.left_until(SEARCHES_END) / (all - done).div_ceil(jobs) as u32;
            if share.is_zero() {
                return Ok(false);
            }
            let time = share.clamp(FIRST_SEARCH, LONGEST_SEARCH_OF_MUTANT);
            let is_hole = self.hunt.pursue(
                &arena.lone_judge()?,
                &survivors[done],
                Search::WithFeedback,
                time,
            );
            is_hole.or_else(|error| if self.clock.cancel.is_set() { Ok(false) } else { Err(error) })
        });
        let mut left = Vec::new();
        for (survivor, is_hole) in survivors.into_iter().zip(are_holes) {
            left.extend((!is_hole?).then_some(survivor.suspect));
        }
        left.sort_by_key(line_of);
        Ok(left)
    }
}

fn proposal_at_bounds(extreme: &Extreme) -> NewTest {
    let purpose = format!("has {}", limits::listed(&extreme.reaches));
    let mut proposal = NewTest::new(extreme.witness.input.clone(), purpose);
    proposal.seed = extreme.seed;
    proposal
}

/// Submissions come before the mutants.
fn line_of(suspect: &Suspect) -> usize {
    if let Suspect::Mutant(mutant) = suspect { mutant.mutation.line } else { 0 }
}

fn conclude(bag: Bag, findings: &mut Findings) {
    let mut holes = Vec::from_iter(bag.holes.into_iter().map(|(hole, _)| hole));
    holes.sort_by_key(|hole| line_of(&hole.suspect));
    let mut used = Vec::new();
    for Hole { witness, suspect, .. } in &mut holes {
        if !used.contains(witness) {
            used.push(*witness);
            let own = Arc::unwrap_or_clone(bag.witnesses[*witness].clone());
            let purpose = match suspect {
                Suspect::Submission(name) => format!("rejects {name}"),
                Suspect::Mutant(mutant) => format!(
                    "catches a slip on line {} of {}",
                    mutant.mutation.line,
                    findings.subject.as_deref().unwrap_or_default()
                ),
            };
            if !own.rests_on_guess
                && findings.proposals.iter().all(|other| other.input != own.input)
            {
                findings.proposals.push(NewTest::new(own.input.clone(), purpose));
            }
            findings.witnesses.push(own);
        }
        *witness = used.iter().position(|own| own == witness).unwrap_or_default();
    }
    findings.holes = holes;
    for trouble in bag.troubles {
        if !findings.warnings.contains(&trouble) {
            findings.warnings.push(trouble);
        }
    }
}
