//! Undoing what a browser's copy does to formulas: it puts raised and lowered parts on lines of their
//! own, writes each formula twice, or flattens `a_i` to `ai`.

use std::sync::LazyLock;

use regex::Regex;

use crate::rewrite::{Rewrites, pattern};

/// Longer runs are not searched for a second copy.
const MAX_FORMULA_BYTES: usize = 200;

static BROKEN_LINES: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"([A-Za-z]) ?\n([^\s]{1,12}) ?\n\u{200B}[ \t]*\n ?", "${1}_{$2}"),
        (r"(\b10|\b2) \n(\d{1,6}|[A-Za-z])\n ?", "$1^{$2}"),
        (r"\u{E020}\s*=", "≠"),
        (r"[\u{200B}\u{2061}-\u{2064}\u{FEFF}]", ""),
        (r"([^\s.:])\n([),.]| [(—a-z])", "$1$2"),
    ])
});

static FLAT_SUBSCRIPTS: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"(…,? ?[A-Za-z])(2?[nmkqNMKQ](?: ?[-+] ?1)?)\b", "${1}_{$2}"),
        (r"\b([A-Za-z])i,? ?j\b", "${1}_{i,j}"),
        (r"\b([A-Za-z])([ij] ?[+-] ?1|[ij]|\d)\b", "${1}_{$2}"),
    ])
});

/// Nobody writes `2*105` for 210.
static FLAT_PRODUCT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d ?\* ?10[2-9]\b"));
static FLAT_POWER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b10([2-9]|1[0-8])\b"));

static UNBROKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^\s]+"));
/// English words that look like a formula twice.
const DOUBLED_WORDS: [&str; 6] = ["hh", "mm", "ss", "dd", "yy", "xx"];

pub(super) fn rejoined(text: &str) -> String {
    let text = BROKEN_LINES.apply(&with_symbols_joined(text));
    let has_doubles = UNBROKEN.find_iter(&text).any(|run| {
        run.as_str().contains(['≤', '<']) && first_copy(&text[run.start()..], run.len()).is_some()
    });
    if !has_doubles {
        return text;
    }

    let mut single = String::new();
    let mut done = 0;
    for run in UNBROKEN.find_iter(&text) {
        let is_word = DOUBLED_WORDS.contains(&run.as_str())
            && !text.contains(&format!("≤{}≤", &run.as_str()[..1]));
        if !is_word && let Some(copy) = first_copy(&text[run.start()..], run.len()) {
            single += &text[done..run.start() + copy.start];
            done = run.start() + copy.end;
        }
    }
    single + &text[done..]
}

/// Where each symbol stands on a line, and the whole formula follows, only that stays.
fn with_symbols_joined(text: &str) -> String {
    let lines = Vec::from_iter(text.lines());
    let is_symbol = |line: &&str| {
        let line = line.trim();
        line.chars().count() == 1
            || (!line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit()))
    };

    let mut joined = String::new();
    let mut next = 0;
    while next < lines.len() {
        let symbols =
            lines[next..].iter().take(MAX_FORMULA_BYTES).take_while(|line| is_symbol(line)).count();
        let is_repeated = |&count: &usize| {
            let formula = flattened(&lines[next..next + count].concat());
            lines
                .get(next + count)
                .is_some_and(|line| !is_symbol(line) && flattened(line).starts_with(&formula))
        };
        if symbols > 0 && is_repeated(&symbols) {
            joined.pop();
            next += symbols;
        }
        joined += lines[next];
        joined.push('\n');
        next += 1;
    }
    joined
}

/// The first of two copies of a formula, within the first `length` bytes. The second may be in TeX.
fn first_copy(text: &str, length: usize) -> Option<std::ops::Range<usize>> {
    if length > MAX_FORMULA_BYTES {
        return None;
    }
    let start = usize::from(text.starts_with('('));
    let is_copy = |&end: &usize| {
        let first = &text[start..end];
        let second = &text[end..text.floor_char_boundary(end + 4 * first.len() + 8)];
        let rest = flattened(second);
        let is_formula = first.contains(|sign: char| !sign.is_alphanumeric());
        let ends_run =
            text[end..length].trim_end_matches([',', '.', ')', ';', ':']).len() == first.len();
        let is_short_number =
            first.len() == 1 && first.starts_with(|digit: char| digit.is_ascii_digit());
        let is_whole = is_formula
            || (ends_run && !is_short_number)
            || second.contains(['_', '^']) && first.len() > 1;
        is_whole && rest.starts_with(&flattened(first)) && first.contains(char::is_alphanumeric)
    };
    let end = (start + 1..length).rev().filter(|&end| text.is_char_boundary(end)).find(is_copy)?;
    Some(start..end)
}

/// As a browser shows a formula, on one level and without blanks.
fn flattened(formula: &str) -> String {
    let commands = [
        ("\\leq", "≤"),
        ("\\le", "≤"),
        ("\\cdot", "⋅"),
        ("\\times", "×"),
        ("\\ldots", "..."),
        ("\\dots", "..."),
        ("−", "-"),
    ];
    let shown = commands
        .iter()
        .fold(formula.to_owned(), |text, (command, sign)| text.replace(command, sign));
    shown.replace([' ', '^', '_', '{', '}'], "")
}

pub(super) fn with_subscripts(text: &str) -> String {
    if text.contains('_') { text.to_owned() } else { FLAT_SUBSCRIPTS.apply(text) }
}

/// One power that is surely flattened shows that the others are too.
pub(super) fn with_powers(text: String) -> String {
    if text.contains('^') || !FLAT_PRODUCT.is_match(&text) {
        return text;
    }
    FLAT_POWER.replace_all(&text, "10^{$1}").into_owned()
}
