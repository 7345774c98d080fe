//! Choosing one number or length so that the rest of the input can follow.

use super::values::near_zero;
use super::{Generated, Generator, unmet};
use crate::expression::{Expr, Var};
use crate::model::Bounds;

/// How far around a choice a value is sought that meets conditions such as `n % 2 == 0`.
const NEIGHBOURS: i128 = 32;

impl Generator<'_> {
    pub(super) fn scalar(&mut self, var: Var, bounds: &Bounds, rule: &str) -> Generated<i128> {
        let variable = &self.spec.variables[var];
        let mut range = bounds
            .evaluate(&self.scope)
            .ok_or_else(|| unmet(rule, "the range is empty or overflows"))?;
        for guard in variable.guards.iter().filter(|guard| guard.has_edge) {
            range = self.narrow(var, &guard.condition, range);
        }
        let wanted = if variable.is_size {
            self.choose_size(var, range)
        } else if self.largest && self.depth == 0 && bounds.high.uses().is_empty() {
            self.near_top(range)
        } else {
            // An index such as `l: 1..n` should reach as far as the sizes do.
            let range = near_zero(range, self.reach(variable.decimals).max(self.size));
            self.flavours[var].pick(&mut self.dice, range)
        };
        let nearby = (0..=NEIGHBOURS)
            .flat_map(|step| [wanted.saturating_sub(step), wanted.saturating_add(step)]);
        let fitting = nearby.filter(|value| (range.0..=range.1).contains(value)).find(|&value| {
            self.scope.set(var, value);
            variable.guards.iter().all(|guard| guard.condition.holds(&self.scope))
        });
        fitting.ok_or_else(|| unmet(rule, "no value lets the rest of the spec hold"))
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
