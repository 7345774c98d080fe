//! Whether one candidate fails as the original does.

use std::time::Duration;

use whorl_judge::{Session, Verdict};

use crate::{Error, Failure, Tester};

const SMALL_BYTES: usize = 1000;
const GLANCE: Duration = Duration::from_millis(200);
pub(super) const REFERENCE_PATIENCE: Duration = Duration::from_secs(2);

/// A smaller input that fails.
pub(super) enum Step {
    Seen(Box<Failure>),
    /// Only in a fork server so far.
    Suspected {
        input: Vec<u8>,
        answer: Option<Vec<u8>>,
    },
}

#[derive(Default)]
pub(super) struct Attempt {
    pub step: Option<Step>,
    pub cpu: Duration,
    pub is_cancelled: bool,
}

pub(super) struct Examiner<'a> {
    pub tester: &'a Tester<'a>,
    pub found: &'a Failure,
    /// Nothing but a guess says which inputs are valid.
    pub is_unchecked: bool,
    /// The failure shows in a fork server.
    pub is_warm: bool,
    /// A fork server's word is taken for a wrong output, until the last step is confirmed.
    pub takes_suspicions: bool,
}

impl<'a> Examiner<'a> {
    pub(super) fn session(&self) -> Session<'a> {
        if self.is_warm { self.tester.judge.warm_session() } else { self.tester.judge.session() }
    }

    pub(super) fn examine(
        &self,
        session: &mut Session,
        input: Vec<u8>,
        is_unwanted: &(dyn Fn() -> bool + Sync),
    ) -> Attempt {
        let mut attempt = Attempt::default();
        match self.step(session, input, is_unwanted, &mut attempt.cpu) {
            Ok(step) => attempt.step = step,
            // An input that the jury's programs fail on is of no use as a test.
            Err(error) => attempt.is_cancelled = error.is_cancelled(),
        }
        attempt
    }

    fn step(
        &self,
        session: &mut Session,
        input: Vec<u8>,
        is_unwanted: &(dyn Fn() -> bool + Sync),
        cpu: &mut Duration,
    ) -> Result<Option<Step>, Error> {
        let tester = self.tester;
        let verdict = self.found.judgement.verdict;
        if !tester.admits(session, &input)? {
            return Ok(None);
        }

        let mut case = tester.case(&input, None);
        let is_small = input.len() < SMALL_BYTES;
        case.unwanted = is_unwanted;
        let mut answer = None;
        if verdict.is_about_output() && self.found.answer.is_some() {
            // It stays the cost if the reference does not finish.
            *cpu = if is_small { REFERENCE_PATIENCE } else { tester.full_patience() };
            (answer, *cpu) = tester.answer(session, &case, *cpu).inspect_err(|error| {
                *cpu = if error.is_overload() { *cpu } else { Duration::ZERO };
            })?;
        } else if self.is_unchecked && is_small {
            // A crash needs no answer, but an input that the reference crashes on too is a bad guess.
            match tester.answer(session, &case, GLANCE) {
                Err(error) if !error.is_overload() => return Err(error),
                _ => {}
            }
        }

        case.answer = answer.as_deref();
        case.checks_without_answer &= verdict.is_about_output();
        if verdict == Verdict::TimeLimitExceeded {
            case.time_limit = Some(self.short_limit());
        }

        if self.takes_suspicions
            && let Some((output, solving)) = session.glimpse(tester.solution, &case)?
        {
            *cpu += solving;
            let fails = session.assess(&output, &case) == Some(verdict);
            return Ok(fails.then_some(Step::Suspected { input, answer }));
        }

        let (failure, solving) = tester.timed_evaluation(session, &case)?;
        *cpu += solving;
        Ok(failure
            .filter(|failure| failure.judgement.verdict == verdict)
            .map(|failure| Step::Seen(Box::new(failure))))
    }

    fn short_limit(&self) -> Duration {
        let start =
            Duration::from_millis(if self.tester.solution.starts_quickly() { 40 } else { 250 });
        start.min(self.tester.judge.rules().limits.cpu)
    }
}

impl Step {
    pub(super) fn input(&self) -> &[u8] {
        match self {
            Self::Seen(failure) => &failure.input,
            Self::Suspected { input, .. } => input,
        }
    }
}
