//! Ways to spoil a right output or a valid input.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;
use whorl_spec::Dice;

use Gravity::{Fault, Harmless, Lenient};

/// No format has a use for it.
pub(super) const NONSENSE: &[u8] = b"?!#";
static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\S+"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A-?[0-9]+(\.[0-9]+)?\z"));

/// What it means if a spoilt text is accepted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gravity {
    Fault,
    Lenient,
    /// It may well be right, so only a crash counts.
    Harmless,
}

pub(super) struct Spoiling {
    pub name: &'static str,
    pub gravity: Gravity,
    /// `None` if the text offers nothing to spoil in this way.
    pub apply: fn(&[u8]) -> Option<Vec<u8>>,
}

const fn spoiling(
    name: &'static str,
    gravity: Gravity,
    apply: fn(&[u8]) -> Option<Vec<u8>>,
) -> Spoiling {
    Spoiling { name, gravity, apply }
}

pub(super) const EMPTY_OUTPUT: &str = "an empty output";
pub(super) const WORD_IN_OUTPUT: &str = "an output with a word in place of a number";

pub(super) const OF_OUTPUTS: [Spoiling; 9] = [
    spoiling(EMPTY_OUTPUT, Fault, |_| Some(Vec::new())),
    spoiling("an output of nonsense", Fault, |_| Some([NONSENSE, b"\n"].concat().repeat(3))),
    spoiling("an output that is cut off in the middle", Fault, first_half),
    spoiling(WORD_IN_OUTPUT, Fault, |text| Some(replaced(text, numbers(text).last()?, NONSENSE))),
    spoiling("an output with nan in place of a decimal", Fault, with_nan),
    spoiling("an output without its last value", Lenient, without_last_token),
    spoiling("an output with more after its end", Lenient, with_more),
    spoiling("an output with a negative number", Harmless, |text| {
        Some(replaced(text, numbers(text).first()?, b"-7"))
    }),
    spoiling("an output with a large number", Harmless, |text| {
        Some(replaced(text, numbers(text).last()?, b"1000000007"))
    }),
];

pub(super) const OF_INPUTS: [Spoiling; 9] = [
    spoiling("an input of nonsense", Fault, |_| Some([NONSENSE, b"\x01\x7F\n"].concat())),
    spoiling("an input that starts with a word in place of a number", Fault, |text| {
        let first = numbers(text).into_iter().next().filter(|first| first.start == 0)?;
        Some(replaced(text, &first, NONSENSE))
    }),
    spoiling("an empty input", Lenient, |_| Some(Vec::new())),
    spoiling("an input with more after its end", Lenient, with_more),
    spoiling("an empty line at the end", Lenient, |text| Some([text, b"\n"].concat())),
    spoiling("a last line without its end", Lenient, |text| {
        Some(text.strip_suffix(b"\n")?.to_vec())
    }),
    spoiling("a blank at the end of a line", Lenient, |text| {
        let last = numbers(text).into_iter().find(|number| text.get(number.end) == Some(&b'\n'))?;
        Some(replaced(text, &(last.end..last.end), b" "))
    }),
    spoiling("two blanks between numbers", Lenient, |text| {
        let numbers = numbers(text);
        let pair = numbers.windows(2).find(|pair| text[pair[0].end..pair[1].start] == *b" ")?;
        Some(replaced(text, &(pair[0].end..pair[1].start), b"  "))
    }),
    spoiling("a number with a leading zero", Lenient, |text| {
        // A long one may be a string of digits.
        let is_plain =
            |first: &Range<usize>| first.start == 0 && first.len() < 7 && text[0] != b'-';
        numbers(text).first().filter(|first| is_plain(first))?;
        Some([b"0", text].concat())
    }),
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub(super) fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    TOKEN.find_iter(text).map(|token| token.range()).collect()
}

pub(super) fn numbers(text: &[u8]) -> Vec<Range<usize>> {
    tokens(text).into_iter().filter(|token| NUMBER.is_match(&text[token.clone()])).collect()
}

pub(super) fn replaced(text: &[u8], place: &Range<usize>, new: &[u8]) -> Vec<u8> {
    [&text[..place.start], new, &text[place.end..]].concat()
}

fn first_tokens(text: &[u8], count: usize) -> Option<Vec<u8>> {
    let end = tokens(text).get(count.checked_sub(1)?)?.end;
    Some([&text[..end], b"\n"].concat())
}

fn first_half(text: &[u8]) -> Option<Vec<u8>> {
    first_tokens(text, tokens(text).len() / 2)
}

fn without_last_token(text: &[u8]) -> Option<Vec<u8>> {
    first_tokens(text, tokens(text).len().checked_sub(1)?)
}

fn with_more(text: &[u8]) -> Option<Vec<u8>> {
    Some([text.trim_ascii_end(), b"\n", NONSENSE, b"\x01\n"].concat())
}

fn with_nan(text: &[u8]) -> Option<Vec<u8>> {
    let decimal =
        numbers(text).into_iter().rfind(|number| text[number.clone()].contains_str("."))?;
    Some(replaced(text, &decimal, b"nan"))
}

/// One small change of any kind, with what it is.
pub(super) fn at_random(text: &[u8], dice: &mut Dice) -> Option<(&'static str, Vec<u8>)> {
    let tokens = tokens(text);
    // Counts come first, and what is forgotten comes last.
    let place = [0, tokens.len().checked_sub(1)?, dice.below(tokens.len())][dice.below(3)];
    let token = &tokens[place];
    let other = &text[tokens[dice.below(tokens.len())].clone()];
    let whole = str::from_utf8(&text[token.clone()]).ok().and_then(|word| word.parse::<i64>().ok());
    let near = whole.map_or(0, |whole| whole.saturating_add(dice.pick(&[-1, 1]))).to_string();
    let extreme = dice.pick(&["0", "-1", "2147483647", "-2147483648", "99999999999999999999"]);
    Some(match dice.below(6) {
        0 => ("an output with a number that is off by one", replaced(text, token, near.as_bytes())),
        1 | 2 => {
            ("an output with a number out of range", replaced(text, token, extreme.as_bytes()))
        }
        3 => ("an output with a value that comes twice", replaced(text, token, other)),
        4 => ("an output that lacks a value", replaced(text, token, b"")),
        _ => ("an output that is cut off", text[..token.start].to_vec()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spoilt(spoilings: &[Spoiling], text: &str) -> Vec<String> {
        let all = spoilings.iter().filter_map(|spoiling| (spoiling.apply)(text.as_bytes()));
        all.map(|bytes| String::from_utf8(bytes).unwrap()).collect()
    }

    #[test]
    fn a_spoiling_changes_the_text_or_does_not_apply() {
        for text in ["3\n1 2 3\n", "YES\n", "0.5\n", "-1\n", "a b\n", "7"] {
            for spoilings in [&OF_OUTPUTS, &OF_INPUTS] {
                assert!(!spoilt(spoilings, text).contains(&text.to_owned()), "{text:?}");
            }
        }
    }

    #[test]
    fn the_blanks_of_free_text_are_left_alone() {
        let all = spoilt(&OF_INPUTS, "to be or not\n");
        assert!(all.iter().all(|text| !text.contains("  ") && !text.contains(" \n")), "{all:?}");
    }
}
