//! A mismatch as data that a terminal or a page can draw.

mod cells;
mod hints;
mod lines;
mod lookalike;
mod pairing;
mod piece;
mod place;
mod side;
mod summary;
mod table;

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::pairing::Pairing;
use self::place::Place;
use self::table::Table;
use crate::{Hint, Report};

const MAX_ROWS: usize = 14;

#[derive(Debug, Clone)]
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
pub struct Diff {
    /// The line in the actual output, from 1.
    pub line: usize,
    /// The column in that line, in characters from 1.
    pub column: usize,
    /// One sentence: where, what was expected and what came.
    pub summary: String,
    /// The picture, for a fixed-width font.
    pub rows: Vec<Vec<Span>>,
    pub hints: Vec<Hint>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub role: Role,
}

/// What a [`Span`] is. Roles add colour only: the text carries the whole meaning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

impl Report<'_> {
    /// The line of the first mismatch in the expected output, from 1.
    pub fn expected_line(&self) -> Option<usize> {
        Place::find(self).map(|place| place.expected.line)
    }

    /// Shows the first mismatch in about one screen. `None` if there is no mismatch.
    pub fn diff(&self, view: &View) -> Option<Diff> {
        let rules = &self.rules;
        let view = View { width: view.width.clamp(40, 200), ..view.clone() };
        let mut place = Place::find(self)?;
        let pairing = Pairing::new(&place, rules);

        let rows = if !place.is_in_step {
            lines::draw_out_of_step(&place, rules, view.width)
        } else if let Some(table) = Table::recognise(&place, &pairing, rules) {
            table.point_to_cell(&mut place);
            table.draw(&view)
        } else {
            lines::draw(&place, &pairing, rules, view.width)
        };

        let line = place.actual.line;
        let column = place.column;
        let case =
            view.focus.as_ref().map(|focus| format!(" ({})", crate::printable(&focus.label)));
        let description = summary::describe(&place, rules);
        Some(Diff {
            line,
            column,
            summary: format!(
                "line {line}, column {column}{}: {description}",
                case.unwrap_or_default()
            ),
            rows,
            hints: Vec::from_iter(hints::certain(self, &place, &pairing)),
        })
    }
}
