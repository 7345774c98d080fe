//! Repeating a small input's lists until they are as long as they may be. What held within it, such
//! as a name that is defined before its use, then holds at the largest size, where chance would never give it.

use std::collections::HashMap;

use whorl_spec::Spec;
use whorl_spec::case::{Record, Value};
use whorl_spec::expression::Expr;
use whorl_spec::model::{Kind, Repeat};

use super::fields::Fields;

/// In all the records of one list.
const MOST_VALUES: usize = 4 << 20;
/// A string of few letters, or a long one, is a pattern and no name.
const LEAST_LETTERS_OF_NAME: usize = 10;
const LONGEST_NAME: usize = 50;
const USUAL_NAME: usize = 8;

/// Each list ends as that of `ending` does. `None` if there is no list with a stated count.
pub(super) fn enlarge(
    spec: &Spec,
    fields: &Fields,
    case: &mut Record,
    ending: &Record,
) -> Option<()> {
    let most_of = |count: &Expr| {
        let field = fields.sizes().find(|field| *count == Expr::value_of(field.var))?;
        usize::try_from(field.range.1).ok().filter(|most| *most <= MOST_VALUES)
    };
    let mut counts = Vec::new();
    for ((item, value), last) in spec.block.iter().zip(&mut case.values).zip(&ending.values) {
        match (&item.kind, value, last) {
            (Kind::Array(array), Value::Numbers(numbers), Value::Numbers(last)) => {
                let Some(most) = most_of(&array.length) else { continue };
                *numbers = repeated(numbers, last, most, |_| {})?;
                counts.push((&array.length, most));
            }
            (Kind::Repeat(repeat), Value::Records(records), Value::Records(last)) => {
                let Some(most) = most_of(&repeat.count) else { continue };
                let mut values = 0;
                for record in records.iter_mut() {
                    record.visit(&repeat.bodies[record.body], &mut |_, value| {
                        values += size_of(value)
                    });
                }
                (values * most <= MOST_VALUES * records.len()).then_some(())?;
                let mut names = 0;
                *records =
                    repeated(records, last, most, |copy| rename(spec, repeat, copy, &mut names))?;
                counts.push((&repeat.count, most));
            }
            _ => {}
        }
    }
    counts.iter().for_each(|(count, most)| case.restate(&spec.block, count, *most as i128));
    (!counts.is_empty()).then_some(())
}

fn size_of(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len().div_ceil(USUAL_NAME),
        Value::Rows(rows) => rows.iter().map(Vec::len).sum(),
        _ => value.numbers().len(),
    }
}

fn repeated<T: Clone>(
    part: &[T],
    last: &[T],
    length: usize,
    mut vary: impl FnMut(&mut [T]),
) -> Option<Vec<T>> {
    if part.is_empty() {
        return None;
    }
    let before_last = length.checked_sub(last.len())?;
    let mut all = Vec::from_iter(part.iter().cycle().take(before_last).cloned());
    all.extend_from_slice(last);
    let (copies, last) = all.split_at_mut(before_last);
    copies.chunks_mut(part.len()).chain([last]).for_each(&mut vary);
    Some(all)
}

/// Gives one copy names of its own, of which `used` are taken. Equal ones stay equal.
fn rename(spec: &Spec, repeat: &Repeat, copy: &mut [Record], used: &mut usize) {
    let mut numbers = HashMap::new();
    let scope = spec.scope();
    for record in copy {
        record.visit(&repeat.bodies[record.body], &mut |kind, value| {
            let (Kind::Text(_, alphabet, bounds), Value::Text(name)) = (kind, value) else {
                return;
            };
            let (Some(least), Some(most)) = (bounds.low.count(&scope), bounds.high.count(&scope))
            else {
                return;
            };
            if alphabet.len() < LEAST_LETTERS_OF_NAME
                || most > LONGEST_NAME
                || !bounds.high.uses().is_empty()
            {
                return;
            }
            let next = *used + numbers.len();
            let mut number = *numbers.entry(std::mem::take(name)).or_insert(next);
            for _ in 0..most.min(USUAL_NAME).max(least) {
                name.push(alphabet[number % alphabet.len()]);
                number /= alphabet.len();
            }
        });
    }
    *used += numbers.len();
}
