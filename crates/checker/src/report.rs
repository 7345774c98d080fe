//! Turning what the scan found into the outcome that the mode calls for.

use std::borrow::Cow;

use crate::comparison::{Comparison, Mode};
use crate::scan::{Findings, first_other_byte, scan};
use crate::text;
use crate::visible::quote;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Same,
    /// The same tokens in another layout. Only mode `lines` says this.
    OtherLayout,
    Different,
}

#[derive(Debug)]
pub struct Report<'a> {
    pub(crate) expected: Cow<'a, [u8]>,
    pub(crate) actual: Cow<'a, [u8]>,
    pub(crate) rules: Comparison,
    /// In mode `exact`, its `layout` is the first other byte of any kind.
    pub(crate) findings: Findings,
    answer_was_normalised: bool,
}

/// Compares in time linear in the input, and copies nothing unless a file has a byte order mark.
///
/// Such a mark on `expected` is an editor's doing and is dropped. On `actual` alone it is wrong
/// output, as it is to other judges.
pub fn compare<'a>(expected: &'a [u8], actual: &'a [u8], rules: &Comparison) -> Report<'a> {
    if rules.mode == Mode::Exact {
        return compare_texts(expected.into(), actual.into(), rules);
    }
    let actual = if text::has_bom(expected) { text::decode(actual) } else { actual.into() };
    if rules.mode == Mode::Pattern {
        let fitted = rules.fitted(&text::decode(expected), &actual);
        return compare_texts(fitted.into(), actual, &Comparison::default());
    }
    compare_texts(text::decode(expected), actual, rules)
}

/// Compares an output with an answer file, which an editor or git may have given CRLF or a byte
/// order mark. The output may agree with the file as it is, or with its plain form.
///
/// ```
/// use whorl_checker::{Comparison, Mode, Outcome, compare_with_answer};
///
/// let outcome = |answer, output| compare_with_answer(answer, output, &Comparison::new(Mode::Exact)).outcome();
/// assert_eq!(outcome(b"1\r\n", b"1\r\n"), Outcome::Same);
/// assert_eq!(outcome(b"1\r\n", b"1\n"), Outcome::Same);
/// assert_eq!(outcome(b"1\n", b"1\r\n"), Outcome::Different);
/// ```
pub fn compare_with_answer<'a>(
    answer: &'a [u8],
    output: &'a [u8],
    rules: &Comparison,
) -> Report<'a> {
    let as_saved = compare(answer, output, rules);
    if as_saved.is_same() || text::is_plain(answer) || rules.mode == Mode::Pattern {
        return as_saved;
    }
    let plain = text::normalise(answer.to_vec());
    // The plain form may itself begin with a byte order mark, which decoding the output would drop.
    let actual = if plain == output { output.into() } else { as_saved.actual };
    Report { answer_was_normalised: true, ..compare_texts(plain.into(), actual, rules) }
}

fn compare_texts<'a>(
    expected: Cow<'a, [u8]>,
    actual: Cow<'a, [u8]>,
    rules: &Comparison,
) -> Report<'a> {
    let findings = if rules.mode == Mode::Exact {
        Findings { layout: first_other_byte(&expected, &actual), ..Findings::default() }
    } else {
        scan(&expected, &actual, rules)
    };
    Report { expected, actual, rules: *rules, findings, answer_was_normalised: false }
}

/// In tokens, up to the last line that has any.
fn line_lengths(text: &[u8]) -> impl Iterator<Item = usize> {
    let tokens =
        |line: &[u8]| line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count();
    text.trim_ascii_end().split(|&byte| byte == b'\n').map(tokens)
}

impl Report<'_> {
    pub fn outcome(&self) -> Outcome {
        if self.findings.tokens.is_some() {
            return Outcome::Different;
        }
        if self.findings.layout.is_none() || self.rules.ignores_layout() {
            return Outcome::Same;
        }
        if self.rules.free_spacing && line_lengths(&self.expected).eq(line_lengths(&self.actual)) {
            return Outcome::Same;
        }
        if self.rules.mode == Mode::Lines { Outcome::OtherLayout } else { Outcome::Different }
    }

    pub(crate) fn is_same(&self) -> bool {
        self.outcome() == Outcome::Same
    }

    /// Why a stricter judge might reject an output that counts as the same.
    pub fn note(&self) -> Option<String> {
        if !self.is_same() {
            return None;
        }
        if self.answer_was_normalised {
            return Some(
                "the answer file has CRLF or a byte order mark, and was read without".to_owned(),
            );
        }

        if let Some(pair) = &self.findings.loose_integer {
            return Some(format!(
                "{} passed for the integer {}: in an ICPC package the tolerance covers integers too",
                quote(&self.actual[pair.actual.clone()]),
                quote(&self.expected[pair.expected.clone()]),
            ));
        }

        if self.rules.icpc || self.rules.free_spacing {
            return None;
        }

        let at = self.findings.layout?;
        let line = text::count_newlines(&self.actual[..at.actual]) + 1;
        Some(format!("the layout differs from line {line} on; mode lines would reject it"))
    }
}
