//! Words for what was expected and what came.

use super::lookalike::Lookalike;
use super::place::{Place, agreed_length, significant};
use super::side::Side;
use crate::comparison::Comparison;
use crate::text::{character_start, characters};
use crate::visible::quote;

/// How much of a long token is shown before its first wrong character.
const LEAD_BYTES: usize = 12;

/// Such as ``expected `3`, got `4` ``. The two halves never read the same.
pub(super) fn describe(place: &Place, rules: &Comparison) -> String {
    let (wanted, got) = halves(place, rules);
    if place.expected.line == place.actual.line {
        return format!("expected {wanted}, got {got}");
    }
    format!("expected {wanted} (line {} of the answer), got {got}", place.expected.line)
}

fn halves(place: &Place, rules: &Comparison) -> (String, String) {
    if let Some(lookalike) = Lookalike::find(place, rules) {
        return lookalike.quoted();
    }

    let mut at = place.difference.at;
    if let Some(pair) = &place.difference.tokens {
        let wanted_token = &place.expected.current()[pair.expected.clone()];
        let got_token = &place.actual.current()[pair.actual.clone()];
        let agreed = agreed_length(wanted_token, got_token, rules);
        let wanted = token(place.expected, wanted_token, agreed, rules);
        let got = token(place.actual, got_token, agreed, rules);
        if wanted != got {
            return (wanted, got);
        }
        at.expected = pair.expected.start + agreed;
        at.actual = pair.actual.start + agreed;
    }
    (character(place.expected, at.expected, rules), character(place.actual, at.actual, rules))
}

fn token(side: Side, token: &[u8], agreed: usize, rules: &Comparison) -> String {
    if token.is_empty() {
        return end(side, rules);
    }
    if agreed <= 2 * LEAD_BYTES {
        return quote(token);
    }
    quote(&token[character_start(token, agreed - LEAD_BYTES)..]).replacen('`', "`…", 1)
}

fn character(side: Side, offset: usize, rules: &Comparison) -> String {
    let rest = significant(side.current(), rules).get(offset..).unwrap_or_default();
    match characters(rest).next() {
        None => end(side, rules),
        Some(b" ") => "a blank".to_owned(),
        Some(b"\t") => r"a tab (\t)".to_owned(),
        Some(b"\n") => r"the end of the line (\n)".to_owned(),
        Some(b"\r") => r"a carriage return (\r)".to_owned(),
        Some(other) => quote(other),
    }
}

fn end(side: Side, rules: &Comparison) -> String {
    let later_lines = &side.rest()[side.current().len()..];
    let ended = if significant(later_lines, rules).is_empty() { "output" } else { "line" };
    format!("the end of the {ended}")
}
