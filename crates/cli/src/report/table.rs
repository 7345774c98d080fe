//! Aligned columns.

use crate::terminal::{self, DIM, columns, paint, say};

/// A first column is not cut below this, however narrow the terminal.
const LEAST_NAME_WIDTH: usize = 12;

pub(crate) struct Table {
    to_right: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` has its column aligned to the right.
    pub(crate) fn new(headings: &[&str]) -> Self {
        let to_right = headings.iter().map(|heading| heading.starts_with('>')).collect();
        let top = headings.iter().map(|heading| paint(DIM, heading.trim_start_matches('>')));
        Self { to_right, rows: vec![top.collect()] }
    }

    /// The cells are printable, and may have colours. A row may end early.
    pub(crate) fn add(&mut self, cells: Vec<String>) {
        self.rows.push(cells);
    }

    /// The width of the first `count` columns, with the gaps after them.
    pub(crate) fn width_of(&self, count: usize) -> usize {
        self.widths().iter().take(count).map(|width| width + 2).sum()
    }

    fn widths(&self) -> Vec<usize> {
        // The last cell of a row pushes nothing aside, unless it is aligned to the right.
        let width = |row: &Vec<String>, column: usize| match row.get(column) {
            Some(cell) if column + 1 < row.len() || self.to_right[column] => columns(cell),
            _ => 0,
        };
        (0..self.to_right.len())
            .map(|column| self.rows.iter().map(|row| width(row, column)).max().unwrap_or(0))
            .collect()
    }

    pub(crate) fn print(&self) -> anyhow::Result<()> {
        let mut widths = self.widths();
        let excess = self.width_of(widths.len()).saturating_sub(terminal::width() + 2);
        widths[0] = widths[0].saturating_sub(excess).max(LEAST_NAME_WIDTH.min(widths[0]));
        for row in &self.rows {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                // A long name gets a line of its own, since cutting it could make two alike.
                let cell = if column == 0 && columns(cell) > widths[0] && row.len() > 1 {
                    say!("{cell}");
                    ""
                } else {
                    cell
                };
                let padding = " ".repeat(widths[column].saturating_sub(columns(cell)));
                line += &if self.to_right[column] {
                    format!("{padding}{cell}  ")
                } else {
                    format!("{cell}{padding}  ")
                };
            }
            say!("{line}");
        }
        Ok(())
    }
}
