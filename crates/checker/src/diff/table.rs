//! Grids and matrices side by side. Cells are compared by position, since a line diff would
//! misalign repeated rows.

use std::ops::Range;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

use super::cells::{Cells, MAX_EXAMINED_BYTES};
use super::pairing::Pairing;
use super::place::{Difference, Place, agree};
use super::side::Side;
use super::{MAX_ROWS, Role, Row, Span, View};
use crate::comparison::Comparison;
use crate::scan::{Offsets, tokens_agree};
use crate::text::{characters, tokens, trim_end};
use crate::visible::{BLANK, fit, glyph};

const ROWS_BEFORE: usize = 5;
const MAX_NUMBER_WIDTH: usize = 24;
const RULE: &str = " │ ";

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    cells: Cells,
    expected: Side<'a>,
    actual: Side<'a>,
    rules: &'a Comparison,
    /// The index of the first wrong cell in its line.
    first_wrong: usize,
}

/// The cells of one line that may come into view. `None` where an output has no such line.
type Cut<'a> = [Option<Vec<&'a [u8]>>; 2];

impl<'a> Table<'a> {
    pub(super) fn recognise(
        place: &Place<'a>,
        pairing: &Pairing,
        rules: &'a Comparison,
    ) -> Option<Self> {
        let cells = Cells::recognise(place, pairing, rules)?;
        let mut table =
            Self { cells, expected: place.expected, actual: place.actual, rules, first_wrong: 0 };
        let wrong_cells = table.compare_cells(place.expected.current(), place.actual.current());
        table.first_wrong = wrong_cells.enumerate().find(|&(_, is_wrong)| is_wrong)?.0;
        Some(table)
    }

    fn is_of_characters(&self) -> bool {
        self.cells == Cells::Characters
    }

    /// In a picture the place is a cell, whatever token it belongs to.
    pub(super) fn point_to_cell(&self, place: &mut Place) {
        if !self.is_of_characters() {
            return;
        }
        let offset = |side: Side| {
            characters(trim_end(side.current())).take(self.first_wrong).map(<[u8]>::len).sum()
        };
        let at = Offsets { expected: offset(self.expected), actual: offset(self.actual) };
        place.difference = Difference { at, tokens: None };
        place.column = self.first_wrong + 1;
    }

    pub(super) fn draw(&self, view: &View) -> Vec<Vec<Span>> {
        let first_wrong = self.first_wrong;
        let lines = self.lines_in_view(view);
        let skipped = first_wrong.saturating_sub(view.width);
        let pairs = Vec::from_iter(self.line_pairs(lines.start).take(lines.len()));
        let cut = |line| self.split(line).skip(skipped).take(2 * view.width).collect();
        let cuts: Vec<Cut> = pairs.iter().map(|pair| pair.map(|line| line.map(cut))).collect();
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
        let mut hides_a_difference = false;
        for ((number, cut), pair) in (lines.start..).zip(&cuts).zip(&pairs) {
            let [wanted, got] = pair.map(Option::unwrap_or_default);
            let differs = !agree(wanted, got, self.rules);
            let is_wrong = |at| differs && self.differ(cell(cut, 0, at), cell(cut, 1, at));
            let wrong = Vec::from_iter(columns.clone().map(is_wrong));
            in_view += wrong.iter().filter(|&&wrong| wrong).count();

            let mut row = Row::default();
            if number == self.actual.line {
                row.push(Role::Marker, "> ");
            } else if differs && !wrong.contains(&true) {
                hides_a_difference = true;
                row.push(Role::Marker, "! ");
            } else {
                row.push(Role::Marker, "  ");
            }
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
        if hides_a_difference {
            rows.push(Row::frame("! differs out of view, or in its blanks"));
        }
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
            let (text, role) = match (side, wrong) {
                (2, true) => ("x".to_owned(), Role::Marker),
                (2, false) => (String::new(), Role::Marker),
                _ => {
                    let role =
                        if wrong { [Role::Expected, Role::Actual][side] } else { Role::Plain };
                    (self.cell_text(cell(cut, side, at), wrong, width), role)
                }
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
        let lines = |side: Side<'a>| side.text_from(first).lines_with_terminator();
        let mut sides = [self.expected, self.actual].map(lines);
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

    /// For each cell of two lines, whether it is wrong.
    fn compare_cells(self, wanted: &'a [u8], got: &'a [u8]) -> impl Iterator<Item = bool> {
        let mut wanted = self.split(wanted);
        let mut got = self.split(got);
        std::iter::repeat_with(move || (wanted.next(), got.next()))
            .take_while(|pair| *pair != (None, None))
            .map(move |(wanted, got)| self.differ(wanted, got))
    }

    /// The wrong cells in both outputs, and whether the count is complete.
    fn count_wrong(&self) -> (usize, bool) {
        let mut count = 0;
        let mut examined = 0;
        for pair in self.line_pairs(self.expected.line) {
            let [wanted, got] = pair.map(Option::unwrap_or_default);
            let equal = wanted == got;
            // Equal lines are far cheaper to pass than others.
            examined += if equal { 1 + wanted.len() / 64 } else { wanted.len().max(got.len()) };
            if examined > MAX_EXAMINED_BYTES {
                return (count, false);
            }
            if !equal && !agree(wanted, got, self.rules) {
                count += self.compare_cells(wanted, got).filter(|&is_wrong| is_wrong).count();
            }
        }
        (count, true)
    }

    fn footer(&self, in_view: usize, window: Option<Range<usize>>) -> String {
        let (count, complete) = self.count_wrong();
        let count = count.max(in_view);
        let least = if complete { "" } else { "at least " };
        let cells = if count == 1 { "cell differs" } else { "cells differ" };
        let mut footer = format!("{least}{count} {cells}");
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

/// As many columns around `centre` as fit into `room`.
fn fitting_columns(widths: &[usize], centre: usize, room: usize) -> Range<usize> {
    let start = centre.min(widths.len().saturating_sub(1));
    let mut columns = start..widths.len().min(start + 1);
    let mut used: usize = widths[columns.clone()].iter().sum();
    loop {
        let before = columns.len();
        if let Some(width) = widths.get(columns.end).filter(|&width| used + width <= room) {
            columns.end += 1;
            used += width;
        }
        if let Some(width) = widths[..columns.start].last().filter(|&width| used + width <= room) {
            columns.start -= 1;
            used += width;
        }
        if columns.len() == before {
            return columns;
        }
    }
}
