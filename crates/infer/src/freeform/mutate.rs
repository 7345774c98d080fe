//! Small random changes to an input. Whether the result is valid is for the caller to find out.

use std::ops::Range;

use whorl_spec::Dice;

use super::counters::{Stretch, run_of};
use crate::freeform::{Document, Edit};

/// `donor` is another input of the same problem, whose tokens may be borrowed.
pub fn mutate(input: &[u8], donor: &[u8], dice: &mut Dice) -> Vec<u8> {
    let document = Document::new(input, true);
    let donor = Document::new(donor, true);
    if document.tokens() == 0 {
        return input.to_vec();
    }

    // By line, so that a short first line is not lost among long ones.
    let by_line = document.line(dice.below(document.lines()));
    let token = if dice.chance(50) && !by_line.is_empty() {
        pick(by_line, dice)
    } else {
        dice.below(document.tokens())
    };
    let mut mutator = Mutator { document: &document, dice, token, line: document.line_of(token) };
    let edits = match mutator.dice.below(20) {
        0..8 => mutator.change(),
        8..11 => mutator.borrow(&document),
        11..13 => mutator.borrow(&donor),
        13..15 => mutator.swap(),
        _ => mutator.resize(),
    };
    document.edited(edits)
}

/// Has most words repeat one from an earlier line, or a part of it, as the names and patterns in real
/// inputs do. `None` if none can.
pub(crate) fn echo(input: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    let document = Document::new(input, true);
    let percent = dice.pick(&[50, 80, 95]);
    let takes_parts = dice.chance(50);
    let mut earlier = Vec::<&[u8]>::new();
    let mut edits = Vec::new();
    for line in 0..document.lines() {
        let known = earlier.len();
        for token in document
            .line(line)
            .filter(|&token| document.token(token).iter().all(u8::is_ascii_alphabetic))
        {
            if known > 0 && dice.chance(percent) {
                let mut word = dice.pick(&earlier[..known]);
                if takes_parts {
                    word = &word[dice.below(word.len())..];
                    word = &word[..=dice.below(word.len())];
                }
                edits.push((document.span(token), word.to_vec()));
            } else {
                earlier.push(document.token(token));
            }
        }
    }
    (!edits.is_empty()).then(|| document.edited(edits))
}

fn pick(range: Range<usize>, dice: &mut Dice) -> usize {
    range.start + dice.below(range.len())
}

struct Mutator<'a> {
    document: &'a Document<'a>,
    dice: &'a mut Dice,
    token: usize,
    line: usize,
}

impl Mutator<'_> {
    fn change(&mut self) -> Vec<Edit> {
        let document = self.document;
        let dice = &mut *self.dice;
        if let Some(value) = document.integer(self.token)
            && dice.chance(85)
        {
            let step = 1 << dice.below(8);
            let within = dice.between(0, i128::from(value).saturating_mul(2)) as i64;
            let near = [1, -1, 1, -1, step, -step].map(|change| value.saturating_add(change));
            let far = [0, 1, within, value / 2, value.saturating_mul(2), value.saturating_neg()];
            return vec![document.set_integer(self.token, dice.pick(&[near, far].concat()))];
        }

        let mut text = document.token(self.token).to_vec();
        let place = dice.below(text.len());
        let other = dice.below(text.len());
        let old = text[place];
        let lender = dice.below(document.tokens());
        let borrowed = dice.pick(document.token(lender));
        let neighbour =
            Some(if dice.chance(50) { old.wrapping_add(1) } else { old.wrapping_sub(1) });
        let new = neighbour.filter(u8::is_ascii_alphanumeric).unwrap_or(borrowed);
        let new = dice.pick(&[new, borrowed, text[other]]);
        match dice.below(6) {
            0 => text.swap(place, other),
            1 => text
                .iter_mut()
                .filter(|character| **character == old)
                .for_each(|character| *character = new),
            _ => text[place] = new,
        }
        vec![(document.span(self.token), text)]
    }

    /// A token of the same type, often from the same place in another line.
    fn borrow(&mut self, donor: &Document) -> Vec<Edit> {
        let column = self.token - self.document.line(self.line).start;
        for _ in 0..8 {
            let line = donor.line(if self.dice.chance(25) {
                self.line
            } else {
                self.dice.below(donor.lines())
            });
            let chosen = if self.dice.chance(50) {
                line.start + column
            } else {
                pick(line.clone(), self.dice)
            };
            if !line.contains(&chosen) {
                continue;
            }

            match (self.document.integer(self.token), donor.integer(chosen)) {
                (Some(_), Some(value)) => {
                    return vec![self.document.set_integer(
                        self.token,
                        value.saturating_add(self.dice.pick(&[0, 0, 1, -1])),
                    )];
                }
                (None, None) => {
                    return vec![(self.document.span(self.token), donor.token(chosen).to_vec())];
                }
                _ => {}
            }
        }
        Vec::new()
    }

    fn swap(&mut self) -> Vec<Edit> {
        let document = self.document;
        let (left, right) = if self.dice.chance(50) {
            (document.span(self.token), document.span(pick(document.line(self.line), self.dice)))
        } else {
            let other = self.other_line();
            (
                document.span_of_lines(self.line..self.line + 1),
                document.span_of_lines(other..other + 1),
            )
        };
        vec![
            (left.clone(), document.text[right.clone()].to_vec()),
            (right, document.text[left].to_vec()),
        ]
    }

    fn other_line(&mut self) -> usize {
        let anywhere = self.document.lines().min(2) - 1..self.document.lines();
        let lines = if self.dice.chance(60) { run_of(self.document, self.line) } else { anywhere };
        pick(lines, self.dice)
    }

    /// Removes or repeats a line, a token or some characters.
    fn resize(&mut self) -> Vec<Edit> {
        let document = self.document;
        let token = self.token;
        let length = document.token(token).len();
        let (stretch, place) = match self.dice.below(3) {
            0 if length > 1 || document.integer(token).is_none() => {
                let start = self.dice.below(length);
                let place = self.dice.below(length);
                let end = length.min(start + 1 + self.dice.below(3));
                (Stretch::Characters(token, start..end), Stretch::Characters(token, place..place))
            }
            1 if document.line(self.line).len() > 1 => {
                let place = pick(document.line(self.line), self.dice);
                (Stretch::Tokens(token..token + 1), Stretch::Tokens(place..place + 1))
            }
            _ => {
                let place = self.other_line() + self.dice.below(2);
                (Stretch::Lines(self.line..self.line + 1), Stretch::Lines(place..place))
            }
        };

        let grows = self.dice.chance(60);
        let mut edits = vec![if grows {
            stretch.copy_before(&place, document)
        } else {
            stretch.removal(document)
        }];
        let counters = stretch.counters(document);
        if !counters.is_empty() && self.dice.chance(85) {
            let counter =
                if self.dice.chance(60) { counters[0] } else { self.dice.pick(&counters) };
            edits.extend(stretch.recount(counter, if grows { 1 } else { -1 }, document));
        }
        edits
    }
}
