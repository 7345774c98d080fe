//! Calling checkers and interactors. `testlib`, `icpc`, `cms`, `hydro` and `scorer` read what they say,
//! and `manner` makes out one that keeps to no convention. `validator` calls input validators.

pub(crate) mod cms;
mod hydro;
mod icpc;
mod manner;
mod scorer;
mod testlib;
#[cfg(test)]
mod tests;
mod validator;

use std::borrow::Cow;

pub use validator::Validator;
use whorl_checker::{excerpt, is_plain, normalise};
use whorl_runner::{Argument, Ending, Executable, Execution, Limits, Run};

use crate::ending::{blame, fault};
use crate::{Case, Convention, Error, Fault, Judge, Judgement, Passes, Program, Scorer};

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ANSWER: &str = "answer";
const WITHOUT_ANSWER: &str = "with no reference, the output itself stood in for the answer";

impl Convention {
    pub(crate) fn accepting_code(self) -> i32 {
        match self {
            Self::Testlib => testlib::ACCEPTS,
            Self::Icpc => icpc::ACCEPTS,
            Self::Cms => 0,
        }
    }

    /// Whether an interactor that ends so has nothing more to learn of the solution.
    pub(crate) fn is_final(self, ending: Ending) -> bool {
        ![self.accepting_code(), testlib::GIVES_POINTS].map(Ending::Exited).contains(&ending)
    }

    /// Whether a program that ends so has said itself that the jury is at fault.
    pub(crate) fn admits_fault(self, ending: Ending) -> bool {
        self == Self::Testlib && ending == Ending::Exited(testlib::FAILS)
    }
}

impl Judge<'_> {
    pub(crate) fn jury_limits(&self) -> Limits {
        let mut limits = Limits::for_tool(self.rules().checker_time);
        limits.memory_mib = self.rules().checker_memory_mib;
        limits
    }

    pub(crate) fn interactor_run<'a>(&self, case: &Case<'a>, answer: &'a [u8]) -> Run<'a> {
        let mut run = self.jury_run(case, answer, b"");
        match self.rules().convention {
            Convention::Testlib => run.collect.push(OUTPUT),
            Convention::Icpc => {}
            Convention::Cms => {
                let pipes = [cms::FROM_SOLUTION, cms::TO_SOLUTION];
                run.input = case.input;
                run.files = vec![(cms::INPUT, case.input)];
                run.arguments = pipes.map(Argument::Scratch).to_vec();
                run.named_pipes = Some(pipes);
            }
        }
        run
    }

    /// What an interactor has decided, with what it leaves to the checkers as the output.
    pub(crate) fn read_interactor(
        &self,
        interactor: &Program,
        execution: &mut Execution,
        case: &Case,
    ) -> (Result<Judgement, Fault>, Vec<u8>) {
        let rules = self.rules();
        // A manager gives no score where there is a checker.
        let leaves_verdict = rules.convention == Convention::Cms
            && !rules.checkers.is_empty()
            && execution.ending == Ending::Exited(0);
        let decision = if leaves_verdict {
            Ok(Judgement::accepted())
        } else {
            self.read_decision(interactor, execution, case)
        };
        let output = match rules.convention {
            Convention::Testlib => execution.collected.pop().flatten().unwrap_or_default(),
            Convention::Icpc => Vec::new(),
            Convention::Cms => std::mem::take(&mut execution.output),
        };
        (decision, output)
    }

    /// The call of a checker.
    fn jury_run<'a>(&self, case: &Case<'a>, answer: &'a [u8], output: &'a [u8]) -> Run<'a> {
        // A home-made checker may read the output there, whatever its convention.
        let mut run = Run::new(output, self.jury_limits());
        run.unwanted = case.unwanted;
        run.files = vec![(INPUT, case.input), (ANSWER, answer)];

        let names = match self.rules().convention {
            Convention::Testlib => {
                run.files.push((OUTPUT, output));
                [INPUT, OUTPUT, ANSWER]
            }
            Convention::Icpc => {
                run.files.push((icpc::FEEDBACK, b""));
                let earlier = case.handover.iter().flat_map(|handover| &handover.feedback);
                run.files.extend(earlier.map(|(name, bytes)| (name.as_str(), &bytes[..])));
                run.collect = icpc::FEEDBACK_FILES.to_vec();
                if self.rules().passes != Passes::One {
                    run.collect_folder = Some(icpc::FEEDBACK);
                }
                [INPUT, ANSWER, icpc::FEEDBACK]
            }
            Convention::Cms => {
                run.files.push((OUTPUT, output));
                [INPUT, ANSWER, OUTPUT]
            }
        };
        run.arguments = names.map(Argument::Scratch).to_vec();
        if self.rules().scorer == Some(Scorer::Printing) {
            run.arguments.truncate(2);
        }
        run.arguments.extend(case.options().checker_arguments.iter().cloned().map(Argument::Text));
        run
    }

    pub(crate) fn ask_checkers(&self, case: &Case, output: &[u8]) -> Result<Judgement, Error> {
        let _shared = self.share_cores();
        let options = case.options();
        let mut award = None;
        for (index, checker) in self.rules().checkers.iter().enumerate() {
            if options.only_checker.is_some_and(|only| only != index) {
                continue;
            }
            let decision = self.ask_checker(checker, case, output)?;
            if !decision.verdict.is_accepted() || decision.handover.is_some() {
                return Ok(decision);
            }
            award = decision.award.or(award);
        }
        Ok(Judgement { award, ..Judgement::accepted() })
    }

    fn ask_checker(
        &self,
        checker: &Program,
        case: &Case,
        output: &[u8],
    ) -> Result<Judgement, Error> {
        let execution = self.run_checker(checker, case, output)?;
        if self.rules().scorer == Some(Scorer::Printing) {
            return Ok(self.read_decision(checker, &execution, case)?);
        }

        self.require_sound(checker, &execution, case)?;
        let unconventional = if execution.ending == Ending::Exited(0) {
            self.printed_verdict(checker, &execution, case, output)?
        } else {
            self.asserted_verdict(checker, &execution, case, output)?
        };
        if let Some(judgement) = unconventional {
            return Ok(judgement);
        }

        let mut decision = self.read_decision(checker, &execution, case);
        if case.answer.is_none() {
            mention_missing_answer(&mut decision);
        }
        Ok(decision?)
    }

    fn run_checker(
        &self,
        checker: &Program,
        case: &Case,
        output: &[u8],
    ) -> Result<Execution, Error> {
        let answer = as_plain_text(case.answer.unwrap_or(output));
        let mut run = self.jury_run(case, &answer, output);
        let arguments = case.options().checker_only_arguments.iter().cloned();
        run.arguments.extend(arguments.map(Argument::Text));
        Ok(self.runner().run(built(checker)?, &run)?)
    }

    pub(crate) fn read_decision(
        &self,
        program: &Program,
        execution: &Execution,
        case: &Case,
    ) -> Result<Judgement, Fault> {
        let Ending::Exited(code) = execution.ending else {
            return Err(self.crashed(program, execution));
        };
        let scorer = self.rules().scorer;
        let decision = match self.rules().convention {
            _ if scorer == Some(Scorer::Printing) => scorer::decision(code, execution),
            _ if scorer.is_some() && code == testlib::GIVES_POINTS => {
                testlib::points_in(&String::from_utf8_lossy(&execution.errors)).map(scorer::scored)
            }
            Convention::Testlib if case.options().is_judged_by_message => {
                hydro::decision(code, execution, case.options())
            }
            Convention::Testlib => testlib::decision(code, execution, case.options()),
            Convention::Cms => cms::decision(code, execution),
            Convention::Icpc => {
                icpc::decision(code, execution, case.options(), self.rules().passes)
            }
        };
        decision.map_err(|reason| blame(program, reason, &execution.errors))
    }

    fn crashed(&self, program: &Program, execution: &Execution) -> Fault {
        fault(program, execution, self.jury_limits())
            .unwrap_or_else(|| blame(program, "it was stopped".to_owned(), b""))
    }
}

/// A checker finds fault with the jury when the answer is malformed, which here is the solution's doing.
fn mention_missing_answer(decision: &mut Result<Judgement, Fault>) {
    if let Err(fault) = decision
        && !fault.overloaded
    {
        fault.reason += &format!("; {WITHOUT_ANSWER}, so the solution may be the one at fault");
    }
}

/// An answer file as if it had been saved as plain UTF-8 with LF.
pub(crate) fn as_plain_text(text: &[u8]) -> Cow<'_, [u8]> {
    if is_plain(text) { text.into() } else { normalise(text.to_vec()).into() }
}

pub(crate) fn built(program: &Program) -> Result<&Executable, Fault> {
    program
        .executable()
        .ok_or_else(|| blame(program, "this needs a process, not a function".to_owned(), b""))
}

fn one_line(message: &[u8]) -> Option<String> {
    let line = excerpt(message.trim_ascii(), 3, 300).join(" / ");
    (!line.is_empty()).then_some(line)
}

fn number(text: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(text).ok()?.trim().parse().ok()?;
    number.is_finite().then_some(number)
}

/// A checker prints a few digits of a share such as 100 / 3, and may round them up.
fn exceeds(score: f64, bound: f64) -> bool {
    score > bound + 1e-6 * bound.abs().max(1.0)
}
