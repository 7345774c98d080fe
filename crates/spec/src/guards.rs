//! Working out what later parts of a spec demand of earlier variables, so that the generator
//! builds valid inputs instead of retrying. A simple graph, for one, bounds its number of edges.

use crate::expression::{Aspect, Expr, Operator, Scope, Var};
use crate::model::{Block, Content, Graph, Kind, Repeat, Variable, extreme_term};

/// How many variables back a condition is carried.
const MAX_CARRIES: usize = 3;
const MAX_CARRIED_USES: usize = 40;

#[derive(Debug, Clone)]
pub(crate) struct Guard {
    pub condition: Expr,
    /// It is an inequality, so a binary search can find where it starts to hold.
    pub has_edge: bool,
}

/// Marks the sizes and attaches the guards of a block and all within it.
pub(crate) fn derive(block: &Block, variables: &mut [Variable]) {
    for item in block {
        let mut conditions = Vec::new();
        let mut sizes = Vec::new();
        match &item.kind {
            Kind::Require(condition) => split(condition, &mut conditions),
            Kind::Number(_, bounds) => conditions.push(at_most(&bounds.low, &bounds.high)),
            Kind::Text(var, _, bounds) => {
                conditions.push(at_most(&bounds.low, &bounds.high));
                variables[*var].is_size = true;
                sizes.push(&bounds.low);
            }
            Kind::Array(array) => {
                sizes.push(&array.length);
                if array.content == Content::Distinct {
                    let span = array
                        .bounds
                        .high
                        .clone()
                        .apply(Operator::Subtract, array.bounds.low.clone());
                    conditions.push(at_most(&array.length, &span.plus(1)));
                }
            }
            Kind::Grid(grid) => {
                sizes.extend([&grid.height, &grid.width]);
                let cells = grid.height.clone().apply(Operator::Multiply, grid.width.clone());
                conditions.push(at_most(&Expr::Constant(grid.once.len() as i128), &cells));
            }
            Kind::Repeat(repeat) => {
                sizes.push(&repeat.count);
                if let Some(graph) = &repeat.graph {
                    sizes.push(&graph.nodes);
                    conditions.extend(edge_bounds(graph, &repeat.count));
                }
                derive_repeat(repeat, variables, &mut conditions);
            }
            Kind::EndOfLine | Kind::Literal(_) | Kind::Word(..) => {}
        }
        for size in sizes {
            size.uses().into_iter().for_each(|(var, _)| variables[var].is_size = true);
            conditions.push(at_most(&Expr::Constant(0), size));
        }
        conditions
            .into_iter()
            .for_each(|condition| attach(condition, block, variables, MAX_CARRIES));
    }
}

fn derive_repeat(repeat: &Repeat, variables: &mut [Variable], conditions: &mut Vec<Expr>) {
    repeat.bodies.iter().for_each(|body| derive(body, variables));
    let mut scalars = repeat.bodies.iter().flatten().filter_map(|item| item.kind.scalar());
    let has_sizes = scalars.any(|(var, _)| variables[var].is_size);
    let has_parts =
        repeat.bodies.iter().flatten().filter(|item| matches!(item.kind, Kind::EndOfLine)).count()
            > repeat.bodies.len();
    let counter = if let Expr::Of(var, _) = repeat.count { Some(var) } else { None };
    if let Some(var) = counter.filter(|_| has_sizes && (has_parts || !repeat.sums.is_empty())) {
        variables[var].counts_cases = true;
    }
    for sum in &repeat.sums {
        let body = &repeat.bodies[0];
        attach(at_most(&sum.term, &Expr::value_of(sum.allowance)), body, variables, MAX_CARRIES);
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
    [most.map(|most| at_most(edges, &most)), connected, Some(any_edge)]
        .into_iter()
        .flatten()
        .collect()
}

fn at_most(left: &Expr, right: &Expr) -> Expr {
    left.clone().apply(Operator::AtMost, right.clone())
}

fn split(condition: &Expr, parts: &mut Vec<Expr>) {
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

/// Gives a condition to the last variable that it uses, if `block` declares that one. A variable
/// further out may be fine as it is, since the block may be repeated zero times.
fn attach(condition: Expr, block: &Block, variables: &mut [Variable], carries: usize) {
    let uses = condition.uses();
    let Some(&(last, Aspect::Value)) = uses.iter().max_by_key(|(var, _)| var) else { return };
    let Some((_, bounds)) =
        block.iter().filter_map(|item| item.kind.scalar()).find(|(var, _)| *var == last)
    else {
        return;
    };
    if carries > 0 && uses.len() <= MAX_CARRIED_USES && is_monotone(&condition, last) {
        // Some value of the variable can work only if one of its ends does.
        let [low, high] = [&bounds.low, &bounds.high].map(|end| condition.substitute(last, end));
        attach(low.apply(Operator::Or, high), block, variables, carries - 1);
    }
    variables[last].guards.push(Guard { has_edge: has_edge(&condition), condition });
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
