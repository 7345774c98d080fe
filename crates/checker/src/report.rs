//! Turning what the scan found into the outcome that the mode calls for.

use std::borrow::Cow;

use crate::comparison::{Comparison, Mode};
use crate::diff::{self, Diff, View};
use crate::number;
use crate::scan::{Findings, Offsets, TokenPair, common_prefix, scan};
use crate::text::{self, character_start};
use crate::visible::quote;

/// How two outputs relate under a [`Comparison`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// They count as the same.
    Same,
    /// The same tokens in another layout. Only mode `lines` says this.
    OtherLayout,
    /// They differ.
    Different,
}

/// The result of [`compare`].
#[derive(Debug)]
pub struct Report<'a> {
    pub(crate) expected: Cow<'a, [u8]>,
    pub(crate) actual: Cow<'a, [u8]>,
    pub(crate) rules: Comparison,
    pub(crate) mismatch: Option<Mismatch>,
    findings: Findings,
    answer_was_normalised: bool,
}

/// The first difference that counts.
#[derive(Debug, Clone)]
pub(crate) struct Mismatch {
    pub at: Offsets,
    /// Absent where the difference is in whitespace, or in single bytes.
    pub tokens: Option<TokenPair>,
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
    if as_saved.mismatch.is_none() || text::is_plain(answer) {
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
    let (mismatch, findings) = if rules.mode == Mode::Exact {
        (first_other_byte(&expected, &actual), Findings::default())
    } else {
        first_mismatch(&expected, &actual, rules)
    };
    Report { expected, actual, rules: *rules, mismatch, findings, answer_was_normalised: false }
}

fn first_other_byte(expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
    let equal = common_prefix(expected, actual);
    if equal == expected.len().max(actual.len()) {
        return None;
    }
    let offset = character_start(expected, equal).min(character_start(actual, equal));
    Some(Mismatch { at: Offsets { expected: offset, actual: offset }, tokens: None })
}

fn first_mismatch(
    expected: &[u8],
    actual: &[u8],
    rules: &Comparison,
) -> (Option<Mismatch>, Findings) {
    let findings = scan(expected, actual, rules);
    let in_layout = findings.layout.map(|at| Mismatch { at, tokens: None });
    let in_tokens = findings.tokens.clone().map(|pair| locate(expected, actual, pair));
    let mismatch = match rules.mode {
        Mode::Grid => in_layout.or(in_tokens),
        Mode::Tokens if !rules.same_spacing => in_tokens,
        _ => in_tokens.or(in_layout),
    };
    (mismatch, findings)
}

/// A wrong number is wrong as a whole; other tokens, from their first wrong character.
fn locate(expected: &[u8], actual: &[u8], pair: TokenPair) -> Mismatch {
    let (wanted, got) = (&expected[pair.expected.clone()], &actual[pair.actual.clone()]);
    let at = if wanted.is_empty() || got.is_empty() {
        // Point to where the longer output goes on, not past the other's trailing blank lines.
        let after_last_line = |text: &[u8]| {
            let end = text::trim_end(text).len();
            memchr::memchr(b'\n', &text[end..]).filter(|_| end > 0).map_or(end, |gap| end + gap + 1)
        };
        let goes_on_in_line = |text: &[u8], token: usize| {
            !text[text::trim_end(&text[..token]).len()..token].contains(&b'\n')
        };
        let end = |text: &[u8], in_line: bool| {
            if in_line { text::trim_end(text).len() } else { after_last_line(text) }
        };
        if got.is_empty() {
            let in_line = goes_on_in_line(expected, pair.expected.start);
            Offsets { expected: pair.expected.start, actual: end(actual, in_line) }
        } else {
            let in_line = goes_on_in_line(actual, pair.actual.start);
            Offsets { expected: end(expected, in_line), actual: pair.actual.start }
        }
    } else {
        let equal = if is_quantity(wanted) { 0 } else { common_prefix(wanted, got) };
        let within = character_start(wanted, equal).min(character_start(got, equal));
        Offsets { expected: pair.expected.start + within, actual: pair.actual.start + within }
    };
    Mismatch { at, tokens: Some(pair) }
}

/// A number short enough to be read as one, unlike a row of digits in a grid.
pub(crate) fn is_quantity(token: &[u8]) -> bool {
    token.len() <= 40
        && (token.len() <= 20 || !number::is_integer(token))
        && number::parse(token).is_some()
}

impl Report<'_> {
    /// How the outputs relate.
    pub fn outcome(&self) -> Outcome {
        match &self.mismatch {
            None => Outcome::Same,
            Some(Mismatch { tokens: None, .. }) if self.rules.mode == Mode::Lines => {
                Outcome::OtherLayout
            }
            Some(_) => Outcome::Different,
        }
    }

    /// Why a stricter judge might reject an output that counts as the same.
    pub fn note(&self) -> Option<String> {
        if self.mismatch.is_some() {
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
        let at = self.findings.layout.filter(|_| !self.rules.icpc)?;
        let line = text::count_newlines(&self.actual[..at.actual]) + 1;
        Some(format!("the layout differs from line {line} on; mode lines would reject it"))
    }

    /// The line of the first mismatch in the expected output, from 1.
    pub fn expected_line(&self) -> Option<usize> {
        let offset = self.mismatch.as_ref()?.at.expected;
        Some(text::count_newlines(&self.expected[..offset]) + 1)
    }

    /// Shows the first mismatch in about one screen. `None` if there is no mismatch.
    pub fn diff(&self, view: &View) -> Option<Diff> {
        Some(diff::build(self, self.mismatch.as_ref()?, view))
    }
}
