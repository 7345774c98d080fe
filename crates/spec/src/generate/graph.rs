//! Building trees and graphs that have the wanted properties by construction.

use std::collections::HashSet;

use crate::Dice;
use crate::model::Graph;

/// The parents of nodes 1, 2 and so on of a tree whose root is 0. Each comes before its child.
pub(super) fn parents(dice: &mut Dice, nodes: usize) -> Vec<usize> {
    let shape = dice.below(10);
    let half = nodes.div_ceil(2);
    (1..nodes)
        .map(|node| match shape {
            0 | 1 => node - 1,
            2 => 0,
            3 => (node - 1) / 2,
            // A broom, a caterpillar, and a deep tree with short branches.
            4 => (node - 1).min(half - 1),
            5 if node >= half => dice.below(half),
            5 => node - 1,
            6 => node - 1 - dice.below(node.min(3)),
            _ => dice.below(node),
        })
        .collect()
}

/// Edges between nodes numbered from 0, or `None` if no such graph exists.
pub(super) fn edges(
    dice: &mut Dice,
    graph: &Graph,
    nodes: usize,
    count: usize,
) -> Option<Vec<(usize, usize)>> {
    let spanning = nodes.saturating_sub(1);
    let pairs = nodes as u128 * spanning as u128 / if graph.has_two_ways() { 1 } else { 2 };
    let impossible = (graph.connected && count < spanning)
        || (graph.is_forest() && count > spanning)
        || (graph.no_repeats && count as u128 > pairs)
        || (count > 0 && nodes < 1 + usize::from(graph.loopless));
    if impossible {
        return None;
    }
    // Few edges touch few nodes, however many there are. Until the relabelling, an edge that must
    // not close a cycle leads to the larger number.
    let used = nodes.min(2 * count + 2);
    let mut edges = Vec::with_capacity(count);
    if graph.connected || graph.is_forest() || dice.chance(30) {
        let parents = match graph.shape {
            Some(shape) => (1..used).map(|node| shape.parent_of(node)).collect(),
            None => parents(dice, used),
        };
        edges.extend(parents.into_iter().zip(1..));
        dice.shuffle(&mut edges);
        edges.truncate(count);
        if graph.has_two_ways() && dice.chance(50) {
            for edge in &mut edges {
                if dice.chance(50) {
                    *edge = (edge.1, edge.0);
                }
            }
        }
    }
    add_edges(dice, graph, used, count, &mut edges);

    let labels = labels(dice, nodes, used);
    dice.shuffle(&mut edges);
    let flips = !graph.directed && dice.chance(75);
    let finish = |(from, to): (usize, usize)| {
        let from = labels[from];
        let to = labels[to];
        let flip = if graph.ordered { from > to } else { flips && dice.chance(50) };
        if flip { (to, from) } else { (from, to) }
    };
    let mut edges = Vec::from_iter(edges.into_iter().map(finish));
    if graph.routed && nodes > 1 {
        route(dice, graph, nodes - 1, &mut edges)?;
    }
    Some(edges)
}

/// Renames nodes so that a path leads from the first to the last.
fn route(dice: &mut Dice, graph: &Graph, last: usize, edges: &mut [(usize, usize)]) -> Option<()> {
    let reached = |edges: &[(usize, usize)]| graph.reached_from(0, edges.iter().copied());
    if reached(edges).len() == 1 {
        let start = edges.iter().find(|(from, to)| from != to)?.0;
        trade_names(edges, 0, start);
    }
    let ends = reached(edges);
    if !ends.contains(&last) {
        trade_names(edges, last, dice.pick(&ends[1..]));
    }

    if graph.ordered {
        edges.iter_mut().for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1)));
    }
    reached(edges).contains(&last).then_some(())
}

fn trade_names(edges: &mut [(usize, usize)], one: usize, other: usize) {
    for node in edges.iter_mut().flat_map(|(from, to)| [from, to]) {
        if *node == one {
            *node = other;
        } else if *node == other {
            *node = one;
        }
    }
}

fn add_edges(
    dice: &mut Dice,
    graph: &Graph,
    nodes: usize,
    count: usize,
    edges: &mut Vec<(usize, usize)>,
) {
    if edges.len() == count {
        return;
    }

    let mut seen: HashSet<_> = edges.iter().copied().collect();
    let mut admit = |(from, to): (usize, usize)| {
        let edge = if graph.has_two_ways() { (from, to) } else { (from.min(to), from.max(to)) };
        (!(graph.loopless && from == to) && (!graph.no_repeats || seen.insert(edge)))
            .then_some(edge)
    };
    let missing = count - edges.len();
    if graph.no_repeats && nodes.saturating_mul(nodes) <= 6 * count {
        // In a dense graph, chance would mostly find edges that are taken.
        let mut all: Vec<_> = (0..nodes * nodes).map(|pair| (pair / nodes, pair % nodes)).collect();
        dice.shuffle(&mut all);
        edges.extend(all.into_iter().filter_map(admit).take(missing));
    } else {
        edges.extend(
            std::iter::repeat_with(|| admit((dice.below(nodes), dice.below(nodes))))
                .flatten()
                .take(missing),
        );
    }
}

/// `used` different numbers below `nodes`, the first and the last among them.
fn labels(dice: &mut Dice, nodes: usize, used: usize) -> Vec<usize> {
    let spread =
        |index: usize| (index as u128 * (nodes as u128 - 1) / (used as u128 - 1).max(1)) as usize;
    let mut labels: Vec<_> = (0..used).map(spread).collect();
    if dice.chance(75) {
        dice.shuffle(&mut labels);
    }
    labels
}
