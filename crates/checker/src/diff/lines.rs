//! Any other text, as lines above each other with the changed words marked.

use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

use super::pairing::{Line, Pairing, Step, WINDOW_LINES};
use super::piece::{Piece, mark_changes};
use super::place::{Difference, Place, first_difference, significant};
use super::{MAX_ROWS, Role, Row, Span};
use crate::comparison::Comparison;
use crate::text::{characters, is_space, trim_end};
use crate::visible::{BLANK, glyph};

const CONTEXT_LINES: usize = 2;

pub(super) fn draw(
    place: &Place,
    pairing: &Pairing,
    rules: &Comparison,
    width: usize,
) -> Vec<Vec<Span>> {
    let mut page = Page::new(place, pairing.is_shifted, rules, width);

    let first = place.actual.line.saturating_sub(CONTEXT_LINES).max(1);
    let mut before = place.actual.text_from(first).lines();
    for number in first..place.actual.line {
        page.agreeing(number, Line { number, text: before.next().unwrap_or_default() });
    }

    let mut agreeing_in_a_row = 0;
    let mut is_left_out = false;
    for (index, &step) in pairing.steps.iter().enumerate() {
        let is_agreeing = matches!(step, Step::Agreeing { .. });
        agreeing_in_a_row = if is_agreeing { agreeing_in_a_row + 1 } else { 0 };
        if agreeing_in_a_row > CONTEXT_LINES || page.rows.len() >= MAX_ROWS {
            is_left_out = true;
            continue;
        }
        if std::mem::take(&mut is_left_out) {
            page.gap();
        }

        match step {
            Step::Agreeing { expected, actual } => page.agreeing(expected.number, actual),
            Step::Missing(line) => page.alone(Role::Expected, line),
            Step::Extra(line) => page.alone(Role::Actual, line),
            Step::Changed { expected, actual } if index == 0 => {
                page.changed(expected, actual, &place.difference);
            }
            Step::Changed { expected, actual } => {
                if let Some(difference) = first_difference(expected.text, actual.text, rules) {
                    page.changed(expected, actual, &difference);
                }
            }
        }
    }
    if is_left_out || pairing.is_cut {
        page.gap();
    }
    page.rows
}

/// Outputs that break their lines differently have no lines to pair, but those of the wrong token.
pub(super) fn draw_out_of_step(place: &Place, rules: &Comparison, width: usize) -> Vec<Vec<Span>> {
    let mut page = Page::new(place, false, rules, width);
    let expected = Line { number: place.expected.line, text: place.expected.current() };
    let actual = Line { number: place.actual.line, text: place.actual.current() };
    page.changed(expected, actual, &place.difference);
    page.rows
}

struct Page<'a> {
    rules: &'a Comparison,
    digits: usize,
    /// Whether each output has its own column of line numbers.
    has_two_numbers: bool,
    room: usize,
    rows: Vec<Vec<Span>>,
}

impl<'a> Page<'a> {
    fn new(place: &Place, has_two_numbers: bool, rules: &'a Comparison, width: usize) -> Self {
        let digits = (place.expected.line.max(place.actual.line) + WINDOW_LINES).to_string().len();
        let rows = vec![Row::frame("- expected, + actual")];
        let mut page = Self { rules, digits, has_two_numbers, room: 0, rows };
        page.room = width.saturating_sub(page.gutter("", "").width() + "-……".width());
        page
    }

    fn gutter(&self, expected: &str, actual: &str) -> String {
        let digits = self.digits;
        if self.has_two_numbers {
            return format!(" {expected:>digits$} {actual:>digits$} │ ");
        }
        format!(" {:>digits$} │ ", if actual.is_empty() { expected } else { actual })
    }

    fn gap(&mut self) {
        self.rows.push(Row::frame(&format!("  {:>1$}", "…", self.digits)));
    }

    fn agreeing(&mut self, expected_number: usize, actual: Line) {
        let mut row = Row::default();
        row.push(Role::Marker, " ");
        let gutter = self.gutter(&expected_number.to_string(), &actual.number.to_string());
        row.push(Role::Frame, &gutter);
        let piece = Piece::around(trim_end(actual.text), 0, self.room);
        draw_words(&mut row, &piece, Role::Plain, false);
        self.rows.push(row.finish());
    }

    fn alone(&mut self, role: Role, line: Line) {
        let piece = Piece::around(significant(line.text, self.rules), 0, self.room);
        self.differing(role, line.number, &piece.all_wrong(), self.rules.counts_line_ends());
    }

    fn changed(&mut self, expected: Line, actual: Line, difference: &Difference) {
        let piece = |text, at| Piece::around(significant(text, self.rules), at, self.room);
        let mut wanted = piece(expected.text, difference.at.expected);
        let mut got = piece(actual.text, difference.at.actual);
        mark_changes(&mut wanted, &mut got, self.rules);

        let shows_blanks = difference.tokens.is_none();
        self.differing(Role::Expected, expected.number, &wanted, shows_blanks);
        let mut carets = self.differing(Role::Actual, actual.number, &got, shows_blanks);
        if got.centre == got.words.len() {
            carets.push('^');
        }

        let mut row = Row::default();
        row.push(Role::Frame, &format!(" {}", self.gutter("", "")));
        row.push(Role::Marker, &carets);
        self.rows.push(row.finish());
    }

    /// Adds a row of one output, and returns the carets that go under its wrong words.
    fn differing(
        &mut self,
        role: Role,
        number: usize,
        piece: &Piece,
        shows_blanks: bool,
    ) -> String {
        let number = number.to_string();
        let mut row = Row::default();
        if role == Role::Expected {
            row.push(Role::Marker, "-");
            row.push(Role::Frame, &self.gutter(&number, ""));
        } else {
            row.push(Role::Marker, "+");
            row.push(Role::Frame, &self.gutter("", &number));
        }

        let carets = draw_words(&mut row, piece, role, shows_blanks);
        if piece.words.is_empty() {
            row.push(Role::Frame, "(empty line)");
        }
        self.rows.push(row.finish());
        carets
    }
}

fn draw_words(row: &mut Row, piece: &Piece, role: Role, shows_blanks: bool) -> String {
    row.push(Role::Frame, if piece.is_cut_before { "…" } else { "" });
    let mut carets = " ".repeat(piece.is_cut_before.into());
    for (index, (word, &is_wrong)) in piece.words.iter().zip(&piece.is_wrong).enumerate() {
        let is_between_words = index > 0
            && !is_space(piece.words[index - 1][0])
            && piece.words.get(index + 1).map_or(piece.is_cut_after, |next| !is_space(next[0]));
        let text: String = match *word {
            b" " if role != Role::Plain && (shows_blanks || !is_between_words) => BLANK.into(),
            _ => characters(word).map(glyph).collect(),
        };
        row.push(if is_wrong { role } else { Role::Plain }, &text);
        carets += &if is_wrong { "^" } else { " " }.repeat(text.width());
    }
    row.push(Role::Frame, if piece.is_cut_after { "…" } else { "" });
    carets
}
