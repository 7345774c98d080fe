//! Grids and matrices side by side. Cells are compared by position, since a line diff would
//! misalign repeated rows.

use std::ops::Range;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

use super::{MAX_ROWS, Role, Row, Side, Span, View};
use crate::comparison::{Comparison, Mode};
use crate::report::{Mismatch, is_quantity};
use crate::scan::tokens_agree;
use crate::text::{characters, count_characters, is_space, tokens, trim_end};
use crate::visible::{BLANK, fit, glyph};

const ROWS_BEFORE: usize = 5;
const MAX_NUMBER_WIDTH: usize = 24;
/// Longer lines are not taken for a table, and counting wrong cells stops after this many bytes.
const MAX_EXAMINED_BYTES: usize = 4 << 20;
const RULE: &str = " │ ";

#[derive(Clone, Copy, PartialEq)]
enum Cells {
    Characters,
    Numbers,
}

pub(super) struct Table<'a> {
    cells: Cells,
    expected: Side<'a>,
    actual: Side<'a>,
    rules: &'a Comparison,
}

/// The cells of one line that may come into view. `None` where an output has no such line.
type Cut<'a> = [Option<Vec<&'a [u8]>>; 2];

impl<'a> Table<'a> {
    pub(super) fn recognise(
        expected: Side<'a>,
        actual: Side<'a>,
        mismatch: &Mismatch,
        rules: &'a Comparison,
    ) -> Option<Self> {
        let is_mark = |side: Side| side.text.get(side.offset).is_some_and(|&byte| !is_space(byte));
        let in_cells = match &mismatch.tokens {
            Some(pair) => !pair.expected.is_empty() && !pair.actual.is_empty(),
            None => is_mark(expected) && is_mark(actual),
        };
        let near =
            |side: Side<'a>| side.text_from(side.line.saturating_sub(2).max(1)).lines().take(5);
        if expected.line != actual.line
            || near(expected).chain(near(actual)).any(|line| line.len() > MAX_EXAMINED_BYTES)
        {
            return None;
        }
        let near: Vec<_> = near(expected).collect();
        let own = expected.text_from(expected.line).lines().next().unwrap_or_default();
        let cells = if rules.mode == Mode::Grid {
            Cells::Characters
        } else if !in_cells {
            return None;
        } else if is_matrix(own, &near) {
            Cells::Numbers
        } else if is_grid(own, &near) {
            Cells::Characters
        } else {
            return None;
        };
        Some(Self { cells, expected, actual, rules })
    }

    pub(super) fn is_of_characters(&self) -> bool {
        self.cells == Cells::Characters
    }

    pub(super) fn draw(&self, view: &View) -> Vec<Vec<Span>> {
        let first_wrong = match self.cells {
            Cells::Characters => count_characters(self.actual.lead()),
            Cells::Numbers => tokens(trim_to_token(self.actual.lead())).count(),
        };
        let lines = self.lines_in_view(view);
        let skipped = first_wrong.saturating_sub(view.width);
        let cuts: Vec<Cut> = self
            .line_pairs(lines.start)
            .take(lines.len())
            .map(|pair| {
                pair.map(|line| {
                    Some(self.split(line?).skip(skipped).take(2 * view.width).collect())
                })
            })
            .collect();
        let gutter = (lines.start + cuts.len()).to_string().len() + 2;
        let panes = if self.is_of_characters() { 3 } else { 2 };
        let room = view.width.saturating_sub(gutter) / panes - RULE.width();
        let widths = self.column_widths(&cuts, room);
        let columns = fitting_columns(&widths, first_wrong - skipped, room);
        let pane = widths[columns.clone()].iter().sum::<usize>().max("(no line)".len());

        let mut heading = " ".repeat(gutter);
        for name in &["expected", "actual", "wrong"][..panes] {
            heading += &format!("{RULE}{name:pane$}");
        }
        let mut rows = vec![Row::frame(heading.trim_end())];
        let mut in_view = 0;
        for (number, cut) in (lines.start..).zip(&cuts) {
            let wrong: Vec<_> =
                columns.clone().map(|at| self.differ(cell(cut, 0, at), cell(cut, 1, at))).collect();
            in_view += wrong.iter().filter(|&&wrong| wrong).count();
            let mut row = Row::default();
            row.push(Role::Marker, if number == self.actual.line { "> " } else { "  " });
            row.push(Role::Frame, &format!("{number:>0$}", gutter - 2));
            for side in 0..panes {
                row.push(Role::Frame, RULE);
                let cells = columns.clone().zip(&wrong).map(|(at, &wrong)| (at, widths[at], wrong));
                let used = self.draw_pane(&mut row, cut, side, cells);
                row.pad(pane.saturating_sub(used));
            }
            rows.push(row.finish());
        }
        let window = (skipped > 0 || columns != (0..widths.len()))
            .then(|| skipped + columns.start + 1..skipped + columns.end);
        rows.push(Row::frame(&self.footer(in_view, window)));
        rows
    }

    /// Draws the expected cells, the actual ones or the marks, and returns the width used.
    fn draw_pane(
        &self,
        row: &mut Row,
        cut: &Cut,
        side: usize,
        cells: impl Iterator<Item = (usize, usize, bool)>,
    ) -> usize {
        if cut.get(side).is_some_and(Option::is_none) {
            row.push(Role::Frame, "(no line)");
            return "(no line)".len();
        }
        let mut used = 0;
        for (at, width, wrong) in cells {
            let (text, role) = match side {
                2 => ((if wrong { "x" } else { "" }).to_owned(), Role::Marker),
                _ => (
                    self.cell_text(cell(cut, side, at), wrong, width),
                    if wrong { [Role::Expected, Role::Actual][side] } else { Role::Plain },
                ),
            };
            row.pad(width.saturating_sub(text.width()));
            row.push(role, &text);
            used += width;
        }
        used
    }

    fn cell_text(&self, cell: Option<&[u8]>, wrong: bool, width: usize) -> String {
        let text = |cell, room| fit(characters(cell).map(glyph), room);
        match (self.cells, cell) {
            (Cells::Characters, Some(b" ")) => BLANK.to_owned(),
            (Cells::Characters, None) => " ".to_owned(),
            (Cells::Characters, Some(cell)) => glyph(cell).into_owned(),
            (Cells::Numbers, cell) => {
                let number =
                    text(cell.unwrap_or_default(), width.saturating_sub(2).min(MAX_NUMBER_WIDTH));
                if wrong { format!("[{number}]") } else { format!(" {number} ") }
            }
        }
    }

    fn column_widths(&self, cuts: &[Cut], room: usize) -> Vec<usize> {
        let mut widths = Vec::new();
        for cells in cuts.iter().flatten().flatten() {
            widths.resize(widths.len().max(cells.len()), 1);
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = self.cell_text(Some(cell), false, room - 1).width().max(*width);
            }
        }
        widths
    }

    fn lines_in_view(&self, view: &View) -> Range<usize> {
        let wrong = self.expected.line;
        let case = view.focus.as_ref().map(|focus| focus.lines.clone());
        let bounds = case.filter(|lines| lines.contains(&wrong)).unwrap_or(1..usize::MAX);
        let ahead = self.line_pairs(wrong).take(MAX_ROWS).count().min(bounds.end - wrong).max(1);
        let first =
            wrong.saturating_sub(ROWS_BEFORE.max(MAX_ROWS - ahead)).max(bounds.start).max(1);
        first..bounds.end.min(first + MAX_ROWS)
    }

    fn line_pairs(&self, first: usize) -> impl Iterator<Item = [Option<&'a [u8]>; 2]> {
        let mut sides = [self.expected, self.actual].map(|side| side.text_from(first).lines());
        std::iter::repeat_with(move || sides.each_mut().map(Iterator::next))
            .take_while(|pair| pair.iter().any(Option::is_some))
    }

    fn split(&self, line: &'a [u8]) -> Box<dyn Iterator<Item = &'a [u8]> + 'a> {
        match self.cells {
            // Trailing blanks are drawn, while other trailing whitespace is no cell.
            Cells::Characters => {
                let end = trim_end(line).len();
                let blanks = line[end..].iter().take_while(|&&byte| byte == b' ').count();
                Box::new(characters(&line[..end + blanks]))
            }
            Cells::Numbers => Box::new(tokens(line)),
        }
    }

    fn differ(&self, wanted: Option<&[u8]>, got: Option<&[u8]>) -> bool {
        !tokens_agree(wanted.unwrap_or(b" "), got.unwrap_or(b" "), self.rules)
    }

    /// The wrong cells in both outputs, and whether the count is complete.
    fn count_wrong(&self) -> (usize, bool) {
        let (mut count, mut examined) = (0, 0);
        for pair in self.line_pairs(self.expected.line) {
            let [wanted, got] = pair.map(Option::unwrap_or_default);
            let equal = wanted == got;
            // Equal lines are far cheaper to pass than others.
            examined += if equal { 1 + wanted.len() / 64 } else { wanted.len().max(got.len()) };
            if examined > MAX_EXAMINED_BYTES {
                return (count, false);
            }
            if !equal {
                let (mut wanted, mut got) = (self.split(wanted), self.split(got));
                count += std::iter::repeat_with(|| (wanted.next(), got.next()))
                    .take_while(|pair| *pair != (None, None))
                    .filter(|&(wanted, got)| self.differ(wanted, got))
                    .count();
            }
        }
        (count, true)
    }

    fn footer(&self, in_view: usize, window: Option<Range<usize>>) -> String {
        let (count, complete) = self.count_wrong();
        let count = count.max(in_view);
        let mut footer = format!(
            "{}{count} {}",
            if complete { "" } else { "at least " },
            if count == 1 { "cell differs" } else { "cells differ" }
        );
        if in_view < count {
            footer += &format!(", {in_view} of them in view");
        }
        if let Some(Range { start, end }) = window {
            let unit = if self.is_of_characters() { "columns" } else { "numbers" };
            footer += &format!("; {unit} {start} to {end} are shown");
        }
        footer
    }
}

fn cell<'a>(cut: &Cut<'a>, side: usize, column: usize) -> Option<&'a [u8]> {
    cut[side].as_ref()?.get(column).copied()
}

/// Drops the unfinished token at the end.
fn trim_to_token(lead: &[u8]) -> &[u8] {
    &lead[..lead.iter().rposition(|&byte| is_space(byte)).unwrap_or(0)]
}

/// As many columns around `centre` as fit into `room`.
fn fitting_columns(widths: &[usize], centre: usize, room: usize) -> Range<usize> {
    let start = centre.min(widths.len().saturating_sub(1));
    let mut columns = start..widths.len().min(start + 1);
    let mut used: usize = widths[columns.clone()].iter().sum();
    loop {
        let before = columns.len();
        if let Some(width) = widths.get(columns.end).filter(|&width| used + width <= room) {
            (columns.end, used) = (columns.end + 1, used + width);
        }
        if let Some(width) = widths[..columns.start].last().filter(|&width| used + width <= room) {
            (columns.start, used) = (columns.start - 1, used + width);
        }
        if columns.len() == before {
            return columns;
        }
    }
}

fn is_matrix(own: &[u8], near: &[&[u8]]) -> bool {
    let numbers =
        |line| tokens(line).try_fold(0, |count, token| is_quantity(token).then_some(count + 1));
    numbers(own).is_some_and(|count| {
        count >= 2 && near.iter().filter(|line| numbers(line) == Some(count)).count() >= 2
    })
}

fn is_grid(own: &[u8], near: &[&[u8]]) -> bool {
    let width = count_characters(own);
    let is_row = |line: &[u8]| {
        let is_picture = || line.iter().all(|byte| !byte.is_ascii_alphanumeric());
        count_characters(line) == width
            && !is_quantity(line)
            && (!line.contains(&b' ') || is_picture())
    };
    width >= 4 && is_row(own) && near.iter().filter(|line| is_row(line)).count() >= 3
}
