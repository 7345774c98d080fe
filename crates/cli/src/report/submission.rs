//! One submission in detail.

use whorl_checker::printable;
use whorl_judge::{Grade, Outcome, Results, Suite};

use super::evidence::{print_block, print_compiler_messages, print_evidence};
use super::score::{Score, VOID};
use super::{Row, Table, print_remark};
use crate::terminal::{self, BOLD, mebibytes, milliseconds, paint, say};

pub(crate) fn print_submission(
    heading: &str,
    row: &Row,
    outcome: &Outcome,
    suite: &Suite,
    shrinking_command: Option<&str>,
) -> anyhow::Result<()> {
    say!("{}", paint(BOLD, heading));
    let (verdict, name) = (terminal::verdict(outcome.verdict()), printable(&row.name));
    let results = match outcome {
        Outcome::Judged(results) => results,
        Outcome::NotCompiled(messages) => {
            print_compiler_messages(messages)?;
            say!("{verdict} {name}: it does not compile");
            return Ok(());
        }
    };
    let mut table = Table::new(&["test", "verdict", ">time", ">memory"]);
    for (index, judgement) in results.judged() {
        let usage = judgement.usage;
        table.add(vec![
            printable(&suite.tests[index].name),
            terminal::verdict(judgement.verdict),
            milliseconds(usage.cpu),
            mebibytes(usage.memory_kib),
        ]);
    }
    table.print()?;
    say!();
    results.grade.iter().try_for_each(print_groups)?;
    print_first_rejection(results, suite)?;
    if let Some(command) = shrinking_command {
        print_remark("shrink it", &printable(command))?;
    }
    let mut notes = results
        .judged()
        .filter(|(_, judgement)| judgement.verdict.is_accepted())
        .filter_map(|(index, judgement)| Some((index, judgement.reason.as_ref()?)));
    if let Some((index, note)) = notes.next() {
        print_remark("note", &format!("on {}, {note}", printable(&suite.tests[index].name)))?;
    }
    if row.score_is_void {
        print_remark("note", VOID)?;
    }
    let mut facts = vec![format!("{} of {} tests passed", row.passed, row.tests)];
    facts.extend((row.run < row.tests).then(|| format!("{} not run", row.tests - row.run)));
    facts.extend(row.score_text().map(|score| format!("score {score}")));
    facts.extend(row.peak.map(|peak| {
        format!("at most {} and {}", milliseconds(peak.cpu), mebibytes(peak.memory_kib))
    }));
    say!("{verdict} {name}: {}", facts.join(", "));
    Ok(())
}

fn print_first_rejection(results: &Results, suite: &Suite) -> anyhow::Result<()> {
    let Some((index, judgement)) =
        results.judged().find(|(index, _)| Some(*index) == results.first_rejected)
    else {
        return Ok(());
    };
    let reason = judgement.reason.as_deref().unwrap_or_default();
    say!(
        "{} on {}: {reason}",
        terminal::verdict(judgement.verdict),
        printable(&suite.tests[index].name)
    );
    if let Some(evidence) = &judgement.evidence {
        print_evidence(evidence)?;
        print_block("input", &evidence.input)?;
    }
    say!();
    Ok(())
}

fn print_groups(whole: &Grade) -> anyhow::Result<()> {
    let mut table = Table::new(&["group", "verdict", ">score"]);
    let mut pending: Vec<_> = whole.groups.iter().rev().collect();
    let mut blocked = Vec::new();
    while let Some(grade) = pending.pop() {
        if let Some(required) = &grade.blocked_by {
            blocked.push(printable(format!(
                "{} earns nothing, since it requires {required}",
                grade.name
            )));
        }
        if grade.groups.is_empty() {
            table.add(vec![
                printable(&grade.name),
                terminal::verdict(grade.verdict),
                Score::of(grade).to_string(),
            ]);
        }
        pending.extend(grade.groups.iter().rev());
    }
    if !whole.groups.is_empty() {
        table.print()?;
        blocked.iter().try_for_each(|note| print_remark("note", note))?;
        say!();
    }
    Ok(())
}
