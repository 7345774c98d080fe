//! A spec after parsing.

use crate::expression::{Expr, Scope, Var};
use crate::pattern::{Alphabet, Pattern};
use crate::sieve::Sieve;
use std::collections::{HashMap, HashSet};

/// The constraints of a problem's input. Make one with [`str::parse`].
#[derive(Debug, Clone)]
pub struct Spec {
    pub block: Block,
    pub variables: Vec<Variable>,
    /// The variables that `let` sets.
    pub state: Vec<Var>,
    /// It has a form that the first spec format lacks, so that format's seeds do not bind it.
    pub is_extended: bool,
    pub warnings: Vec<String>,
    /// What it was parsed from, and what [`Spec::requiring`] has added.
    pub text: String,
    pub conditions: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Variable {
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
    /// It holds one row of a matrix at a time.
    pub is_row: bool,
    /// An expression indexes it or counts in it.
    pub keeps_elements: bool,
    /// It is an array whose elements say how many of something there are.
    pub holds_sizes: bool,
    pub allows_negative_zero: bool,
    /// It is a string of brackets that are all closed.
    pub is_balanced: bool,
    pub sieve: Sieve,
    /// What holds of its values across the records of the repeat that it stands in.
    pub series: Option<Series>,
    pub quotas: Vec<Quota>,
    /// The conditions that use nothing else.
    pub own_conditions: Vec<Expr>,
}

pub type Block = Vec<Item>;

#[derive(Debug, Clone)]
pub struct Item {
    pub kind: Kind,
    /// As it is written in the spec, for messages.
    pub rule: String,
}

#[derive(Debug, Clone)]
pub enum Kind {
    EndOfLine,
    Literal(String),
    Require(Expr),
    Let(Var, Expr),
    Number(Var, Bounds),
    /// The length of the next item, which the input does not state.
    Tally(Var, Bounds),
    /// One of some words. Its value is the word's index.
    Word(Vec<String>),
    Array(Array),
    /// The bounds are those of its length.
    Text(Var, Alphabet, Bounds),
    Pattern(Var, Box<Pattern>),
    Grid(Grid),
    Repeat(Repeat),
}

#[derive(Debug, Clone)]
pub struct Bounds {
    pub low: Expr,
    pub high: Expr,
}

impl Bounds {
    /// `None` if they overflow or leave no value.
    pub fn evaluate(&self, scope: &Scope) -> Option<(i128, i128)> {
        Some((self.low.evaluate(scope)?, self.high.evaluate(scope)?))
            .filter(|(low, high)| low <= high)
    }
}

#[derive(Debug, Clone)]
pub struct Array {
    pub var: Var,
    pub length: Expr,
    /// The element's place, from 1, which the bounds may use.
    pub index: Option<Var>,
    pub bounds: Bounds,
    pub order: Order,
    pub content: Content,
}

impl Array {
    pub fn series(&self) -> Series {
        let distinct = matches!(self.content, Content::Distinct | Content::Permutation);
        Series { order: self.order, distinct }
    }

    /// Whether every element may be any value between the same two bounds.
    pub fn has_one_range(&self, variables: &[Variable]) -> bool {
        self.index.is_none() && variables[self.var].sieve.is_empty()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Any,
    Rising,
    Falling,
}

impl Order {
    pub fn sort<T: Ord>(self, values: &mut [T]) {
        match self {
            Self::Any => {}
            Self::Rising => values.sort_unstable(),
            Self::Falling => values.sort_unstable_by(|left, right| right.cmp(left)),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Any,
    Distinct,
    Permutation,
    /// Element i, from 0, is at most i above the low bound: the parent of node i + 1 comes before it.
    Parents,
}

#[derive(Debug, Clone)]
pub struct Grid {
    pub height: Expr,
    pub width: Expr,
    pub alphabet: Alphabet,
    /// Each of these is in exactly one cell.
    pub once: Vec<u8>,
}

#[derive(Debug, Clone)]
pub struct Repeat {
    pub count: Expr,
    /// Several only for alternatives, each of which then starts with its own literal.
    pub bodies: Vec<Block>,
    pub sums: Vec<Sum>,
    /// The records are edges.
    pub graph: Option<Graph>,
    /// The record's place, from 1.
    pub index: Option<Var>,
    /// No two records are equal.
    pub distinct: bool,
    pub keys: Vec<Key>,
    /// The records are the words of one line.
    pub is_inline: bool,
    /// For each body, what must hold before a record can follow it.
    pub preconditions: Vec<Vec<Expr>>,
}

impl Repeat {
    pub fn new(count: Expr, bodies: Vec<Block>) -> Self {
        Self {
            count,
            bodies,
            sums: Vec::new(),
            graph: None,
            index: None,
            distinct: false,
            keys: Vec::new(),
            is_inline: false,
            preconditions: Vec::new(),
        }
    }

    /// The variables of its own fields, without those of inner repeats.
    pub fn fields(&self) -> impl Iterator<Item = Var> {
        self.bodies.iter().flatten().filter_map(|item| item.kind.declared())
    }
}

/// Numbers of a record that no other record may have.
#[derive(Debug, Clone)]
pub struct Key {
    pub parts: Vec<Expr>,
    /// Each number must be new on its own, and not only all of them together.
    pub is_pooled: bool,
    pub rule: String,
}

impl Key {
    /// What the current record adds, unless that is among those `seen`, or has something twice.
    pub(crate) fn new_values(
        &self,
        scope: &Scope,
        seen: &HashSet<Vec<i128>>,
    ) -> Option<HashSet<Vec<i128>>> {
        let numbers: Vec<_> =
            self.parts.iter().map(|part| part.evaluate(scope)).collect::<Option<_>>()?;
        let groups = numbers.chunks(if self.is_pooled { 1 } else { numbers.len() });
        let count = groups.len();
        let values = HashSet::from_iter(groups.map(<[i128]>::to_vec));
        (values.len() == count && values.is_disjoint(seen)).then_some(values)
    }
}

#[derive(Debug, Clone)]
pub struct Sum {
    pub term: Expr,
    pub limit: Expr,
    /// A hidden variable: what the generator lets one record take.
    pub allowance: Var,
    pub rule: String,
}

#[derive(Debug, Clone)]
pub struct Graph {
    pub nodes: Expr,
    /// The number of the first node.
    pub first: i128,
    /// The item of an edge that is its first end. The second follows it.
    pub ends_at: usize,
    pub loopless: bool,
    pub no_repeats: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// Each edge names its smaller end first.
    pub ordered: bool,
    /// A path leads from the first node to the last.
    pub routed: bool,
    pub shape: Option<TreeShape>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TreeShape {
    /// No node has more than two edges.
    Path,
    /// One node is an end of every edge.
    Star,
}

impl TreeShape {
    /// In the tree of this shape whose root is 0.
    pub fn parent_of(self, node: usize) -> usize {
        match self {
            Self::Path => node.saturating_sub(1),
            Self::Star => 0,
        }
    }
}

impl Graph {
    /// Any edges between nodes that count from 1.
    pub fn any(nodes: Expr) -> Self {
        Self {
            nodes,
            first: 1,
            ends_at: 0,
            loopless: false,
            no_repeats: false,
            connected: false,
            directed: false,
            acyclic: false,
            ordered: false,
            routed: false,
            shape: None,
        }
    }

    pub(crate) fn is_forest(&self) -> bool {
        self.acyclic && !self.directed
    }

    /// Whether `u v` and `v u` can both be there without repeating an edge.
    pub(crate) fn has_two_ways(&self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    /// The nodes that a path from `start` leads to, nearest first.
    pub(crate) fn reached_from(
        &self,
        start: usize,
        edges: impl Iterator<Item = (usize, usize)>,
    ) -> Vec<usize> {
        let mut successors = HashMap::<usize, Vec<usize>>::new();
        for (from, to) in edges {
            successors.entry(from).or_default().push(to);
            if !self.directed {
                successors.entry(to).or_default().push(from);
            }
        }

        let mut reached = vec![start];
        let mut seen = HashSet::from([start]);
        let mut next = 0;
        while let Some(node) = reached.get(next) {
            let onward = successors.remove(node).unwrap_or_default();
            reached.extend(onward.into_iter().filter(|&node| seen.insert(node)));
            next += 1;
        }
        reached
    }

    /// The same for two edges if one repeats the other.
    pub fn identity<T: Ord + Copy>(&self, from: T, to: T) -> (T, T) {
        if self.directed { (from, to) } else { (from.min(to), from.max(to)) }
    }
}

impl Kind {
    /// The variable and bounds of a single number, a tally or a string's length.
    pub fn scalar(&self) -> Option<(Var, &Bounds)> {
        match self {
            Self::Number(var, bounds) | Self::Tally(var, bounds) | Self::Text(var, _, bounds) => {
                Some((*var, bounds))
            }
            _ => None,
        }
    }

    /// The variable that takes this item's value.
    pub fn declared(&self) -> Option<Var> {
        match self {
            Self::Pattern(var, _) | Self::Array(Array { var, .. }) => Some(*var),
            _ => self.scalar().map(|(var, _)| var),
        }
    }

    /// Whether this item, or one within it, is a `let` of `var`.
    pub(crate) fn assigns(&self, var: Var) -> bool {
        match self {
            Self::Let(changed, _) => *changed == var,
            Self::Repeat(repeat) => {
                repeat.bodies.iter().flatten().any(|item| item.kind.assigns(var))
            }
            _ => false,
        }
    }

    /// Whether this item, or one within it, has a length that only the line ends tell.
    fn has_tally(&self) -> bool {
        match self {
            Self::Tally(..) => true,
            Self::Repeat(repeat) => {
                repeat.bodies.iter().flatten().any(|item| item.kind.has_tally())
            }
            _ => false,
        }
    }
}

impl Spec {
    /// What is valid in the spec's text, but unlikely to mean what its writer thinks.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn has_tally(&self) -> bool {
        self.block.iter().any(|item| item.kind.has_tally())
    }

    pub fn scope(&self) -> Scope {
        Scope::new(self.variables.len())
    }

    pub fn set_array(&self, scope: &mut Scope, var: Var, numbers: &[i128]) {
        scope.set_array(var, numbers);
        if self.variables[var].keeps_elements {
            scope.keep_elements(var, numbers.to_vec());
        }
    }

    pub fn set_text(&self, scope: &mut Scope, var: Var, text: &[u8]) {
        scope.set(var, text.len() as i128);
        if self.variables[var].keeps_elements {
            scope.keep_elements(var, text.iter().copied().map(i128::from).collect());
        }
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

#[derive(Debug, Clone)]
pub struct Guard {
    pub condition: Expr,
    /// It is an inequality, so a binary search can find where it starts to hold.
    pub has_edge: bool,
    /// It makes room for a quota. The seeds of the first spec format know no such guard.
    pub serves_quota: bool,
}

/// One side of a condition on the sum of an array, or on how often a value occurs in it.
#[derive(Debug, Clone)]
pub struct Quota {
    /// The value that is counted. `None` stands for the sum.
    pub counted: Option<Expr>,
    pub bound: Expr,
    pub is_upper: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Series {
    pub order: Order,
    pub distinct: bool,
}

impl Series {
    pub(crate) const ANY: Self = Self { order: Order::Any, distinct: false };
}
