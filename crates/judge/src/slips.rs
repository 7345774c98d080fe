//! A beginner's slips around a right answer: prompts in the output, and a bad end after it.

use std::fmt;
use std::str::FromStr;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use whorl_checker::Hint;
use whorl_runner::{Ending, Execution};

use crate::crash::{self, Uncaught};
use crate::prompts::without_prompts;
use crate::{Case, Error, Judge, Judgement, Verdict};

/// What alone stands between an output and its acceptance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Slip {
    /// Prompts and labels surround the answer.
    Prompts,
    /// After the answer, the program gives another exit code than 0 or reads past the input.
    Exit,
}

/// An end that is no crash.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MildEnd {
    ExitCode,
    EndOfInput,
}

impl Slip {
    /// What the program does, to follow "the answer is right, but".
    pub fn description(self) -> &'static str {
        match self {
            Self::Prompts => "prompts or labels surround it",
            Self::Exit => "the program then fails on its exit code or a last read",
        }
    }
}

impl fmt::Display for Slip {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Prompts => "prompts",
            Self::Exit => "exit",
        })
    }
}

impl FromStr for Slip {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Prompts, Self::Exit].into_iter();
        all.find(|slip| name.eq_ignore_ascii_case(&slip.to_string()))
            .ok_or("what can be accepted is `prompts` and `exit`")
    }
}

impl MildEnd {
    pub(crate) fn of(execution: &Execution) -> Option<Self> {
        let (Ending::Exited(1..), None) = (execution.ending, execution.exhausted) else {
            return None;
        };
        let errors = String::from_utf8_lossy(&execution.errors);
        match crash::uncaught(&errors) {
            Some(Uncaught::Exception(exception)) => {
                // In Java, an empty list throws the same.
                let is_of_scanner = exception.contains("NoSuchElementException")
                    && errors.contains("java.util.Scanner");
                (is_of_scanner || exception.starts_with("EOFError")).then_some(Self::EndOfInput)
            }
            Some(Uncaught::Panic(_)) => None,
            None => (!crash::is_of_sanitizer(&errors)).then_some(Self::ExitCode),
        }
    }
}

impl Judge<'_> {
    /// Notes the slips of a rejected run, and accepts it if the rules forgive them all.
    pub(crate) fn weigh_slips(&self, mut run: Judgement, case: &Case) -> Result<Judgement, Error> {
        let rules = self.rules();
        let end =
            if run.verdict == Verdict::RunTimeError { run.side_effects.mild_end } else { None };
        let can_check = case.answer.is_some() && !rules.needs_no_answers();
        let has_output = !run.output.trim().is_empty() && !run.side_effects.lacks_output_file;
        if !(can_check && has_output && (run.verdict.is_about_output() || end.is_some())) {
            return Ok(run);
        }

        let Some((mut accepted, slips)) = self.acceptance_without_slips(&run.output, end, case)?
        else {
            return Ok(run);
        };

        let faults = Vec::from_iter(slips.iter().map(|slip| slip.description())).join(", and ");
        if slips.iter().all(|slip| rules.forgiven.contains(slip)) {
            accepted.reason = Some(format!("it is accepted, although {faults}"));
            return Ok(Judgement {
                usage: run.usage,
                output: run.output,
                side_effects: run.side_effects,
                slips,
                ..accepted
            });
        }
        run.evidence().hints.push(Hint::new(format!("the answer is right, but {faults}")));
        Ok(Judgement { slips, ..run })
    }

    fn acceptance_without_slips(
        &self,
        output: &[u8],
        end: Option<MildEnd>,
        case: &Case,
    ) -> Result<Option<(Judgement, Vec<Slip>)>, Error> {
        let mut tries = Vec::new();
        if let Some(end) = end {
            tries.push((output.to_vec(), vec![Slip::Exit]));
            // A last `input("Press Enter")` leaves its prompt on an unfinished line.
            let last_line =
                if end == MildEnd::EndOfInput { output.rfind_byte(b'\n') } else { None };
            let last_line = last_line.filter(|&at| !output[at..].iter().any(u8::is_ascii_digit));
            tries.extend(last_line.map(|at| (output[..=at].to_vec(), vec![Slip::Exit])));
        }

        if let Some(answer) = case.answer
            && self.rules().checkers.is_empty()
        {
            let comparison = self.comparison_for(case);
            let slips = [Slip::Prompts].into_iter().chain(end.map(|_| Slip::Exit)).collect();
            let bare = without_prompts(output, answer, &comparison, case.is_answer);
            tries.extend(bare.map(|bare| (bare, slips)));
        }

        for (output, slips) in tries {
            match self.check_output(Judgement { output, ..Judgement::accepted() }, case) {
                Ok(judgement) if judgement.verdict.is_accepted() => {
                    return Ok(Some((judgement, slips)));
                }
                // A checker need not expect the output of a program that has failed.
                Ok(_) | Err(Error::Jury(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}
