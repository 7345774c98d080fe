//! Causes of a mismatch that can be named with certainty.

use bstr::ByteSlice;

use super::lookalike::Lookalike;
use super::pairing::Pairing;
use super::place::{Place, agree, significant};
use crate::comparison::{Comparison, Mode};
use crate::report::{Report, compare};
use crate::scan::{TokenPair, scan};
use crate::text::{count_newlines, decode, has_bom, line_start, tokens, trim_end};
use crate::visible::quote;
use crate::{Hint, number};

/// Fewer lines than this fit a shift by chance.
const MIN_SHIFTED_LINES: usize = 3;

pub(super) fn certain(report: &Report, place: &Place, pairing: &Pairing) -> Option<Hint> {
    let expected = &*report.expected;
    let actual = &*report.actual;
    let rules = &report.rules;
    if has_bom(actual) && !has_bom(expected) {
        let rest_agrees = compare(expected, &decode(actual), rules).is_same();
        let rest =
            if rest_agrees { "the text after it is right" } else { "save it as plain UTF-8" };
        return Some(Hint::new(format!("the output starts with a byte order mark (BOM); {rest}")));
    }
    if let Some(lookalike) = Lookalike::find(place, rules) {
        return Some(Hint::new(lookalike.hint()));
    }

    let findings = match rules.mode {
        Mode::Exact => scan(expected, actual, rules),
        _ => report.findings.clone(),
    };
    let Some(wrong) = findings.tokens else {
        let lines_agree = compare(expected, actual, &Comparison::default()).is_same();
        return Some(layout(rules, rules.mode == Mode::Exact && lines_agree));
    };
    let has_other_layout = findings.layout.is_some() && !rules.ignores_layout();
    if !has_other_layout && let Some(hint) = length(expected, actual, &wrong) {
        return Some(hint);
    }
    letter_case(report)
        .or_else(|| shift(place, pairing, rules).map(Hint::new))
        .or_else(|| wrong_value(report, place, &wrong).map(Hint::new))
}

fn letter_case(report: &Report) -> Option<Hint> {
    let is_exact = report.rules.mode == Mode::Exact;
    let mode = if is_exact { Mode::Lines } else { report.rules.mode };
    let in_any_case = Comparison { ignore_case: true, mode, ..report.rules };
    if !compare(&report.expected, &report.actual, &in_any_case).is_same() {
        return None;
    }
    let hint = Hint::new("only the letter case differs");
    if is_exact {
        return Some(hint);
    }
    Some(hint.advising("if the judge allows that, so does --ignore-case"))
}

/// All the rest is right, but one line early or late.
fn shift(place: &Place, pairing: &Pairing, rules: &Comparison) -> Option<String> {
    if !place.is_in_step {
        return None;
    }
    let line = place.actual.line;
    let wanted = significant(place.expected.rest(), rules);
    let got = significant(place.actual.rest(), rules);

    match pairing.surplus {
        1 if agree(wanted, without_first_line(got), rules) => {
            Some(format!("line {line} is one too many, and the rest is right"))
        }
        -1 if agree(without_first_line(wanted), got, rules) => {
            Some(format!("line {line} of the answer is missing, and the rest is right"))
        }
        0 if count_newlines(trim_end(got)) >= MIN_SHIFTED_LINES => {
            let which = if agree(without_first_line(wanted), without_last_line(got), rules) {
                "next"
            } else if agree(without_last_line(wanted), without_first_line(got), rules) {
                "previous"
            } else {
                return None;
            };
            Some(format!("from line {line} on, the output has the answer's {which} line each time"))
        }
        _ => None,
    }
}

fn without_first_line(text: &[u8]) -> &[u8] {
    text.split_once_str("\n").map_or(&[], |(_, rest)| rest)
}

fn without_last_line(text: &[u8]) -> &[u8] {
    &text[..line_start(text, text.len().saturating_sub(1))]
}

/// About the first wrong token: why it is wrong if it is the one shown, or else that there is one.
fn wrong_value(report: &Report, place: &Place, wrong: &TokenPair) -> Option<String> {
    let wanted = &report.expected[wrong.expected.clone()];
    let got = &report.actual[wrong.actual.clone()];
    let line = count_newlines(&report.actual[..wrong.actual.start]) + 1;
    let is_shown = place.actual.start() + place.difference.at.actual >= wrong.actual.start;
    if is_shown {
        return numbers(wanted, got, &report.rules);
    }

    // With a token too few or too many, all that follow it are out of place and not wrong.
    let is_as_long = tokens(&report.expected).count() == tokens(&report.actual).count();
    if !is_as_long || place.is_at(wrong).0 || quote(wanted) == quote(got) {
        return None;
    }
    // A token that has only moved to another line may stand in one that is right.
    let line_of = |text| <[u8]>::lines_with_terminator(text).nth(line - 1).unwrap_or_default();
    if agree(line_of(&report.expected), line_of(&report.actual), &report.rules) {
        return None;
    }
    Some(format!("a value is wrong too: line {line} has {} for {}", quote(got), quote(wanted)))
}

fn layout(rules: &Comparison, only_at_line_ends: bool) -> Hint {
    match rules.mode {
        _ if only_at_line_ends => Hint::new("only line ends or trailing blanks differ")
            .advising("mode lines would accept it"),
        Mode::Grid => Hint::new("only the layout differs, but in a grid a blank is a cell"),
        Mode::Tokens => {
            Hint::new("only the layout differs").advising("this problem is space_change_sensitive")
        }
        _ => Hint::new("only the layout differs").advising("mode tokens would accept it"),
    }
}

fn length(expected: &[u8], actual: &[u8], pair: &TokenPair) -> Option<Hint> {
    let lines = |text: &[u8]| count_newlines(trim_end(text)) + 1;
    let wanted = &expected[pair.expected.clone()];
    let got = &actual[pair.actual.clone()];
    let ends_within_token = pair.actual.end == actual.len()
        && wanted.starts_with(got)
        && pair.expected.end < trim_end(expected).len();
    if trim_end(actual).is_empty() {
        Some(Hint::new("the output is empty"))
    } else if got.is_empty() || ends_within_token {
        let reached = lines(actual);
        let all = lines(expected);
        Some(Hint::new(format!(
            "the output is cut short: it is right until it ends, in line {reached} of {all}"
        )))
    } else if trim_end(expected).is_empty() {
        Some(Hint::new("the answer is empty").advising("if it is not known, delete its file"))
    } else if wanted.is_empty() {
        Some(Hint::new("the answer is complete, and extra output follows at the end"))
    } else {
        None
    }
}

fn numbers(wanted: &[u8], got: &[u8], rules: &Comparison) -> Option<String> {
    let expected = number::parse(wanted)?;
    let actual = number::parse(got)?;
    let error = Some((expected - actual).abs()).filter(|error| error.is_finite())?;
    let are_integers = number::is_integer(wanted) && number::is_integer(got);
    if !rules.tolerance.is_set() {
        let close = error <= 1e-3 * expected.abs().max(1.0);
        (close && !are_integers).then(|| {
            if error == 0.0 {
                "the value is right but written another way, and tokens are compared as text".into()
            } else {
                format!("the numbers differ by {error:.2e}, and no tolerance is set")
            }
        })
    } else if are_integers && !rules.icpc {
        rules.tolerance.accepts(wanted, got).then(|| {
            "both tokens are integers, and the tolerance does not cover integers".to_owned()
        })
    } else {
        let allowed = rules.tolerance.around(expected);
        Some(format!(
            "the error is {error:.2e} and the tolerance allows {allowed:.2e} here: missed by {:.2e}",
            (error - allowed).max(0.0)
        ))
    }
}
