//! Presenting results: one file for each kind of report.

mod class;
mod csv;
mod evidence;
mod file;
mod finding;
mod guess;
mod html;
mod json;
mod row;
mod score;
mod slowest;
mod submission;
mod table;
mod tried;
mod verification;

pub(crate) use class::print_class;
pub(crate) use csv::write_csv;
pub(crate) use evidence::{print_diff, print_remark};
pub(crate) use finding::{Checking, Finding, print_not_compiled};
pub(crate) use guess::Guessed;
pub(crate) use html::HtmlReport;
pub(crate) use json::JsonReport;
pub(crate) use row::Row;
pub(crate) use submission::print_submission;
pub(crate) use table::Table;
pub(crate) use verification::print_verification;
use whorl_judge::{Rules, Suite};

/// The problem and what it is judged by, in one printable line.
pub(crate) fn heading(name: &str, suite: &Suite, rules: &Rules) -> String {
    let decider = match rules.interactor.iter().chain(&rules.checkers).next() {
        Some(program) => program.name().to_owned(),
        None => rules.comparison.to_string(),
    };
    let (tests, limits) = (crate::terminal::counted(suite.tests.len(), "test"), rules.limits);
    whorl_checker::printable(format!(
        "{name}: {tests}, {} s, {} MiB, {decider}",
        limits.cpu.as_secs_f64(),
        limits.memory_mib
    ))
}
