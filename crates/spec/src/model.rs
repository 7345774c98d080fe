//! A spec after parsing.

use crate::expression::{Expr, Scope, Var};
use crate::guards::Guard;

/// The constraints of a problem's input. Make one with [`str::parse`].
#[derive(Debug, Clone)]
pub struct Spec {
    pub(crate) block: Block,
    pub(crate) variables: Vec<Variable>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Variable {
    pub name: String,
    /// Digits after the point.
    pub decimals: u32,
    /// It says how many of something there are.
    pub is_size: bool,
    /// It counts records that have sizes of their own, as the number of test cases does.
    pub counts_cases: bool,
    /// The fewest cases that can use up their `sum`.
    pub fewest_to_fill: Option<i128>,
    /// Conditions from later in the spec that are decided once this variable is.
    pub guards: Vec<Guard>,
}

pub(crate) type Block = Vec<Item>;

#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub kind: Kind,
    /// As it is written in the spec, for messages.
    pub rule: String,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    EndOfLine,
    Literal(String),
    Require(Expr),
    Number(Var, Bounds),
    /// One of some words. Its value is the word's index.
    Word(Vec<String>),
    Array(Array),
    /// The bounds are those of its length.
    Text(Var, Alphabet, Bounds),
    Grid(Grid),
    Repeat(Repeat),
}

#[derive(Debug, Clone)]
pub(crate) struct Bounds {
    pub low: Expr,
    pub high: Expr,
}

impl Bounds {
    /// `None` if they overflow or leave no value.
    pub(crate) fn evaluate(&self, scope: &Scope) -> Option<(i128, i128)> {
        Some((self.low.evaluate(scope)?, self.high.evaluate(scope)?))
            .filter(|(low, high)| low <= high)
    }
}

/// ASCII characters, the simplest first. Never empty.
pub(crate) type Alphabet = Vec<u8>;

#[derive(Debug, Clone)]
pub(crate) struct Array {
    pub var: Var,
    pub length: Expr,
    pub bounds: Bounds,
    pub order: Order,
    pub content: Content,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Any,
    Rising,
    Falling,
}

impl Order {
    pub(crate) fn sort(self, values: &mut [i128]) {
        match self {
            Self::Any => {}
            Self::Rising => values.sort_unstable(),
            Self::Falling => values.sort_unstable_by(|left, right| right.cmp(left)),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Any,
    Distinct,
    Permutation,
    /// Element i, from 0, is at most i above the low bound: the parent of node i + 1 comes before it.
    Parents,
}

#[derive(Debug, Clone)]
pub(crate) struct Grid {
    pub height: Expr,
    pub width: Expr,
    pub alphabet: Alphabet,
    /// Each of these is in exactly one cell.
    pub once: Vec<u8>,
}

#[derive(Debug, Clone)]
pub(crate) struct Repeat {
    pub count: Expr,
    /// Several only for alternatives, each of which then starts with its own literal.
    pub bodies: Vec<Block>,
    pub sums: Vec<Sum>,
    /// The records are edges, and start with their two ends.
    pub graph: Option<Graph>,
}

#[derive(Debug, Clone)]
pub(crate) struct Sum {
    pub term: Expr,
    pub limit: Expr,
    /// A hidden variable: what the generator lets one record take.
    pub allowance: Var,
    pub rule: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Graph {
    pub nodes: Expr,
    /// The number of the first node.
    pub first: i128,
    pub loopless: bool,
    pub no_repeats: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// Each edge names its smaller end first.
    pub ordered: bool,
}

impl Graph {
    pub(crate) fn is_forest(&self) -> bool {
        self.acyclic && !self.directed
    }

    /// Whether `u v` and `v u` can both be there without repeating an edge.
    pub(crate) fn has_two_ways(&self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    /// The same for two edges if one repeats the other.
    pub(crate) fn identity<T: Ord + Copy>(&self, from: T, to: T) -> (T, T) {
        if self.directed { (from, to) } else { (from.min(to), from.max(to)) }
    }
}

impl Kind {
    /// The variable and bounds of a single number or of a string's length.
    pub(crate) fn scalar(&self) -> Option<(Var, &Bounds)> {
        match self {
            Self::Number(var, bounds) | Self::Text(var, _, bounds) => Some((*var, bounds)),
            _ => None,
        }
    }
}

impl Spec {
    pub(crate) fn scope(&self) -> Scope {
        Scope::new(self.variables.len())
    }
}

/// What one record adds to a sum with each of its numbers at its low, or its high, bound.
pub(crate) fn extreme_term(body: &Block, term: &Expr, scope: &Scope, high: bool) -> Option<i128> {
    let mut scope = scope.clone();
    for (var, bounds) in body.iter().filter_map(|item| item.kind.scalar()) {
        if let Some(value) = if high { &bounds.high } else { &bounds.low }.evaluate(&scope) {
            scope.set(var, value);
        }
    }
    term.evaluate(&scope)
}
