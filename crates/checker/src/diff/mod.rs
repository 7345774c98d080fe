//! A mismatch as data that a terminal or a page can draw.

mod hints;
mod lines;
mod summary;
mod table;

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::report::{Mismatch, Report};
use crate::text::{count_characters, count_newlines, line_start};

/// The most rows of output that a diff shows.
const MAX_ROWS: usize = 14;

/// How a diff is laid out.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct View {
    /// The columns available; taken as 40 to 200.
    pub width: usize,
    /// The case that the mismatch belongs to, if it is known.
    pub focus: Option<Focus>,
}

impl Default for View {
    fn default() -> Self {
        Self { width: 100, focus: None }
    }
}

/// One case of a test with many.
#[derive(Debug, Clone)]
pub struct Focus {
    /// Such as `case 3, n = 4`.
    pub label: String,
    /// Its lines in the expected output, from 1.
    pub lines: Range<usize>,
}

/// A mismatch, ready to draw. All of its text is safe to print. `Display` draws it without colour.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diff {
    /// The line in the actual output, from 1.
    pub line: usize,
    /// The column in that line, in characters from 1.
    pub column: usize,
    /// One sentence: where, what was expected and what came.
    pub summary: String,
    /// The picture, for a fixed-width font.
    pub rows: Vec<Vec<Span>>,
    /// Causes that are certain.
    pub hints: Vec<String>,
}

/// A run of text in one role.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The text.
    pub text: String,
    /// What it is.
    pub role: Role,
}

/// What a [`Span`] is. Roles add colour only: the text carries the whole meaning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// Output that agrees.
    Plain,
    /// Headings, numbers and rules.
    Frame,
    /// Expected output that is missing from the actual one.
    Expected,
    /// Actual output that is wrong.
    Actual,
    /// A sign that points to wrong output.
    Marker,
}

impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.summary)?;
        for row in &self.rows {
            row.iter().try_for_each(|span| out.write_str(&span.text))?;
            writeln!(out)?;
        }
        self.hints.iter().try_for_each(|hint| writeln!(out, "hint: {hint}"))
    }
}

/// One output, with the place of the mismatch in it.
#[derive(Clone, Copy)]
struct Side<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
    line_start: usize,
}

impl<'a> Side<'a> {
    fn new(text: &'a [u8], offset: usize) -> Self {
        let line_start = line_start(text, offset);
        Self { text, offset, line_start, line: count_newlines(&text[..line_start]) + 1 }
    }

    /// The mismatch's line up to the mismatch.
    fn lead(self) -> &'a [u8] {
        &self.text[self.line_start..self.offset]
    }

    /// The text from the start of a line at or before the mismatch's.
    fn text_from(self, line: usize) -> &'a [u8] {
        let start =
            (line..self.line).fold(self.line_start, |start, _| line_start(self.text, start - 1));
        &self.text[start..]
    }
}

#[derive(Default)]
struct Row(Vec<Span>);

impl Row {
    fn push(&mut self, role: Role, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.role == role => last.text += text,
            _ => self.0.push(Span { text: text.to_owned(), role }),
        }
    }

    fn pad(&mut self, columns: usize) {
        self.push(Role::Plain, &" ".repeat(columns));
    }

    fn finish(mut self) -> Vec<Span> {
        while let Some(last) = self.0.last_mut() {
            last.text.truncate(last.text.trim_end().len());
            if !last.text.is_empty() {
                break;
            }
            self.0.pop();
        }
        self.0
    }

    fn frame(text: &str) -> Vec<Span> {
        vec![Span { text: text.to_owned(), role: Role::Frame }]
    }
}

pub(crate) fn build(report: &Report, mismatch: &Mismatch, view: &View) -> Diff {
    let expected = Side::new(&report.expected, mismatch.at.expected);
    let actual = Side::new(&report.actual, mismatch.at.actual);
    let (line, column) = (actual.line, count_characters(actual.lead()) + 1);
    let view = View { width: view.width.clamp(40, 200), ..view.clone() };
    let case = view.focus.as_ref().map(|focus| format!(" ({})", crate::printable(&focus.label)));
    let table = table::Table::recognise(expected, actual, mismatch, &report.rules);
    let by_character = table.as_ref().is_some_and(table::Table::is_of_characters);
    let (wanted, got) = summary::describe(expected, actual, mismatch, by_character);
    Diff {
        line,
        column,
        summary: format!(
            "line {line}, column {column}{}: expected {wanted}, got {got}",
            case.unwrap_or_default()
        ),
        rows: match table {
            Some(table) => table.draw(&view),
            None => lines::draw(expected, actual, mismatch, &report.rules, view.width),
        },
        hints: hints::certain(report, mismatch),
    }
}
