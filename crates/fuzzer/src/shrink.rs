//! The search for the smallest input that fails in the same way.

use std::time::{Duration, Instant};

use whorl_judge::{Case, Verdict};
use whorl_spec::{Effort, Spec, Trial};

use crate::{Error, Failure, Progress, Summary, Tester};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Each step towards a smaller TLE costs a whole time limit, so candidates get a short one and only
/// a few are then held to the real one.
const TIMEOUT_SEARCH_TIME: Duration = Duration::from_secs(3);
const TIMEOUT_CONFIRMATIONS: usize = 3;
/// A thorough search counts on quick programs. One with large global arrays is not.
const STALL_TIME: Duration = Duration::from_secs(5);
const SMALL_BYTES: usize = 1000;
const REFERENCE_PATIENCE: Duration = Duration::from_secs(2);

impl Tester<'_> {
    /// Shrinks an input that the user has, for at most `time` or else a minute. The summary has no
    /// failure if the solution passes that input.
    pub fn shrink(
        &self,
        input: &[u8],
        time: Option<Duration>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, Error> {
        let spec = self.spec.ok_or(Error::NoSpec)?;
        spec.tidy(input)?;
        let mut session = self.judge.session();
        // A crash needs no answer, which on a large input may never come.
        let mut failure = self.evaluate(&mut session, &Case::new(input, None))?;
        if failure.is_none() {
            let answer = self.answer(
                &mut session,
                &Case::new(input, None),
                self.full_patience().max(time.unwrap_or(DEFAULT_TIME)),
            )?;
            failure = self.evaluate(&mut session, &Case::new(input, answer.as_deref()))?;
        }
        let (failure, trials) = failure
            .map(|failure| self.minimise(spec, failure, time, progress))
            .transpose()?
            .unzip();
        let interrupted = self.judge.runner().settings().cancel.is_set();
        Ok(Summary { cases: 1 + trials.unwrap_or(0), failure, interrupted, ..Summary::default() })
    }

    /// Returns the best failure, also when cancelled, and the number of inputs tried.
    pub(crate) fn minimise(
        &self,
        spec: &Spec,
        found: Failure,
        time: Option<Duration>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<(Failure, u64), Error> {
        let (verdict, original_bytes) = (found.judgement.verdict, found.input.len());
        let is_timeout = verdict == Verdict::TimeLimitExceeded;
        let needs_answer = matches!(verdict, Verdict::WrongAnswer | Verdict::PresentationError)
            && found.answer.is_some();
        let effort = match verdict {
            Verdict::TimeLimitExceeded
            | Verdict::MemoryLimitExceeded
            | Verdict::OutputLimitExceeded => Effort::Least,
            _ if self.is_quick() => Effort::Thorough,
            _ => Effort::Light,
        };
        let time = time.unwrap_or(if is_timeout { TIMEOUT_SEARCH_TIME } else { DEFAULT_TIME });
        let (started, mut session, mut trials) = (Instant::now(), self.judge.warm_session(), 0);
        let (mut steps, mut improved) = (Vec::new(), started);
        let may_stall = effort == Effort::Thorough;
        progress(Progress::Shrinking(original_bytes));
        spec.shrink(&found.input, effort, |input| {
            trials += 1;
            let mut case = Case::new(input, None);
            let patience =
                if input.len() < SMALL_BYTES { REFERENCE_PATIENCE } else { self.full_patience() };
            let outcome =
                (if needs_answer { self.answer(&mut session, &case, patience) } else { Ok(None) })
                    .and_then(|answer| {
                        case.time_limit = is_timeout.then(|| self.short_limit());
                        let mut case = case;
                        case.answer = answer.as_deref();
                        self.evaluate(&mut session, &case)
                    });
            match outcome {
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
        })?;
        let smaller = if is_timeout {
            self.last_real_timeout(&steps)
        } else {
            steps.pop().and_then(|last| self.confirm(last.clone()).unwrap_or(Some(last)))
        };
        let mut best = smaller.unwrap_or(found);
        if best.answer.is_none() {
            best.answer = self
                .answer(
                    &mut self.judge.session(),
                    &Case::new(&best.input, None),
                    REFERENCE_PATIENCE,
                )
                .unwrap_or_default();
        }
        Ok((Failure { original_bytes, ..best }, trials))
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
            let failure =
                self.evaluate(&mut session, &Case::new(&steps[probe].input, None)).ok().flatten();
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
