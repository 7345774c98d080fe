//! Working out what later parts of a spec demand of earlier variables, so that the generator
//! builds valid inputs instead of retrying. A simple graph, for one, bounds its number of edges.

use crate::expression::{Aspect, Expr, Operator, Scope, Var};
use crate::model::Guard;
use crate::model::Quota;
use crate::model::{Array, Content, Graph, Item, Kind, Repeat, Variable, extreme_term};

/// How many variables back a condition is carried.
const MAX_CARRIES: usize = 3;
const MAX_CARRIED_USES: usize = 40;
/// A condition grows with each `let` that it is carried past.
const MAX_CARRIED_SIZE: usize = 120;

/// Hands conditions to the variables of one block.
struct Attacher<'a> {
    variables: &'a mut [Variable],
    /// The conditions that nothing in the block has a say in.
    preconditions: Vec<Expr>,
    serves_quota: bool,
}

/// Marks the sizes and attaches the guards and quotas of a block and all within it. Returns what
/// must hold before the block.
pub(crate) fn derive(block: &mut [Item], variables: &mut [Variable]) -> Vec<Expr> {
    let mut attacher = Attacher { variables, preconditions: Vec::new(), serves_quota: false };
    for place in 0..block.len() {
        let (before, rest) = block.split_at_mut(place);
        let conditions = demands(&mut rest[0].kind, attacher.variables);
        if let Kind::Require(_) = rest[0].kind {
            conditions
                .iter()
                .filter_map(Quota::of)
                .for_each(|quota| attacher.add_quota(quota, before));
        }
        for condition in conditions {
            attacher.attach(condition, before, MAX_CARRIES);
        }
    }

    // What a size is worked out from is a size too.
    for item in block.iter().rev() {
        if let Kind::Let(var, value) = &item.kind
            && attacher.variables[*var].is_size
        {
            mark_size(value, attacher.variables);
        }
    }
    attacher.preconditions
}

/// What an item needs of the values before it.
fn demands(kind: &mut Kind, variables: &mut [Variable]) -> Vec<Expr> {
    let mut conditions = Vec::new();
    let mut sizes = Vec::new();
    match kind {
        Kind::Require(condition) => split(condition, &mut conditions),
        Kind::Number(var, bounds) => {
            conditions.push(at_most(&bounds.low, &bounds.high));
            for excepted in &variables[*var].sieve.except {
                let differs = bounds.low.clone().apply(Operator::Unequal, excepted.clone());
                let has_choice = bounds.low.clone().apply(Operator::Less, bounds.high.clone());
                conditions.push(has_choice.apply(Operator::Or, differs));
            }
        }
        Kind::Tally(var, bounds) | Kind::Text(var, _, bounds) => {
            conditions.push(at_most(&bounds.low, &bounds.high));
            variables[*var].is_size = true;
            sizes.push(&bounds.low);
            if variables[*var].is_balanced {
                let length = if bounds.low == bounds.high {
                    bounds.low.clone()
                } else {
                    Expr::value_of(*var)
                };
                let is_even = at_most(
                    &length.apply(Operator::Remainder, Expr::Constant(2)),
                    &Expr::Constant(0),
                );
                if bounds.low == bounds.high {
                    conditions.push(is_even);
                } else {
                    variables[*var].guards.push(Guard {
                        condition: is_even,
                        has_edge: false,
                        serves_quota: false,
                    });
                }
            }
        }
        Kind::Array(array) => {
            sizes.push(&array.length);
            if array.content == Content::Distinct && array.index.is_none() {
                let span =
                    array.bounds.high.clone().apply(Operator::Subtract, array.bounds.low.clone());
                conditions.push(at_most(&array.length, &span.plus(1)));
            }
        }
        Kind::Grid(grid) => {
            sizes.extend([&grid.height, &grid.width]);
            let cells = grid.height.clone().apply(Operator::Multiply, grid.width.clone());
            conditions.push(at_most(&Expr::Constant(grid.once.len() as i128), &cells));
        }
        Kind::Repeat(repeat) => {
            repeat.preconditions =
                repeat.bodies.iter_mut().map(|body| derive(body, variables)).collect();
            sizes.push(&repeat.count);
            if let Some(graph) = &repeat.graph {
                sizes.push(&graph.nodes);
                conditions.extend(edge_bounds(graph, &repeat.count));
            }
            derive_repeat(repeat, variables, &mut conditions);
        }
        Kind::EndOfLine | Kind::Literal(_) | Kind::Word(..) | Kind::Let(..) | Kind::Pattern(..) => {
        }
    }

    for size in sizes {
        mark_size(size, variables);
        conditions.push(at_most(&Expr::Constant(0), size));
    }
    conditions
}

fn mark_size(size: &Expr, variables: &mut [Variable]) {
    for (var, aspect) in size.uses() {
        let variable = &mut variables[var];
        variable.is_size = true;
        variable.holds_sizes |= variable.keeps_elements && aspect != Aspect::Value;
    }
}

fn derive_repeat(repeat: &Repeat, variables: &mut [Variable], conditions: &mut Vec<Expr>) {
    let mut scalars = repeat.bodies.iter().flatten().filter_map(|item| item.kind.scalar());
    let has_sizes = scalars.any(|(var, _)| variables[var].is_size);
    let has_parts =
        repeat.bodies.iter().flatten().filter(|item| matches!(item.kind, Kind::EndOfLine)).count()
            > repeat.bodies.len();
    let counter = if let Expr::Of(var, _) = repeat.count { Some(var) } else { None };
    if let Some(var) = counter
        && has_sizes
        && (has_parts || !repeat.sums.is_empty())
    {
        variables[var].counts_cases = true;
    }

    if let [body] = &repeat.bodies[..] {
        conditions
            .extend(body.iter().filter_map(|item| room_for_series(repeat, &item.kind, variables)));
    }

    for sum in &repeat.sums {
        let body = &repeat.bodies[0];
        let mut attacher = Attacher { variables, preconditions: Vec::new(), serves_quota: false };
        attacher.attach(at_most(&sum.term, &Expr::value_of(sum.allowance)), body, MAX_CARRIES);
        let nothing = Scope::new(variables.len());
        if let Some(least) = extreme_term(body, &sum.term, &nothing, false) {
            conditions.push(at_most(
                &repeat.count.clone().apply(Operator::Multiply, Expr::Constant(least)),
                &sum.limit,
            ));
        }
        if let Some(var) = counter
            && let Some(most @ 1..) = extreme_term(body, &sum.term, &nothing, true)
            && let Some(limit @ 1..) = sum.limit.evaluate(&nothing)
        {
            variables[var].fewest_to_fill =
                variables[var].fewest_to_fill.max(Some((limit - 1) / most + 1));
        }
    }
}

/// A field that is distinct across records needs as many values, if its range is the same in all.
fn room_for_series(repeat: &Repeat, kind: &Kind, variables: &[Variable]) -> Option<Expr> {
    let Kind::Number(var, bounds) = kind else { return None };
    let span = bounds.high.clone().apply(Operator::Subtract, bounds.low.clone());
    let changes = |&(used, _): &(Var, Aspect)| {
        let is_own = repeat.index == Some(used) || repeat.fields().any(|field| field == used);
        is_own || repeat.bodies[0].iter().any(|item| item.kind.assigns(used))
    };
    let is_distinct = variables[*var].series.is_some_and(|series| series.distinct);
    (is_distinct && !span.uses().iter().any(changes)).then(|| at_most(&repeat.count, &span.plus(1)))
}

fn edge_bounds(graph: &Graph, edges: &Expr) -> Vec<Expr> {
    let spanning = graph.nodes.clone().plus(-1);
    let pairs = graph.nodes.clone().apply(Operator::Multiply, spanning.clone());
    let most = if graph.is_forest() {
        Some(spanning.clone().apply(Operator::Max, Expr::Constant(0)))
    } else if graph.no_repeats {
        Some(
            pairs.apply(Operator::Divide, Expr::Constant(if graph.has_two_ways() { 1 } else { 2 })),
        )
    } else {
        None
    };
    let enough_nodes = at_most(&Expr::Constant(if graph.loopless { 2 } else { 1 }), &graph.nodes);
    let any_edge = enough_nodes.apply(Operator::Or, at_most(edges, &Expr::Constant(0)));
    let connected = graph.connected.then(|| at_most(&spanning, edges));
    let routed = graph
        .routed
        .then(|| at_most(&spanning.clone().apply(Operator::Min, Expr::Constant(1)), edges));
    [most.map(|most| at_most(edges, &most)), connected, routed, Some(any_edge)]
        .into_iter()
        .flatten()
        .collect()
}

fn at_most(left: &Expr, right: &Expr) -> Expr {
    left.clone().apply(Operator::AtMost, right.clone())
}

pub(crate) fn split(condition: &Expr, parts: &mut Vec<Expr>) {
    match condition {
        Expr::Binary(Operator::And, left, right) => {
            split(left, parts);
            split(right, parts);
        }
        Expr::Binary(Operator::Equal, left, right) => {
            parts.extend([at_most(left, right), at_most(right, left)])
        }
        _ => parts.push(condition.clone()),
    }
}

impl Attacher<'_> {
    /// Gives a condition to the last variable that it uses, if that is one of `before`. A variable
    /// further out may be fine as it is, since the block may be repeated zero times.
    fn attach(&mut self, mut condition: Expr, before: &[Item], carries: usize) {
        for (place, item) in before.iter().enumerate().rev() {
            let uses = condition.uses();
            if let Kind::Let(var, value) = &item.kind {
                if condition.size() > MAX_CARRIED_SIZE {
                    return;
                }
                condition = condition.substitute(*var, value);
            } else if uses.iter().any(|&(var, _)| item.kind.assigns(var)) {
                return;
            } else if let Some(var) = item.kind.declared().filter(|&var| condition.mentions(var)) {
                if uses.iter().all(|&(used, _)| used == var) {
                    self.variables[var].own_conditions.push(condition.clone());
                }
                let uses_elements =
                    uses.iter().any(|&(used, aspect)| used == var && aspect != Aspect::Value);
                let (Some((_, bounds)), false) = (item.kind.scalar(), uses_elements) else {
                    return;
                };
                if carries > 0 && uses.len() <= MAX_CARRIED_USES && is_monotone(&condition, var) {
                    // Some value of the variable can work only if one of its ends does.
                    let [low, high] =
                        [&bounds.low, &bounds.high].map(|end| condition.substitute(var, end));
                    self.attach(low.apply(Operator::Or, high), &before[..place], carries - 1);
                }
                let serves_quota = self.serves_quota;
                self.variables[var].guards.push(Guard {
                    has_edge: has_edge(&condition),
                    condition,
                    serves_quota,
                });
                return;
            }
        }
        self.preconditions.push(condition);
    }

    fn add_quota(&mut self, (var, quota): (Var, Quota), before: &[Item]) {
        let Some(place) = before.iter().position(|item| item.kind.declared() == Some(var)) else {
            return;
        };
        let (least, most) = match (&before[place].kind, &quota.counted) {
            (Kind::Array(array), None) if !array.has_one_range(self.variables) => return,
            (Kind::Array(array), None) => sum_range(array),
            (Kind::Array(array), Some(_)) => (Expr::Constant(0), array.length.clone()),
            _ => (Expr::Constant(0), Expr::value_of(var)),
        };
        let has_room = if quota.is_upper {
            at_most(&least, &quota.bound)
        } else {
            at_most(&quota.bound, &most)
        };
        self.serves_quota = true;
        self.attach(has_room, &before[..=place], MAX_CARRIES);
        self.serves_quota = false;
        self.variables[var].quotas.push(quota);
    }
}

/// The least and the greatest sum of an array.
fn sum_range(array: &Array) -> (Expr, Expr) {
    let [least, most] = [&array.bounds.low, &array.bounds.high]
        .map(|end| array.length.clone().apply(Operator::Multiply, end.clone()));
    if !array.series().distinct {
        return (least, most);
    }
    let pairs = array.length.clone().apply(Operator::Multiply, array.length.clone().plus(-1));
    let steps = pairs.apply(Operator::Divide, Expr::Constant(2));
    (least.apply(Operator::Add, steps.clone()), most.apply(Operator::Subtract, steps))
}

fn has_edge(condition: &Expr) -> bool {
    let wraps = |side: &Expr| matches!(side, Expr::Binary(Operator::Remainder, ..));
    match condition {
        Expr::Binary(Operator::Or, left, right) => has_edge(left) && has_edge(right),
        Expr::Binary(Operator::Less | Operator::AtMost, left, right) => {
            !wraps(left) && !wraps(right)
        }
        _ => false,
    }
}

/// Whether the expression only rises or only falls with `var`; for `or`, whether each side does.
fn is_monotone(expression: &Expr, var: Var) -> bool {
    use Operator::{Add, AtMost, Divide, Less, Max, Min, Multiply, Or, Subtract};
    match expression {
        _ if !expression.mentions(var) => true,
        Expr::Of(..) => true,
        Expr::Binary(Or, left, right) => is_monotone(left, var) && is_monotone(right, var),
        Expr::Binary(Divide, left, right) => !right.mentions(var) && is_monotone(left, var),
        Expr::Binary(Add | Subtract | Multiply | Min | Max | Less | AtMost, left, right) => {
            !(left.mentions(var) && right.mentions(var))
                && is_monotone(left, var)
                && is_monotone(right, var)
        }
        _ => false,
    }
}
