//! Which numbers of a range a field may take.

use crate::expression::{Expr, Scope};

/// How far around a wanted value another is sought, as for `n % 2 == 0`.
const NEIGHBOURS: i128 = 32;
/// No two neighbouring primes below 2⁶⁴ are further apart.
const WIDEST_PRIME_GAP: i128 = 1550;

#[derive(Debug, Clone, Default)]
pub struct Sieve {
    pub prime: bool,
    pub except: Vec<Expr>,
    /// Unless it is empty, the only values.
    pub only: Vec<i128>,
}

impl Sieve {
    pub fn is_empty(&self) -> bool {
        !self.prime && self.except.is_empty() && self.only.is_empty()
    }

    pub fn objection(&self, number: i128, scope: &Scope) -> Option<&'static str> {
        if !self.only.is_empty() && !self.only.contains(&number) {
            Some("is none of the listed values")
        } else if self.except.iter().any(|excluded| excluded.evaluate(scope) == Some(number)) {
            Some("is the value that is excepted")
        } else if self.prime && number > u64::MAX.into() {
            Some("is too large to be tested as a prime")
        } else if self.prime && !u64::try_from(number).is_ok_and(primal_check::miller_rabin) {
            Some("is not a prime")
        } else {
            None
        }
    }

    /// The values of a range that are worth trying in place of `wanted`, nearest first.
    pub fn candidates(
        &self,
        wanted: i128,
        (low, high): (i128, i128),
    ) -> impl Iterator<Item = i128> + use<> {
        let mut listed = self.only.clone();
        listed.sort_by_key(|value| value.abs_diff(wanted));
        let steps = match (listed.is_empty(), self.prime) {
            (false, _) => 0,
            (true, true) => WIDEST_PRIME_GAP + 1,
            (true, false) => NEIGHBOURS + 1,
        };
        let nearby = (0..steps)
            .flat_map(move |step| [wanted.saturating_sub(step), wanted.saturating_add(step)]);
        listed.into_iter().chain(nearby).filter(move |value| (low..=high).contains(value))
    }
}
