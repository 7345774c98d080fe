//! Bringing an input into a design's shapes, and filling in what its sizes call for.

use whorl_spec::case::Record;
use whorl_spec::expression::{Scope, Var};
use whorl_spec::model::{Array, Block, Graph, Grid, Kind, Repeat};
use whorl_spec::pattern::Pattern;
use whorl_spec::{Dice, Spec};

use super::Hints;
use super::design::{Design, Mix, Portion};
use super::edge_values::EdgeValues;
use super::fields::pair_in;
use super::network::{Network, Weight};
use super::shape::{Place, Wish};
use super::spelling::{Speller, Spelling};
use crate::repair::Editor;

/// A size may become an edge value up to this, or up to twice what it was.
const NEEDLE_SIZE: i128 = 140;

/// The values of one variable across the records of a repeat.
#[derive(Clone, Default)]
struct Column {
    count: usize,
    /// The next one is last. They are made once the first range is known.
    wishes: Option<Vec<Wish>>,
    rows: usize,
}

pub(super) struct Renderer<'a> {
    spec: &'a Spec,
    design: &'a Design,
    /// How far from zero shapes go.
    reach: i128,
    /// How many values may still be added.
    room: usize,
    edge_values: EdgeValues<'a>,
    speller: Speller<'a>,
    columns: Vec<Column>,
    dice: Dice,
}

impl<'a> Renderer<'a> {
    pub(super) fn new(
        spec: &'a Spec,
        design: &'a Design,
        hints: &'a Hints,
        reach: i128,
        room: usize,
    ) -> Self {
        Self {
            spec,
            design,
            reach,
            room,
            edge_values: EdgeValues::new(hints),
            speller: Speller::new(hints, design.seed),
            columns: vec![Column { count: 1, ..Column::default() }; spec.variables.len()],
            dice: Dice::new(design.seed, 4),
        }
    }

    /// Goes on as the items did, or repeats the last. Where there is no room, the repair fails.
    fn fill<T: Clone>(
        &mut self,
        items: &mut Vec<T>,
        length: usize,
        cost: usize,
        blank: impl FnOnce() -> T,
    ) {
        let missing = length.saturating_sub(items.len());
        let Some(room) = self.room.checked_sub(missing.saturating_mul(cost)) else { return };
        if missing == 0 {
            return;
        }
        self.room = room;
        if items.is_empty() {
            items.push(blank());
        }

        let any = 1 + self.dice.below(items.len());
        let period = self.dice.pick(&[1, items.len(), any]);
        while items.len() < length {
            items.push(items[items.len() - period].clone());
        }
    }

    fn size(&mut self, var: Var, now: i128, (low, high): (i128, i128)) -> i128 {
        let size = match self.design.styles[var].portion {
            Portion::Whole => now,
            Portion::Half => now / 2,
            Portion::Root => now.max(0).isqrt(),
            Portion::Least => low,
            Portion::EdgeValue => self.edge_values.pick(
                &mut self.dice,
                (low, high.min(NEEDLE_SIZE.max(now.saturating_mul(2))).max(low)),
            ),
        };
        size.clamp(low, high)
    }

    fn reach_of(&self, var: Var) -> i128 {
        self.reach.saturating_mul(10i128.pow(self.spec.variables[var].decimals))
    }

    fn wishes(&mut self, var: Var, count: usize, range: (i128, i128)) -> Vec<Wish> {
        let shape = self.design.styles[var].shape;
        let dice = Dice::new(self.design.seed, 5 + var as u64);
        self.columns[var].rows += 1;
        shape.wishes(
            count,
            self.columns[var].rows - 1,
            range,
            self.reach_of(var),
            &self.edge_values,
            dice,
        )
    }

    fn grant(&mut self, wish: Wish, var: Var, number: &mut i128, range: (i128, i128)) {
        *number = wish.grant(*number, range, self.reach_of(var), &self.edge_values, &mut self.dice);
        self.edge_values.remember(*number);
    }

    fn mix(&mut self, repeat: &Repeat, records: &mut [Record]) {
        let kinds = repeat.bodies.len();
        let count = records.len();
        let model = |body| records.iter().find(|record| record.body == body).cloned();
        let models: Vec<_> = (0..kinds)
            .map(|body| model(body).unwrap_or_else(|| Record::blank(body, &repeat.bodies[body])))
            .collect();
        for (place, record) in records.iter_mut().enumerate() {
            let body = match self.design.mix {
                Mix::Kept => record.body,
                Mix::Phases(first) => first + place * kinds / count,
                Mix::InTurn => place,
                Mix::Only(body) => body,
            };
            if body % kinds != record.body {
                *record = models[body % kinds].clone();
            }
        }
    }

    /// Has the pairs of one kind of record form a network. A number after them is their weight.
    fn lay_out(
        &mut self,
        network: Network,
        repeat: &Repeat,
        body: &Block,
        count: usize,
        scope: &Scope,
    ) -> Option<()> {
        let at = pair_in(self.spec, repeat, body)?;
        let ((from, bounds), (to, _)) = (body[at].kind.scalar()?, body[at + 1].kind.scalar()?);
        let (first, last) = bounds.evaluate(scope)?;
        let any = Graph::any(bounds.high.clone());
        let nodes = usize::try_from(last.abs_diff(first)).ok()?.checked_add(1)?;
        let edges =
            network.edges(repeat.graph.as_ref().unwrap_or(&any), nodes, count, &mut self.dice);
        let mut set = |var: Var, wish: &dyn Fn(usize, usize, Weight) -> Wish| {
            self.columns[var].wishes = Some(
                edges.iter().rev().map(|&(from, to, weight)| wish(from, to, weight)).collect(),
            );
        };

        set(from, &|from, _, _| Wish::Exactly(first + from as i128));
        set(to, &|_, to, _| Wish::Exactly(first + to as i128));
        if let Some(&Kind::Number(var, _)) = body.get(at + 2).map(|item| &item.kind) {
            set(var, &|_, _, weight| match weight {
                Weight::Least => Wish::Level(Place::Bottom, 0, 0),
                Weight::Greatest => Wish::Level(Place::Top, 0, 0),
                Weight::Random => Wish::Uniform,
                Weight::AboveLeast(level) => Wish::Level(Place::Bottom, level, level),
            });
        }
        Some(())
    }

    /// A new edge leads to a new node while there may be one, so that a tree stays a tree.
    fn join_new_edges(&mut self, graph: &Graph, nodes: usize, edges: &mut [Record], old: usize) {
        for (place, edge) in edges.iter_mut().enumerate().skip(old) {
            let to = if place + 1 < nodes && graph.connected {
                place + 1
            } else {
                self.dice.below(nodes)
            };
            let any = self.dice.below(to);
            let usual = self.dice.pick(&[any, any, to.saturating_sub(1)]);
            let from = graph.shape.map_or(usual, |shape| shape.parent_of(to));
            edge.set_ends(graph, (graph.first + from as i128, graph.first + to as i128));
        }
    }
}

impl Editor for Renderer<'_> {
    fn number(&mut self, var: Var, range: (i128, i128), number: &mut i128) {
        if self.spec.variables[var].is_size {
            *number = self.size(var, *number, range);
            return self.edge_values.remember(*number);
        }
        if self.columns[var].wishes.is_none() {
            let mut wishes = self.wishes(var, self.columns[var].count, range);
            wishes.reverse();
            self.columns[var].wishes = Some(wishes);
        }
        let wish = self.columns[var].wishes.as_mut().and_then(Vec::pop);
        self.grant(wish.unwrap_or(Wish::Kept), var, number, range);
    }

    fn array(
        &mut self,
        array: &Array,
        length: usize,
        range: (i128, i128),
        numbers: &mut Vec<i128>,
    ) {
        self.fill(numbers, length, 1, || 0);
        if !self.spec.variables[array.var].holds_sizes {
            let wishes = self.wishes(array.var, length.min(numbers.len()), range);
            for (wish, number) in wishes.into_iter().zip(numbers) {
                self.grant(wish, array.var, number, range);
            }
        }
    }

    fn text(&mut self, var: Var, alphabet: &[u8], lengths: (i128, i128), text: &mut Vec<u8>) {
        let as_length = |length: i128| usize::try_from(length.max(0)).unwrap_or(usize::MAX);
        let length = as_length(self.size(var, text.len() as i128, lengths));
        text.truncate(length);
        self.fill(text, length, 1, || alphabet[0]);
        let lengths = (as_length(lengths.0), as_length(lengths.1));
        self.speller.spell(
            self.design.styles[var].spelling,
            alphabet,
            lengths,
            text,
            &mut self.dice,
        );
    }

    fn pattern(&mut self, var: Var, pattern: &Pattern, text: &mut Vec<u8>) {
        let spelling = self.design.styles[var].spelling;
        if spelling == Spelling::Words {
            let word = self.edge_values.hints.word(&mut self.dice, |word| pattern.matches(word));
            word.into_iter().for_each(|word| word.clone_into(text));
        } else if let Some(class) = text.last().and_then(|&last| pattern.class_of(last)) {
            // The end of a token is most often free, as the digits of a number are after its first.
            let mut spelt = text.clone();
            self.speller.spell(
                spelling,
                class,
                (text.len(), text.len()),
                &mut spelt,
                &mut self.dice,
            );
            let mut blends =
                (0..text.len().min(8)).map(|kept| [&text[..kept], &spelt[kept..]].concat());
            let blend = blends.find(|blend| pattern.matches(blend));
            blend.into_iter().for_each(|blend| *text = blend);
        }

        if text.is_empty() && !pattern.matches(text) {
            text.clone_from(&pattern.simplest);
        }
    }

    fn grid(&mut self, grid: &Grid, height: usize, width: usize, rows: &mut Vec<Vec<u8>>) {
        self.fill(rows, height, width, Vec::new);
        rows.iter_mut().for_each(|row| self.fill(row, width, 1, || grid.alphabet[0]));
        let mut cells = rows.concat();
        let spelling = self.design.styles[self.spec.variables.len()].spelling;
        let length = cells.len();
        self.speller.spell(spelling, &grid.alphabet, (length, length), &mut cells, &mut self.dice);
        let mut missing = grid.once.clone();
        for (cell, new) in rows.iter_mut().flatten().zip(cells) {
            match missing.iter().position(|special| special == cell) {
                Some(place) => drop(missing.swap_remove(place)),
                None => *cell = if grid.once.contains(&new) { grid.alphabet[0] } else { new },
            }
        }
    }

    fn records(&mut self, repeat: &Repeat, count: usize, scope: &Scope, records: &mut Vec<Record>) {
        records.truncate(count);
        let old = records.len();
        let cost = records.last().map_or(repeat.bodies[0].len(), Record::weight);
        self.fill(records, count, cost, || Record::blank(0, &repeat.bodies[0]));
        if let Some(graph) = &repeat.graph {
            self.join_new_edges(graph, graph.nodes.count(scope).unwrap_or(0), records, old);
        }

        if repeat.bodies.len() > 1 && self.design.mix != Mix::Kept {
            self.mix(repeat, records);
        }

        for (place, body) in repeat.bodies.iter().enumerate() {
            let count = records.iter().filter(|record| record.body == place).count();
            // Edges keep their ends unless a network gives them others.
            let ends = repeat.graph.as_ref().map_or(0..0, |graph| graph.ends_at..graph.ends_at + 2);
            for (at, item) in body.iter().enumerate() {
                if let Kind::Number(var, _) = item.kind {
                    self.columns[var].count = count;
                    self.columns[var].wishes = ends.contains(&at).then(Vec::new);
                }
            }
            if let Some(network) = self.design.network {
                self.lay_out(network, repeat, body, count, scope);
            }
        }
    }
}
