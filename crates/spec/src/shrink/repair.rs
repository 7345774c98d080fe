//! Bringing an edited case back within its bounds, without ever adding to it.

use std::collections::HashSet;

use crate::case::{Record, Value};
use crate::expression::Scope;
use crate::model::{Array, Block, Content, Grid, Kind};

/// `None` if values would have to be made up. Success does not make the case valid.
pub(super) fn repair(record: &mut Record, block: &Block, scope: &mut Scope) -> Option<()> {
    for (item, value) in block.iter().zip(&mut record.values) {
        match (&item.kind, value) {
            (Kind::Number(var, bounds), Value::Number(number)) => {
                let (low, high) = bounds.evaluate(scope)?;
                *number = (*number).clamp(low, high);
                scope.set(*var, *number);
            }
            (Kind::Word(words), Value::Number(index)) => {
                *index = (*index).clamp(0, words.len() as i128 - 1)
            }
            (Kind::Text(var, _, bounds), Value::Text(text)) => {
                text.truncate(bounds.evaluate(scope)?.1.try_into().unwrap_or(usize::MAX));
                scope.set(*var, text.len() as i128);
            }
            (Kind::Array(array), Value::Numbers(numbers)) => {
                shorten(numbers, array.length.count(scope)?)?;
                if !numbers.is_empty() {
                    repair_array(array, numbers, array.bounds.evaluate(scope)?);
                }
                scope.set_array(array.var, numbers);
            }
            (Kind::Grid(grid), Value::Rows(rows)) => repair_grid(grid, rows, scope)?,
            (Kind::Repeat(repeat), Value::Records(records)) => {
                shorten(records, repeat.count.count(scope)?)?;
                for record in records {
                    if let (Some(graph), (from, to)) = (&repeat.graph, record.ends())
                        && graph.ordered
                    {
                        record.set_ends((from.min(to), from.max(to)));
                    }
                    repair(record, &repeat.bodies[record.body], scope)?;
                }
            }
            _ => {}
        }
    }
    Some(())
}

fn shorten<T>(items: &mut Vec<T>, length: usize) -> Option<()> {
    (items.len() >= length).then(|| items.truncate(length))
}

fn repair_array(array: &Array, numbers: &mut [i128], (low, high): (i128, i128)) {
    match array.content {
        Content::Any => numbers.iter_mut().for_each(|number| *number = (*number).clamp(low, high)),
        Content::Parents => (low..)
            .zip(&mut *numbers)
            .for_each(|(high, number)| *number = (*number).clamp(low, high)),
        Content::Permutation => {
            let mut by_value: Vec<_> = (0..numbers.len()).collect();
            by_value.sort_by_key(|&index| numbers[index]);
            (low..).zip(by_value).for_each(|(rank, index)| numbers[index] = rank);
        }
        Content::Distinct => {
            // A repeated value gives way to the free one nearest to zero, or to the top.
            let origin = 0.clamp(low, high);
            let (mut upward, mut downward) = (origin..=high, (low..=high).rev());
            let mut taken = HashSet::new();
            for number in &mut *numbers {
                let wanted = (*number).clamp(low, high);
                let mut is_free = |value: &i128| taken.insert(*value);
                let free = Some(wanted)
                    .filter(&mut is_free)
                    .or_else(|| (wanted < high).then(|| upward.find(&mut is_free))?);
                *number = free.or_else(|| downward.find(is_free)).unwrap_or(wanted);
            }
        }
    }
    array.order.sort(numbers);
}

/// A character that must be there once, and was cut away, goes to the last ordinary cell.
fn repair_grid(grid: &Grid, rows: &mut Vec<Vec<u8>>, scope: &Scope) -> Option<()> {
    let width = grid.width.count(scope)?;
    shorten(rows, grid.height.count(scope)?)?;
    rows.iter_mut().try_for_each(|row| shorten(row, width))?;
    for special in &grid.once {
        if !rows.iter().any(|row| row.contains(special)) {
            *rows.iter_mut().flatten().rfind(|cell| !grid.once.contains(cell))? = *special;
        }
    }
    Some(())
}
