//! Checking a graph's properties as its edges come.

use std::collections::{HashMap, HashSet};

use crate::model::{Graph, TreeShape};

pub struct GraphCheck<'a> {
    graph: &'a Graph,
    /// Only the nodes that occur, since there may be far more than edges.
    indices: HashMap<i128, usize>,
    leaders: Vec<usize>,
    degrees: Vec<usize>,
    joins: usize,
    seen: HashSet<(usize, usize)>,
}

impl<'a> GraphCheck<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            indices: HashMap::new(),
            leaders: Vec::new(),
            degrees: Vec::new(),
            joins: 0,
            seen: HashSet::new(),
        }
    }

    pub fn add(&mut self, (from, to): (i128, i128)) -> Result<(), &'static str> {
        let graph = self.graph;
        if graph.loopless && from == to {
            return Err("is a loop");
        }
        if graph.ordered && from > to {
            return Err("names its larger end first");
        }

        let from = self.index(from);
        let to = self.index(to);
        let needs_edges = graph.no_repeats || graph.acyclic || graph.routed;
        let is_repeat = needs_edges && !self.seen.insert(graph.identity(from, to));
        if is_repeat && graph.no_repeats {
            return Err("repeats an earlier one");
        }

        self.degrees[from] += 1;
        self.degrees[to] += 1;
        let degree = self.degrees[from].max(self.degrees[to]);
        match graph.shape {
            Some(TreeShape::Path) if degree > 2 => return Err("is the third at one node"),
            Some(TreeShape::Star) if degree <= self.joins => {
                return Err("misses the star's centre");
            }
            _ => {}
        }

        let from = self.leader(from);
        let to = self.leader(to);
        if from == to && graph.is_forest() {
            return Err("closes a cycle");
        }

        self.joins += usize::from(from != to);
        self.leaders[from] = to;
        Ok(())
    }

    pub fn finish(self, nodes: i128) -> Result<(), &'static str> {
        if self.graph.connected && (self.joins as i128) + 1 < nodes {
            return Err("is not connected");
        }
        if self.graph.acyclic && self.graph.directed && self.has_directed_cycle() {
            return Err("has a cycle");
        }
        if self.graph.routed && nodes > 1 && !self.reaches(self.graph.first + nodes - 1) {
            return Err("has no path from its first node to its last");
        }
        Ok(())
    }

    fn reaches(&self, last: i128) -> bool {
        let (Some(&first), Some(last)) =
            (self.indices.get(&self.graph.first), self.indices.get(&last))
        else {
            return false;
        };
        self.graph.reached_from(first, self.seen.iter().copied()).contains(last)
    }

    fn has_directed_cycle(&self) -> bool {
        let count = self.leaders.len();
        let mut successors = vec![Vec::new(); count];
        let mut incoming = vec![0; count];
        for &(from, to) in &self.seen {
            successors[from].push(to);
            incoming[to] += 1;
        }

        let mut free: Vec<_> = (0..count).filter(|&node| incoming[node] == 0).collect();
        while let Some(node) = free.pop() {
            for &next in &successors[node] {
                incoming[next] -= 1;
                free.extend((incoming[next] == 0).then_some(next));
            }
        }
        incoming.iter().any(|&left| left > 0)
    }

    fn index(&mut self, node: i128) -> usize {
        *self.indices.entry(node).or_insert_with(|| {
            self.degrees.push(0);
            self.leaders.push(self.leaders.len());
            self.leaders.len() - 1
        })
    }

    fn leader(&mut self, mut node: usize) -> usize {
        while self.leaders[node] != node {
            self.leaders[node] = self.leaders[self.leaders[node]];
            node = self.leaders[node];
        }
        node
    }
}
