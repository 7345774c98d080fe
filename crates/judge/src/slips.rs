//! A beginner's slips around a right answer: prompts in the output, and a bad end after it.

use std::fmt;
use std::str::FromStr;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use whorl_checker::{Comparison, Outcome, compare_with_answer};
use whorl_runner::{Ending, Execution};

use crate::{Case, Error, Judge, Judgement, Passes, Verdict, crash};

/// Prompts are not looked for in a longer output.
const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// So many of a line's last signs may end its prompt.
const MAX_CUTS: usize = 8;
const PROMPT_ENDS: [&str; 6] = [":", "?", ">", "=", "：", " is "];
const PROMPT_STARTS: [&str; 10] =
    ["enter", "input", "please", "press", "type", "give", "welcome", "thank", "bye", "goodbye"];
/// Those of reading past the end of the input, in Python and Java.
const END_OF_INPUT: [&str; 2] = ["EOFError", "NoSuchElementException"];

/// What alone stands between an output and its acceptance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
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
        match crash::uncaught_exception(&errors) {
            Some(exception) => {
                END_OF_INPUT.iter().any(|name| exception.contains(name)).then_some(Self::EndOfInput)
            }
            None => (!crash::is_of_sanitizer(&errors)).then_some(Self::ExitCode),
        }
    }
}

impl Judge<'_> {
    /// Notes the slips of a rejected run, and accepts it if the rules forgive them all.
    pub(crate) fn weigh_slips(&self, mut run: Judgement, case: &Case) -> Result<Judgement, Error> {
        let rules = self.rules();
        let end = run.side_effects.mild_end.filter(|_| run.verdict == Verdict::RunTimeError);
        let can_check =
            case.answer.is_some() && rules.interactor.is_none() && rules.passes == Passes::One;
        if !can_check
            || run.output.trim().is_empty()
            || !(run.verdict.is_about_output() || end.is_some())
        {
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
        run.evidence().hints.push(format!("the answer is right, but {faults}"));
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
            let last_line = output.rfind_byte(b'\n').filter(|_| end == MildEnd::EndOfInput);
            tries.extend(last_line.map(|at| (output[..=at].to_vec(), vec![Slip::Exit])));
        }
        if let Some(answer) = case.answer
            && self.rules().checkers.is_empty()
        {
            let comparison = case.options().comparison.unwrap_or(self.rules().comparison);
            let slips = [Slip::Prompts].into_iter().chain(end.map(|_| Slip::Exit)).collect();
            tries.extend(without_prompts(output, answer, &comparison).map(|bare| (bare, slips)));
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

/// `None` unless each line is a prompt, or the answer's next line with or without one before it.
/// Other text is never dropped, so `not prime` cannot pass for `prime`.
fn without_prompts(output: &[u8], answer: &[u8], comparison: &Comparison) -> Option<Vec<u8>> {
    if output.len() > MAX_OUTPUT_BYTES || answer.len() > MAX_OUTPUT_BYTES {
        return None;
    }
    let answer = whorl_checker::normalise(answer.to_vec());
    let mut expected = answer.lines().filter(|line| !line.trim().is_empty()).peekable();
    let (mut bare, mut has_prompt) = (Vec::new(), false);
    for line in output.lines() {
        let is_expected = |rest: &&[u8]| {
            let same =
                |own: &&[u8]| compare_with_answer(own, rest, comparison).outcome() == Outcome::Same;
            expected.peek().is_some_and(same)
        };
        let rests = after_prompts(line);
        if let Some(rest) = [line].iter().chain(&rests).copied().find(is_expected) {
            has_prompt |= rest.len() < line.len();
            bare.extend([rest, b"\n"].concat());
            expected.next();
        } else if rests.iter().any(|rest| !rest.chars().any(char::is_alphanumeric)) {
            has_prompt = true;
        } else if line.trim().is_empty() {
            bare.extend(answer.contains_str("\n\n").then_some(b'\n'));
        } else {
            return None;
        }
    }
    has_prompt.then_some(bare)
}

/// What is left of a line after each start of it that may be a prompt.
fn after_prompts(line: &[u8]) -> Vec<&[u8]> {
    let mut cuts = Vec::new();
    for end in PROMPT_ENDS {
        cuts.extend(line.rfind_iter(end).take(MAX_CUTS).map(|at| at + end.len()));
    }
    let first_word =
        String::from_iter(line.trim_start().chars().take_while(char::is_ascii_alphabetic))
            .to_lowercase();
    if PROMPT_STARTS.contains(&&*first_word) && !line.contains_str(":") {
        cuts.extend(line.iter().rposition(u8::is_ascii_alphabetic).map(|at| at + 1));
    }
    // `12:30` is no prompt before 30.
    let is_prompt = |start: &[u8]| {
        start.chars().any(char::is_alphabetic) || start.iter().all(|sign| b"> ".contains(sign))
    };
    cuts.into_iter()
        .filter(|&cut| is_prompt(&line[..cut]))
        .map(|cut| line[cut..].trim_start())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bare(output: &str, answer: &str) -> Option<String> {
        let found = without_prompts(output.as_bytes(), answer.as_bytes(), &Comparison::default());
        found.map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn prompts_and_labels_are_dropped() {
        for output in [
            "Enter a: Enter b: 3\n",
            "Enter 2 numbers:\n\nThe sum of 1 and 2 is 3\nPress Enter to exit...",
            "Welcome to my adder!\nEnter numbers3\n",
            "> 3\n",
            "请输入：3\n",
        ] {
            assert_eq!(bare(output, "3\n").as_deref(), Some("3\n"), "{output}");
        }
        assert_eq!(bare("n? Case 1: 5\n", "Case 1: 5\n").as_deref(), Some("Case 1: 5\n"));
    }

    #[test]
    fn a_wrong_or_a_second_answer_is_no_prompt() {
        for (output, answer) in [
            ("7 is not prime\n", "prime\n"),
            ("NO\nYES\n", "YES\n"),
            ("No solution\n5\n", "5\n"),
            ("Sum: 2\nSum: 3\n", "3\n"),
            ("Sum: 13\n", "3\n"),
            ("Sum: -3\n", "3\n"),
            ("12:30\n", "30\n"),
            ("Case 2: 5\n", "Case 1: 5\n"),
            ("Enter a word: NO\nYES\n", "YES\n"),
            ("答案：否\n是\n", "是\n"),
        ] {
            assert_eq!(bare(output, answer), None, "{output}");
        }
    }
}
