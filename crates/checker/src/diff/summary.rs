//! Words for what was expected and what came.

use super::Side;
use crate::report::Mismatch;
use crate::text::{character_start, characters};
use crate::visible::quote;

/// How much of a long token is shown before its first wrong character.
const LEAD_BYTES: usize = 12;

pub(super) fn describe(
    expected: Side,
    actual: Side,
    mismatch: &Mismatch,
    by_character: bool,
) -> (String, String) {
    match &mismatch.tokens {
        Some(pair) if !by_character || pair.expected.is_empty() || pair.actual.is_empty() => {
            (token(expected, pair.expected.clone()), token(actual, pair.actual.clone()))
        }
        _ => (character(expected), character(actual)),
    }
}

fn token(side: Side, range: std::ops::Range<usize>) -> String {
    if range.is_empty() {
        return "the end of the output".to_owned();
    }
    if side.offset <= range.start + 2 * LEAD_BYTES {
        return quote(&side.text[range]);
    }
    let start = character_start(side.text, side.offset - LEAD_BYTES);
    quote(&side.text[start..range.end]).replacen('`', "`…", 1)
}

fn character(side: Side) -> String {
    match characters(&side.text[side.offset..]).next() {
        None => "the end of the output".to_owned(),
        Some(b" ") => "a blank".to_owned(),
        Some(b"\t") => r"a tab (\t)".to_owned(),
        Some(b"\n") => r"the end of the line (\n)".to_owned(),
        Some(b"\r") => r"a carriage return (\r)".to_owned(),
        Some(other) => quote(other),
    }
}
