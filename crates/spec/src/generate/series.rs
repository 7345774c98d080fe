//! Generating values that must be sorted or distinct, one at a time.
//!
//! A value that is not new is drawn again, ever more evenly from an ever wider range. Even a series
//! that uses up its range then takes only about n·log n draws.

use std::collections::HashSet;

use super::values::near_zero;
use super::{Generated, Generator, unmet};
use crate::case::Value;
use crate::expression::Scope;
use crate::expression::Var;
use crate::model::Order;
use crate::model::Repeat;
use crate::model::Series;
use crate::series::Earlier;

/// For each value that is taken. The last free one is then missed about once in e²⁰ times.
const DRAWS_PER_TAKEN: usize = 20;
const LEAST_DRAWS: usize = 200;
const COST_OF_A_COLLISION: usize = 12;

/// One field's values across the records of a repeat, or the elements of an array.
pub(super) struct Column {
    earlier: Earlier,
    /// The records that are still to come, the current one included.
    left: usize,
    /// It counts once its record is finished.
    current: Option<Value>,
    /// Sorted strings are drawn beforehand. The next one is last.
    queue: Vec<Value>,
    /// A range in which no new number was found, and which retries need not search again.
    exhausted: Option<(i128, i128)>,
    /// No further string is drawn.
    has_all_strings: bool,
}

impl Column {
    pub(super) fn new(series: Series, records: usize) -> Self {
        Self {
            earlier: Earlier::new(series),
            left: records,
            current: None,
            queue: Vec::new(),
            exhausted: None,
            has_all_strings: false,
        }
    }

    pub(super) fn start_record(&mut self) {
        self.current = None;
    }

    pub(super) fn finish_record(&mut self) {
        self.left -= 1;
        if let Some(value) = self.current.take() {
            self.queue.pop();
            self.earlier.add(value);
        }
    }
}

/// What the records so far have had: their bytes, and by key their numbers.
pub(super) struct Seen {
    records: HashSet<Vec<u8>>,
    of_keys: Vec<HashSet<Vec<i128>>>,
}

impl Seen {
    pub(super) fn new(repeat: &Repeat) -> Self {
        Self { records: HashSet::new(), of_keys: vec![HashSet::new(); repeat.keys.len()] }
    }

    /// Returns whether the record is new in every way.
    fn add(&mut self, repeat: &Repeat, record: &[u8], scope: &Scope) -> bool {
        let of_keys =
            repeat.keys.iter().zip(&self.of_keys).map(|(key, seen)| key.new_values(scope, seen));
        let Some(values) = of_keys.collect::<Option<Vec<_>>>() else { return false };
        if !self.records.insert(record.to_vec()) {
            return false;
        }
        self.of_keys.iter_mut().zip(values).for_each(|(seen, new)| seen.extend(new));
        true
    }
}

impl Generator<'_> {
    /// Calls `draw` until it gives a value, which it does not while it collides with `taken` ones.
    fn until_new<T>(
        &mut self,
        taken: usize,
        rule: &str,
        mut draw: impl FnMut(&mut Self) -> Generated<Option<T>>,
    ) -> Generated<T> {
        let outer = self.collisions;
        let most = LEAST_DRAWS + DRAWS_PER_TAKEN * taken;
        let mut draws = 0;
        let outcome = loop {
            match draw(self) {
                Ok(None) if draws < most && !self.is_spent() => draws += 1,
                outcome => break outcome,
            }
            self.collisions = self.collisions.saturating_add(1);
            self.wasted += COST_OF_A_COLLISION;
        };
        self.collisions = outer;
        outcome?.ok_or_else(|| unmet(rule, "there are too few different values"))
    }

    /// Writes a record that is not among those `seen`.
    pub(super) fn new_record(
        &mut self,
        repeat: &Repeat,
        seen: &mut Seen,
        rule: &str,
        write: impl Fn(&mut Self) -> Generated,
    ) -> Generated {
        let start = self.out.checkpoint();
        let offset = self.out.bytes.len();
        let state = self.scope.save(&self.spec.state);
        self.until_new(seen.records.len(), rule, |generator| {
            write(generator)?;
            if seen.add(repeat, &generator.out.bytes[offset..], &generator.scope) {
                return Ok(Some(()));
            }
            generator.wasted += generator.out.restore(start);
            generator.scope.restore(&state);
            Ok(None)
        })
    }

    pub(super) fn next_number(
        &mut self,
        var: Var,
        range: (i128, i128),
        column: &mut Column,
        rule: &str,
    ) -> Generated<i128> {
        let no_room = || unmet(rule, "the range has too few values");
        let range = column.earlier.narrow(range).ok_or_else(no_room)?;
        if column.exhausted == Some(range) {
            return Err(no_room());
        }

        let Series { order, distinct } = column.earlier.series;
        let values = usize::try_from(range.1.abs_diff(range.0)).unwrap_or(usize::MAX);
        let found = self.until_new(column.earlier.taken().min(values), rule, |generator| {
            let wanted = match order {
                Order::Any => generator.choose_number(var, range),
                _ => generator.step(var, range, order, distinct, column.left),
            };
            let number = generator.fitting_near(var, wanted, range).ok_or_else(no_room)?;
            Ok(column.earlier.objection(&Value::Number(number)).is_none().then_some(number))
        });
        let number = found.inspect_err(|_| {
            column.exhausted = (distinct && order == Order::Any).then_some(range)
        })?;
        column.current = Some(Value::Number(number));
        Ok(number)
    }

    /// A value of a sorted series that leaves the later ones their share of the range.
    fn step(
        &mut self,
        var: Var,
        range: (i128, i128),
        order: Order,
        distinct: bool,
        left: usize,
    ) -> i128 {
        let variable = &self.spec.variables[var];
        let later = if distinct { left as i128 - 1 } else { 0 };
        let reach =
            if variable.is_size { self.size } else { self.reach(variable.decimals).max(self.size) };
        let (low, high) = near_zero(range, reach.saturating_add(later));
        let spare = high.saturating_sub(low).saturating_sub(later).max(0);
        // Rounded by chance, or a narrow range would keep its first value to the end.
        let parts = left as i128 + 1;
        let longest = (spare.saturating_mul(2).saturating_add(self.dice.between(0, parts - 1))
            / parts)
            .min(spare);
        let step = self.flavours[var].pick(&mut self.dice, (0, longest));
        if order == Order::Rising { low + step } else { high - step }
    }

    /// A string that `draw` makes, which continues the variable's series if it has one.
    pub(super) fn next_text(
        &mut self,
        var: Var,
        rule: &str,
        draw: impl Fn(&mut Self) -> Generated<Vec<u8>>,
    ) -> Generated<Value> {
        let text = match self.columns[var].take() {
            None => Value::Text(draw(self)?),
            Some(mut column) => {
                let text = self.text_in_series(var, &mut column, rule, draw);
                column.current = text.as_ref().ok().cloned();
                self.columns[var] = Some(column);
                text?
            }
        };
        self.spec.set_text(&mut self.scope, var, text.text());
        Ok(text)
    }

    fn text_in_series(
        &mut self,
        var: Var,
        column: &mut Column,
        rule: &str,
        draw: impl Fn(&mut Self) -> Generated<Vec<u8>>,
    ) -> Generated<Value> {
        let series = column.earlier.series;
        let draw_new = |generator: &mut Self, earlier: &Earlier| {
            generator.until_new(earlier.taken(), rule, |generator| {
                let text = Value::Text(draw(generator)?);
                generator.spec.set_text(&mut generator.scope, var, text.text());
                // A sorted string is drawn before its record, where no retry could replace it.
                let mut conditions = generator.spec.variables[var].own_conditions.iter();
                let fits = conditions.all(|condition| condition.holds(&generator.scope));
                Ok((fits && earlier.objection(&text).is_none()).then_some(text))
            })
        };
        let no_room = || unmet(rule, "there are too few different strings");
        if column.has_all_strings && column.queue.is_empty() {
            return Err(no_room());
        }
        if series.order == Order::Any {
            return draw_new(self, &column.earlier).inspect_err(|_| column.has_all_strings = true);
        }

        if column.queue.is_empty() {
            // If they run out, the repeat fails after the last, and so learns how many there are.
            column.has_all_strings = true;
            let mut drawn = Earlier::new(Series { order: Order::Any, ..series });
            let mut bytes = 0;
            while column.queue.len() < column.left
                && let Ok(text) = draw_new(self, &drawn)
            {
                bytes += text.text().len() + 1;
                self.require_room(bytes, rule)?;
                drawn.add(text.clone());
                column.queue.push(text);
            }
            self.wasted += bytes;
            series.order.sort(&mut column.queue);
            column.queue.reverse();
        }
        column.queue.last().cloned().ok_or_else(no_room)
    }
}
