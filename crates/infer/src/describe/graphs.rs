//! Recognising edges, and the properties that all the examples' graphs have.

use whorl_spec::expression::Expr;
use whorl_spec::model::Graph;
use whorl_spec::read::GraphCheck;

use super::{Describer, Known, Role, Row, cells};
use crate::draft::{Length, Node};
use crate::layout::{Count, Shape};

/// The edges of one instance.
struct Drawn {
    nodes: i64,
    edges: Vec<(i64, i64)>,
}

impl Describer<'_> {
    /// Rows whose first two numbers are nodes of an earlier count.
    pub(super) fn graph(
        &mut self,
        count: Count,
        length: &Length,
        width: usize,
        rows: &[Row],
    ) -> Option<Node> {
        let (Length::Stated(edge_count, _), false) = (length, self.is_stated()) else {
            return None;
        };
        let column = |place: usize| {
            let numbers =
                self.numbers_in(&cells(rows, |row| row.start + place..row.start + place + 1), true);
            numbers.filter(|numbers| numbers.decimals == 0).map(|numbers| numbers.values)
        };
        let edges: Vec<_> = column(0)?.into_iter().zip(column(1)?).collect();
        let first =
            edges.iter().map(|&(from, to)| from.min(to)).min().filter(|&least| least >= 0)?.min(1);
        let may_be_tree = matches!(count, Count::Stated { times: 1, plus: -1, .. });
        let index = self.node_count(rows, &edges, first, may_be_tree)?;
        let known = &self.known[index];
        let mut graphs: Vec<_> =
            known.values.iter().map(|&nodes| Drawn { nodes, edges: Vec::new() }).collect();
        rows.iter().zip(edges).for_each(|(row, edge)| graphs[row.instance].edges.push(edge));

        let nodes = known.term.clone();
        let extent = known.extent?;
        let from = if first == 0 { " from 0" } else { "" };
        let is_ordered = all_have(&graphs, |graph| graph.ordered = true)
            && all_have(&graphs, |graph| graph.loopless = true);
        let is_forest = all_have(&graphs, |graph| graph.acyclic = true);
        let is_tree = is_forest && self.avoided.contains(&nodes);
        let are_ranges = graphs.iter().flat_map(|graph| &graph.edges).all(|(from, to)| from <= to)
            && (self.has_data || !is_ordered);
        if !is_tree && (are_ranges || self.has_graph) {
            return None;
        }
        let heading = if is_tree {
            format!("tree {nodes}{from}")
        } else {
            format!("graph {nodes} {edge_count}{from}")
        };
        let mut properties =
            if is_tree { Vec::new() } else { properties(&graphs, is_forest, is_ordered) };
        properties.extend(is_ordered.then_some("ordered"));
        self.has_graph = true;
        self.known[index].is_from_zero = first == 0;
        let extent = &mut self.draft.extents[extent];
        extent.mark_as_size();
        extent.usual_least = extent.usual_least.max(2);

        let ends = ["uab", "vbc"].map(|letters| {
            let name = self.name(letters);
            self.upcoming.pop_front();
            name
        });
        let ends = ends.join(" ");
        let rest: Vec<_> = rows
            .iter()
            .map(|row| Row { tokens: row.tokens.start + 2..row.tokens.end, ..row.clone() })
            .collect();
        // A weight is no node.
        self.avoided.push(nodes);
        Some(Node::Graph {
            heading,
            properties,
            ends,
            rest: self.line(Shape::fixed(width - 2), &rest, Role::Column, &[]),
            sources: Vec::new(),
        })
    }

    /// The index in `known` of the number of nodes. Two such numbers in a row make no graph, but
    /// the sides of a matching or of a board.
    fn node_count(
        &self,
        rows: &[Row],
        edges: &[(i64, i64)],
        first: i64,
        may_be_tree: bool,
    ) -> Option<usize> {
        let position = |term: &String| self.known.iter().position(|known| known.term == *term);
        let follows_count =
            |known: &Known| position(&known.term) > self.avoided.first().and_then(position);
        let spans = |known: &Known, end: &dyn Fn((i64, i64)) -> i64| {
            let ends = || {
                rows.iter()
                    .zip(edges)
                    .map(|(row, &edge)| (end(edge) - first, known.values[row.instance]))
            };
            known.extent.is_some()
                && !follows_count(known)
                && (may_be_tree || !self.avoided.contains(&known.term))
                && ends().all(|(node, nodes)| node < nodes)
                && ends().any(|(node, nodes)| node >= nodes / 2)
        };
        let index = self.known.iter().position(|known| spans(known, &|(from, to)| from.max(to)))?;
        let is_other_side = |known: &Known| !known.is_count && spans(known, &|(_, to)| to);
        (may_be_tree || !self.known.get(index + 1).is_some_and(is_other_side)).then_some(index)
    }
}

fn properties(graphs: &[Drawn], is_forest: bool, is_ordered: bool) -> Vec<&'static str> {
    let is_loopless = all_have(graphs, |graph| graph.loopless = true);
    let is_simple = is_loopless && all_have(graphs, |graph| graph.no_repeats = true);
    let is_simple_one_way = is_loopless
        && all_have(graphs, |graph| {
            graph.no_repeats = true;
            graph.directed = true;
        });

    // Any graph can be written so, and so this hides nothing if the edges have no direction.
    let is_dag = is_loopless
        && !is_ordered
        && all_have(graphs, |graph| {
            graph.acyclic = true;
            graph.directed = true;
        });
    let words = [
        (is_simple_one_way, "simple"),
        (is_loopless && !is_simple_one_way && !is_ordered, "loopless"),
        (all_have(graphs, |graph| graph.connected = true), "connected"),
        (!is_forest && (is_dag || (is_simple_one_way && !is_simple)), "directed"),
        (is_forest || is_dag, "acyclic"),
    ];
    words.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word).collect()
}

fn all_have(graphs: &[Drawn], demand: impl Fn(&mut Graph)) -> bool {
    let mut wanted = Graph::any(Expr::Constant(0));
    demand(&mut wanted);
    graphs.iter().all(|graph| {
        let mut check = GraphCheck::new(&wanted);
        graph.edges.iter().all(|&(from, to)| check.add((from.into(), to.into())).is_ok())
            && check.finish(graph.nodes.into()).is_ok()
    })
}
