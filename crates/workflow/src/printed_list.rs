//! Completing a problem whose list of tests a program prints. Its reader runs nothing.

use whorl_package::{Error, Problem};
use whorl_runner::Runner;

use crate::builder::Builder;

pub fn complete_list(problem: &mut Problem, runner: &Runner) -> Result<(), Error> {
    let Some(source) = problem.listing.printer.take() else { return Ok(()) };
    let builder = Builder::new(problem, runner, 1);
    let printer = builder.generator(&source)?;
    let list = builder.judge_of_runs().session().generate(&printer, &[], None)?;
    problem.take_list(&String::from_utf8_lossy(&list))
}
