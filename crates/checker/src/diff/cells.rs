//! Telling whether the outputs are a grid of characters or a matrix of numbers.

use bstr::ByteSlice;

use super::pairing::Pairing;
use super::place::Place;
use super::side::Side;
use crate::comparison::{Comparison, Mode};
use crate::number::is_quantity;
use crate::text::{count_characters, is_space, tokens, trim_end};

/// Longer lines are not taken for a table, and counting wrong cells stops after this many bytes.
pub(super) const MAX_EXAMINED_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cells {
    Characters,
    Numbers,
}

impl Cells {
    pub(super) fn recognise(place: &Place, pairing: &Pairing, rules: &Comparison) -> Option<Self> {
        let near = lines_near(place.expected);
        let is_too_long = |line: &&[u8]| line.len() > MAX_EXAMINED_BYTES;
        if near.iter().chain(&lines_near(place.actual)).any(is_too_long) {
            return None;
        }
        // With a tolerance, numbers may agree whose characters do not.
        let is_by_character = !rules.tolerance.is_set();
        if rules.mode == Mode::Grid && is_by_character {
            return Some(Self::Characters);
        }

        let wanted = trim_end(place.expected.current());
        let got = trim_end(place.actual.current());
        if pairing.is_shifted || got.is_empty() || !is_in_a_cell(place) {
            return None;
        }
        if is_matrix(wanted, &near) {
            return Some(Self::Numbers);
        }

        let has_blanks = wanted.iter().chain(got).any(|&byte| is_space(byte));
        let blanks_are_cells = rules.mode != Mode::Tokens;
        let is_grid =
            is_by_character && (blanks_are_cells || !has_blanks) && is_grid(wanted, &near);
        is_grid.then_some(Self::Characters)
    }
}

fn lines_near(side: Side<'_>) -> Vec<&[u8]> {
    side.text_from(side.line.saturating_sub(2).max(1)).lines().take(5).collect()
}

/// A table cannot show a difference in the blanks between its cells.
fn is_in_a_cell(place: &Place) -> bool {
    let is_mark =
        |side: Side, at: usize| side.current().get(at).is_some_and(|&byte| !is_space(byte));
    let at = place.difference.at;
    place.difference.tokens.is_some()
        || (is_mark(place.expected, at.expected) && is_mark(place.actual, at.actual))
}

fn is_matrix(line_at_place: &[u8], near: &[&[u8]]) -> bool {
    let numbers =
        |line| tokens(line).try_fold(0, |count, token| is_quantity(token).then_some(count + 1));
    numbers(line_at_place).is_some_and(|count| {
        count >= 2 && near.iter().filter(|line| numbers(line) == Some(count)).count() >= 2
    })
}

fn is_grid(line_at_place: &[u8], near: &[&[u8]]) -> bool {
    let width = count_characters(line_at_place);
    let is_row = |line: &[u8]| {
        let is_picture = || line.iter().all(|byte| !byte.is_ascii_alphanumeric());
        count_characters(line) == width
            && !is_quantity(line)
            && (!line.contains(&b' ') || is_picture())
    };
    width >= 4 && is_row(line_at_place) && near.iter().filter(|line| is_row(line)).count() >= 3
}
