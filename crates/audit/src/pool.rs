//! A varied stock of valid inputs, from one search on the right solution. Every mutant meets the
//! same ones, which shows which inputs are good at catching slips.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use whorl_fuzzer::{Budget, Summary};
use whorl_judge::{Case, Judge, Program};

use crate::harness::Harness;
use crate::turns::taking_turns;
use crate::{Error, Witness};

const SMALL_BYTES: usize = 20 << 10;
const MAX_SMALL: usize = 500;
const MAX_OF_A_KIND: usize = 40;
const MAX_LARGE: usize = 8;
/// More would add no kinds.
const MOST_CASES: u64 = 20_000;
/// For one mutant on all the small inputs, and on one of them.
const TRIAL_TIME: Duration = Duration::from_millis(600);
const CASE_TIME: Duration = Duration::from_millis(300);
/// A mutant that fails on this many in a row, from the first on, tells nothing about them.
const HOPELESS: usize = 12;

/// Orders of magnitude of an input's size and of its answer, and whether feedback made it.
type Kind = (u32, (u32, u8), bool);

#[derive(Default)]
pub(crate) struct Pool {
    /// The kinds take turns, so that any first few are varied.
    pub small: Vec<Witness>,
    /// The largest first, one for each kind of answer and order of magnitude.
    pub large: Vec<Witness>,
    /// What the search showed of the right solution and of the inputs.
    pub troubles: Vec<String>,
}

#[derive(Default)]
struct Gathered {
    seen: HashSet<blake3::Hash>,
    small: BTreeMap<Kind, Vec<Witness>>,
    large: Vec<Witness>,
}

impl Pool {
    pub(crate) fn gather(harness: &Harness, judge: &Judge, time: Duration) -> Result<Self, Error> {
        let gathered = Mutex::new(Gathered::default());
        let rests_on_guess = harness.rests_on_guess()?;
        let observe = |input: &[u8], answer: &[u8], is_guided: bool| {
            let mut gathered = gathered.lock().unwrap_or_else(PoisonError::into_inner);
            gathered.add(input, answer, is_guided, rests_on_guess);
        };
        let solution = harness.right_solution()?;
        let (tester, Some(inputs)) = harness.tester(judge, solution)? else {
            return Ok(Self::default());
        };

        let budget = Budget { time: Some(time), cases: Some(MOST_CASES), ..Budget::default() };
        let searched = tester.observed_by(&observe).stress(inputs, harness.seed, budget, &|_| {});
        let troubles = match searched {
            Err(error) if error.input().is_some() => vec![error.to_string()],
            summary => troubles_of(summary?, solution),
        };
        let Gathered { small, large, .. } =
            gathered.into_inner().unwrap_or_else(PoisonError::into_inner);
        let small = taking_turns(small.into_values()).take(MAX_SMALL).collect();
        Ok(Self { small, large, troubles })
    }

    /// The indices of the small inputs that a program seems to fail on, as far as there is time. A
    /// fork server gives only a suspicion.
    pub(crate) fn suspicions(
        &self,
        harness: &Harness,
        judge: &Judge,
        program: &Program,
    ) -> Result<Vec<usize>, Error> {
        let mut session = judge.warm_session();
        let mut failed = Vec::new();
        let mut started = Instant::now();
        // A fork server knows only the standard streams.
        let has_server = program.executable().is_some_and(|built| built.has_fork_server())
            && judge.uses_only_streams(&Case::new(b"", None).with_options(&harness.options));
        for (index, witness) in self.small.iter().enumerate() {
            let mut case = harness.case(&witness.input, &witness.answer);
            case.time_limit = Some(CASE_TIME.min(judge.rules().limits.cpu));
            let verdict = if has_server {
                let glimpse = session.glimpse(program, &case)?;
                glimpse.and_then(|(output, _)| session.assess(&output, &case))
            } else {
                session.evaluate(program, &case).ok().map(|judgement| judgement.verdict)
            };
            if verdict.is_none_or(|verdict| !verdict.is_accepted()) {
                failed.push(index);
            }

            // The server's start does not count.
            if index == 0 {
                started = Instant::now();
            }
            if started.elapsed() > TRIAL_TIME || (failed.len() == HOPELESS && index + 1 == HOPELESS)
            {
                break;
            }
        }
        Ok(failed)
    }
}

impl Witness {
    pub(crate) fn kind_of_answer(&self) -> (u32, u8) {
        kind_of_answer(&self.answer)
    }
}

impl Gathered {
    fn add(&mut self, input: &[u8], answer: &[u8], is_guided: bool, rests_on_guess: bool) {
        let witness = || Witness::new(input.to_vec(), answer.to_vec(), rests_on_guess);
        if input.len() > SMALL_BYTES {
            let kind = (magnitude(input.len()) / 2, kind_of_answer(answer));
            let is_alike = |other: &Witness| {
                (magnitude(other.input.len()) / 2, other.kind_of_answer()) == kind
            };
            if !self.large.iter().any(is_alike) {
                self.large.push(witness());
                self.large.sort_by_key(|witness| std::cmp::Reverse(witness.input.len()));
                self.large.truncate(MAX_LARGE);
            }
            return;
        }

        let kind = (magnitude(input.len()), kind_of_answer(answer), is_guided);
        let of_kind = self.small.entry(kind).or_default();
        if of_kind.len() < MAX_OF_A_KIND && self.seen.insert(blake3::hash(input)) {
            of_kind.push(witness());
        }
    }
}

fn troubles_of(summary: Summary, solution: &Program) -> Vec<String> {
    let mut troubles = Vec::new();
    if let Some(failure) = summary.failure.filter(|failure| !failure.rests_on_guess) {
        let name = solution.name();
        let verdict = failure.judgement.verdict;
        troubles.push(format!(
            "{name} gets {verdict} on a valid input; `whorl stress` on it shows one"
        ));
    }
    if summary.invalid > summary.cases {
        troubles.push(format!(
            "only {} of {} inputs that were made are valid, so holes may be missed; a `spec` that states what the validators ask would make more",
            summary.cases,
            summary.cases + summary.invalid
        ));
    }
    troubles
}

fn magnitude(size: usize) -> u32 {
    size.checked_ilog2().unwrap_or(0)
}

/// A short answer goes by its length, and a word by its first letter.
fn kind_of_answer(answer: &[u8]) -> (u32, u8) {
    let first =
        answer.first().copied().filter(|first| !(b'1'..=b'9').contains(first) && answer.len() < 20);
    let size = if answer.len() < 12 { answer.len() as u32 } else { 10 + magnitude(answer.len()) };
    (size, first.unwrap_or(0))
}
