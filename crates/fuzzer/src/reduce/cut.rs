//! Deleting a range of indices from all that shares a count.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use whorl_spec::Spec;
use whorl_spec::case::{Record, Value};
use whorl_spec::expression::{Expr, Var};
use whorl_spec::model::{Array, Block, Bounds, Content, Graph, Kind};

pub(super) struct Cut<'a> {
    pub spec: &'a Spec,
    pub var: Var,
    /// From 0.
    pub range: Range<usize>,
    /// Whether values bounded by the count are indices that move with their elements, and deleted
    /// nodes merge into a neighbour. Otherwise values stay, and such nodes lose their edges.
    pub follows: bool,
}

/// Where deleted nodes went, by their indices from 0.
type Merges = HashMap<i128, i128>;

impl Cut<'_> {
    pub(super) fn apply(&self, record: &mut Record, block: &Block) {
        self.apply_within(record, block, &mut Merges::new());
    }

    fn apply_within(&self, record: &mut Record, block: &Block, merges: &mut Merges) {
        // Earlier numbers that state how many edges there are, or what an array adds up to.
        let mut restated = Vec::new();
        for (item, value) in block.iter().zip(&mut record.values) {
            match (&item.kind, value) {
                (Kind::Number(var, _) | Kind::Tally(var, _), Value::Number(count))
                    if *var == self.var =>
                {
                    *count -= self.range.len() as i128
                }
                (Kind::Number(_, bounds), Value::Number(number)) => {
                    self.follow(std::slice::from_mut(number), bounds, merges)
                }
                (Kind::Text(var, ..) | Kind::Pattern(var, _), Value::Text(text))
                    if *var == self.var =>
                {
                    self.remove(text, &Expr::value_of(*var))
                }
                (Kind::Text(_, _, bounds), Value::Text(text)) if bounds.low == bounds.high => {
                    self.remove(text, &bounds.low)
                }
                (Kind::Array(array), Value::Numbers(numbers)) => {
                    self.cut_array(array, numbers, merges);
                    // Otherwise the repair gives the lost part of a sum to the other elements.
                    if self.follows {
                        let sum =
                            numbers.iter().fold(0i128, |sum, &number| sum.saturating_add(number));
                        let quotas = self.spec.variables[array.var].quotas.iter();
                        let lower_bounds =
                            quotas.filter(|quota| quota.counted.is_none() && !quota.is_upper);
                        restated.extend(lower_bounds.map(|quota| (&quota.bound, sum)));
                    }
                }
                (Kind::Grid(grid), Value::Rows(rows)) => {
                    self.remove(rows, &grid.height);
                    rows.iter_mut().for_each(|row| self.remove(row, &grid.width));
                }
                (Kind::Repeat(repeat), Value::Records(records)) => match &repeat.graph {
                    Some(graph) if graph.nodes == Expr::value_of(self.var) => {
                        self.cut_nodes(graph, records, merges);
                        restated.push((&repeat.count, records.len() as i128));
                    }
                    _ => {
                        self.remove(records, &repeat.count);
                        records.iter_mut().for_each(|record| {
                            self.apply_within(record, &repeat.bodies[record.body], merges)
                        });
                    }
                },
                (
                    Kind::EndOfLine
                    | Kind::Literal(_)
                    | Kind::Require(_)
                    | Kind::Let(..)
                    | Kind::Word(_),
                    _,
                )
                | (Kind::Number(..) | Kind::Tally(..) | Kind::Text(..) | Kind::Pattern(..), _)
                | (Kind::Array(_) | Kind::Grid(_) | Kind::Repeat(_), _) => {}
            }
        }

        for (stated, number) in restated {
            if *stated != Expr::value_of(self.var) {
                record.restate(block, stated, number);
            }
        }
    }

    /// Where a length is not a straight line in the count, the repair drops the last elements.
    fn remove<T>(&self, items: &mut Vec<T>, length: &Expr) {
        if let Some((slope, offset)) =
            length.mentions(self.var).then(|| length.line_in(self.var)).flatten()
        {
            let removed = self.range.len().saturating_mul(slope).min(items.len());
            // With n − 1 elements, the first index has none.
            let start =
                (self.range.start.saturating_mul(slope) as i128).saturating_add(offset.min(0));
            let start = start.clamp(0, (items.len() - removed) as i128) as usize;
            items.drain(start..start + removed);
        }
    }

    fn is_deleted(&self, index: i128) -> bool {
        (self.range.start as i128..self.range.end as i128).contains(&index)
    }

    fn new_index(&self, index: i128, merges: &Merges) -> i128 {
        match merges.get(&index).copied().unwrap_or(index) {
            index if index >= self.range.end as i128 => index - self.range.len() as i128,
            index if self.is_deleted(index) => (self.range.start as i128 - 1).max(0),
            index => index,
        }
    }

    fn follow(&self, numbers: &mut [i128], bounds: &Bounds, merges: &Merges) {
        // `1..n` counts from 1, and `0..n-1` from 0.
        if let Some((1, offset @ -1..=0)) = (self.follows && bounds.high.mentions(self.var))
            .then(|| bounds.high.line_in(self.var))
            .flatten()
        {
            let first = offset + 1;
            numbers
                .iter_mut()
                .filter(|number| **number >= first)
                .for_each(|number| *number = self.new_index(*number - first, merges) + first);
        }
    }

    fn cut_array(&self, array: &Array, numbers: &mut Vec<i128>, merges: &mut Merges) {
        if let (Content::Parents, &Expr::Constant(first), true) =
            (array.content, &array.bounds.low, array.length.mentions(self.var))
        {
            for (node, parent) in (1..).zip(numbers.iter_mut()) {
                let ancestor = merges.get(&(*parent - first)).copied().unwrap_or(*parent - first);
                if self.is_deleted(node) {
                    merges.insert(node, ancestor);
                }
                *parent = self.new_index(ancestor, merges) + first;
            }
        } else if array.content != Content::Permutation {
            self.follow(numbers, &array.bounds, merges);
        }
        self.remove(numbers, &array.length);
    }

    fn cut_nodes(&self, graph: &Graph, edges: &mut Vec<Record>, merges: &mut Merges) {
        let indices = |edge: &Record| {
            let (from, to) = edge.ends(graph);
            (from - graph.first, to - graph.first)
        };
        if self.follows {
            self.merge_into_neighbours(edges.iter().map(indices), merges);
        }

        let mut seen = HashSet::new();
        edges.retain_mut(|edge| {
            let (from, to) = indices(edge);
            let is_lost = |node| self.is_deleted(node) && !merges.contains_key(&node);
            let ends = (self.new_index(from, merges), self.new_index(to, merges));
            edge.set_ends(graph, (ends.0 + graph.first, ends.1 + graph.first));
            let is_contracted = ends.0 == ends.1 && from != to;
            !(is_lost(from) || is_lost(to) || is_contracted)
                && (!graph.no_repeats || seen.insert(graph.identity(ends.0, ends.1)))
        });
    }

    /// Contracting along edges keeps a tree a tree, and a graph connected.
    fn merge_into_neighbours(
        &self,
        edges: impl Iterator<Item = (i128, i128)>,
        merges: &mut Merges,
    ) {
        let mut within: HashMap<i128, Vec<i128>> = HashMap::new();
        let mut reached = VecDeque::new();
        for (from, to) in edges
            .flat_map(|(from, to)| [(from, to), (to, from)])
            .filter(|edge| self.is_deleted(edge.1))
        {
            if self.is_deleted(from) {
                within.entry(from).or_default().push(to);
            } else {
                reached.push_back((to, from));
            }
        }

        merges.clear();
        while let Some((node, survivor)) = reached.pop_front() {
            merges.entry(node).or_insert_with(|| {
                reached.extend(
                    within.remove(&node).into_iter().flatten().map(|next| (next, survivor)),
                );
                survivor
            });
        }
    }
}
