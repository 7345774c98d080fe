//! Generating arrays, strings and grids.

use super::series::Column;
use super::values::{self, Flavour, near_zero};
use super::{Generated, Generator, unmet};
use crate::expression::{Expr, Var};
use crate::model::Series;
use crate::model::{Array, Bounds, Content, Grid, Order};
use crate::pattern::{Drawing, Pattern};
use crate::quota;

const DRAWS_FOR_PATTERN: usize = 20;
/// Values for each element. Up to 10⁸, about one number in 18 is a prime.
const DENSE_RANGE: u128 = 24;

impl Generator<'_> {
    /// How many different characters are likely.
    fn variety(&self) -> usize {
        self.reach(0).min(128) as usize + 1
    }

    fn text(&mut self, alphabet: &[u8], length: usize) -> Vec<u8> {
        let variety = self.variety();
        if self.collisions == 0 {
            return values::text(&mut self.dice, alphabet, length, variety);
        }
        (0..length).map(|_| self.dice.pick(&alphabet[..variety.min(alphabet.len())])).collect()
    }

    pub(super) fn string(
        &mut self,
        var: Var,
        alphabet: &[u8],
        bounds: &Bounds,
        rule: &str,
    ) -> Generated<Vec<u8>> {
        let length = self.choose_scalar(var, bounds, None, rule)?;
        let length = self.count(&Expr::Constant(length), 1, rule)?;
        let mut text = self.text(alphabet, length);
        if self.spec.variables[var].is_balanced {
            crate::balance(&mut text);
            if length % 2 == 1 {
                return Err(unmet(rule, "its length is odd"));
            }
        }
        if self.spec.variables[var].quotas.is_empty() {
            return Ok(text);
        }
        let mut codes = quota::codes(&text);
        self.meet_counts(var, &mut codes, &quota::codes(alphabet), rule)?;
        Ok(quota::characters(&codes))
    }

    pub(super) fn matching(&mut self, pattern: &Pattern, rule: &str) -> Generated<Vec<u8>> {
        let size = self.size.saturating_add(self.collisions.into()).try_into().unwrap_or(u32::MAX);
        let longest = self.largest && self.collisions == 0 && self.failed_attempts == 0;
        let variety = if self.dice.chance(50) { usize::MAX } else { self.variety() };
        let mut draws = (0..DRAWS_FOR_PATTERN)
            .map(|_| pattern.draw(&mut self.dice, Drawing { size, longest, variety }));
        draws
            .find(|text| pattern.matches(text))
            .ok_or_else(|| unmet(rule, "no text was found that matches"))
    }

    pub(super) fn array(&mut self, array: &Array, rule: &str) -> Generated {
        let decimals = self.spec.variables[array.var].decimals;
        let length = self.count(&array.length, 2, rule)?;
        let numbers = if array.has_one_range(&self.spec.variables) {
            self.numbers_of_one_range(array, length, rule)?
        } else {
            self.numbers_one_by_one(array, length, rule)?
        };
        numbers.iter().for_each(|&number| self.out.number(number, decimals));
        self.spec.set_array(&mut self.scope, array.var, &numbers);
        Ok(())
    }

    fn numbers_of_one_range(
        &mut self,
        array: &Array,
        length: usize,
        rule: &str,
    ) -> Generated<Vec<i128>> {
        let variable = &self.spec.variables[array.var];
        let ends =
            (array.bounds.low.evaluate(&self.scope), array.bounds.high.evaluate(&self.scope));
        let (Some(low), Some(high)) = ends else { return Err(unmet(rule, "a bound overflows")) };
        if length == 0 {
            return Ok(Vec::new());
        }

        let needed = if array.content == Content::Any { 1 } else { length };
        if low > high || high.abs_diff(low) < needed as u128 - 1 {
            return Err(unmet(rule, "the range has too few values"));
        }

        let reach = if variable.holds_sizes {
            self.size_shared_by(length)
        } else if self.failed_attempts > 0 && self.dice.chance(50) {
            // After a failed `require`, such as one on the sum, other magnitudes get their turn.
            1 << self.dice.below(40)
        } else {
            self.reach(variable.decimals)
        };
        let range = near_zero((low, high), reach.saturating_add(needed as i128 - 1));
        let digits = range.0.unsigned_abs().max(range.1.unsigned_abs()).max(1).ilog10() as usize;
        self.require_room(length * (digits + 2), rule)?;

        let mut numbers = values::array(&mut self.dice, length, range, array.content, array.order);
        if self.constructs
            && !variable.quotas.is_empty()
            && matches!(array.content, Content::Any | Content::Distinct)
        {
            self.scope.set(array.var, length as i128);
            self.meet_counts(array.var, &mut numbers, &[low, high, low.midpoint(high)], rule)?;
            quota::meet_sums(&variable.quotas, array, &mut numbers, (low, high), &self.scope)
                .ok_or_else(|| unmet(rule, "its values cannot have the required sum"))?;
            array.order.sort(&mut numbers);
        }
        Ok(numbers)
    }

    fn numbers_one_by_one(
        &mut self,
        array: &Array,
        length: usize,
        rule: &str,
    ) -> Generated<Vec<i128>> {
        self.flavours[array.var] = Flavour::roll(&mut self.dice);
        // Without an index, the order can come afterwards, which leaves no dead ends.
        let order = if array.index.is_some() { array.order } else { Order::Any };
        let mut column = Column::new(Series { order, ..array.series() }, length);
        let mut numbers = self.most_of_range(array, length, rule)?;
        let mut bytes = 0;
        for place in numbers.len()..length {
            self.scope.set_index(array.index, place);
            let number = self.choose_scalar(array.var, &array.bounds, Some(&mut column), rule);
            let number = number.inspect_err(|_| self.note_capacity(&array.length, place))?;
            bytes += number.unsigned_abs().max(1).ilog10() as usize + 2;
            self.require_room(bytes, rule)?;
            numbers.push(number);
            column.finish_record();
        }

        let variable = &self.spec.variables[array.var];
        if !variable.quotas.is_empty() {
            self.scope.set(array.var, length as i128);
            let fillers = [&variable.sieve.only[..], &numbers].concat();
            self.meet_counts(array.var, &mut numbers, &fillers, rule)?;
        }
        array.order.sort(&mut numbers);
        Ok(numbers)
    }

    /// All the elements of a distinct array, if it takes so much of its range that drawing would
    /// mostly find taken ones. Otherwise none.
    fn most_of_range(&mut self, array: &Array, length: usize, rule: &str) -> Generated<Vec<i128>> {
        let is_dense =
            |&(low, high): &(i128, i128)| high.abs_diff(low) < DENSE_RANGE * length as u128;
        let range = array.bounds.evaluate(&self.scope).filter(is_dense);
        let (Some((low, high)), None, true) = (range, array.index, array.series().distinct) else {
            return Ok(Vec::new());
        };

        let sieve = &self.spec.variables[array.var].sieve;
        let mut allowed: Vec<_> =
            (low..=high).filter(|&value| sieve.objection(value, &self.scope).is_none()).collect();
        self.wasted += high.abs_diff(low) as usize;
        if allowed.len() < length {
            self.note_capacity(&array.length, allowed.len());
            return Err(unmet(rule, "the range has too few values"));
        }

        self.dice.shuffle(&mut allowed);
        allowed.truncate(length);
        Ok(allowed)
    }

    fn meet_counts(
        &mut self,
        var: Var,
        values: &mut [i128],
        fillers: &[i128],
        rule: &str,
    ) -> Generated {
        let mut places: Vec<_> = (0..values.len()).collect();
        self.dice.shuffle(&mut places);
        quota::meet_counts(&self.spec.variables[var].quotas, values, &places, fillers, &self.scope)
            .ok_or_else(|| unmet(rule, "it cannot have the required count"))
    }

    pub(super) fn grid(&mut self, grid: &Grid, rule: &str) -> Generated {
        let width = self.count(&grid.width, 1, rule)?;
        let height = self.count(&grid.height, width + 1, rule)?;
        let mut cells = self.text(&grid.alphabet, height * width);
        if cells.len() < grid.once.len() {
            return Err(unmet(rule, "the grid has too few cells"));
        }

        for &special in &grid.once {
            let anywhere = self.dice.below(cells.len());
            let mut place = self.dice.pick(&[0, cells.len() - 1, anywhere, anywhere, anywhere]);
            while grid.once.contains(&cells[place]) {
                place = (place + 1) % cells.len();
            }
            cells[place] = special;
        }

        for row in 0..height {
            self.out.token(&cells[row * width..][..width]);
            self.out.end_line();
        }
        Ok(())
    }
}
