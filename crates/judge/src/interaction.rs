//! The verdict of a conversation between a solution and an interactor.

use whorl_runner::{Ending, Exceeded, Executable, Limits, Run, Speaker};

use crate::ending::rejection;
use crate::jury::{OUTPUT, built};
use crate::{Case, Convention, Error, Judge, Judgement, Program, Verdict, crash};

impl Judge<'_> {
    /// The judgement's output is the file that a testlib interactor writes. `limits` are those that
    /// count, which may be below those at which `run` is stopped.
    pub(crate) fn converse(
        &self,
        interactor: &Program,
        (solution, run): (&Executable, &Run),
        limits: Limits,
        case: &Case,
    ) -> Result<(Judgement, Ending), Error> {
        let convention = self.rules().convention;
        let mut jury_run = self.jury_run(case, b"");
        if convention == Convention::Testlib {
            jury_run.collect.push(OUTPUT);
        }
        let mut run = run.clone();
        // The solution also waits while the interactor thinks and while lines are relayed.
        run.limits.wall = run.limits.wall.saturating_add(limits.cpu.saturating_mul(2));
        let is_final = |ending| !convention.accepts(ending) && ending != Ending::Exited(7);
        let mut dialogue =
            self.runner().converse((solution, &run), (built(interactor)?, &jury_run), is_final)?;

        let decision = self.read_decision(interactor, &dialogue.interactor, case)?;
        // Whoever fails second may only be failing because the other has gone.
        let rejected_first =
            dialogue.first_to_end == Speaker::Interactor && !decision.verdict.is_accepted();
        let mut judgement =
            match rejection(solution, &dialogue.solution, limits).filter(|_| !rejected_first) {
                Some((verdict, mut reason)) => {
                    if dialogue.solution.ending == Ending::Stopped(Exceeded::Wall) {
                        reason += "; is the output flushed?";
                    }
                    let mut judgement = Judgement::new(verdict, Some(reason));
                    judgement.evidence().errors = crash::telling_lines(&dialogue.solution.errors);
                    judgement
                }
                None => decision,
            };
        if convention == Convention::Testlib {
            judgement.output = dialogue.interactor.collected.pop().flatten().unwrap_or_default();
        }
        if judgement.verdict == Verdict::Accepted
            && case.answer.is_some()
            && !self.rules().checkers.is_empty()
        {
            let checked = self.ask_checkers(case, &judgement.output)?;
            judgement = Judgement {
                award: checked.award.or(judgement.award),
                output: judgement.output,
                ..checked
            };
        }
        if !judgement.verdict.is_accepted() {
            judgement.evidence().transcript = Some(dialogue.transcript);
        }
        judgement.usage = dialogue.solution.usage;
        Ok((judgement, dialogue.solution.ending))
    }
}
