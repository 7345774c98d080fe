//! The matrix of `verify`.

use whorl_checker::{excerpt, printable};
use whorl_judge::{Judgement, Outcome, Suite, Verdict};
use whorl_package::{Checked, Verification};

use super::evidence::{print_block, print_compiler_messages};
use super::{Table, print_remark};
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
    for (test, reason) in invalid.iter().take(MAX_INVALID_SHOWN) {
        say!(
            "{} {}: {}",
            paint(BAD, "invalid input"),
            printable(test),
            excerpt(reason, 6, 300).join("\n")
        );
    }
    let run: Vec<_> = verification
        .submissions
        .iter()
        .filter_map(|checked| Some((checked, checked.outcome.as_ref().ok()?)))
        .collect();
    if !run.is_empty() {
        print_matrix(&run, suite)?;
    }
    let not_run = verification.submissions.iter().filter_map(|checked| {
        Some(printable(format!("{}: {}", checked.entry.name, checked.outcome.as_ref().err()?)))
    });
    print_block("not run", &not_run.collect::<Vec<_>>())?;
    run.iter().try_for_each(|(checked, outcome)| print_breach(checked, outcome))?;
    print_reuse(&run)?;

    let inputs = match (verification.validated, invalid.len()) {
        (false, _) => "inputs not validated (no spec or validator that runs here)".to_owned(),
        (true, 0) => "all inputs valid".to_owned(),
        (true, count) => format!("{} invalid", counted(count, "input")),
    };
    let as_expected = run.iter().filter(|(checked, _)| checked.breach.is_none()).count();
    let result = if verification.is_ok() { paint(GOOD, "ok") } else { paint(BAD, "failed") };
    say!("{result}: {inputs}, {as_expected} of {} as expected", counted(run.len(), "submission"));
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
            if let Some(results) = outcome.results() {
                let slowest = results.peak().cpu;
                cells.extend(results.grade.as_ref().map(|grade| points(grade.score)));
                cells.push(format!("{:.2} s", slowest.as_secs_f64()));
                cells.push(format!("{:.0}%", 100.0 * slowest.div_duration_f64(results.time_limit)));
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
    let each = if tests_per_mark == 1 {
        "each test".to_owned()
    } else {
        format!("each {tests_per_mark} tests")
    };
    say!(
        "{}",
        paint(
            DIM,
            format!("one mark for {each}: . accepted, - not run, else the verdict's first letter")
        )
    );
    Ok(())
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
        print_remark(
            "note",
            &format!(
                "{now}; {reused} unchanged and taken from an earlier run; --fresh runs all again"
            ),
        )?;
    }
    Ok(())
}

fn mark_of(judgements: &[Option<Judgement>]) -> String {
    match judgements
        .iter()
        .flatten()
        .map(|judgement| judgement.verdict)
        .min_by_key(|verdict| verdict.is_accepted())
    {
        None => paint(DIM, "-"),
        Some(Verdict::Accepted) => paint(GOOD, "."),
        Some(verdict) => paint(verdict_style(verdict), &verdict.code()[..1]),
    }
}

fn print_breach(checked: &Checked, outcome: &Outcome) -> anyhow::Result<()> {
    let Some(breach) = &checked.breach else { return Ok(()) };
    print_remark("unexpected", &printable(format!("{}: {breach}", checked.entry.name)))?;
    if let Outcome::NotCompiled(messages) = outcome {
        print_compiler_messages(messages)
    } else {
        Ok(())
    }
}
