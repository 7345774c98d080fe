//! Meeting `require sum(a) == s` and `require count(a, 0) <= k` by changing the elements.

use crate::expression::{Aspect, Expr, Operator, Query, Scope, Var};
use crate::model::Quota;
use crate::model::{Array, Content};

impl Quota {
    /// With the array or string that it is about, if the bound is known by the time that is made.
    pub fn of(condition: &Expr) -> Option<(Var, Self)> {
        let Expr::Binary(operator @ (Operator::AtMost | Operator::Less), left, right) = condition
        else {
            return None;
        };

        let gap = i128::from(*operator == Operator::Less);
        [(left, right, true), (right, left, false)].into_iter().find_map(
            |(total, bound, is_upper)| {
                let (var, counted) = match &**total {
                    Expr::Of(var, Aspect::Sum) => (*var, None),
                    Expr::Elements(var, Query::Count, value) => (*var, Some((**value).clone())),
                    _ => return None,
                };
                let uses: Vec<_> = counted.iter().chain([&**bound]).flat_map(Expr::uses).collect();
                let is_known =
                    uses.into_iter().all(|used| used.0 < var || used == (var, Aspect::Value));
                let bound = match (gap, is_upper) {
                    (0, _) => (**bound).clone(),
                    (_, true) => (**bound).clone().plus(-gap),
                    (_, false) => (**bound).clone().plus(gap),
                };
                is_known.then_some((var, Self { counted, bound, is_upper }))
            },
        )
    }

    /// How far `total` must move, which is 0 if the quota is met.
    fn shortfall(&self, total: i128, scope: &Scope) -> Option<i128> {
        let difference = self.bound.evaluate(scope)?.checked_sub(total)?;
        Some(if self.is_upper { difference.min(0) } else { difference.max(0) })
    }
}

/// Changes as few elements as the counts need, taking them in the order of `places`. One that must
/// go is replaced by the first of `fillers` that no quota counts.
pub fn meet_counts(
    quotas: &[Quota],
    values: &mut [i128],
    places: &[usize],
    fillers: &[i128],
    scope: &Scope,
) -> Option<()> {
    let mut settled = Vec::new();
    let value_of = |quota: &Quota| quota.counted.as_ref()?.evaluate(scope);
    let all_counted: Vec<_> = quotas.iter().filter_map(value_of).collect();
    for (quota, counted) in quotas.iter().filter_map(|quota| Some((quota, value_of(quota)?))) {
        let count = values.iter().filter(|&&value| value == counted).count();
        let mut missing = quota.shortfall(count as i128, scope)?;
        let free = fillers.iter().find(|filler| !all_counted.contains(filler));
        let filler = free.or_else(|| fillers.iter().find(|&&filler| filler != counted));
        for &place in places {
            if missing > 0 && values[place] != counted && !settled.contains(&values[place]) {
                values[place] = counted;
                missing -= 1;
            } else if missing < 0 && values[place] == counted {
                values[place] = *filler?;
                missing += 1;
            }
        }
        settled.push(counted);
    }
    Some(())
}

/// Moves all elements towards one end of their range, each by its share, until the sum fits. Their
/// order by size is kept, and so is their being distinct.
pub fn meet_sums(
    quotas: &[Quota],
    array: &Array,
    values: &mut [i128],
    (low, high): (i128, i128),
    scope: &Scope,
) -> Option<()> {
    for quota in quotas.iter().filter(|quota| quota.counted.is_none()) {
        let shortfall = quota.shortfall(checked_sum(values.iter().copied())?, scope)?;
        if shortfall == 0 {
            continue;
        }
        // Those nearest to that end come first.
        let mut places: Vec<_> = (0..values.len()).collect();
        places.sort_by_key(|&place| values[place]);
        if shortfall > 0 {
            places.reverse();
        }
        let end = if shortfall > 0 { high } else { low };
        let gap = i128::from(array.content == Content::Distinct);
        let room_of = |(rank, &place): (i128, &usize)| {
            Some((end.checked_sub(values[place])?.checked_abs()? - gap * rank).max(0))
        };
        let rooms: Vec<_> = (0..).zip(&places).map(room_of).collect::<Option<_>>()?;
        for (&place, step) in places.iter().zip(share(shortfall.checked_abs()?, &rooms)?) {
            values[place] += step * shortfall.signum();
        }
    }
    Some(())
}

/// Splits `amount` in proportion to `rooms`, and gives what is left to the first that have room.
fn share(amount: i128, rooms: &[i128]) -> Option<Vec<i128>> {
    let total = checked_sum(rooms.iter().copied())?;
    if total < amount {
        return None;
    }

    let part = |&room: &i128| {
        room.checked_mul(amount)
            .map_or_else(|| room / (total / amount + 1), |product| product / total)
    };
    let mut steps: Vec<_> = rooms.iter().map(part).collect();
    let mut left = amount - steps.iter().sum::<i128>();
    for most in [1, i128::MAX] {
        for (step, room) in steps.iter_mut().zip(rooms) {
            let more = left.min(room - *step).min(most);
            *step += more;
            left -= more;
        }
    }
    Some(steps)
}

fn checked_sum(mut values: impl Iterator<Item = i128>) -> Option<i128> {
    values.try_fold(0, i128::checked_add)
}

/// A string as the numbers that expressions and quotas see.
pub fn codes(text: &[u8]) -> Vec<i128> {
    text.iter().copied().map(i128::from).collect()
}

pub fn characters(codes: &[i128]) -> Vec<u8> {
    codes.iter().map(|&code| code as u8).collect()
}
