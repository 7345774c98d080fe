//! Choosing one number or length so that the rest of the input can follow.

use super::series::Column;
use super::values::{Flavour, near_zero};
use super::{Generated, Generator, unmet};
use crate::expression::{Expr, Var};
use crate::model::Bounds;
use crate::model::Guard;

impl<'a> Generator<'a> {
    /// A single number, which continues its variable's series if it has one.
    pub(super) fn scalar(&mut self, var: Var, bounds: &Bounds, rule: &str) -> Generated<i128> {
        let mut column = self.columns[var].take();
        let number = self.choose_scalar(var, bounds, column.as_mut(), rule);
        self.columns[var] = column;
        number
    }

    pub(super) fn choose_scalar(
        &mut self,
        var: Var,
        bounds: &Bounds,
        column: Option<&mut Column>,
        rule: &str,
    ) -> Generated<i128> {
        let mut range = bounds
            .evaluate(&self.scope)
            .ok_or_else(|| unmet(rule, "the range is empty or overflows"))?;
        for guard in self.guards(var).filter(|guard| guard.has_edge) {
            range = self.narrow(var, &guard.condition, range);
        }

        if let Some(&cap) = self.caps.get(var) {
            range.1 = range.1.min(cap.max(range.0));
        }

        if let Some(capacity) = self.capacities[var].take().filter(|&capacity| capacity >= range.0)
        {
            range.1 = range.1.min(capacity);
            if self.largest {
                range.0 = range.1;
            }
        }

        if let Some(column) = column {
            return self.next_number(var, range, column, rule);
        }

        let is_limit = self.largest && self.depth == 0 && bounds.high.uses().is_empty();
        let wanted = if (is_limit || self.is_summed[var]) && !self.spec.variables[var].is_size {
            self.near_top(range)
        } else {
            self.choose_number(var, range)
        };
        self.fitting_near(var, wanted, range)
            .ok_or_else(|| unmet(rule, "no value lets the rest of the spec hold"))
    }

    fn guards(&self, var: Var) -> impl Iterator<Item = &'a Guard> + use<'a> {
        let constructs = self.constructs;
        self.spec.variables[var]
            .guards
            .iter()
            .filter(move |guard| constructs || !guard.serves_quota)
    }

    pub(super) fn choose_number(&mut self, var: Var, range: (i128, i128)) -> i128 {
        let variable = &self.spec.variables[var];
        if !variable.sieve.only.is_empty() {
            let last = variable.sieve.only.len() as i128 - 1;
            let flavour = if self.collisions > 0 { Flavour::Uniform } else { self.flavours[var] };
            return variable.sieve.only[flavour.pick(&mut self.dice, (0, last)) as usize];
        }

        if self.collisions > 0 {
            let grown = self.size.saturating_add(self.collisions.into());
            let reach =
                if variable.is_size { grown } else { self.reach(variable.decimals).max(grown) };
            return Flavour::Uniform.pick(&mut self.dice, near_zero(range, reach));
        }

        if variable.is_size {
            return self.choose_size(var, range);
        }

        // An index such as `l: 1..n` should reach as far as the sizes do.
        let range = near_zero(range, self.reach(variable.decimals).max(self.size));
        self.flavours[var].pick(&mut self.dice, range)
    }

    /// The value nearest to `wanted` that meets conditions such as `n % 2 == 0`. It is set.
    pub(super) fn fitting_near(
        &mut self,
        var: Var,
        wanted: i128,
        range: (i128, i128),
    ) -> Option<i128> {
        let sieve = &self.spec.variables[var].sieve;
        sieve.candidates(wanted, range).find(|&value| {
            self.scope.set(var, value);
            sieve.objection(value, &self.scope).is_none()
                && self.guards(var).all(|guard| guard.condition.holds(&self.scope))
        })
    }

    /// Cuts off the end of a range at which a condition fails.
    fn narrow(&mut self, var: Var, condition: &Expr, (low, high): (i128, i128)) -> (i128, i128) {
        let mut holds = |value| {
            self.scope.set(var, value);
            condition.holds(&self.scope)
        };
        let (mut good, mut bad) = match (holds(low), holds(high)) {
            (true, false) => (low, high),
            (false, true) => (high, low),
            _ => return (low, high),
        };
        while good.abs_diff(bad) > 1 {
            let middle = good.midpoint(bad);
            *if holds(middle) { &mut good } else { &mut bad } = middle;
        }
        if good < bad { (low, good) } else { (good, high) }
    }

    fn choose_size(&mut self, var: Var, (low, high): (i128, i128)) -> i128 {
        let variable = &self.spec.variables[var];
        if self.largest {
            // Under a sum, a few large cases and many small ones break different things.
            let few = variable.fewest_to_fill.filter(|_| self.dice.chance(60));
            return self.near_top((low, few.map_or(high, |few| few.clamp(low, high))));
        }
        let mut size = self.size << (self.failed_attempts / 16).min(8);
        if variable.counts_cases && self.dice.chance(80) {
            size = size.min(self.dice.pick(&[1, 2, 3]));
        }
        let top = high.min(low.max(1).saturating_add(size - 1)).max(low);
        if self.dice.chance(40) { top } else { self.dice.between(low, top) }
    }

    /// The top of a range, or after failed attempts something ever further below it.
    fn near_top(&mut self, (low, high): (i128, i128)) -> i128 {
        let slack = (1i128 << self.failed_attempts.min(126)) - 1;
        self.dice.between(low.max(high.saturating_sub(slack)), high)
    }
}
