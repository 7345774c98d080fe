//! Small random changes to an input. Whether the result is valid is for the caller to find out.

use std::ops::Range;

use whorl_spec::Dice;

use super::counters::{Stretch, run_of};
use crate::freeform::{Edit, Sheet};

/// `donor` is another input of the same problem, whose tokens may be borrowed.
pub fn mutate(input: &[u8], donor: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (sheet, donor) = (Sheet::new(input, true), Sheet::new(donor, true));
    if sheet.tokens() == 0 {
        return input.to_vec();
    }
    // By line, so that a short first line is not lost among long ones.
    let by_line = sheet.line(dice.below(sheet.lines()));
    let token = if dice.chance(50) && !by_line.is_empty() {
        pick(by_line, dice)
    } else {
        dice.below(sheet.tokens())
    };
    let mut mutator = Mutator { sheet: &sheet, dice, token, line: sheet.line_of(token) };
    let edits = match mutator.dice.below(20) {
        0..8 => mutator.change(),
        8..11 => mutator.borrow(&sheet),
        11..13 => mutator.borrow(&donor),
        13..15 => mutator.swap(),
        _ => mutator.resize(),
    };
    sheet.edited(edits)
}

/// Has most words repeat one from an earlier line, or a part of it, as the names and patterns in real
/// inputs do. `None` if none can.
pub(crate) fn echo(input: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    let sheet = Sheet::new(input, true);
    let (percent, takes_parts) = (dice.pick(&[50, 80, 95]), dice.chance(50));
    let (mut earlier, mut edits) = (Vec::<&[u8]>::new(), Vec::new());
    for line in 0..sheet.lines() {
        let known = earlier.len();
        for token in
            sheet.line(line).filter(|&token| sheet.token(token).iter().all(u8::is_ascii_alphabetic))
        {
            if known > 0 && dice.chance(percent) {
                let mut word = dice.pick(&earlier[..known]);
                if takes_parts {
                    word = &word[dice.below(word.len())..];
                    word = &word[..=dice.below(word.len())];
                }
                edits.push((sheet.span(token), word.to_vec()));
            } else {
                earlier.push(sheet.token(token));
            }
        }
    }
    (!edits.is_empty()).then(|| sheet.edited(edits))
}

fn pick(range: Range<usize>, dice: &mut Dice) -> usize {
    range.start + dice.below(range.len())
}

struct Mutator<'a> {
    sheet: &'a Sheet<'a>,
    dice: &'a mut Dice,
    token: usize,
    line: usize,
}

impl Mutator<'_> {
    fn change(&mut self) -> Vec<Edit> {
        let (sheet, dice) = (self.sheet, &mut *self.dice);
        if let Some(value) = sheet.integer(self.token).filter(|_| dice.chance(85)) {
            let step = 1 << dice.below(8);
            let within = dice.between(0, i128::from(value).saturating_mul(2)) as i64;
            let near = [1, -1, 1, -1, step, -step].map(|change| value.saturating_add(change));
            let far = [0, 1, within, value / 2, value.saturating_mul(2), value.saturating_neg()];
            return vec![sheet.set_integer(self.token, dice.pick(&[near, far].concat()))];
        }
        let mut text = sheet.token(self.token).to_vec();
        let (place, other) = (dice.below(text.len()), dice.below(text.len()));
        let old = text[place];
        let lender = dice.below(sheet.tokens());
        let borrowed = dice.pick(sheet.token(lender));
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
        vec![(sheet.span(self.token), text)]
    }

    /// A token of the same type, often from the same place in another line.
    fn borrow(&mut self, donor: &Sheet) -> Vec<Edit> {
        let column = self.token - self.sheet.line(self.line).start;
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
            match (self.sheet.integer(self.token), donor.integer(chosen)) {
                (Some(_), Some(value)) => {
                    return vec![self.sheet.set_integer(
                        self.token,
                        value.saturating_add(self.dice.pick(&[0, 0, 1, -1])),
                    )];
                }
                (None, None) => {
                    return vec![(self.sheet.span(self.token), donor.token(chosen).to_vec())];
                }
                _ => {}
            }
        }
        Vec::new()
    }

    fn swap(&mut self) -> Vec<Edit> {
        let sheet = self.sheet;
        let (left, right) = if self.dice.chance(50) {
            (sheet.span(self.token), sheet.span(pick(sheet.line(self.line), self.dice)))
        } else {
            let other = self.other_line();
            (sheet.span_of_lines(self.line..self.line + 1), sheet.span_of_lines(other..other + 1))
        };
        vec![(left.clone(), sheet.text[right.clone()].to_vec()), (right, sheet.text[left].to_vec())]
    }

    fn other_line(&mut self) -> usize {
        let anywhere = self.sheet.lines().min(2) - 1..self.sheet.lines();
        let lines = if self.dice.chance(60) { run_of(self.sheet, self.line) } else { anywhere };
        pick(lines, self.dice)
    }

    /// Removes or repeats a line, a token or some characters.
    fn resize(&mut self) -> Vec<Edit> {
        let (sheet, token) = (self.sheet, self.token);
        let length = sheet.token(token).len();
        let (stretch, place) = match self.dice.below(3) {
            0 if length > 1 || sheet.integer(token).is_none() => {
                let (start, place) = (self.dice.below(length), self.dice.below(length));
                let end = length.min(start + 1 + self.dice.below(3));
                (Stretch::Characters(token, start..end), Stretch::Characters(token, place..place))
            }
            1 if sheet.line(self.line).len() > 1 => {
                let place = pick(sheet.line(self.line), self.dice);
                (Stretch::Tokens(token..token + 1), Stretch::Tokens(place..place + 1))
            }
            _ => {
                let place = self.other_line() + self.dice.below(2);
                (Stretch::Lines(self.line..self.line + 1), Stretch::Lines(place..place))
            }
        };
        let grows = self.dice.chance(60);
        let mut edits =
            vec![if grows { stretch.copy_before(&place, sheet) } else { stretch.removal(sheet) }];
        let counters = stretch.counters(sheet);
        if !counters.is_empty() && self.dice.chance(85) {
            let counter =
                if self.dice.chance(60) { counters[0] } else { self.dice.pick(&counters) };
            edits.extend(stretch.recount(counter, if grows { 1 } else { -1 }, sheet));
        }
        edits
    }
}
