//! The search for the smallest input that fails in the same way.

use std::time::{Duration, Instant};

use whorl_judge::{Session, Verdict};
use whorl_spec::{Effort, Example, Guess, Spec, Trial};

use crate::{Error, Failure, Progress, Summary, Tester};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Each step towards a smaller TLE costs a whole time limit, so candidates get a short one and only
/// a few are then held to the real one.
const TIMEOUT_SEARCH_TIME: Duration = Duration::from_secs(3);
const TIMEOUT_CONFIRMATIONS: usize = 3;
/// A thorough search counts on quick programs. One with large global arrays is not.
const STALL_TIME: Duration = Duration::from_secs(5);
const SMALL_BYTES: usize = 1000;
const GLANCE: Duration = Duration::from_millis(200);
const REFERENCE_PATIENCE: Duration = Duration::from_secs(2);

/// What says which smaller inputs there are.
#[derive(Clone, Copy)]
pub(crate) enum Guide<'a> {
    Spec(&'a Spec),
    Guess(&'a Guess),
}

impl Tester<'_> {
    /// Shrinks an input that the user has, for at most `time` or else a minute. The summary has no
    /// failure if the solution passes that input.
    pub fn shrink(
        &self,
        input: &[u8],
        time: Option<Duration>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, Error> {
        let tidied = match (self.spec, self.guess) {
            (Some(spec), _) => spec.tidy(input)?,
            (None, Some(_)) => Example::new("", input).input().to_vec(),
            (None, None) => return Err(Error::NoSpec),
        };
        // The layout is the spec's to forgive. A guess must start from just what was validated.
        let input = if self.spec.is_some() { input } else { &tidied };
        let mut session = self.judge.session();
        if let Some(objection) = self.objection(&mut session, &self.case(&tidied, None))? {
            return Err(Error::Invalid { objection });
        }
        // A crash needs no answer, which on a large input may never come.
        let unanswered = self.case(input, None);
        let mut failure = self.evaluate(&mut session, &unanswered)?;
        if failure.is_none() && self.reference().is_some() {
            let patience = self.full_patience().max(time.unwrap_or(DEFAULT_TIME));
            let (answer, _) = self.answer(&mut session, &unanswered, patience)?;
            let rejection = self.evaluate(&mut session, &self.case(input, answer.as_deref()))?;
            failure = rejection.map(|failure| self.with_answer_checked(failure)).transpose()?;
        }
        let mut summary = Summary { cases: 1, ..Summary::default() };
        if let Some(failure) = failure {
            let shrunk =
                self.shrink_by_what_there_is(self.guess, Vec::new(), failure, time, progress)?;
            summary.cases += shrunk.trials;
            summary.shrunk_by = shrunk.by;
            // The user has the input already.
            summary.failure = Some(Failure { unshrunk: None, ..shrunk.failure });
        }
        summary.interrupted = self.judge.runner().settings().cancel.is_set();
        Ok(summary)
    }

    /// Returns the best failure, also when cancelled, and the number of inputs tried.
    pub(crate) fn minimise(
        &self,
        guide: Guide,
        found: Failure,
        time: Option<Duration>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<(Failure, u64), Error> {
        let (verdict, original_bytes) = (found.judgement.verdict, found.input.len());
        let is_timeout = verdict == Verdict::TimeLimitExceeded;
        let effort = match verdict {
            Verdict::TimeLimitExceeded
            | Verdict::MemoryLimitExceeded
            | Verdict::OutputLimitExceeded => Effort::Least,
            _ if self.is_quick() => Effort::Thorough,
            _ => Effort::Light,
        };
        let time = time.unwrap_or(if is_timeout { TIMEOUT_SEARCH_TIME } else { DEFAULT_TIME });
        let may_stall = effort == Effort::Thorough;
        let started = Instant::now();
        let mut improved = started;
        let mut steps = Vec::new();
        let mut trials = 0;
        progress(Progress::Shrinking(original_bytes));
        let (mut session, is_intermittent) = self.session_that_shows(&found);
        let is_unchecked = matches!(guide, Guide::Guess(_)) && !self.has_validators();
        let test = |input: &[u8]| {
            trials += 1;
            match self.try_candidate(&mut session, input, &found, is_unchecked) {
                Err(error) if error.is_cancelled() => Trial::Stop,
                _ if started.elapsed() > time => Trial::Stop,
                Ok(Some(failure)) if failure.judgement.verdict == verdict => {
                    progress(Progress::Shrinking(input.len()));
                    // Other verdicts need only the last step. A timeout needs some spread over all.
                    steps.truncate(if is_timeout { 64 } else { 0 });
                    steps.push(failure);
                    improved = Instant::now();
                    Trial::Fails
                }
                _ if may_stall && input.len() < SMALL_BYTES && improved.elapsed() > STALL_TIME => {
                    Trial::Stop
                }
                // An input that the jury's programs fail on is of no use as a test.
                _ => Trial::Passes,
            }
        };
        match guide {
            Guide::Spec(spec) => spec.shrink(&found.input, effort, test)?,
            Guide::Guess(guess) => guess.shrink(&found.input, effort, !is_unchecked, test),
        };
        let smaller = if is_timeout { self.last_real_timeout(&steps) } else { steps.pop() };
        let mut best = smaller.and_then(|smaller| self.confirm(smaller).ok()?).unwrap_or(found);
        if best.answer.is_none() {
            best.answer = self.checked_answer(&best.input, REFERENCE_PATIENCE).unwrap_or_default();
        }
        Ok((Failure { original_bytes, is_intermittent, ..best }, trials))
    }

    /// A warm session if the failure shows there. The flag says that it did not show again at all.
    fn session_that_shows(&self, found: &Failure) -> (Session<'_>, bool) {
        let passes = |session: &mut Session| {
            let case = self.case(&found.input, found.answer.as_deref());
            matches!(self.evaluate(session, &case), Ok(None))
        };
        let mut warm = self.judge.warm_session();
        if found.judgement.verdict == Verdict::TimeLimitExceeded || !passes(&mut warm) {
            return (warm, false);
        }
        let mut fresh = self.judge.session();
        let is_intermittent = passes(&mut fresh);
        (fresh, is_intermittent)
    }

    /// `None` if the solution passes the input, or the input is not valid.
    fn try_candidate(
        &self,
        session: &mut Session,
        input: &[u8],
        found: &Failure,
        is_unchecked: bool,
    ) -> Result<Option<Failure>, Error> {
        if !self.admits(session, input)? {
            return Ok(None);
        }
        let (unanswered, is_small) = (self.case(input, None), input.len() < SMALL_BYTES);
        let mut answer = None;
        if found.judgement.verdict.is_about_output() && found.answer.is_some() {
            let patience = if is_small { REFERENCE_PATIENCE } else { self.full_patience() };
            answer = self.answer(session, &unanswered, patience)?.0;
        } else if is_unchecked && is_small {
            // A crash needs no answer, but an input that the reference crashes on too is a bad guess.
            match self.answer(session, &unanswered, GLANCE) {
                Err(error) if !error.is_overload() => return Err(error),
                _ => {}
            }
        }
        let mut case = self.case(input, answer.as_deref());
        case.checks_without_answer &= found.judgement.verdict.is_about_output();
        if found.judgement.verdict == Verdict::TimeLimitExceeded {
            case.time_limit = Some(self.short_limit());
        }
        self.evaluate(session, &case)
    }

    fn short_limit(&self) -> Duration {
        let start = Duration::from_millis(if self.solution.starts_quickly() { 40 } else { 250 });
        start.min(self.judge.rules().limits.cpu)
    }

    /// Bisects the steps, last first, for one that is still running at the real limit.
    fn last_real_timeout(&self, mut steps: &[Failure]) -> Option<Failure> {
        let (mut session, mut best) = (self.judge.session(), None);
        for round in 0..TIMEOUT_CONFIRMATIONS {
            let probe = steps.len().checked_sub(1)? / if round == 0 { 1 } else { 2 };
            let mut case = self.case(&steps[probe].input, None);
            case.checks_without_answer = false;
            let failure = self.evaluate(&mut session, &case).ok().flatten();
            match failure.filter(|failure| failure.judgement.verdict == Verdict::TimeLimitExceeded)
            {
                Some(failure) => (best, steps) = (Some(failure), &steps[probe + 1..]),
                None => steps = &steps[..probe],
            }
            if steps.is_empty() {
                break;
            }
        }
        best
    }
}
