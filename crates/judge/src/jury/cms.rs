//! The verdict of a checker or a manager for CMS: a share on its standard output, and a message on
//! its standard error.

use whorl_runner::Execution;

use super::{exceeds, number, one_line};
use crate::{Award, Judgement, Verdict, crash};

/// A manager's pipes, and the file in which it also finds the input.
pub(crate) const FROM_SOLUTION: &str = "from-solution";
pub(crate) const TO_SOLUTION: &str = "to-solution";
pub(super) const INPUT: &str = "input.txt";
/// CMS shows these messages in the contestant's language.
const STOCK_MESSAGES: [(&str, &str); 2] = [
    ("translate:wrong", "the output is not correct"),
    ("translate:partial", "the output is partly correct"),
];

/// The error is why the program has failed.
pub(super) fn decision(code: i32, execution: &Execution) -> Result<Judgement, String> {
    if code != 0 {
        return Err(match crash::uncaught(&String::from_utf8_lossy(&execution.errors)) {
            Some(exception) => one_line(exception.to_string().as_bytes()).unwrap_or_default(),
            None => format!("it exited with {code}; for CMS it must print a score and exit with 0"),
        });
    }

    let first_line = execution.output.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let share = number(first_line).ok_or("its first line is no score from 0 to 1")?;
    if share < 0.0 || exceeds(share, 1.0) {
        return Err(format!("it gives a score of {share}, which must be from 0 to 1"));
    }
    if share >= 1.0 {
        return Ok(Judgement::accepted());
    }

    let said = one_line(&execution.errors).unwrap_or_else(|| format!("it scores {share}"));
    let stock = STOCK_MESSAGES.iter().find(|(key, _)| *key == said);
    let reason = stock.map_or(said.clone(), |(_, text)| (*text).to_owned());
    let award = (share > 0.0).then_some(Award::Share(share));
    Ok(Judgement { award, ..Judgement::new(Verdict::WrongAnswer, Some(reason)) })
}
