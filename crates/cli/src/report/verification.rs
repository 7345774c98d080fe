//! The matrix of `verify`.

use whorl_checker::{excerpt, printable};
use whorl_judge::{Judgement, Outcome, Suite, Verdict};
use whorl_workflow::{Checked, JuryFlaw, LimitAdvice, Peak, Verification};

use super::evidence::{print_block, print_compiler_messages, print_note};
use super::{Table, print_jury_flaws, print_remark};
use crate::terminal::{self, BAD, BOLD, DIM, GOOD, counted, paint, points, say, verdict_style};

const MAX_INVALID_SHOWN: usize = 10;
const MAX_JUDGED_NAMED: usize = 3;
const LEAST_MATRIX_WIDTH: usize = 20;

pub(crate) fn print_verification(
    heading: &str,
    verification: &Verification,
    suite: &Suite,
) -> anyhow::Result<()> {
    say!("{}", paint(BOLD, heading));
    let invalid = &verification.invalid_inputs;
    let misjudged = &verification.failed_validator_tests;
    for (label, tests) in [("invalid input", invalid), ("validator test", misjudged)] {
        for (test, reason) in tests.iter().take(MAX_INVALID_SHOWN) {
            let reason = excerpt(reason, 6, 300).join("\n");
            say!("{} {}: {reason}", paint(BAD, label), printable(test));
        }
    }

    print_jury_flaws(&verification.jury_flaws)?;

    let mut run = Vec::new();
    let mut not_run = Vec::new();
    for checked in &verification.submissions {
        match &checked.outcome {
            Ok(outcome) => run.push((checked, outcome)),
            Err(reason) => not_run.push(printable(format!("{}: {reason}", checked.entry.name))),
        }
    }
    if !run.is_empty() {
        print_matrix(&run, suite)?;
    }
    print_block("not run", &not_run)?;
    run.iter().try_for_each(|(checked, outcome)| print_breach(checked, outcome))?;
    if let Some(advice) = &verification.time_limit {
        print_advice(advice)?;
    }
    print_reuse(&run)?;

    let inputs = match (verification.validated, invalid.len()) {
        (false, _) => "inputs not validated (no spec or validator that runs here)".to_owned(),
        (true, 0) => "all inputs valid".to_owned(),
        (true, count) => format!("{} invalid", counted(count, "input")),
    };
    let as_expected = run.iter().filter(|(checked, _)| checked.breach.is_none()).count();
    let result = match (verification.has_no_failure(), verification.has_run_a_solution()) {
        (false, _) => paint(BAD, "failed"),
        (true, false) => paint(BAD, "not verified"),
        (true, true) => paint(GOOD, "ok"),
    };
    let of_validators = match verification.validator_tests {
        0 => String::new(),
        count => {
            format!(", {} of {} passed", count - misjudged.len(), counted(count, "validator test"))
        }
    };
    let of_jury = match JuryFlaw::count_faults(&verification.jury_flaws) {
        0 => String::new(),
        count => format!(", {}", counted(count, "jury fault")),
    };
    let submissions = counted(run.len(), "submission");
    say!("{result}: {inputs}, {as_expected} of {submissions} as expected{of_validators}{of_jury}");
    Ok(())
}

fn print_matrix(run: &[(&Checked, &Outcome)], suite: &Suite) -> anyhow::Result<()> {
    let mut headings =
        vec!["submission", "", "verdict", ">score", ">slowest", ">of limit", "tests"];
    headings.retain(|heading| suite.scoring.is_some() || *heading != ">score");
    let table_with = |tests_per_mark: usize| {
        let mut table = Table::new(&headings);
        for (checked, outcome) in run {
            let mark = if checked.breach.is_none() { paint(GOOD, "ok") } else { paint(BAD, "NO") };
            let mut cells =
                vec![printable(&checked.entry.name), mark, terminal::verdict(outcome.verdict())];
            if let (Some(results), Some(peak)) = (outcome.results(), checked.peak) {
                cells.extend(results.grade.as_ref().map(|grade| points(grade.score)));
                if peak.was_stopped {
                    cells.extend([format!("> {:.2} s", peak.cpu.as_secs_f64()), "over".to_owned()]);
                } else {
                    cells.push(format!("{:.2} s", peak.cpu.as_secs_f64()));
                    cells.push(format!("{:.0}%", 100.0 * peak.share));
                }
                cells.push(results.judgements.chunks(tests_per_mark).map(mark_of).collect());
            }
            table.add(cells);
        }
        table
    };

    let room = terminal::width()
        .saturating_sub(table_with(1).width_of(headings.len() - 1))
        .max(LEAST_MATRIX_WIDTH);
    let tests_per_mark = suite.tests.len().div_ceil(room);
    table_with(tests_per_mark).print()?;

    let each = match tests_per_mark {
        1 => "test".to_owned(),
        count => format!("{count} tests"),
    };
    let key = ". accepted, - not run, else the verdict's first letter";
    terminal::print_line(&paint(DIM, format!("one mark for each {each}: {key}")))
}

fn print_advice(advice: &LimitAdvice) -> anyhow::Result<()> {
    let takes = |(name, peak): &(String, Peak)| {
        let over = if peak.was_stopped { "over " } else { "" };
        format!("{} takes {over}{:.2} s", printable(name), peak.cpu.as_secs_f64())
    };
    let sides = [Some(&advice.slowest_accepted), advice.quickest_too_slow.as_ref()];
    let is_one_partial = sides[1].is_some_and(|(name, _)| *name == advice.slowest_accepted.0);
    let link =
        if is_one_partial { " on the groups that it passes, and on another " } else { ", and " };
    let sides = Vec::from_iter(sides.into_iter().flatten().map(takes)).join(link);
    let suggestion = match advice.suggested {
        Some(limit) => format!("{} s suggested", points(limit.as_secs_f64())),
        None if advice.slowest_accepted.1.was_stopped => "none suggested".to_owned(),
        None => "none keeps a margin to both sides".to_owned(),
    };
    print_remark("time limit", &format!("{suggestion}; {sides}"))
}

fn print_reuse(run: &[(&Checked, &Outcome)]) -> anyhow::Result<()> {
    let judged =
        Vec::from_iter(run.iter().map(|(checked, _)| checked).filter(|checked| !checked.reused));
    let reused = run.len() - judged.len();
    let names = Vec::from_iter(judged.iter().map(|checked| printable(&checked.entry.name)));
    let now = match names.len() {
        0 => "none ran now".to_owned(),
        1..=MAX_JUDGED_NAMED => format!("only {} ran now", names.join(", ")),
        count => format!("{count} ran now"),
    };
    if reused > 0 {
        print_note(&format!(
            "{now}; {reused} unchanged and taken from an earlier run; --fresh runs all again"
        ))?;
    }
    Ok(())
}

fn mark_of(judgements: &[Option<Judgement>]) -> String {
    let verdicts = judgements.iter().flatten().map(|judgement| judgement.verdict);
    match verdicts.min_by_key(|verdict| verdict.is_accepted()) {
        None => paint(DIM, "-"),
        Some(Verdict::Accepted) => paint(GOOD, "."),
        Some(verdict) => paint(verdict_style(verdict), &verdict.code()[..1]),
    }
}

fn print_breach(checked: &Checked, outcome: &Outcome) -> anyhow::Result<()> {
    let Some(breach) = &checked.breach else { return Ok(()) };
    print_remark("unexpected", &printable(format!("{}: {breach}", checked.entry.name)))?;
    let Outcome::NotCompiled(messages) = outcome else { return Ok(()) };
    print_compiler_messages(messages)
}
