//! The numbers and words that programs and samples mention.

use std::sync::LazyLock;

use regex::bytes::Regex;
use whorl_spec::Dice;

/// Of each kind. A template's tables would otherwise drown the solution's own constants.
const MAX_HINTS: usize = 400;
const MAX_WORD_BYTES: usize = 100;
const MAX_READ_BYTES: usize = 256 << 10;
const NUMBER: &str = r"(?:0[xX][0-9a-fA-F']+|[0-9][0-9'_]*(?:\.[0-9]+)?(?:[eE]\+?[0-9]+)?)[uUlL]*";

static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let strings = r#""((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'"#;
    let formula = format!(r"\b{NUMBER}(?: *(?:\*\*|<<|[*+-]) *{NUMBER})*");
    Regex::new(&format!("(?-u){strings}|{formula}")).expect("the pattern is valid")
});

/// What a search should try because a program or a sample has it.
///
/// ```
/// let mut hints = whorl_fuzzer::explore::Hints::default();
/// hints.add_source(b"if (n % 1'000 == 1 << 12) puts(\"rare\");");
/// assert!(hints.numbers().contains(&1000) && hints.numbers().contains(&4096));
/// ```
#[derive(Debug, Clone, Default)]
pub struct Hints {
    numbers: Vec<i128>,
    words: Vec<Vec<u8>>,
}

impl Hints {
    /// Adds the literals of a program in any C-like language or Python, and formulas such as `10**9+7`.
    pub fn add_source(&mut self, source: &[u8]) {
        for found in LITERAL.captures_iter(&source[..source.len().min(MAX_READ_BYTES)]) {
            if let Some(string) = found.get(1).or(found.get(2)) {
                self.add_data(string.as_bytes());
                continue;
            }
            let formula = String::from_utf8_lossy(&found[0]).replace([' ', '\'', '_'], "");
            let formula = formula.to_lowercase().replace("e+", "e").replace("**", "^");
            let parts = formula.split(['^', '<', '*', '+', '-']).map(literal);
            parts.chain([evaluate(&formula)]).flatten().for_each(|number| self.add_number(number));
        }
    }

    /// Adds the tokens of an input or an answer.
    pub fn add_data(&mut self, data: &[u8]) {
        for token in data[..data.len().min(MAX_READ_BYTES)].split(u8::is_ascii_whitespace) {
            let number = str::from_utf8(token).ok().and_then(|token| token.parse().ok());
            number.into_iter().for_each(|number| self.add_number(number));
            if (1..=MAX_WORD_BYTES).contains(&token.len()) {
                add_once(&mut self.words, token.to_vec());
            }
        }
    }

    pub fn numbers(&self) -> &[i128] {
        &self.numbers
    }

    fn add_number(&mut self, number: i128) {
        add_once(&mut self.numbers, number);
    }

    pub(super) fn number(&self, dice: &mut Dice) -> Option<i128> {
        self.numbers.get(dice.below(self.numbers.len())).copied()
    }

    /// One that `fits`, where a long one counts for more: chance finds the short ones anyway.
    pub(super) fn word(&self, dice: &mut Dice, fits: impl Fn(&[u8]) -> bool) -> Option<&[u8]> {
        let fitting: Vec<_> = self.words.iter().filter(|word| fits(word)).collect();
        let [one, other] = [(); 2].map(|()| fitting.get(dice.below(fitting.len())).copied());
        [one?, other?].into_iter().max_by_key(|word| word.len().min(3)).map(Vec::as_slice)
    }
}

fn add_once<T: PartialEq>(known: &mut Vec<T>, new: T) {
    if known.len() < MAX_HINTS && !known.contains(&new) {
        known.push(new);
    }
}

fn literal(text: &str) -> Option<i128> {
    let text = text.trim_end_matches(['u', 'l']);
    match text.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => text.parse().ok().or_else(|| Some(text.parse::<f64>().ok()? as i128)),
    }
}

/// Splits at the operator that binds least. A power is written `^`.
fn evaluate(formula: &str) -> Option<i128> {
    if formula.len() > MAX_WORD_BYTES {
        return None;
    }
    let levels: [&[&str]; 4] = [&["<<"], &["+", "-"], &["*"], &["^"]];
    for operators in levels {
        let places =
            operators.iter().filter_map(|&operator| Some((formula.rfind(operator)?, operator)));
        let Some((place, operator)) = places.max() else {
            continue;
        };
        let left = evaluate(&formula[..place])?;
        let right = evaluate(&formula[place + operator.len()..])?;
        return match operator {
            "<<" => left.checked_mul(2i128.checked_pow(right.try_into().ok()?)?),
            "+" => left.checked_add(right),
            "-" => left.checked_sub(right),
            "*" => left.checked_mul(right),
            _ => left.checked_pow(right.try_into().ok()?),
        };
    }
    literal(formula)
}
