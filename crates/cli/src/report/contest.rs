//! The table that ends a command on several problems.

use std::collections::BTreeMap;

use whorl_checker::printable;
use whorl_workflow::{Checked, LimitAdvice, Verification};

use super::Table;
use crate::Status;
use crate::terminal::{BAD, GOOD, counted, paint, say};

/// What a command has seen of one problem.
#[derive(Default)]
pub(crate) struct Standing {
    /// In a word or two.
    pub result: &'static str,
    pub tests: Option<usize>,
    pub solutions: String,
    pub margins: String,
    pub missing: Vec<&'static str>,
}

impl Standing {
    pub(crate) fn of(
        verification: &Verification,
        tests: usize,
        missing: Vec<&'static str>,
    ) -> Self {
        let result = match (verification.has_no_failure(), verification.has_run_a_solution()) {
            (false, _) => "failed",
            (true, false) => "not verified",
            (true, true) => "ok",
        };
        Self {
            result,
            tests: Some(tests),
            solutions: by_verdict(&verification.submissions),
            margins: verification.time_limit.as_ref().map_or(String::new(), margins),
            missing,
        }
    }
}

/// Such as `2 AC, 1 WA`.
fn by_verdict(submissions: &[Checked]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for checked in submissions {
        let verdict =
            checked.outcome.as_ref().map_or("not run", |outcome| outcome.verdict().code());
        *counts.entry(verdict).or_default() += 1;
    }
    Vec::from_iter(counts.iter().map(|(verdict, count)| format!("{count} {verdict}"))).join(", ")
}

/// The shares of the time limit on either side of it.
fn margins(advice: &LimitAdvice) -> String {
    let sides = [Some(&advice.slowest_accepted), advice.quickest_too_slow.as_ref()];
    let shares = sides.into_iter().flatten().map(|(_, peak)| match peak.share {
        share if share.is_infinite() => "idle".to_owned(),
        share => format!("{}{:.0}%", if peak.was_stopped { ">" } else { "" }, 100.0 * share),
    });
    Vec::from_iter(shares).join(" / ")
}

pub(crate) fn print_contest(rows: &[(String, Status, Standing)]) -> anyhow::Result<()> {
    let has_solutions = rows.iter().any(|(.., standing)| !standing.solutions.is_empty());
    let mut headings = vec!["problem", "result", ">tests", "solutions", "of limit", "missing"];
    headings.retain(|heading| has_solutions || !["solutions", "of limit"].contains(heading));
    let mut table = Table::new(&headings);
    for (name, status, standing) in rows {
        let style = if *status == Status::Fine { GOOD } else { BAD };
        let tests = standing.tests.map_or(String::new(), |count| count.to_string());
        let mut cells = vec![printable(name), paint(style, standing.result), tests];
        if has_solutions {
            cells.extend([standing.solutions.clone(), standing.margins.clone()]);
        }
        cells.push(standing.missing.join(", "));
        table.add(cells);
    }

    say!();
    table.print()?;
    let fine = rows.iter().filter(|(_, status, _)| *status == Status::Fine).count();
    say!("{fine} of {} in order", counted(rows.len(), "problem"));
    Ok(())
}
