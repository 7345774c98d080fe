//! Problems that run a solution several times on each test.

use whorl_runner::{Executable, Limits, Usage};

use crate::ending::blame;
use crate::rules::{Handover, Passes};
use crate::{Case, Error, Judge, Judgement, Program};

impl Judge<'_> {
    /// The interactor, if it takes part in this run.
    pub(crate) fn interactor_for(&self, case: &Case) -> Option<&Program> {
        let is_over =
            case.handover.is_some() && self.rules().passes == Passes::Twice { talks_again: false };
        if is_over { None } else { self.rules().interactor.as_ref() }
    }

    /// Runs a solution in fresh processes as often as the problem wants, and judges it.
    pub(crate) fn run_passes(
        &self,
        program: &Executable,
        case: &Case,
        limits: Limits,
    ) -> Result<Judgement, Error> {
        let mut case = *case;
        let passes = self.rules().passes;
        let most = match passes {
            Passes::One => return self.check(self.execute_fairly(program, &case, limits)?, &case),
            Passes::OnRequest(most) => {
                case.answer.get_or_insert_default();
                most
            }
            Passes::Twice { .. } => {
                case.checks_without_answer = true;
                2
            }
        };

        let mut handover = None::<Box<Handover>>;
        let mut peak = Usage::default();
        let mut pass = 0;
        loop {
            pass += 1;
            let input = handover.as_ref().map_or(case.input, |handover| &handover.input);
            let case = Case { input, handover: handover.as_deref(), ..case };
            let mut judgement = self.execute_fairly(program, &case, limits)?;
            if matches!(passes, Passes::Twice { .. }) && pass == 1 {
                let input = judgement.output.clone();
                judgement.handover = Some(Handover { input, feedback: Vec::new() }.into());
            } else {
                judgement = self.check(judgement, &case)?;
            }

            peak = peak.max_with(judgement.usage);
            if !judgement.verdict.is_accepted() {
                judgement.reason =
                    judgement.reason.map(|reason| format!("in pass {pass}, {reason}"));
                judgement.handover = None;
            }

            handover = judgement.handover.take();
            if handover.is_none() {
                return Ok(Judgement { usage: peak, ..judgement });
            }

            let mut jury = self.rules().interactor.iter().chain(&self.rules().checkers);
            if pass >= most
                && let Some(validator) = jury.next()
            {
                let reason =
                    format!("it asks for more than the {most} passes that the problem allows");
                return Err(blame(validator, reason, b"").into());
            }
        }
    }
}
