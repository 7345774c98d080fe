//! The first place where two outputs differ.
//!
//! The scan says whether they do, and follows tokens across line ends to tell a wrong value from
//! another layout. A reader goes line by line, so the place is found that way.

use std::ops::Range;

use super::side::Side;
use crate::comparison::{Comparison, Mode};
use crate::number::is_quantity;
use crate::report::Report;
use crate::scan::{Offsets, TokenPair, common_prefix, first_other_byte, scan};
use crate::text::{character_start, count_characters, tokens, trim_end};

/// Where two lines first differ. Its offsets count from their starts.
#[derive(Clone)]
pub(super) struct Difference {
    pub at: Offsets,
    /// Absent where the difference is in whitespace, or in single characters.
    pub tokens: Option<TokenPair>,
}

pub(super) struct Place<'a> {
    pub expected: Side<'a>,
    pub actual: Side<'a>,
    pub difference: Difference,
    /// In the actual line, in characters from 1.
    pub column: usize,
    /// Whether each line before this one agrees with the line of the same number. Only mode
    /// `tokens` lets the outputs break their lines differently.
    pub is_in_step: bool,
}

impl<'a> Place<'a> {
    /// `None` if the outputs count as the same.
    pub(super) fn find(report: &'a Report) -> Option<Self> {
        if report.is_same() {
            return None;
        }
        let by_lines = Self::in_first_other_line(report)?;
        match &report.findings.tokens {
            Some(pair) if report.rules.ignores_layout() && !by_lines.explains(pair) => {
                Some(Self::at_tokens(report, pair))
            }
            _ => Some(by_lines),
        }
    }

    fn new(expected: Side<'a>, actual: Side<'a>, difference: Difference) -> Self {
        let column = count_characters(&actual.current()[..difference.at.actual]) + 1;
        Self { expected, actual, difference, column, is_in_step: true }
    }

    fn in_first_other_line(report: &'a Report) -> Option<Self> {
        let agreed = end_of_agreement(report)?;
        let mut expected = Side::at(&report.expected, agreed.expected);
        let mut actual = Side::at(&report.actual, agreed.actual);

        while !expected.rest().is_empty() || !actual.rest().is_empty() {
            let difference = first_difference(expected.current(), actual.current(), &report.rules);
            if let Some(difference) = difference {
                return Some(Self::new(expected, actual, difference));
            }
            expected.advance();
            actual.advance();
        }
        None
    }

    /// Whether the first wrong token is in this line, or is wrong since this line has one too few
    /// or too many.
    fn explains(&self, wrong: &TokenPair) -> bool {
        let (in_expected, in_actual) = self.is_at(wrong);
        let count = |side: Side| tokens(side.rest()).count();
        if in_expected && in_actual {
            return true;
        }
        (in_expected || in_actual) && count(self.expected) != count(self.actual)
    }

    /// Whether the place's token is this one, in the expected output and in the actual one.
    pub(super) fn is_at(&self, pair: &TokenPair) -> (bool, bool) {
        let Some(here) = &self.difference.tokens else { return (false, false) };
        let in_expected = self.expected.start() + here.expected.start == pair.expected.start;
        let in_actual = self.actual.start() + here.actual.start == pair.actual.start;
        (in_expected && !here.expected.is_empty(), in_actual && !here.actual.is_empty())
    }

    fn at_tokens(report: &'a Report, pair: &TokenPair) -> Self {
        let locate = |text: &'a [u8], token: &Range<usize>| {
            let start = if token.is_empty() { trim_end(text).len() } else { token.start };
            let side = Side::at(text, start);
            let within = start - side.start();
            (side, within..within + token.len())
        };
        let (expected, wanted) = locate(&report.expected, &pair.expected);
        let (actual, got) = locate(&report.actual, &pair.actual);

        let pair = TokenPair { expected: wanted, actual: got };
        let difference = in_tokens(expected.current(), actual.current(), pair, &report.rules);
        Self { is_in_step: false, ..Self::new(expected, actual, difference) }
    }
}

/// A point up to which the outputs agree, on lines of the same number.
fn end_of_agreement(report: &Report) -> Option<Offsets> {
    if report.findings.layout.is_some() {
        return report.findings.layout;
    }
    let pair = report.findings.tokens.as_ref()?;
    Some(Offsets {
        expected: trim_end(&report.expected[..pair.expected.start]).len(),
        actual: trim_end(&report.actual[..pair.actual.start]).len(),
    })
}

/// The part of a line or a text that the rules look at.
pub(super) fn significant<'a>(text: &'a [u8], rules: &Comparison) -> &'a [u8] {
    if rules.counts_line_ends() { text } else { trim_end(text) }
}

/// Whether two lines agree, or two runs of lines. One that is absent is empty.
pub(super) fn agree(wanted: &[u8], got: &[u8], rules: &Comparison) -> bool {
    first_difference(wanted, got, rules).is_none()
}

pub(super) fn first_difference(
    wanted: &[u8],
    got: &[u8],
    rules: &Comparison,
) -> Option<Difference> {
    if rules.mode == Mode::Exact {
        return first_other_byte(wanted, got).map(|at| Difference { at, tokens: None });
    }

    let findings = scan(wanted, got, rules);
    let layout = if rules.ignores_layout() { None } else { findings.layout };
    if let Some(pair) = findings.tokens
        && layout.is_none_or(|at| is_padding(at, wanted, &pair))
    {
        return Some(in_tokens(wanted, got, pair, rules));
    }
    layout.map(|at| Difference { at, tokens: None })
}

/// Whether other blanks stand right before a wrong number, whose other width is their likely cause.
fn is_padding(blanks: Offsets, wanted: &[u8], pair: &TokenPair) -> bool {
    let is_right_before = blanks.expected >= trim_end(&wanted[..pair.expected.start]).len();
    is_right_before && !pair.actual.is_empty() && is_quantity(&wanted[pair.expected.clone()])
}

/// A wrong number is wrong as a whole, and another token from its first wrong character. One that
/// is missing is missed right after the last of its line.
fn in_tokens(wanted: &[u8], got: &[u8], pair: TokenPair, rules: &Comparison) -> Difference {
    let wanted_token = &wanted[pair.expected.clone()];
    let got_token = &got[pair.actual.clone()];
    let within =
        if is_quantity(wanted_token) { 0 } else { agreed_length(wanted_token, got_token, rules) };

    let place = |line: &[u8], token: &Range<usize>| {
        if token.is_empty() { significant(line, rules).len() } else { token.start + within }
    };
    let at = Offsets { expected: place(wanted, &pair.expected), actual: place(got, &pair.actual) };
    Difference { at, tokens: Some(pair) }
}

/// The bytes of the whole characters in which the starts of two tokens agree.
pub(super) fn agreed_length(wanted: &[u8], got: &[u8], rules: &Comparison) -> usize {
    let equal = if rules.ignore_case {
        wanted.iter().zip(got).take_while(|(wanted, got)| wanted.eq_ignore_ascii_case(got)).count()
    } else {
        common_prefix(wanted, got)
    };
    character_start(wanted, equal).min(character_start(got, equal))
}
