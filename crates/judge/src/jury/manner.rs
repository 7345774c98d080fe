//! Checkers that keep to no convention: they print their verdict and exit with 0, or reject with a
//! failed `assert`. Asking about the jury's answer, and about spoilt ones, shows what they mean.

use std::sync::PoisonError;

use bstr::ByteSlice;
use whorl_runner::{Ending, Execution};

use super::{number, one_line, testlib};
use crate::ending::blame;
use crate::judge::Manner;
use crate::{Case, Convention, Error, Judge, Judgement, Program, Verdict, crash};

const REJECTING: [&str; 7] = ["wa", "wrong", "incorrect", "rejected", "fail", "failed", "invalid"];
const ACCEPTING: [&str; 8] = ["ok", "ac", "accepted", "correct", "yes", "true", "pass", "passed"];
/// These may as well be debug output, so they count only from a checker that never rejects otherwise.
const DENYING: [&str; 2] = ["no", "false"];
const REMEDY: &str =
    "it is called as `checker INPUT OUTPUT ANSWER`, and must exit with 1 to reject";

impl Judge<'_> {
    /// A fault if a checker that is not testlib's own would pass wrong outputs for a slip in its call.
    pub(super) fn require_sound(
        &self,
        checker: &Program,
        execution: &Execution,
        case: &Case,
    ) -> Result<(), Error> {
        let is_home_made = matches!(execution.ending, Ending::Exited(0 | 1))
            && !testlib::has_message(&execution.errors);
        let Some(answer) = case.answer else { return Ok(()) };
        if !is_home_made || !self.goes_by_exit_code(case) {
            return Ok(());
        }
        let fault = match self.manner_of(checker, case, answer)? {
            Manner::SwapsFiles => "it checks the answer in place of the output",
            Manner::Inverted => "it exits with 1 for the answer, and with 0 for wrong outputs",
            _ => return Ok(()),
        };
        Err(blame(checker, format!("{fault}; {REMEDY}"), b"").into())
    }

    fn goes_by_exit_code(&self, case: &Case) -> bool {
        self.rules().convention == Convention::Testlib && !case.options().is_judged_by_message
    }

    /// The judgement of a checker that has exited with 0 and printed something, if that is no
    /// acceptance.
    pub(super) fn printed_verdict(
        &self,
        checker: &Program,
        execution: &Execution,
        case: &Case,
        output: &[u8],
    ) -> Result<Option<Judgement>, Error> {
        let said = said_by(execution);
        if !self.goes_by_exit_code(case) || said.is_empty() {
            return Ok(None);
        }
        let rejection = Ok(Some(Judgement::new(Verdict::WrongAnswer, one_line(said))));
        if starts_with_any(said, &REJECTING) {
            let of_answer = case.answer.map(|answer| self.run_checker(checker, case, answer));
            let says_so_of_all = of_answer
                .transpose()?
                .is_some_and(|run| starts_with_any(said_by(&run), &REJECTING));
            return if says_so_of_all { Ok(None) } else { rejection };
        }
        if execution.output.trim().is_empty() {
            return Ok(None);
        }

        let is_score = number(said).is_some_and(|score| (0.0..=1.0).contains(&score));
        let is_acceptance = starts_with_any(said, &ACCEPTING);
        let fault = match self.manner_of(checker, case, case.answer.unwrap_or(output))? {
            Manner::RejectsByExitCode => return Ok(None),
            _ if is_score => {
                let fault = "it prints a score and exits with 0, as a checker for CMS does; if it is one, its convention is `cms`";
                return Err(blame(checker, fault.to_owned(), said).into());
            }
            Manner::Prints if is_denial(said) => return rejection,
            Manner::Prints if !is_acceptance => "it prints its verdict and exits with 0",
            Manner::Indifferent if case.answer.is_some() || is_acceptance => {
                "it accepts any output, even an empty one"
            }
            // Without an answer, no output is known to be right, and these words may be a complaint.
            _ if case.answer.is_none() && !is_acceptance => {
                "it prints its verdict and exits with 0"
            }
            _ => return Ok(None),
        };
        Err(blame(checker, format!("{fault}; {REMEDY}"), said).into())
    }

    /// The name of a checker that rejects a spoilt form of the case's answer only by what it prints.
    /// No other judge would see that.
    pub fn checker_that_prints_verdicts(&self, case: &Case) -> Result<Option<&str>, Error> {
        for checker in &self.rules().checkers {
            for spoilt in spoilt_forms(case.answer.unwrap_or_default()) {
                let run = self.run_checker(checker, case, &spoilt)?;
                let seems_accepted = run.ending == Ending::Exited(0)
                    && self.rules().convention == Convention::Testlib;
                if seems_accepted
                    && !self.ask_checker(checker, case, &spoilt)?.verdict.is_accepted()
                {
                    return Ok(Some(checker.name()));
                }
            }
        }
        Ok(None)
    }

    fn manner_of(&self, checker: &Program, case: &Case, right: &[u8]) -> Result<Manner, Error> {
        let mut manners = self.manners.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&manner) = manners.get(&checker.key()) {
            return Ok(manner);
        }

        let manner = self.try_spoilt_outputs(checker, case, right)?;
        manners.insert(checker.key(), manner);
        Ok(manner)
    }

    fn try_spoilt_outputs(
        &self,
        checker: &Program,
        case: &Case,
        right: &[u8],
    ) -> Result<Manner, Error> {
        let mut passed = Vec::new();
        let mut has_crashed = false;
        for spoilt in spoilt_forms(right) {
            let run = self.run_checker(checker, case, &spoilt)?;
            match run.ending {
                _ if rejects(&run) => return Ok(Manner::RejectsByExitCode),
                Ending::Exited(0) => passed.push(run),
                // Another would take as long.
                Ending::Stopped(_) => return Ok(Manner::Unknown),
                _ => has_crashed = true,
            }
        }

        let of_right = self.run_checker(checker, case, right)?;
        if !passed.is_empty() && rejects(&of_right) {
            return Ok(Manner::Inverted);
        }
        if passed.iter().any(|run| said_by(run) != said_by(&of_right)) {
            return Ok(Manner::Prints);
        }
        if has_crashed {
            return Ok(Manner::Unknown);
        }
        for spoilt in spoilt_forms(right) {
            let swapped = Case { answer: Some(&spoilt), ..*case };
            if rejects(&self.run_checker(checker, &swapped, right)?) {
                return Ok(Manner::SwapsFiles);
            }
        }
        Ok(Manner::Indifferent)
    }

    /// A failed assertion rejects an output if the jury's answer passes it. With no answer, it likely
    /// does if other outputs get past that assertion. Otherwise it is a fault.
    pub(super) fn asserted_verdict(
        &self,
        checker: &Program,
        execution: &Execution,
        case: &Case,
        output: &[u8],
    ) -> Result<Option<Judgement>, Error> {
        let Some(assertion) = failed_assertion(execution) else { return Ok(None) };
        let rejection = |reason| Some(Judgement::new(Verdict::WrongAnswer, Some(reason)));
        let accepted = Ending::Exited(self.rules().convention.accepting_code());
        if let Some(answer) = case.answer {
            let answer_passes = self.run_checker(checker, case, answer)?.ending == accepted;
            let reason = format!("it fails an assertion of the checker: {assertion}");
            return Ok(if answer_passes { rejection(reason) } else { None });
        }

        for spoilt in spoilt_forms(output) {
            let run = self.run_checker(checker, case, &spoilt)?;
            let fails_another = failed_assertion(&run).is_some() && run.errors != execution.errors;
            if run.ending == accepted || fails_another {
                let reason = format!(
                    "it is likely wrong, since it fails an assertion of the checker: {assertion}"
                );
                return Ok(rejection(reason));
            }
        }
        Ok(None)
    }
}

/// By an exit code or a failed assertion, and not by a crash.
fn rejects(execution: &Execution) -> bool {
    let errors = String::from_utf8_lossy(&execution.errors);
    let has_thrown = crash::uncaught(&errors).is_some();
    failed_assertion(execution).is_some()
        || (matches!(execution.ending, Ending::Exited(1..)) && !has_thrown)
}

/// `NO` and `No: too long` are, and `No errors found` is not.
fn is_denial(said: &[u8]) -> bool {
    let after_word = said.trim_start_with(|next| next.is_ascii_alphabetic()).trim_start();
    starts_with_any(said, &DENYING) && !after_word.first().is_some_and(u8::is_ascii_alphabetic)
}

/// The message, if that is how a program has ended.
pub(super) fn failed_assertion(execution: &Execution) -> Option<String> {
    if matches!(execution.ending, Ending::Exited(0) | Ending::Stopped(_)) {
        return None;
    }
    let is_message = |line: &&[u8]| {
        line.starts_with(b"AssertionError")
            || line.contains_str("java.lang.AssertionError")
            || (line.contains_str("Assertion") && line.contains_str("failed"))
    };
    let line = execution.errors.lines().rev().take(8).find(is_message)?;
    let message =
        line.strip_prefix(b"AssertionError: ").or(line.find("Assertion").map(|at| &line[at..]));
    one_line(message?)
}

/// The last line of its output, or else of its standard error.
fn said_by(execution: &Execution) -> &[u8] {
    let stream =
        if execution.output.trim().is_empty() { &execution.errors } else { &execution.output };
    stream.trim().lines().next_back().unwrap_or_default().trim()
}

fn starts_with_any(said: &[u8], words: &[&str]) -> bool {
    let first = said.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
    words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(first))
}

/// Some keep the form of the answer, since a plain checker crashes on those that do not.
fn spoilt_forms(answer: &[u8]) -> [Vec<u8>; 5] {
    let text = String::from_utf8_lossy(answer);
    let tokens = Vec::from_iter(text.split_whitespace());
    let with = |change: &dyn Fn(usize, &str) -> String| {
        let changed = tokens.iter().enumerate().map(|(index, token)| change(index, token) + "\n");
        changed.collect::<String>().into_bytes()
    };
    let next = |token: &str| match token.parse::<i64>() {
        Ok(number) => number.wrapping_add(1).to_string(),
        Err(_) => format!("1{token}"),
    };
    [
        with(&|index, token| {
            if index + 1 == tokens.len() { next(token) } else { token.to_owned() }
        }),
        with(&|_, _| "0".to_owned()),
        with(&|_, _| "1".to_owned()),
        b"spoilt\n".to_vec(),
        Vec::new(),
    ]
}
