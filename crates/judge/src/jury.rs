//! Calling checkers and input validators, and reading what they say.

use whorl_checker::excerpt;
use whorl_runner::{Argument, Ending, Execution, Limits, Run};

use crate::ending::{blame, fault};
use crate::{Award, Case, Convention, Error, Fault, Judge, Judgement, Program, Verdict, crash};

pub(crate) const INPUT: &str = "input";
pub(crate) const OUTPUT: &str = "output";
pub(crate) const ANSWER: &str = "answer";
const FEEDBACK: &str = "feedback/";
const FEEDBACK_FILES: [&str; 5] = [
    "feedback/judgemessage.txt",
    "feedback/teammessage.txt",
    "feedback/score.txt",
    "feedback/score_multiplier.txt",
    "feedback/nextpass.in",
];
const ICPC_ACCEPTS: i32 = 42;
const ICPC_REJECTS: i32 = 43;

impl Convention {
    pub(crate) fn accepts(self, ending: Ending) -> bool {
        ending == Ending::Exited(if self == Self::Icpc { ICPC_ACCEPTS } else { 0 })
    }
}

impl Judge<'_> {
    pub(crate) fn jury_limits(&self) -> Limits {
        Limits::for_tool(self.rules().checker_time)
    }

    /// The call of a checker, or with an empty `output` that of an interactor.
    pub(crate) fn jury_run<'a>(&self, case: &Case<'a>, output: &'a [u8]) -> Run<'a> {
        let mut run = Run::new(b"", self.jury_limits());
        run.unwanted = case.unwanted;
        run.files = vec![(INPUT, case.input), (ANSWER, case.answer.unwrap_or_default())];
        let names = match self.rules().convention {
            Convention::Testlib => {
                run.files.push((OUTPUT, output));
                [INPUT, OUTPUT, ANSWER]
            }
            Convention::Icpc => {
                run.input = output;
                run.files.push((FEEDBACK, b""));
                run.collect = FEEDBACK_FILES.to_vec();
                [INPUT, ANSWER, FEEDBACK]
            }
        };
        run.arguments = names.map(Argument::Scratch).to_vec();
        run.arguments.extend(case.checker_arguments().iter().cloned().map(Argument::Text));
        run
    }

    pub(crate) fn ask_checkers(&self, case: &Case, output: &[u8]) -> Result<Judgement, Error> {
        let mut judgement = Judgement::new(Verdict::Accepted, None);
        for checker in &self.rules().checkers {
            let execution = self.runner().run(built(checker)?, &self.jury_run(case, output))?;
            let award = judgement.award;
            judgement = self.read_decision(checker, &execution, case)?;
            judgement.award = judgement.award.or(award);
            if !judgement.verdict.is_accepted() {
                judgement.evidence().output = excerpt(output, 6, self.rules().width);
                break;
            }
        }
        Ok(judgement)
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
        let decision = match self.rules().convention {
            Convention::Testlib => testlib_decision(code, execution, case),
            Convention::Icpc => icpc_decision(code, execution),
        };
        decision.map_err(|reason| blame(program, reason, &execution.errors))
    }

    /// Why an input validator rejects an input, or `None` if it is valid.
    pub fn validate(
        &self,
        validator: &Program,
        convention: Convention,
        arguments: &[String],
        input: &[u8],
    ) -> Result<Option<String>, Error> {
        let mut run = Run::new(input, self.jury_limits());
        run.arguments = arguments.iter().cloned().map(Argument::Text).collect();
        let executable = built(validator)?;
        let execution = self.runner().run(executable, &run)?;
        // Implementations of that language differ in their exit code.
        let script_passed =
            executable.language().id() == "checktestdata" && execution.ending == Ending::Exited(0);
        if convention.accepts(execution.ending) || script_passed {
            return Ok(None);
        }
        // A failed assertion is a common way to reject; any other signal is the validator's own bug.
        if !matches!(
            execution.ending,
            Ending::Exited(_) | Ending::Signalled(signal_hook::consts::SIGABRT)
        ) {
            return Err(self.crashed(validator, &execution).into());
        }
        let said = crash::telling_lines(if execution.errors.is_empty() {
            &execution.output
        } else {
            &execution.errors
        });
        let how = match execution.ending {
            Ending::Exited(0) => "it exited with 0, but 42 means valid".to_owned(),
            ending => crash::describe(ending, &execution.errors, &[]),
        };
        Ok(Some(
            [format!("{} rejects it: {how}", validator.name())]
                .into_iter()
                .chain(said)
                .collect::<Vec<_>>()
                .join("\n  "),
        ))
    }

    fn crashed(&self, program: &Program, execution: &Execution) -> Fault {
        fault(program, execution, self.jury_limits())
            .unwrap_or_else(|| blame(program, "it was stopped".to_owned(), b""))
    }
}

pub(crate) fn built(program: &Program) -> Result<&whorl_runner::Executable, Fault> {
    program
        .executable()
        .ok_or_else(|| blame(program, "this needs a process, not a function".to_owned(), b""))
}

fn one_line(message: &[u8]) -> Option<String> {
    Some(excerpt(message.trim_ascii(), 3, 300).join(" / ")).filter(|message| !message.is_empty())
}

fn testlib_decision(code: i32, execution: &Execution, case: &Case) -> Result<Judgement, String> {
    let errors = String::from_utf8_lossy(&execution.errors);
    let message = one_line(&execution.errors).or_else(|| one_line(&execution.output));
    if let Some(exception) = crash::uncaught_exception(&errors).filter(|_| code != 0) {
        return Err(one_line(exception.as_bytes()).unwrap_or_default());
    }
    let verdict = match code {
        // The exit code is then the score, and may be any of the others.
        _ if errors.starts_with("partially correct") => Verdict::WrongAnswer,
        0 => return Ok(Judgement::new(Verdict::Accepted, None)),
        1 => Verdict::WrongAnswer,
        2 | 4 | 8 => Verdict::PresentationError,
        3 => return Err("it reports a fault of the jury (exit code 3)".to_owned()),
        7 => {
            let points = errors
                .strip_prefix("points")
                .and_then(|rest| number(rest.split_whitespace().next()?.as_bytes()));
            let points = points.ok_or(
                "it exited with 7, but its message does not start with `points` and a number",
            )?;
            let full = case.options.and_then(|options| options.points).unwrap_or(1.0);
            if points < 0.0 || (full > 0.0 && points > full) {
                return Err(format!("it gives {points} points, but the test is worth {full}"));
            }
            let verdict = if points >= full { Verdict::Accepted } else { Verdict::WrongAnswer };
            return Ok(Judgement {
                award: Some(Award::Points(points)),
                ..Judgement::new(verdict, message.filter(|_| points < full))
            });
        }
        ICPC_ACCEPTS | ICPC_REJECTS => {
            return Err(format!(
                "exit code {code} belongs to the ICPC convention, but it was called by testlib's"
            ));
        }
        _ => return Err(format!("exit code {code} is not a verdict")),
    };
    Ok(Judgement::new(verdict, message.or_else(|| Some("the checker rejects it".to_owned()))))
}

fn icpc_decision(code: i32, execution: &Execution) -> Result<Judgement, String> {
    let [for_jury, for_team, points, share, next_pass] =
        std::array::from_fn(|index| execution.collected.get(index)?.as_deref());
    let score = |file: Option<&[u8]>| {
        file.map(|text| number(text).ok_or("its score file does not hold a number")).transpose()
    };
    match code {
        _ if next_pass.is_some() => {
            Err("it asks for another pass, and multi-pass problems are not supported".to_owned())
        }
        ICPC_ACCEPTS => {
            let award = score(points)?.map(Award::Points).or(score(share)?.map(Award::Share));
            Ok(Judgement { award, ..Judgement::new(Verdict::Accepted, None) })
        }
        ICPC_REJECTS => {
            let message = [for_jury, for_team, Some(&execution.errors)]
                .into_iter()
                .flatten()
                .find_map(one_line);
            Ok(Judgement::new(
                Verdict::WrongAnswer,
                message.or_else(|| Some("the validator rejects it".to_owned())),
            ))
        }
        _ => Err(format!("exit code {code} is not a verdict; 42 accepts and 43 rejects")),
    }
}

fn number(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
