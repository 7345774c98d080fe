//! Judging a program on a suite. The results are those of running the tests one after another,
//! however many run at a time.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use whorl_runner::Usage;

use crate::{
    Case, Error, Grade, Judge, Judgement, Program, Shard, Suite, Test, Verdict, in_parallel,
};

/// Later rejections keep their reason only, so that memory does not grow with the tests.
const MAX_WITH_EVIDENCE: usize = 500;

/// Which tests are run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// Up to the first rejection; with scores, all that can still change the score.
    UntilRejection,
    /// Up to the first TLE, which makes further tests dear.
    UntilTimeout,
    /// All.
    All,
}

/// One program's results on a suite.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// One for each test; `None` where it was not run.
    pub judgements: Vec<Option<Judgement>>,
    /// The first rejected test that counts.
    pub first_rejected: Option<usize>,
    /// The score, if the problem has scores and the suite was not sharded.
    pub grade: Option<Grade>,
}

/// What became of a submission.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Outcome {
    /// It does not compile; these are the compiler's messages.
    NotCompiled(String),
    /// It was run.
    Judged(Results),
}

impl Outcome {
    /// The submission's verdict.
    pub fn verdict(&self) -> Verdict {
        self.results().map_or(Verdict::CompileError, Results::verdict)
    }

    /// `None` if it does not compile.
    pub fn results(&self) -> Option<&Results> {
        match self {
            Self::NotCompiled(_) => None,
            Self::Judged(results) => Some(results),
        }
    }
}

impl Results {
    /// The judgements of the tests that were run, with their indices.
    pub fn judged(&self) -> impl Iterator<Item = (usize, &Judgement)> {
        self.judgements
            .iter()
            .enumerate()
            .filter_map(|(index, judgement)| Some((index, judgement.as_ref()?)))
    }

    /// That of the first rejected test, or `AC`.
    pub fn verdict(&self) -> Verdict {
        self.first_rejected
            .and_then(|index| self.judgements[index].as_ref())
            .map_or(Verdict::Accepted, |judgement| judgement.verdict)
    }

    /// How many tests were accepted.
    pub fn passed(&self) -> usize {
        self.judged().filter(|(_, judgement)| judgement.verdict.is_accepted()).count()
    }

    /// The greatest time and memory of any test.
    pub fn peak(&self) -> Usage {
        self.judged().fold(Usage::default(), |mut peak, (_, judgement)| {
            peak.cpu = peak.cpu.max(judgement.usage.cpu);
            peak.wall = peak.wall.max(judgement.usage.wall);
            peak.memory_kib = peak.memory_kib.max(judgement.usage.memory_kib);
            peak
        })
    }
}

/// Sets of tests in each of which a failure makes the later ones needless.
struct Cutoffs {
    set_of_test: Vec<Option<usize>>,
    /// For each set, its earliest failure so far.
    first_failure: Vec<AtomicUsize>,
}

impl Cutoffs {
    fn new(suite: &Suite, coverage: Coverage) -> Self {
        let sets = match suite.scoring.as_ref().filter(|_| coverage == Coverage::UntilRejection) {
            Some(root) => root.runs_that_stop(),
            None => vec![(0..suite.tests.len()).collect()],
        };
        let mut set_of_test = vec![None; suite.tests.len()];
        let mut memberships = vec![0; suite.tests.len()];
        suite
            .scoring
            .iter()
            .flat_map(|root| root.tests(false))
            .for_each(|index| memberships[index] += 1);
        for (set, members) in sets.iter().enumerate() {
            // A test that is in several groups is needed while any of them is undecided.
            members
                .iter()
                .filter(|&&index| memberships[index] <= 1)
                .for_each(|&index| set_of_test[index] = Some(set));
        }
        Self {
            set_of_test,
            first_failure: sets.iter().map(|_| AtomicUsize::new(usize::MAX)).collect(),
        }
    }

    fn cut_after(&self, index: usize) {
        if let Some(set) = self.set_of_test[index] {
            self.first_failure[set].fetch_min(index, Ordering::Relaxed);
        }
    }

    fn is_needless(&self, index: usize) -> bool {
        self.set_of_test[index]
            .is_some_and(|set| self.first_failure[set].load(Ordering::Relaxed) < index)
    }
}

impl Judge<'_> {
    /// Judges a program on its shard of a suite, each test in a fresh process. `progress` is called
    /// once for each test that is done with.
    pub fn run_suite(
        &self,
        program: &Program,
        suite: &Suite,
        coverage: Coverage,
        shard: Shard,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Results, Error> {
        let cutoffs = Cutoffs::new(suite, coverage);
        let rejections = AtomicUsize::new(0);
        let outcomes = in_parallel(self.jobs(), suite.tests.len(), |index| {
            let unwanted = || cutoffs.is_needless(index);
            let outcome = (shard.holds(index as u64) && !unwanted())
                .then(|| self.run_test(program, &suite.tests[index], &unwanted));
            progress();
            let mut outcome = outcome?;
            let is_last = match (&mut outcome, coverage) {
                (Err(_), _) => true,
                (Ok(judgement), _) if judgement.verdict.is_accepted() => false,
                (Ok(judgement), coverage) => {
                    if rejections.fetch_add(1, Ordering::Relaxed) > MAX_WITH_EVIDENCE + self.jobs()
                    {
                        judgement.evidence = None;
                    }
                    (coverage == Coverage::UntilRejection
                        && (suite.scoring.is_none() || judgement.settles_group()))
                        || (coverage == Coverage::UntilTimeout
                            && judgement.verdict == Verdict::TimeLimitExceeded)
                }
            };
            if is_last {
                cutoffs.cut_after(index);
            }
            Some(outcome)
        });
        let needed = outcomes.into_iter().enumerate().map(|(index, outcome)| {
            outcome
                .filter(|_| !cutoffs.is_needless(index))
                .transpose()
                .map_err(|error| error.on_test(&suite.tests[index].name))
        });
        let judgements: Vec<_> = needed.collect::<Result<_, _>>()?;

        let mut counts = vec![true; judgements.len()];
        if let Some(root) = &suite.scoring {
            root.tests(false).into_iter().for_each(|index| counts[index] = false);
            root.tests(true).into_iter().for_each(|index| counts[index] = true);
        }
        let is_rejected = |index: &usize| {
            judgements[*index].as_ref().is_some_and(|judgement| !judgement.verdict.is_accepted())
        };
        Ok(Results {
            first_rejected: (0..judgements.len()).filter(|&index| counts[index]).find(is_rejected),
            grade: suite
                .scoring
                .as_ref()
                .filter(|_| shard.is_whole())
                .map(|root| root.grade(root, &suite.tests, &judgements)),
            judgements,
        })
    }

    fn run_test(
        &self,
        program: &Program,
        test: &Test,
        unwanted: &(dyn Fn() -> bool + Sync),
    ) -> Result<Judgement, Error> {
        let (input, answer) =
            (test.input.load()?, test.answer.as_ref().map(crate::Data::load).transpose()?);
        let case =
            Case { options: Some(&test.options), unwanted, ..Case::new(&input, answer.as_deref()) };
        Ok(Judgement { output: Vec::new(), ..self.session().evaluate(program, &case)? })
    }
}
