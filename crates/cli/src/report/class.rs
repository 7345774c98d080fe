//! Many submissions in one table.

use whorl_checker::printable;

use super::evidence::print_block;
use super::score::VOID;
use super::{Row, Table, print_remark};
use crate::terminal::{self, BOLD, CAUTION, counted, mebibytes, milliseconds, paint, say};

pub(crate) fn print_class(
    heading: &str,
    rows: &[Row],
    passed_over: &[(String, String)],
) -> anyhow::Result<()> {
    say!("{}", paint(BOLD, heading));
    let has_scores = rows.iter().any(|row| row.score.is_some());
    let mut headings =
        vec!["submission", "verdict", ">passed", ">score", ">slowest", ">memory", "first failure"];
    headings.retain(|heading| {
        (has_scores || *heading != ">score")
            && (terminal::width() >= 80 || *heading != "first failure")
    });
    let mut table = Table::new(&headings);
    for row in rows {
        let mut cells = vec![
            printable(&row.name),
            row.verdict.map_or(paint(CAUTION, "none"), terminal::verdict),
            format!("{}/{}", row.passed, row.tests),
        ];
        cells.extend(has_scores.then(|| row.score_text().unwrap_or_default()));
        cells.extend(row.peak.map_or_else(Default::default, |peak| {
            [milliseconds(peak.cpu), mebibytes(peak.memory_kib)]
        }));
        cells.push(row.failed_test.clone().unwrap_or_default());
        cells.truncate(headings.len());
        table.add(cells);
    }
    table.print()?;
    say!();
    let faults = rows.iter().filter(|row| row.verdict.is_none()).map(|row| {
        format!("{}: {}", printable(&row.path), row.reason.as_deref().unwrap_or_default())
    });
    let skipped = passed_over.iter().map(|(path, reason)| printable(format!("{path}: {reason}")));
    print_block("not judged", &faults.chain(skipped).collect::<Vec<_>>())?;
    if rows.iter().any(|row| row.failed_test.is_some() && row.run < row.tests) {
        print_remark("note", "tests after a failure were not run; --all runs and counts them")?;
    }
    if rows.iter().any(|row| row.score_is_void) {
        print_remark("note", VOID)?;
    }
    let reused = rows.iter().filter(|row| row.reused).count();
    if reused > 0 {
        print_remark(
            "note",
            &format!(
                "{reused} unchanged and taken from an earlier run, {} judged now; --fresh judges all again",
                rows.len() - reused
            ),
        )?;
    }
    let accepted =
        rows.iter().filter(|row| row.verdict.is_some_and(|verdict| verdict.is_accepted())).count();
    say!("{accepted} of {} accepted", counted(rows.len(), "submission"));
    Ok(())
}
