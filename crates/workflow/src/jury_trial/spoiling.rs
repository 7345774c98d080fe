//! Ways to spoil a right output or a valid input.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;
use whorl_spec::Dice;

use Gravity::{Doubt, Fault, Harmless};

/// No format has a use for it.
pub(super) const NONSENSE: &[u8] = b"?!#";
static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\S+"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A-?[0-9]+(\.[0-9]+)?\z"));

/// What it means if a spoilt text is accepted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gravity {
    Fault,
    /// Some problems allow it, and some juries are only lenient.
    Doubt,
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
pub(super) const MORE_OUTPUT: &str = "an output with more after its end";
pub(super) const WORD_IN_OUTPUT: &str = "an output with a word in place of a number";

pub(super) const OF_OUTPUTS: [Spoiling; 12] = [
    spoiling(EMPTY_OUTPUT, Fault, |_| Some(Vec::new())),
    spoiling("an output of nonsense", Fault, |_| Some([NONSENSE, b"\x01\n"].concat().repeat(3))),
    spoiling("an output with nan in place of a decimal", Fault, |text| with_decimal(text, b"nan")),
    spoiling("an output that is cut off in the middle", Doubt, first_half),
    spoiling(WORD_IN_OUTPUT, Doubt, |text| Some(replaced(text, numbers(text).last()?, NONSENSE))),
    spoiling("an output without its last value", Doubt, without_last_token),
    spoiling(MORE_OUTPUT, Doubt, with_more),
    spoiling("an output whose last line repeats one value", Doubt, with_one_value),
    spoiling("a decimal that is far too large", Doubt, |text| with_decimal(text, b"9876543210.5")),
    spoiling("a decimal that is far too small", Doubt, |text| with_decimal(text, b"-9876543210.5")),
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
        // Free text may start with a number too.
        let line = text.lines().next().filter(|line| is_all_numbers(line))?;
        Some(replaced(text, numbers(line).first()?, NONSENSE))
    }),
    spoiling("an empty input", Doubt, |_| Some(Vec::new())),
    spoiling("an input with more after its end", Doubt, with_more),
    spoiling("an empty line at the end", Doubt, |text| Some([text, b"\n"].concat())),
    spoiling("a last line without its end", Doubt, |text| Some(text.strip_suffix(b"\n")?.to_vec())),
    spoiling("a blank at the end of a line", Doubt, |text| {
        let last = numbers(text).into_iter().find(|number| text.get(number.end) == Some(&b'\n'))?;
        Some(replaced(text, &(last.end..last.end), b" "))
    }),
    spoiling("two blanks between numbers", Doubt, |text| {
        let numbers = numbers(text);
        let pair = numbers.windows(2).find(|pair| text[pair[0].end..pair[1].start] == *b" ")?;
        Some(replaced(text, &(pair[0].end..pair[1].start), b"  "))
    }),
    spoiling("a number with a leading zero", Doubt, |text| {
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

fn with_decimal(text: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let decimal =
        numbers(text).into_iter().rfind(|number| text[number.clone()].contains_str("."))?;
    Some(replaced(text, &decimal, new))
}

/// For a list of different numbers, as a permutation is.
fn with_one_value(text: &[u8]) -> Option<Vec<u8>> {
    let text = text.trim_ascii_end();
    let (before, line) = text.split_at(text.rfind_byte(b'\n').map_or(0, |end| end + 1));
    let values = Vec::from_iter(numbers(line).into_iter().map(|number| &line[number]));
    let are_different = HashSet::<_>::from_iter(&values).len() == values.len();
    (values.len() > 2 && are_different && is_all_numbers(line))
        .then(|| [before, &vec![values[0]; values.len()].join(&b' '), b"\n"].concat())
}

fn is_all_numbers(text: &[u8]) -> bool {
    numbers(text).len() == tokens(text).len()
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
            for spoilings in [&OF_OUTPUTS[..], &OF_INPUTS] {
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
