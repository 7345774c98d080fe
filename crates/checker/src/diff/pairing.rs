//! Which line of the answer is shown beside which line of the output.

use bstr::ByteSlice;

use super::place::{Place, agree, significant};
use crate::comparison::Comparison;
use crate::text::count_newlines;

/// How many steps from the first difference are looked at.
pub(super) const WINDOW_LINES: usize = 60;

/// A line with its end, and its number from 1.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a [u8],
}

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Agreeing { expected: Line<'a>, actual: Line<'a> },
    Changed { expected: Line<'a>, actual: Line<'a> },
    Missing(Line<'a>),
    Extra(Line<'a>),
}

/// The lines from the first difference on.
pub(super) struct Pairing<'a> {
    pub steps: Vec<Step<'a>>,
    /// Whether lines of different numbers are paired.
    pub is_shifted: bool,
    pub is_cut: bool,
    /// How many lines the output has more than the answer.
    pub surplus: isize,
}

impl<'a> Pairing<'a> {
    /// Lines are paired by their numbers. Only where one output is longer, and passing over its
    /// spare lines explains most of the differences, are those shown as missing or extra.
    pub(super) fn new(place: &Place<'a>, rules: &Comparison) -> Self {
        let wanted = significant(place.expected.rest(), rules);
        let got = significant(place.actual.rest(), rules);
        let surplus = count_lines(got) as isize - count_lines(wanted) as isize;
        let wanted = window(wanted, place.expected.line);
        let got = window(got, place.actual.line);

        let by_number = Self::pair(&wanted, &got, 0, rules);
        let shifted = Self::pair(&wanted, &got, surplus, rules);
        let best = if 2 * shifted.changed() < by_number.changed() { shifted } else { by_number };
        Self { surplus, ..best }
    }

    /// Passes over at most `spare` lines of the output, or of the answer if it is negative.
    fn pair(
        mut wanted: &[Line<'a>],
        mut got: &[Line<'a>],
        mut spare: isize,
        rules: &Comparison,
    ) -> Self {
        let mut steps = Vec::new();
        let mut is_shifted = false;
        while steps.len() < WINDOW_LINES {
            let reach = spare.unsigned_abs().min(WINDOW_LINES) + 1;
            let step = match (wanted.first().copied(), got.first().copied()) {
                (None, None) => break,
                (Some(line), None) => Step::Missing(line),
                (None, Some(line)) => Step::Extra(line),
                (Some(expected), Some(actual)) => {
                    let is_wanted = |line: &Line| agree(expected.text, line.text, rules);
                    let is_got = |line: &Line| agree(line.text, actual.text, rules);
                    if is_wanted(&actual) {
                        Step::Agreeing { expected, actual }
                    } else if spare > 0 && got.iter().take(reach).any(is_wanted) {
                        spare -= 1;
                        is_shifted = true;
                        Step::Extra(actual)
                    } else if spare < 0 && wanted.iter().take(reach).any(is_got) {
                        spare += 1;
                        is_shifted = true;
                        Step::Missing(expected)
                    } else {
                        Step::Changed { expected, actual }
                    }
                }
            };

            if !matches!(step, Step::Extra(_)) {
                wanted = &wanted[1..];
            }
            if !matches!(step, Step::Missing(_)) {
                got = &got[1..];
            }
            steps.push(step);
        }
        Self { steps, is_shifted, is_cut: !wanted.is_empty() || !got.is_empty(), surplus: 0 }
    }

    fn changed(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, Step::Changed { .. })).count()
    }
}

fn count_lines(text: &[u8]) -> usize {
    count_newlines(text) + usize::from(text.last().is_some_and(|&byte| byte != b'\n'))
}

/// Enough lines for every step to look a whole window ahead.
fn window(text: &[u8], first: usize) -> Vec<Line<'_>> {
    let lines = (first..).zip(text.lines_with_terminator());
    lines.take(2 * WINDOW_LINES + 1).map(|(number, text)| Line { number, text }).collect()
}
