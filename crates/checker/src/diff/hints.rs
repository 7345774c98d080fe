//! Causes of a mismatch that can be named with certainty.

use crate::comparison::{Comparison, Mode};
use crate::number;
use crate::report::{Mismatch, Outcome, Report, compare};
use crate::scan::{TokenPair, scan};
use crate::text::{count_newlines, decode, has_bom, trim_end};

pub(super) fn certain(report: &Report, mismatch: &Mismatch) -> Vec<String> {
    let (expected, actual, rules) = (&*report.expected, &*report.actual, &report.rules);
    if has_bom(actual) && !has_bom(expected) {
        let rest_agrees = compare(expected, &decode(actual), rules).outcome() == Outcome::Same;
        let rest =
            if rest_agrees { "the text after it is right" } else { "save it as plain UTF-8" };
        return vec![format!("the output starts with a byte order mark (BOM); {rest}")];
    }
    let agrees = |rules: Comparison| compare(expected, actual, &rules).outcome() == Outcome::Same;
    let wrong_tokens = mismatch.tokens.clone().or_else(|| scan(expected, actual, rules).tokens);
    let hint = match wrong_tokens {
        None => {
            Some(layout(rules, rules.mode == Mode::Exact && agrees(Comparison::default())).into())
        }
        Some(_) if mismatch.tokens.is_none() && rules.mode != Mode::Exact => None,
        Some(pair) => length(expected, actual, &pair)
            .or_else(|| {
                let (mode, remedy) = match rules.mode {
                    Mode::Exact => (Mode::Lines, ""),
                    mode => (mode, "; if the judge allows that, so does --ignore-case"),
                };
                agrees(Comparison { ignore_case: true, mode, ..*rules })
                    .then(|| format!("only the letter case differs{remedy}"))
            })
            .or_else(|| numbers(&expected[pair.expected], &actual[pair.actual], rules)),
    };
    hint.into_iter().collect()
}

fn layout(rules: &Comparison, only_at_line_ends: bool) -> &'static str {
    match rules.mode {
        _ if only_at_line_ends => {
            "only line ends or trailing blanks differ; mode lines would accept it"
        }
        Mode::Grid => "only the layout differs, but in a grid a blank is a cell",
        Mode::Tokens => "only the layout differs, and this problem is space_change_sensitive",
        _ => "only the layout differs; mode tokens would accept it",
    }
}

fn length(expected: &[u8], actual: &[u8], pair: &TokenPair) -> Option<String> {
    let lines = |text: &[u8]| count_newlines(trim_end(text)) + 1;
    let (wanted, got) = (&expected[pair.expected.clone()], &actual[pair.actual.clone()]);
    let ends_within_token = pair.actual.end == actual.len()
        && wanted.starts_with(got)
        && pair.expected.end < trim_end(expected).len();
    if trim_end(actual).is_empty() {
        Some("the output is empty".to_owned())
    } else if got.is_empty() || ends_within_token {
        let (reached, all) = (lines(actual), lines(expected));
        Some(format!(
            "the output is cut short: it is right until it ends, in line {reached} of {all}"
        ))
    } else if trim_end(expected).is_empty() {
        Some("the answer is empty; if it is not known, delete its file".to_owned())
    } else if wanted.is_empty() {
        Some("the answer is complete, and extra output follows at the end".to_owned())
    } else {
        None
    }
}

fn numbers(wanted: &[u8], got: &[u8], rules: &Comparison) -> Option<String> {
    let (expected, actual) = (number::parse(wanted)?, number::parse(got)?);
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
