//! Trees and graphs that are hard on algorithms, at any size.

use std::collections::HashSet;

use whorl_spec::Dice;
use whorl_spec::model::{Graph, TreeShape};

/// A queue-based shortest path search does worst on a grid of few rows.
const GRID_ROWS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Skeleton {
    Path,
    Star,
    Broom,
    Caterpillar,
    Binary,
    /// Cheap across its few rows, and of any weight along them.
    Grid,
    /// A cheap path, and from its start a dear shortcut to every node.
    Fan,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Weight {
    Least,
    Greatest,
    Random,
    AboveLeast(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Network {
    pub skeleton: Skeleton,
    /// Each edge names the later node first.
    pub points_back: bool,
    pub is_listed_backwards: bool,
    pub is_shuffled: bool,
}

/// Its nodes count from 0.
pub(super) type Edge = (usize, usize, Weight);

impl Skeleton {
    pub(super) const ALL: [Self; 7] = [
        Self::Path,
        Self::Grid,
        Self::Star,
        Self::Fan,
        Self::Broom,
        Self::Caterpillar,
        Self::Binary,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Path => "a path",
            Self::Star => "a star",
            Self::Broom => "a broom",
            Self::Caterpillar => "a caterpillar",
            Self::Binary => "a binary tree",
            Self::Grid => "a narrow grid",
            Self::Fan => "a path with shortcuts from its start",
        }
    }

    /// A spanning tree, and the further edges that belong to the shape.
    fn edges(self, nodes: usize) -> (Vec<Edge>, Vec<Edge>) {
        let half = nodes.div_ceil(2);
        let to_parent = |node: usize| match self {
            Self::Path => (node - 1, node, Weight::Random),
            Self::Star => (0, node, Weight::Random),
            Self::Broom => ((node - 1).min(half - 1), node, Weight::Random),
            Self::Caterpillar => ((node - 1) / 2 * 2, node, Weight::Random),
            Self::Binary => ((node - 1) / 2, node, Weight::Random),
            Self::Grid if node.is_multiple_of(GRID_ROWS) => {
                (node - GRID_ROWS, node, Weight::Random)
            }
            Self::Grid | Self::Fan => (node - 1, node, Weight::Least),
        };

        let further = match self {
            Self::Grid => (GRID_ROWS..nodes)
                .filter(|node| !node.is_multiple_of(GRID_ROWS))
                .map(|node| (node - GRID_ROWS, node, Weight::Random))
                .collect(),
            Self::Fan => (2..nodes).map(|node| (0, node, Weight::AboveLeast(2 * node))).collect(),
            _ => Vec::new(),
        };
        ((1..nodes).map(to_parent).collect(), further)
    }
}

impl Network {
    pub(super) fn random(dice: &mut Dice) -> Self {
        Self {
            skeleton: dice.pick(&Skeleton::ALL),
            points_back: dice.chance(50),
            is_listed_backwards: dice.chance(50),
            is_shuffled: dice.chance(25),
        }
    }

    /// `count` edges, or fewer if `graph` has no room for them.
    pub(super) fn edges(
        self,
        graph: &Graph,
        nodes: usize,
        count: usize,
        dice: &mut Dice,
    ) -> Vec<Edge> {
        let skeleton = match graph.shape {
            Some(TreeShape::Path) => Skeleton::Path,
            Some(TreeShape::Star) => Skeleton::Star,
            None => self.skeleton,
        };
        let has_cycles = matches!(skeleton, Skeleton::Grid | Skeleton::Fan);
        let wanted_nodes = if has_cycles { count / 2 + 2 } else { count + 1 };
        let nodes = if graph.connected { nodes } else { nodes.min(wanted_nodes) };
        let (mut edges, further) = skeleton.edges(nodes);
        edges.extend(further);
        edges.truncate(count);

        // The rest join near nodes and are dear, so that they change the shape least.
        let taken: HashSet<_> = edges.iter().map(|&(from, to, _)| (from, to)).collect();
        let near = (1..nodes).flat_map(|gap| (gap..nodes).map(move |to| (to - gap, to)));
        let fillers = near
            .filter(|pair| !taken.contains(pair))
            .map(|(from, to)| (from, to, Weight::Greatest));
        let missing = count - edges.len();
        if graph.no_repeats {
            edges.extend(fillers.take(missing));
        } else {
            // As queries, these join the nodes that are furthest apart.
            let repeated = (0, nodes.saturating_sub(1), Weight::Greatest);
            edges.extend(std::iter::repeat_n(repeated, missing));
        }

        if self.is_shuffled {
            dice.shuffle(&mut edges);
        } else if self.is_listed_backwards {
            edges[..count - missing].reverse();
        }

        if self.points_back && !graph.ordered {
            edges.iter_mut().for_each(|edge| *edge = (edge.1, edge.0, edge.2));
        }
        edges
    }
}
