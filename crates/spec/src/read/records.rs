//! Reading the records of a `repeat`, a `tree` or a `graph`.

use std::collections::HashSet;

use super::graph::GraphCheck;
use super::lengths::Length;
use super::tokens::Misfit;
use super::{Read, Reader};
use crate::case::{Record, Value};
use crate::model::{Block, Kind, Repeat};
use crate::series::Earlier;

impl Reader<'_> {
    /// The number of records, and those that are kept.
    pub(super) fn repeat(
        &mut self,
        repeat: &Repeat,
        length: Length,
        rule: &str,
    ) -> Read<(usize, Vec<Record>)> {
        let start = self.tokens.offset();
        let mut check = repeat.graph.as_ref().map(|graph| (graph, GraphCheck::new(graph)));
        let mut totals = vec![0i128; repeat.sums.len()];
        // A later negative term may bring a sum back.
        let mut excesses: Vec<Option<Misfit>> = repeat.sums.iter().map(|_| None).collect();
        let mut records = Vec::new();
        let mut seen = HashSet::new();
        let mut seen_of_keys = vec![HashSet::new(); repeat.keys.len()];
        for var in repeat.fields() {
            self.earlier[var] = self.spec.variables[var].series.map(Earlier::new);
        }

        let keep = self.keep;
        // Records can be compared only whole.
        self.keep |= repeat.distinct;
        let count = self.each(length, repeat.is_inline, rule, |reader, place| {
            let before = reader.tokens.offset();
            let misfit = |reason| Misfit { offset: before, reason };
            reader.scope.set_index(repeat.index, place);
            let record = reader.record(&repeat.bodies)?;
            reader.require_progress(before, rule)?;
            if let Some((graph, check)) = &mut check {
                check
                    .add(record.ends(graph))
                    .map_err(|problem| misfit(format!("this edge {problem} ({rule})")))?;
            }
            if repeat.distinct && !seen.insert(record.clone()) {
                return Err(misfit(format!("this record repeats an earlier one ({rule})")));
            }
            for (key, seen) in repeat.keys.iter().zip(&mut seen_of_keys) {
                let repeats =
                    || misfit(format!("this record repeats an earlier value ({})", key.rule));
                seen.extend(key.new_values(&reader.scope, seen).ok_or_else(repeats)?);
            }
            for ((sum, total), excess) in repeat.sums.iter().zip(&mut totals).zip(&mut excesses) {
                *total = total.saturating_add(reader.evaluate(&sum.term, &sum.rule)?);
                if *total <= reader.evaluate(&sum.limit, &sum.rule)? {
                    *excess = None;
                } else if excess.is_none() {
                    *excess = Some(misfit(format!(
                        "with this case the sum reaches {total} ({})",
                        sum.rule
                    )));
                }
            }
            records.extend(keep.then_some(record));
            Ok(())
        });

        self.keep = keep;
        if let Some(excess) = excesses.into_iter().flatten().next() {
            return Err(excess);
        }

        let count = count?;
        if let Some((graph, check)) = check {
            check.finish(self.evaluate(&graph.nodes, rule)?).map_err(|problem| Misfit {
                offset: start,
                reason: format!("the graph {problem} ({rule})"),
            })?;
        }
        Ok((count, records))
    }

    fn record(&mut self, bodies: &[Block]) -> Read<Record> {
        if let [only] = bodies {
            return Ok(Record { body: 0, values: self.items(only, Vec::new())? });
        }
        let body = self.one_of(bodies.iter().map(|body| match &body[0].kind {
            Kind::Literal(literal) => literal.as_str(),
            _ => "",
        }))?;
        Ok(Record { body, values: self.items(&bodies[body], vec![Value::Nothing])? })
    }
}
