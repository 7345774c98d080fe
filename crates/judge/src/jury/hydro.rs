//! The verdict of a testlib program as Hydro reads it: from the start of its standard error, whatever
//! its exit code.

use whorl_runner::Execution;

use super::{number, one_line};
use crate::{Award, Judgement, TestOptions, Verdict, crash};

/// The error is why the program has failed. Hydro would count that against the solution.
pub(super) fn decision(
    code: i32,
    execution: &Execution,
    options: &TestOptions,
) -> Result<Judgement, String> {
    let message = String::from_utf8_lossy(&execution.errors);
    let rejected = |verdict| Ok(Judgement::new(verdict, one_line(message.as_bytes())));
    if message.starts_with("ok ") {
        return Ok(Judgement::accepted());
    }
    if message.starts_with("wrong answer ") {
        return rejected(Verdict::WrongAnswer);
    }
    if message.starts_with("wrong output format ") {
        return rejected(Verdict::PresentationError);
    }

    if let Some(share) = share_after(&message, "points ", ' ') {
        let judgement =
            if share == 1.0 { Judgement::accepted() } else { rejected(Verdict::WrongAnswer)? };
        return Ok(Judgement { award: Some(award(share, options)?), ..judgement });
    }
    if let Some(share) = share_after(&message, "partially correct (", ')') {
        return Ok(Judgement {
            award: Some(award(share, options)?),
            ..rejected(Verdict::WrongAnswer)?
        });
    }

    match crash::uncaught(&message) {
        Some(exception) => Err(one_line(exception.to_string().as_bytes()).unwrap_or_default()),
        None if code == 0 => {
            Err("it exits with 0, but Hydro accepts only a message that starts with `ok `"
                .to_owned())
        }
        None if message.trim().is_empty() || message.starts_with("FAIL") => {
            Err(format!("it gives no verdict, and exits with {code}"))
        }
        None => rejected(Verdict::WrongAnswer),
    }
}

/// A number above 1 is a percentage.
fn share_after(message: &str, start: &str, end: char) -> Option<f64> {
    let text = message.strip_prefix(start)?.split([end, '\n']).next()?;
    number(text.as_bytes()).map(|given| if given > 1.0 { given / 100.0 } else { given })
}

/// Hydro rounds a test's points down.
fn award(share: f64, options: &TestOptions) -> Result<Award, String> {
    if !(0.0..=1.0).contains(&share) {
        return Err(format!("it gives {}% of the test's points", share * 100.0));
    }
    let worth = options.points.filter(|&points| points > 1.0 && share < 1.0);
    Ok(Award::Share(worth.map_or(share, |points| (points * share).floor() / points)))
}
