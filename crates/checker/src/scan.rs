//! One pass over two outputs that skips equal bytes and looks closer only where they differ.

use std::ops::Range;

use crate::comparison::{Comparison, Mode};
use crate::number;
use crate::text::{character_start, is_space, trim_end};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Offsets {
    pub expected: usize,
    pub actual: usize,
}

/// Two tokens that stand at the same place in the order. An empty one is its output's end.
#[derive(Debug, Clone)]
pub(crate) struct TokenPair {
    pub expected: Range<usize>,
    pub actual: Range<usize>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Findings {
    pub tokens: Option<TokenPair>,
    /// The first whitespace before them that the layout rule rejects.
    pub layout: Option<Offsets>,
    /// The first expected integer that only the tolerance let through.
    pub loose_integer: Option<TokenPair>,
}

pub(crate) fn scan(expected: &[u8], actual: &[u8], rules: &Comparison) -> Findings {
    let mut findings = Findings::default();
    let mut e = 0;
    let mut a = 0;
    loop {
        // Both offsets stand just after a token, or at the start.
        let equal = common_prefix(&expected[e..], &actual[a..]);
        if e + equal == expected.len() && a + equal == actual.len() {
            return findings;
        }
        let in_token = |text: &[u8], at: usize| text.get(at).is_some_and(|&byte| !is_space(byte));
        let mut skipped = &expected[e..e + equal];
        if in_token(expected, e + equal) || in_token(actual, a + equal) {
            skipped =
                &skipped[..skipped.iter().rposition(|&byte| is_space(byte)).map_or(0, |at| at + 1)];
        }
        let settled = trim_end(skipped).len();
        (e, a) = (e + settled, a + settled);

        let pair = TokenPair { expected: next_token(expected, e), actual: next_token(actual, a) };
        let gaps = (&expected[e..pair.expected.start], &actual[a..pair.actual.start]);
        let wanted = &expected[pair.expected.clone()];
        let got = &actual[pair.actual.clone()];
        let at_end = wanted.is_empty() || got.is_empty();
        if findings.layout.is_none() && (rules.same_spacing || !at_end) {
            findings.layout = layout_difference(gaps.0, gaps.1, rules)
                .map(|within| Offsets { expected: e + within.expected, actual: a + within.actual });
        }
        (e, a) = (pair.expected.end, pair.actual.end);
        if !tokens_agree(wanted, got, rules) {
            findings.tokens = Some(pair);
            return findings;
        }
        if rules.icpc && findings.loose_integer.is_none() && is_loose_integer(wanted, got) {
            findings.loose_integer = Some(pair);
        }
        if gaps.0.len() != gaps.1.len() && !rules.same_spacing && rules.mode != Mode::Exact {
            let skipped = alike_but_for_line_ends(&expected[e..], &actual[a..]);
            (e, a) = (e + skipped.expected, a + skipped.actual);
        }
    }
}

/// Up to the last token of the lines that differ only in trailing blanks. An output that has those on
/// one line tends to have them on all.
fn alike_but_for_line_ends(expected: &[u8], actual: &[u8]) -> Offsets {
    let after_line_end = |text: &[u8], mut at: usize| loop {
        match text.get(at)? {
            b'\n' => return Some(at + 1),
            b' ' | b'\r' => at += 1,
            _ => return None,
        }
    };

    let mut e = 0;
    let mut a = 0;
    loop {
        let equal = short_common_prefix(&expected[e..], &actual[a..]);
        match (after_line_end(expected, e + equal), after_line_end(actual, a + equal)) {
            (Some(wanted), Some(got)) => (e, a) = (wanted, got),
            _ => break,
        }
    }
    Offsets { expected: trim_end(&expected[..e]).len(), actual: trim_end(&actual[..a]).len() }
}

/// As [`common_prefix`], with no branch on where in the first 16 bytes they differ.
#[inline]
fn short_common_prefix(left: &[u8], right: &[u8]) -> usize {
    let starts = left.first_chunk().zip(right.first_chunk());
    match starts.map(|(left, right)| u128::from_le_bytes(*left) ^ u128::from_le_bytes(*right)) {
        Some(difference @ 1..) => difference.trailing_zeros() as usize / 8,
        _ => common_prefix(left, right),
    }
}

pub(crate) fn first_other_byte(wanted: &[u8], got: &[u8]) -> Option<Offsets> {
    let equal = common_prefix(wanted, got);
    if equal == wanted.len().max(got.len()) {
        return None;
    }
    let offset = character_start(wanted, equal).min(character_start(got, equal));
    Some(Offsets { expected: offset, actual: offset })
}

pub(crate) fn tokens_agree(wanted: &[u8], got: &[u8], rules: &Comparison) -> bool {
    wanted == got
        || (rules.tolerance.is_set()
            // A reference that prints with `cout` writes 1.0 as `1`, so either side may be the decimal.
            && (rules.icpc || !(number::is_integer(wanted) && number::is_integer(got)))
            && rules.tolerance.accepts(wanted, got))
        || (rules.ignore_case && wanted.eq_ignore_ascii_case(got))
}

fn is_loose_integer(wanted: &[u8], got: &[u8]) -> bool {
    wanted != got
        && number::is_integer(wanted)
        && number::parse(wanted).is_some()
        && !number::Tolerance::default().accepts(wanted, got)
}

#[inline]
fn next_token(text: &[u8], from: usize) -> Range<usize> {
    let start = from + text[from..].iter().take_while(|&&byte| is_space(byte)).count();
    start..start + token_length(&text[start..])
}

#[inline]
fn token_length(text: &[u8]) -> usize {
    // Whole blocks are tested without a branch for each byte, since a token can be a huge line.
    const SHORT: usize = 32;
    let position = |text: &[u8]| text.iter().position(|&byte| is_space(byte));
    position(&text[..text.len().min(SHORT)]).unwrap_or_else(|| {
        let clear = |block: &&[u8]| !block.iter().fold(false, |any, &byte| any | is_space(byte));
        let skipped = text.chunks_exact(SHORT).take_while(clear).count() * SHORT;
        position(&text[skipped..]).map_or(text.len(), |more| skipped + more)
    })
}

/// Where two runs of whitespace between tokens first differ in a way that matters.
#[inline]
fn layout_difference(expected: &[u8], actual: &[u8], rules: &Comparison) -> Option<Offsets> {
    let mut e = 0;
    let mut a = 0;
    if !rules.same_spacing && rules.mode != Mode::Exact {
        let line_end = |gap: &[u8]| gap.iter().position(|&byte| byte == b'\n');
        while let (Some(wanted), Some(got)) = (line_end(&expected[e..]), line_end(&actual[a..])) {
            (e, a) = (e + wanted + 1, a + got + 1);
        }
    }
    let wanted = &expected[e..];
    let got = &actual[a..];
    let equal = wanted.iter().zip(got).take_while(|(wanted, got)| wanted == got).count();
    (equal < wanted.len().max(got.len()))
        .then_some(Offsets { expected: e + equal, actual: a + equal })
}

#[inline]
pub(crate) fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    // A near difference is found a word at a time; a far one by `memcmp`, which is vectorised.
    const BLOCK: usize = 1024;
    let by_words = |from: usize, to: usize| {
        let words = left[from..to].as_chunks::<8>().0;
        let others = right[from..to].as_chunks::<8>().0;
        for (index, (word, other)) in words.iter().zip(others).enumerate() {
            let difference = u64::from_le_bytes(*word) ^ u64::from_le_bytes(*other);
            if difference != 0 {
                return from + index * 8 + difference.trailing_zeros() as usize / 8;
            }
        }
        (from + words.len() * 8..to).find(|&at| left[at] != right[at]).unwrap_or(to)
    };

    let length = left.len().min(right.len());
    let near = by_words(0, length.min(BLOCK));
    if near < BLOCK {
        return near;
    }
    let blocks = left.chunks_exact(BLOCK).zip(right.chunks_exact(BLOCK));
    by_words(blocks.take_while(|(left, right)| left == right).count() * BLOCK, length)
}
