//! Small random changes to a parsed input. The renderer and the repair then make it whole again.

use whorl_spec::case::{Record, Value};
use whorl_spec::expression::{Expr, Scope, Var};
use whorl_spec::model::{Block, Bounds, Kind};
use whorl_spec::{Dice, Spec};

use super::Hints;
use super::edge_values::{EdgeValues, any_magnitude};
use crate::reduce::Site;

/// A count, and how much it must grow.
type Growth = Option<(Var, i128)>;

pub(super) struct Mutator<'a> {
    spec: &'a Spec,
    edge_values: EdgeValues<'a>,
    /// As it is at the input's end, which is near enough to aim within a range.
    scope: &'a Scope,
    dice: &'a mut Dice,
}

impl<'a> Mutator<'a> {
    pub(super) fn new(
        spec: &'a Spec,
        hints: &'a Hints,
        scope: &'a Scope,
        dice: &'a mut Dice,
    ) -> Self {
        Self { spec, edge_values: EdgeValues::new(hints), scope, dice }
    }

    pub(super) fn mutate(&mut self, case: &mut Record, donor: &Record) {
        let spec = self.spec;
        let mut numbers = Vec::new();
        case.visit(&spec.block, &mut |_, value| numbers.extend_from_slice(value.numbers()));
        for _ in 0..numbers.len().min(12) {
            self.edge_values.remember(self.dice.pick(&numbers));
        }

        let sites = Site::all(spec, case);
        match self.dice.below(20) {
            0 | 1 if !sites.is_empty() => {
                let site = &sites[self.dice.below(sites.len())];
                let count = site.count(spec, case);
                let start = self.dice.below(count);
                let end = count.min(start + any_magnitude(self.dice, count as i128 / 2) as usize);
                site.cut(spec, case, start..end, self.dice.chance(70));
            }
            2 => {
                let item = self.dice.below(case.values.len());
                if let Some(value) = case.values.get_mut(item) {
                    value.clone_from(&donor.values[item]);
                }
            }
            _ => drop(self.record(case, &spec.block)),
        }
    }

    fn record(&mut self, record: &mut Record, block: &Block) -> Growth {
        let shares = block.iter().map(|item| match &item.kind {
            Kind::EndOfLine | Kind::Literal(_) | Kind::Require(_) | Kind::Let(..) => 0,
            Kind::Number(_, bounds) | Kind::Tally(_, bounds) => {
                usize::from(bounds.low != bounds.high)
            }
            Kind::Word(_) => 1,
            Kind::Array(_) | Kind::Text(..) | Kind::Pattern(..) | Kind::Grid(_) => 3,
            Kind::Repeat(_) => 5,
        });
        let tickets: Vec<_> =
            shares.enumerate().flat_map(|(item, share)| std::iter::repeat_n(item, share)).collect();
        let item = *tickets.get(self.dice.below(tickets.len()))?;
        let (var, added) = self.value(&block[item].kind, &mut record.values[item])?;
        let counter = block[..item]
            .iter()
            .position(|item| item.kind.scalar().is_some_and(|(declared, _)| declared == var));
        match counter.map(|counter| &mut record.values[counter]) {
            Some(Value::Number(count)) => {
                *count = count.saturating_add(added);
                None
            }
            _ => Some((var, added)),
        }
    }

    fn value(&mut self, kind: &Kind, value: &mut Value) -> Growth {
        match (kind, value) {
            (Kind::Number(var, bounds) | Kind::Tally(var, bounds), Value::Number(number)) => {
                let (low, high) = self.range(bounds, *number);
                let most = if self.spec.variables[*var].is_size {
                    number.saturating_mul(2).saturating_add(8)
                } else {
                    high
                };
                *number = self.number(*number, (low, high.min(most).max(low)));
                None
            }
            (Kind::Word(words), Value::Number(index)) => {
                *index = self.dice.below(words.len()) as i128;
                None
            }
            (Kind::Array(array), Value::Numbers(numbers)) if self.dice.chance(40) => {
                growth(&array.length, self.rearrange(numbers))
            }
            (Kind::Array(array), Value::Numbers(numbers)) => {
                let place = self.dice.below(numbers.len());
                let old = *numbers.get(place)?;
                numbers[..place]
                    .last()
                    .into_iter()
                    .for_each(|&before| self.edge_values.remember(before));
                let new = self.number(old, self.range(&array.bounds, old));
                match self.dice.below(10) {
                    0 => numbers[place..].iter_mut().for_each(|number| {
                        *number = number.saturating_add(new.saturating_sub(old))
                    }),
                    1 => numbers
                        .iter_mut()
                        .filter(|number| **number == old)
                        .for_each(|number| *number = new),
                    _ => numbers[place] = new,
                }
                None
            }
            (Kind::Text(_, alphabet, bounds), Value::Text(text)) => {
                let added = self.text(text, alphabet);
                if bounds.low == bounds.high { growth(&bounds.low, added) } else { None }
            }
            (Kind::Pattern(_, pattern), Value::Text(text)) => {
                let class = pattern.class_of(*text.get(self.dice.below(text.len()))?)?;
                self.text(text, class);
                None
            }
            (Kind::Grid(grid), Value::Rows(rows)) if self.dice.chance(20) => {
                growth(&grid.height, self.rearrange(rows))
            }
            (Kind::Grid(grid), Value::Rows(rows)) => {
                let row = self.dice.below(rows.len());
                self.text(rows.get_mut(row)?, &grid.alphabet);
                None
            }
            (Kind::Repeat(repeat), Value::Records(records)) if self.dice.chance(30) => {
                growth(&repeat.count, self.rearrange(records))
            }
            (Kind::Repeat(repeat), Value::Records(records)) => {
                let place = self.dice.below(records.len());
                let record = records.get_mut(place)?;
                self.record(record, &repeat.bodies[record.body])
            }
            _ => None,
        }
    }

    fn range(&self, bounds: &Bounds, now: i128) -> (i128, i128) {
        bounds
            .evaluate(self.scope)
            .map_or((now.saturating_sub(8), now.saturating_add(8)), |(low, high)| {
                (low.min(now), high.max(now))
            })
    }

    fn number(&mut self, now: i128, range: (i128, i128)) -> i128 {
        let dice = &mut *self.dice;
        let sign = dice.pick(&[1, -1]);
        let step = match dice.below(12) {
            0..3 => 1,
            3 => dice.between(2, 8),
            4 | 5 => any_magnitude(dice, range.1.saturating_sub(range.0)),
            6 => self
                .edge_values
                .hints
                .number(dice)
                .unwrap_or(1)
                .saturating_mul(any_magnitude(dice, 8)),
            7 => return dice.between(range.0, range.1),
            _ => return self.edge_values.pick(dice, range),
        };
        now.saturating_add(step.saturating_mul(sign))
    }

    /// Returns how many letters it added.
    fn text(&mut self, text: &mut Vec<u8>, alphabet: &[u8]) -> usize {
        let place = self.dice.below(text.len() + 1);
        let length = text.len();
        let letters = if text.is_empty() || self.dice.chance(50) { alphabet } else { &text[..] };
        let letter = self.dice.pick(letters);
        let word = self
            .edge_values
            .hints
            .word(self.dice, |word| word.iter().all(|letter| alphabet.contains(letter)));
        match (self.dice.below(10), word) {
            (0..3, _) => return self.rearrange(text),
            (3, _) => text.insert(place, letter),
            (4, Some(word)) => drop(text.splice(place..place, word.iter().copied())),
            (5, Some(word)) => {
                text[place..].iter_mut().zip(word).for_each(|(cell, &letter)| *cell = letter)
            }
            _ => text.get_mut(self.dice.below(length)).into_iter().for_each(|cell| *cell = letter),
        }
        text.len() - length
    }

    /// Returns how many items it added.
    fn rearrange<T: Clone + Ord>(&mut self, items: &mut Vec<T>) -> usize {
        let dice = &mut *self.dice;
        let length = items.len();
        if length == 0 {
            return 0;
        }

        let size = any_magnitude(dice, length as i128) as usize;
        let start = dice.below(length - size + 1);
        let other = dice.below(length - size + 1);
        let chunk = items[start..start + size].to_vec();
        match dice.below(10) {
            0 => items.swap(start, dice.below(length)),
            1 => items[start..start + size].reverse(),
            2 => items[start..start + size].sort(),
            3 => items[start..start + size].fill(chunk[0].clone()),
            4 => items[other..other + size].clone_from_slice(&chunk),
            5 => drop(items.splice(other..other, chunk)),
            6 => drop(items.splice(start..start, chunk.iter().rev().cloned())),
            _ => {
                let added = size * any_magnitude(dice, (32 / size) as i128) as usize;
                items.splice(start..start, chunk.into_iter().cycle().take(added));
            }
        }
        items.len() - length
    }
}

fn growth(length: &Expr, added: usize) -> Growth {
    if added == 0 {
        return None;
    }
    let &(var, _) = length.uses().first()?;
    let (slope, _) = length.line_in(var)?;
    Some((var, added.div_ceil(slope) as i128))
}
