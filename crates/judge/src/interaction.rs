//! The verdict of a conversation between a solution and an interactor.

use std::mem::take;

use whorl_runner::{Argument, Ending, Exceeded, Executable, Limits, Run, Speaker};

use crate::ending::rejection;
use crate::jury::{as_plain_text, built, cms};
use crate::{Case, Error, Judge, Judgement, Kept, Program};

impl Judge<'_> {
    /// What the jury's programs make of a solution that prints `output` and ends, without listening.
    pub fn ask_jury(&self, case: &Case, output: &[u8]) -> Result<Judgement, Error> {
        let Some(interactor) = &self.rules().interactor else {
            return self.ask_checkers(case, output);
        };
        let answer = as_plain_text(case.answer.unwrap_or_default());
        let mut run = self.interactor_run(case, &answer);
        match run.named_pipes.take() {
            Some([read, written]) => run.files.extend([(read, output), (written, b"")]),
            None => run.input = output,
        }

        let mut execution = self.runner().run(built(interactor)?, &run)?;
        let (decision, output) = self.read_interactor(interactor, &mut execution, case);
        self.check_output(Judgement { output, ..decision? }, case)
    }

    /// The judgement's output is what the interactor leaves to the checkers. `limits` are those that
    /// count, which may be below those at which `run` is stopped.
    pub(crate) fn converse(
        &self,
        interactor: &Program,
        (solution, run): (&Executable, &Run),
        limits: Limits,
        case: &Case,
    ) -> Result<(Judgement, Ending), Error> {
        let convention = self.rules().convention;
        let answer = as_plain_text(case.answer.unwrap_or_default());
        let jury_run = self.interactor_run(case, &answer);
        let mut run = run.clone();
        if self.rules().solution_opens_pipes {
            let pipes = [cms::TO_SOLUTION, cms::FROM_SOLUTION];
            run.input = b"";
            run.arguments.extend(pipes.map(Argument::Scratch));
            run.named_pipes = Some(pipes);
        }
        let is_final = |ending| convention.is_final(ending);
        // A reference has more time to compute than a contestant, but needs no more to do nothing.
        let standstill = self.limits_for(solution, &Case { time_limit: None, ..*case }).wall;
        let jury = (built(interactor)?, &jury_run);
        let mut dialogue = self.runner().converse((solution, &run), jury, standstill, is_final)?;

        // Whoever fails second may only be failing because the other has gone. After points, a
        // solution still has to end well.
        let (decision, output) = self.read_interactor(interactor, &mut dialogue.interactor, case);
        let interactor_failed_first = dialogue.first_to_end == Speaker::Interactor
            && (decision.is_err() || is_final(dialogue.interactor.ending));
        // One that sleeps on after a waiting solution is stopped was not listening to it.
        let both_stalled = [&dialogue.solution, &dialogue.interactor]
            .iter()
            .all(|side| side.ending == Ending::Stopped(Exceeded::Wall));
        let interactor_decides = interactor_failed_first
            || both_stalled
            || convention.admits_fault(dialogue.interactor.ending);
        let mut judgement = match rejection(solution, &dialogue.solution, limits) {
            Some(mut rejection) if !interactor_decides => {
                if dialogue.solution.ending == Ending::Stopped(Exceeded::Wall) {
                    let reason = rejection.reason.get_or_insert_default();
                    *reason += "; is the output flushed?";
                    if let Some((Speaker::Solution, _)) = dialogue.transcript.lines.back() {
                        *reason += " It spoke last, so look at the interactor's flushing too";
                    }
                }
                rejection
            }
            _ => decision?,
        };
        judgement.output = output;
        judgement.record(&mut dialogue.solution);
        let bytes = take(&mut dialogue.transcript.start);
        judgement.side_effects.conversation =
            Some(Kept { is_cut: bytes.len() >= run.kept_bytes, bytes });
        judgement.evidence().transcript = Some(dialogue.transcript);
        Ok((judgement, dialogue.solution.ending))
    }
}
