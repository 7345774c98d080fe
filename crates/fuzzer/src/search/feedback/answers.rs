//! Kinds of answers, which any program gives as feedback: a new word, a zero, a first negative.

use std::collections::HashSet;

const FIRST_TOKENS: usize = 3;
/// A program whose answers are strings has a new word each time.
const MAX_WORDS: usize = 16;

#[derive(PartialEq, Eq, Hash)]
enum Kind {
    /// The logarithm of how many tokens there are.
    Length(u32),
    /// At a place: small ones by value, and the others by sign and magnitude.
    Number(usize, i32),
    Word(Vec<u8>),
}

#[derive(Default)]
pub(super) struct Kinds {
    seen: HashSet<Kind>,
    words: usize,
}

fn tokens(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    answer.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

impl Kinds {
    /// Returns whether it is of a new kind.
    pub(super) fn add(&mut self, answer: &[u8]) -> bool {
        let mut is_new = self.seen.insert(Kind::Length((tokens(answer).count() + 1).ilog2()));
        for (place, token) in tokens(answer).take(FIRST_TOKENS).enumerate() {
            match str::from_utf8(token).ok().and_then(|token| token.parse::<f64>().ok()) {
                Some(number) => {
                    let size = if number.abs() < 4.0 {
                        number.abs().ceil()
                    } else {
                        4.0 + number.abs().log2().min(128.0) / 3.0
                    };
                    is_new |= self.seen.insert(Kind::Number(place, size.copysign(number) as i32));
                }
                None if self.words < MAX_WORDS && self.seen.insert(Kind::Word(token.to_vec())) => {
                    self.words += 1;
                    is_new = true;
                }
                None => {}
            }
        }
        is_new
    }
}
