//! The tokens that the examples have for one field, and the series that they form.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use crate::draft::{Order, Traits};
use crate::extent::Spot;

/// One line of an instance.
#[derive(Clone)]
pub(super) struct Row {
    pub document: usize,
    pub instance: usize,
    pub tokens: Range<usize>,
}

/// One token of a field.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub document: u32,
    pub token: u32,
    pub instance: u32,
    pub row: u32,
}

impl Cell {
    pub(super) fn spot(self) -> Spot {
        Spot { document: self.document as usize, token: self.token as usize }
    }
}

/// How a field's tokens belong together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// One for each instance.
    Header,
    /// One for each row. Those of an instance form a series.
    Column,
    /// One for each row of its kind.
    Argument,
    /// Those of a row form a series.
    List,
}

/// The tokens that `pick` takes from each row's.
pub(super) fn cells(rows: &[Row], pick: impl Fn(&Range<usize>) -> Range<usize>) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.tokens.is_empty()) {
        let document = row.document as u32;
        let instance = row.instance as u32;
        cells.extend(pick(&row.tokens).map(|token| Cell {
            document,
            token: token as u32,
            instance,
            row: index as u32,
        }));
    }
    cells
}

/// The values of a field, split into its series.
pub(super) fn series<'v, T>(cells: &[Cell], values: &'v [T], role: Role) -> Vec<&'v [T]> {
    let together = |left: &Cell, right: &Cell| match role {
        Role::List => left.row == right.row,
        Role::Column => left.instance == right.instance,
        Role::Header | Role::Argument => false,
    };
    let mut rest = values;
    cells.chunk_by(together).filter_map(|group| rest.split_off(..group.len())).collect()
}

/// The order and distinctness that every series has, if one is long enough to show it.
pub(super) fn series_traits<T: Ord + Hash>(series: &[&[T]]) -> Traits {
    let pairs = || series.iter().flat_map(|values| values.windows(2));
    if pairs().filter(|pair| pair[0] != pair[1]).count() < 2 {
        return Traits::default();
    }

    let order = if pairs().all(|pair| pair[0] <= pair[1]) {
        Some(Order::Sorted)
    } else if pairs().all(|pair| pair[0] >= pair[1]) {
        Some(Order::Descending)
    } else {
        None
    };
    let is_distinct = series.iter().all(|values| are_distinct(values.iter()));
    Traits { order, is_distinct, ..Traits::default() }
}

pub(super) fn are_distinct<T: Eq + Hash>(mut values: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    values.all(|value| seen.insert(value))
}

/// How many things each of `groups` has.
pub(super) fn tally(owners: impl Iterator<Item = usize>, groups: usize) -> Vec<i64> {
    let mut counts = vec![0; groups];
    owners.for_each(|owner| counts[owner] += 1);
    counts
}
