//! Presenting results: one file for each kind of report.

mod audit;
mod class;
mod contest;
mod csv;
mod destination;
mod evidence;
mod failing_case;
mod feedback;
mod file;
mod finding;
mod guess;
mod html;
mod json;
mod jury_flaws;
mod programs;
mod score;
mod scoreboard;
mod slowest;
mod streams;
mod submission;
mod table;
mod tried;
mod upload;
mod verification;

pub(crate) use audit::{audit_json, print_audit};
pub(crate) use class::print_class;
pub(crate) use contest::{Standing, print_contest};
pub(crate) use csv::write_csv;
pub(crate) use destination::{require_own_files, require_writable};
pub(crate) use evidence::{
    not_compiled, print_block, print_diff, print_note, print_remark, print_text, spoken,
    tell_compiler_messages,
};
pub(crate) use feedback::FeedbackPages;
pub(crate) use finding::{Checking, Finding, print_not_compiled, print_saved};
pub(crate) use guess::Guessed;
pub(crate) use html::{HtmlReport, PAGE_WIDTH};
pub(crate) use json::JsonReport;
pub(crate) use jury_flaws::{jury_flaws_json, print_jury_flaws};
pub(crate) use programs::write_programs;
pub(crate) use streams::print_errors;
pub(crate) use submission::{Details, Submission};
pub(crate) use table::Table;
pub(crate) use upload::write_gradebook;
pub(crate) use verification::print_verification;
use whorl_checker::printable;
use whorl_judge::{Rules, Test};
use whorl_workflow::Workbench;

/// The problem and what it is judged by, in one printable line.
pub(crate) fn heading(bench: &Workbench) -> anyhow::Result<String> {
    let name = &bench.problem().name;
    let suite = bench.suite()?;
    let judge = bench.judge()?;
    let rules = judge.rules();
    let languages = &judge.runner().settings().languages;
    let decider = match rules.interactor.iter().chain(&rules.checkers).next() {
        Some(program) => program.name().to_owned(),
        None => rules.comparison.to_string(),
    };
    let tests = crate::terminal::counted(suite.tests.len(), "test");
    let limits = rules.limits;
    let mut factors = String::new();
    for language in languages.iter() {
        if let Some(factor) = language.time_factor() {
            factors += &format!(" (×{factor} for {})", language.name());
        }
    }

    let differ =
        |test: &Test| test.options.time_limit.is_some() || test.options.memory_mib.is_some();
    let lower = if suite.tests.iter().any(differ) { " (less on some tests)" } else { "" };
    let seconds = limits.cpu.as_secs_f64();
    let mib = limits.memory_mib;
    Ok(printable(format!("{name}: {tests}, {seconds} s{factors}, {mib} MiB{lower}, {decider}")))
}

/// Whether anything looks at the output on a test.
fn is_checked(test: &Test, rules: &Rules) -> bool {
    test.answer.is_some() || test.checks_without_answer || rules.needs_no_answers()
}
