//! The ends of a spec's ranges: which of them an input reaches, and inputs that do.

use std::fmt;

use crate::expression::{Expr, Operator, Scope, Var};
use crate::model::{Block, Bounds, Content, Item, Kind};
use crate::writer::decimal;
use crate::{Scale, Spec};

const SMALL_SIZE: u64 = 3;
const MAX_BYTES_PAST_LIMIT: usize = 8 << 20;

/// One end of one field's range.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limit {
    pub name: String,
    pub is_length: bool,
    /// Whether it bounds how many of something there are.
    pub is_size: bool,
    pub is_upper: bool,
    /// As an input would have it, unless it depends on other fields.
    pub value: Option<String>,
    /// The field as the spec writes it.
    pub rule: String,
    var: Var,
}

/// Such as `n = 100`.
impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.is_length { format!("len({})", self.name) } else { self.name.clone() };
        match &self.value {
            Some(value) => write!(out, "{name} = {value}"),
            None => {
                write!(out, "{name} at its {}", if self.is_upper { "greatest" } else { "least" })
            }
        }
    }
}

impl Spec {
    /// The ends that a test could miss, in the spec's order. Those of a permutation, of a graph's
    /// nodes and of a field that takes only some numbers of its range are left out.
    pub fn limits(&self) -> Vec<Limit> {
        let mut limits = Vec::new();
        for_each_range(&mut self.block.clone(), &mut |var, bounds, item| {
            let variable = &self.variables[var];
            if !variable.sieve.is_empty() || bounds.low == bounds.high {
                return;
            }
            for (is_upper, end) in [(false, &bounds.low), (true, &bounds.high)] {
                limits.push(Limit {
                    name: variable.name.clone(),
                    is_length: matches!(item.kind, Kind::Text(..)),
                    is_size: variable.is_size,
                    is_upper,
                    value: end
                        .evaluate(&Scope::new(0))
                        .map(|value| decimal(value, variable.decimals)),
                    rule: item.rule.clone(),
                    var,
                });
            }
        });
        limits
    }

    /// For each of `limits`, whether the input has a value at it. One that breaks the spec has none.
    pub fn limits_reached(&self, limits: &[Limit], input: &[u8]) -> Vec<bool> {
        let ends = self.ends_reached(input).unwrap_or_default();
        let is_reached = |limit: &Limit| {
            ends.get(limit.var).is_some_and(|reached| reached[usize::from(limit.is_upper)])
        };
        limits.iter().map(is_reached).collect()
    }

    /// A valid input with a value at one of [`Self::limits`], if one is found soon. Its seed must not be stored.
    pub fn draw_reaching(&self, limit: &Limit, seed: u64, scale: Scale) -> Option<Vec<u8>> {
        self.pinned(limit, 0)?.draw_often(seed, scale).filter(|input| self.validate(input).is_ok())
    }

    /// A small input that is valid but for a value one step past one of [`Self::limits`].
    pub fn draw_past(&self, limit: &Limit, seed: u64) -> Option<Vec<u8>> {
        let scale = Scale::Within { size: SMALL_SIZE, magnitude: u64::MAX };
        let input = self.pinned(limit, 1)?.draw_up_to(MAX_BYTES_PAST_LIMIT, seed, scale)?;
        self.validate(&input).is_err().then_some(input)
    }

    /// With the limit's field held so many steps outside of it.
    fn pinned(&self, limit: &Limit, steps: i128) -> Option<Self> {
        let mut pinned = self.without_guards().ok()?;
        for_each_range(&mut pinned.block, &mut |var, bounds, item| {
            // Distinct elements need as many values as there are.
            let room = match &item.kind {
                Kind::Array(array) if array.content == Content::Distinct => {
                    array.length.clone().plus(-1)
                }
                _ => Expr::Constant(0),
            };
            match (var == limit.var, limit.is_upper) {
                (true, true) => {
                    bounds.high = bounds.high.clone().plus(steps).folded();
                    bounds.low = bounds.high.clone().apply(Operator::Subtract, room).folded()
                }
                (true, false) => {
                    bounds.low = bounds.low.clone().plus(-steps).folded();
                    bounds.high = bounds.low.clone().apply(Operator::Add, room).folded()
                }
                (false, _) => {}
            }
        });
        crate::guards::derive(&mut pinned.block, &mut pinned.variables);
        Some(pinned)
    }
}

/// `visit` may change the bounds. The item that it gets is as it was.
fn for_each_range(block: &mut [Item], visit: &mut impl FnMut(Var, &mut Bounds, &Item)) {
    for item in block {
        if let Kind::Repeat(repeat) = &mut item.kind {
            let ends_at = repeat.graph.as_ref().map(|graph| graph.ends_at);
            repeat.bodies.iter_mut().for_each(|body| beside_ends(body, ends_at, visit));
            continue;
        }
        let before = item.clone();
        match &mut item.kind {
            Kind::Number(var, bounds) | Kind::Text(var, _, bounds) => visit(*var, bounds, &before),
            Kind::Array(array) if matches!(array.content, Content::Any | Content::Distinct) => {
                visit(array.var, &mut array.bounds, &before);
            }
            _ => {}
        }
    }
}

fn beside_ends(
    body: &mut Block,
    ends_at: Option<usize>,
    visit: &mut impl FnMut(Var, &mut Bounds, &Item),
) {
    let Some(first_end) = ends_at else { return for_each_range(body, visit) };
    for_each_range(&mut body[..first_end], visit);
    for_each_range(&mut body[first_end + 2..], visit);
}
