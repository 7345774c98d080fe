//! Rows that the statement calls the edges of a tree or of a graph.

use super::{Applied, Editor, Refusal, quoted};
use crate::draft::Repeat;
use crate::draft::{Domain, Draft, Field, Length, Node};
use crate::extent::Side;
use crate::statement::{Claim, Fact, Property, Statement};

/// Rows whose first two numbers end at the same earlier one.
struct Edges {
    path: Vec<usize>,
    nodes: String,
    count: String,
    is_from_zero: bool,
    properties: Vec<&'static str>,
}

impl Editor<'_> {
    /// Tries the facts about a graph on the first rows that can be one.
    pub(super) fn make_graph(
        &mut self,
        facts: &mut [&mut (&Fact, Applied)],
        statement: &Statement,
    ) {
        let Some(mut edges) = self.edges() else {
            // Parents before their children make a tree by themselves.
            let has_parents = self
                .draft
                .places()
                .iter()
                .any(|place| place.field.index.is_some() || self.draft.counts_rows(place));
            for (_, outcome) in facts.iter_mut().map(|fact| &mut **fact).filter(|_| has_parents) {
                *outcome = Ok(());
            }
            return;
        };

        let rows = self.draft.clone();
        let is_directed =
            facts.iter().any(|(fact, _)| matches!(fact.claim, Claim::Property(Property::Directed)));
        if is_directed {
            edges.properties.push("directed");
        }
        let mut sources = Vec::new();
        for (fact, outcome) in facts.iter_mut().map(|fact| &mut **fact) {
            let Claim::Property(property) = fact.claim else { continue };
            let is_tree = edges.count == format!("{}-1", edges.nodes);
            let word = match property {
                Property::Tree | Property::Connected | Property::Acyclic if is_tree => "tree",
                Property::Connected => "connected",
                Property::Simple => "simple",
                Property::Loopless => "loopless",
                Property::Acyclic if fact.is_binding => "acyclic",
                Property::LastIsReached if fact.is_binding => "routed",
                _ => continue,
            };

            sources.push(quoted(&statement.sentences[fact.sentence].text, fact));
            edges.properties.push(word);
            *outcome = self.attempt(|draft| {
                *draft = rows.clone();
                edges.replace_rows(draft, &sources)
            });
            if outcome.is_err() {
                edges.properties.pop();
                sources.pop();
                *outcome = Err(Refusal::Inexpressible);
            }
            // A spec's directed graph is connected if it is so without its directions.
            let sentence = &statement.sentences[fact.sentence].text;
            if is_directed
                && word == "connected"
                && !sentence.contains("weakly")
                && !sentence.contains("undirected")
            {
                *outcome = Err(Refusal::Inexpressible);
            }
        }
    }

    fn edges(&self) -> Option<Edges> {
        let places = self.draft.places();
        (1..places.len()).find_map(|second| {
            let [from, to] = [&places[second - 1], &places[second]];
            let starts_row = second == 1 || places[second - 2].path != from.path;
            if !(from.is_column && from.path == to.path && starts_row) {
                return None;
            }
            let path = from.path[..from.path.len() - 1].to_vec();
            let mut draft = self.draft.clone();
            let Node::Repeat(Repeat {
                count: Length::Stated(count, _),
                has_index: false,
                distinct,
                clauses,
                ..
            }) = draft.node_mut(&path)?
            else {
                return None;
            };

            let [low, high] = [second - 1, second]
                .map(|place| self.draft.extent_of(place).map(|extent| &self.draft.extents[extent]));
            let (low, high) = (low?, high?);
            let last = high.ceiling.as_ref()?;
            let is_from_zero =
                low.floor.as_deref() == Some("0") || (!low.is_stated(Side::Low) && low.least == 0);
            let nodes = if is_from_zero { last.strip_suffix("-1")? } else { last };
            if !low.ceiling.as_ref()?.starts_with(nodes)
                || nodes.starts_with(|first: char| first.is_ascii_digit())
            {
                return None;
            }

            let is_ordered =
                high.floor.as_ref().is_some_and(|floor| floor.starts_with(&from.field.name));
            let words = [
                (is_ordered, "ordered"),
                (!to.field.traits.exception.is_empty(), "loopless"),
                (*distinct || !clauses.is_empty(), "simple"),
            ];
            let properties =
                words.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word).collect();
            Some(Edges {
                path,
                nodes: nodes.to_owned(),
                count: count.clone(),
                is_from_zero,
                properties,
            })
        })
    }
}

impl Edges {
    fn replace_rows(&self, draft: &mut Draft, sources: &[String]) -> Option<()> {
        let node = draft.node_mut(&self.path)?;
        let Node::Repeat(Repeat { body, .. }) = node else { return None };
        let [Node::Line(fields)] = &body[..] else { return None };
        let is_number = |field: &Field| matches!(field.domain, Domain::Numbers(_));
        let [from, to, rest @ ..] = &fields[..] else { return None };
        if !is_number(from) || !is_number(to) {
            return None;
        }

        let Self { nodes, count, .. } = self;
        let from_zero = if self.is_from_zero { " from 0" } else { "" };
        let has = |word| self.properties.contains(&word);
        let (heading, known): (_, &[&str]) = match has("tree") {
            true => (format!("tree {nodes}{from_zero}"), &["ordered"]),
            false => (
                format!("graph {nodes} {count}{from_zero}"),
                &["simple", "loopless", "connected", "directed", "acyclic", "ordered", "routed"],
            ),
        };
        let properties = known
            .iter()
            .copied()
            .filter(|&word| has(word) && !(word == "loopless" && has("simple")))
            .collect();
        let sources = [&from.sources[..], sources].concat();
        *node = Node::Graph {
            heading,
            properties,
            ends: format!("{} {}", from.name, to.name),
            rest: rest.to_vec(),
            sources,
        };
        Some(())
    }
}
