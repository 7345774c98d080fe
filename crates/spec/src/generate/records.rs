//! Generating the records of a `repeat`, a `tree` or a `graph`.

use super::series::{Column, Seen};
use super::{Generated, Generator, MAX_BYTES, graph, unmet};
use crate::model::{Block, Repeat, extreme_term};

const ATTEMPTS_FOR_RECORD: u32 = 60;

/// What the records still have of one sum.
struct Budget {
    limit: i128,
    left: i128,
    /// What each record needs.
    least: i128,
}

impl Budget {
    /// What a record may take so that the `later` ones can follow.
    fn most(&self, later: i128) -> i128 {
        self.left.saturating_sub(self.least.saturating_mul(later))
    }
}

/// The choices that hold for all records of one repeat.
struct Run<'a> {
    repeat: &'a Repeat,
    count: usize,
    edges: Vec<(usize, usize)>,
    budgets: Vec<Budget>,
    favourite: usize,
    favourite_percent: usize,
}

impl Generator<'_> {
    /// Many records share the size between them.
    pub(super) fn size_shared_by(&self, count: usize) -> i128 {
        self.size.min((3 * self.size / count.max(1) as i128).max(3))
    }

    pub(super) fn repeat(&mut self, repeat: &Repeat, rule: &str) -> Generated {
        let count = self.count(&repeat.count, repeat.bodies[0].len().max(2), rule)?;
        let edges = match &repeat.graph {
            Some(graph) => {
                let nodes = self.count(&graph.nodes, 0, rule)?;
                self.require_room(count * 2 * (nodes.max(1).ilog10() as usize + 1), rule)?;
                graph::edges(&mut self.dice, graph, nodes, count)
                    .ok_or_else(|| unmet(rule, "no graph has that many nodes and edges"))?
            }
            None => Vec::new(),
        };

        let mut budgets = Vec::new();
        for sum in &repeat.sums {
            let left = sum
                .limit
                .evaluate(&self.scope)
                .ok_or_else(|| unmet(&sum.rule, "the bound overflows"))?;
            let least = extreme_term(&repeat.bodies[0], &sum.term, &self.scope, false).unwrap_or(0);
            budgets.push(Budget { limit: left, left, least });
            for (var, _) in sum.term.uses() {
                self.is_summed[var] = self.fills_sums;
            }
        }

        let favourite = self.dice.below(repeat.bodies.len());
        let favourite_percent = self.dice.pick(&[0, 0, 50, 90]);
        let mut run = Run { repeat, count, edges, budgets, favourite, favourite_percent };
        for var in repeat.fields() {
            self.columns[var] =
                self.spec.variables[var].series.map(|series| Column::new(series, count));
        }

        let outer_size = self.size;
        self.size = self.size_shared_by(count);
        self.depth += 1;
        let outcome = self.records(&mut run, rule);
        self.depth -= 1;
        self.size = outer_size;
        for budget in run.budgets.iter().filter(|budget| self.depth == 0 && budget.limit > 0) {
            self.least_fill = self.least_fill.min(1.0 - budget.left as f64 / budget.limit as f64);
        }
        outcome
    }

    fn records(&mut self, run: &mut Run, rule: &str) -> Generated {
        let repeat = run.repeat;
        let start = self.out.bytes.len();
        let in_series: Vec<_> =
            repeat.fields().filter(|&var| self.columns[var].is_some()).collect();
        let mut seen = Seen::new(repeat);
        for index in 0..run.count {
            self.scope.set_index(repeat.index, index);
            let write = |generator: &mut Self| {
                generator.retry(ATTEMPTS_FOR_RECORD, |generator, attempt| {
                    for &var in &in_series {
                        generator.columns[var].iter_mut().for_each(Column::start_record);
                    }
                    generator.record(run, index, attempt)
                })
            };
            let written = if repeat.distinct || !repeat.keys.is_empty() {
                self.new_record(repeat, &mut seen, rule, write)
            } else {
                write(self)
            };
            written.inspect_err(|_| self.note_capacity(&repeat.count, index))?;
            for &var in &in_series {
                self.columns[var].iter_mut().for_each(Column::finish_record);
            }

            for (sum, budget) in repeat.sums.iter().zip(&mut run.budgets) {
                budget.left =
                    budget.left.saturating_sub(sum.term.evaluate(&self.scope).unwrap_or(0));
            }

            // Refuse as soon as it is plain where this is heading.
            let written = self.out.bytes.len() - start;
            let is_steady = self.largest && written > MAX_BYTES / 64;
            let to_come = (written / (index + 1)).saturating_mul(run.count - index - 1);
            self.require_room(if is_steady { to_come / 2 } else { 0 }, rule)?;
            if written == 0 && index > 10_000 {
                return Err(unmet(rule, "it repeats nothing"));
            }
        }
        self.wasted += if self.out.bytes.len() == start { run.count } else { 0 };
        if self.is_spent() { Err(unmet(rule, "it repeats nothing")) } else { Ok(()) }
    }

    fn record(&mut self, run: &Run, index: usize, attempt: u32) -> Generated {
        let repeat = run.repeat;
        let later = (run.count - index - 1) as i128;
        for (sum, budget) in repeat.sums.iter().zip(&run.budgets) {
            // The largest input shares evenly.
            let is_even = self.largest && attempt < 3;
            let share =
                if is_even { (budget.left / (later + 1)).max(budget.least) } else { i128::MAX };
            self.scope.set(sum.allowance, budget.most(later).min(share));
        }

        let body = self.choose_body(run);
        match repeat.graph.as_ref().zip(run.edges.get(index)) {
            None => self.items(body)?,
            Some((graph, &(from, to))) => {
                self.items(&body[..graph.ends_at])?;
                for (item, end) in body[graph.ends_at..].iter().zip([from, to]) {
                    let node = graph.first + end as i128;
                    item.kind.scalar().into_iter().for_each(|(var, _)| self.scope.set(var, node));
                    self.out.number(node, 0);
                }
                self.items(&body[graph.ends_at + 2..])?;
            }
        }

        for (sum, budget) in repeat.sums.iter().zip(&run.budgets) {
            if sum.term.evaluate(&self.scope).is_none_or(|term| term > budget.most(later)) {
                return Err(unmet(&sum.rule, "the cases do not fit the sum"));
            }
        }
        Ok(())
    }

    fn choose_body<'r>(&mut self, run: &Run<'r>) -> &'r Block {
        let Repeat { bodies, preconditions, .. } = run.repeat;
        let wanted = if self.dice.chance(run.favourite_percent) {
            run.favourite
        } else {
            self.dice.below(bodies.len())
        };
        let can_follow = |body: &usize| {
            preconditions[*body].iter().all(|condition| condition.holds(&self.scope))
        };
        if !self.constructs || bodies.len() == 1 || can_follow(&wanted) {
            return &bodies[wanted];
        }
        let possible: Vec<_> = (0..bodies.len()).filter(can_follow).collect();
        &bodies[if possible.is_empty() { wanted } else { self.dice.pick(&possible) }]
    }
}
