//! One case of a stress test on the plain builds: validate its input, answer it, and run the solution.

use std::time::{Duration, Instant};

use whorl_judge::{Case, Session};
use whorl_spec::Scale;

use crate::bulk::Bulk;
use crate::pace::Outlook;
use crate::search::Search;
use crate::source::Made;
use crate::{Error, Failure, Inputs, Reference};

/// A brute force need not work on more than this.
const LARGEST_BRUTE_SIZE: u64 = 3000;
/// A reference keeps up while it takes at most this many times as long as the solution.
const REFERENCE_SLOWDOWN: u32 = 4;
/// A fork server would give up on such a case, and have to be started again.
const TOO_LONG_FOR_A_SERVER: Duration = Duration::from_millis(300);

pub(crate) enum Outcome {
    Passed {
        made: Made,
        answer: Option<Vec<u8>>,
    },
    Skipped(Option<Error>),
    /// It would be costly, and such cases have had their share of the time.
    Rationed,
    Invalid(Vec<u8>),
    /// A program of the jury failed on a guessed input.
    Doubted(Error),
    Failed(Box<Failure>),
}

impl Made {
    fn is_large(&self) -> bool {
        matches!(self.scale, Scale::Largest)
            || matches!(self.scale, Scale::Within { size, .. } if size > LARGEST_BRUTE_SIZE)
    }

    /// There is no backing off from these: a reference that does not finish one is hanging.
    fn must_be_answered(&self) -> bool {
        let is_tiny = matches!(self.scale, Scale::Within { size: ..=2, magnitude: ..=2 });
        self.is_given || (is_tiny && !self.is_guessed)
    }
}

impl Search<'_> {
    pub(crate) fn run_plain(
        &self,
        session: &mut Session,
        index: u64,
        made: Made,
    ) -> Result<Outcome, Error> {
        let is_guessed = made.is_guessed;
        match self.run_if_worthwhile(session, index, made) {
            Err(error @ Error::Jury { .. }) if is_guessed => Ok(Outcome::Doubted(error)),
            outcome => outcome,
        }
    }

    /// Only a fresh process can tell a validator's own fault from a rejection.
    pub(crate) fn is_valid(&self, session: &mut Session, made: &Made) -> Result<bool, Error> {
        let tester = self.source.tester;
        if made.is_guessed {
            return tester.admits(session, &made.input);
        }
        Ok(tester.objection(session, &tester.case(&made.input, None))?.is_none())
    }

    fn run_if_worthwhile(
        &self,
        session: &mut Session,
        index: u64,
        made: Made,
    ) -> Result<Outcome, Error> {
        let (tester, bulk, started) = (self.source.tester, Bulk::of(&made.input), Instant::now());
        let full = tester.full_patience();
        let (outlook, is_overspent) = {
            let pace = &mut self.state().pace;
            (pace.outlook(bulk), pace.is_overspent())
        };
        // The command that reproduces a failure ends with its case.
        let is_due = made.is_given || self.budget.cases == Some(index + 1);
        let is_first_largest = made.scale == Scale::Largest && self.state().tally.has_no_largest();
        let expected = match outlook {
            Outlook::Fine(expected) => Some(expected),
            _ if is_due => Some(Duration::ZERO),
            Outlook::Rationed if is_first_largest => Some(Duration::ZERO),
            Outlook::Hopeless if is_first_largest || (made.is_large() && !is_overspent) => None,
            Outlook::Hopeless => return Ok(Outcome::Skipped(None)),
            Outlook::Rationed => return Ok(Outcome::Rationed),
        };
        let is_valid = self.is_valid(session, &made)?;
        let validating = started.elapsed();
        if !is_valid {
            self.state().pace.record_invalid(bulk, validating);
            return Ok(Outcome::Invalid(made.input));
        }

        let unwanted = || self.is_unwanted(index);
        let mut case = tester.case(&made.input, None);
        case.unwanted = &unwanted;
        let is_long = expected.is_none_or(|cost| cost > TOO_LONG_FOR_A_SERVER);
        let patience = expected.map(|expected| match made.must_be_answered() {
            true => full,
            false => self.state().pace.patience(expected, full),
        });
        let answering = self.fresh_if(is_long, session, |session| {
            self.answer_if_quick(session, &case, &made, patience)
        });
        let (answer, answering) = match answering? {
            Answering::Answered(answer, cpu) => (answer, cpu),
            Answering::SolutionFails(failure) => return self.confirmed(made, *failure),
            Answering::TooSlow(cause) => {
                self.state().pace.give_up(bulk, started.elapsed());
                let is_worth_counting = made.is_large();
                return Ok(if is_worth_counting {
                    Outcome::Passed { made, answer: None }
                } else {
                    Outcome::Skipped(cause)
                });
            }
        };
        case.answer = answer.as_deref();
        let is_fresh = is_long || self.source.schedule.runs_fresh(index);
        let (failure, solving) =
            self.fresh_if(is_fresh, session, |session| tester.timed_evaluation(session, &case))?;
        self.state().pace.record(bulk, validating + answering + solving, started.elapsed());
        match failure {
            Some(failure) => self.confirmed(made, failure),
            None => Ok(Outcome::Passed { made, answer }),
        }
    }

    fn fresh_if<T>(
        &self,
        is_fresh: bool,
        session: &mut Session,
        work: impl FnOnce(&mut Session) -> T,
    ) -> T {
        if is_fresh { work(&mut self.source.tester.judge.session()) } else { work(session) }
    }

    /// Where there is no answer within `patience`, the solution runs alone. If that is about as
    /// slow, the reference gets more time.
    fn answer_if_quick(
        &self,
        session: &mut Session,
        case: &Case,
        made: &Made,
        patience: Option<Duration>,
    ) -> Result<Answering, Error> {
        let tester = self.source.tester;
        let may_break = made.is_large() && matches!(tester.reference, Reference::Brute(_));
        let attempt = |session: &mut Session, patience| match tester.answer(session, case, patience)
        {
            Ok((answer, cpu)) => Ok(Answering::Answered(answer, cpu)),
            Err(error) if error.is_overload() && (made.is_given || !made.must_be_answered()) => {
                Ok(Answering::TooSlow(Some(error)))
            }
            Err(Error::Jury { .. }) if may_break => Ok(Answering::TooSlow(None)),
            Err(error) => Err(error),
        };
        let first =
            patience.map_or(Ok(Answering::TooSlow(None)), |patience| attempt(session, patience))?;
        if let Answering::Answered(..) = first {
            return Ok(first);
        }
        let mut fresh = tester.judge.session();
        let (failure, cpu) = tester.timed_evaluation(&mut fresh, case)?;
        let longer = (cpu * REFERENCE_SLOWDOWN).min(tester.full_patience());
        match (failure, &first, patience) {
            (Some(failure), ..) => Ok(Answering::SolutionFails(Box::new(failure))),
            (None, Answering::TooSlow(Some(_)), Some(patience)) if longer > patience * 3 / 2 => {
                attempt(&mut fresh, longer)
            }
            _ => Ok(first),
        }
    }

    fn confirmed(&self, made: Made, failure: Failure) -> Result<Outcome, Error> {
        let tester = self.source.tester;
        let rests_on_guess = made.is_guessed
            && matches!(self.source.inputs, Inputs::Guess(_))
            && !tester.has_validators();
        let answer = failure.answer.clone();
        Ok(match tester.confirm(failure)? {
            Some(failure) => Outcome::Failed(Box::new(Failure { rests_on_guess, ..failure })),
            None => Outcome::Passed { made, answer },
        })
    }
}

enum Answering {
    /// With the reference's CPU time. There is no answer where there is no reference.
    Answered(Option<Vec<u8>>, Duration),
    TooSlow(Option<Error>),
    /// It crashes or passes a limit, which takes no answer to see.
    SolutionFails(Box<Failure>),
}
