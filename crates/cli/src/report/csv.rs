//! `judge --csv`, for spreadsheets.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use whorl_checker::printable;

use super::Row;
use crate::terminal::points;

/// `passed` and `tests` are two columns, since Excel reads 3/10 as a date.
const COLUMNS: [&str; 11] = [
    "submission",
    "verdict",
    "passed",
    "run",
    "tests",
    "score",
    "max_score",
    "cpu_ms",
    "memory_kib",
    "failed_test",
    "reason",
];

pub(crate) fn write_csv(path: &Path, rows: &[Row]) -> io::Result<()> {
    super::file::replace(path, |file| write_rows(file, rows))
}

fn write_rows(file: &mut File, rows: &[Row]) -> io::Result<()> {
    // Without a byte order mark, Excel reads the system's code page and not UTF-8.
    file.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(file);
    writer.write_record(COLUMNS)?;
    for row in rows {
        let scores = row.score.map_or([None, None], |score| [score.earned, score.best]);
        let [score, best] = scores.map(|number| number.map(points).unwrap_or_default());
        let [cpu, memory] = row.peak.map_or_else(Default::default, |peak| {
            [peak.cpu.as_millis().to_string(), peak.memory_kib.to_string()]
        });
        let [passed, run, tests] = [row.passed, row.run, row.tests].map(|count| count.to_string());
        let [test, reason] = [&row.failed_test, &row.reason]
            .map(|text| as_text(text.as_deref().unwrap_or_default()));
        let verdict = row.verdict.map_or("", |verdict| verdict.code()).to_owned();
        writer.write_record([
            as_text(&row.name),
            verdict,
            passed,
            run,
            tests,
            score,
            best,
            cpu,
            memory,
            test,
            reason,
        ])?;
    }
    writer.flush()
}

/// A leading apostrophe keeps a spreadsheet from reading a formula.
fn as_text(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text
    }
}
