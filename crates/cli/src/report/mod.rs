//! Presenting results: one file for each kind of report.

mod audit;
mod class;
mod csv;
mod destination;
mod evidence;
mod feedback;
mod file;
mod finding;
mod gradebook;
mod guess;
mod html;
mod json;
mod row;
mod score;
mod slowest;
mod streams;
mod submission;
mod table;
mod tried;
mod verification;

pub(crate) use audit::{audit_json, print_audit};
pub(crate) use class::print_class;
pub(crate) use csv::write_csv;
pub(crate) use destination::{require_own_files, require_writable};
pub(crate) use evidence::{
    compiler_lines, print_block, print_diff, print_remark, print_text, tell_warnings,
};
pub(crate) use feedback::FeedbackPages;
pub(crate) use finding::{Checking, Finding, print_not_compiled};
pub(crate) use gradebook::{Column, Gradebook, Marked};
pub(crate) use guess::Guessed;
pub(crate) use html::{HtmlReport, PAGE_WIDTH};
pub(crate) use json::JsonReport;
pub(crate) use row::Row;
pub(crate) use submission::Submission;
pub(crate) use table::Table;
pub(crate) use verification::print_verification;
use whorl_judge::{Judge, Rules, Suite, Test};

/// The problem and what it is judged by, in one printable line.
pub(crate) fn heading(name: &str, suite: &Suite, judge: &Judge) -> String {
    let rules = judge.rules();
    let languages = &judge.runner().settings().languages;
    let decider = match rules.interactor.iter().chain(&rules.checkers).next() {
        Some(program) => program.name().to_owned(),
        None => rules.comparison.to_string(),
    };
    let tests = crate::terminal::counted(suite.tests.len(), "test");
    let limits = rules.limits;
    let factors: String = (languages.iter())
        .filter_map(|language| {
            Some(format!(" (×{} for {})", language.time_factor()?, language.name()))
        })
        .collect();

    let differ =
        |test: &Test| test.options.time_limit.is_some() || test.options.memory_mib.is_some();
    let lower = if suite.tests.iter().any(differ) { " (less on some tests)" } else { "" };
    whorl_checker::printable(format!(
        "{name}: {tests}, {} s{factors}, {} MiB{lower}, {decider}",
        limits.cpu.as_secs_f64(),
        limits.memory_mib
    ))
}

/// Whether anything looks at the output on a test.
fn is_checked(test: &Test, rules: &Rules) -> bool {
    test.answer.is_some() || test.checks_without_answer || rules.needs_no_answers()
}
