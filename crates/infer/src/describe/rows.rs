//! Describing repeated lines: records, kinds of query, grids, and lists around a sign.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;

use super::words::field_of_words;
use super::{Cell, Describer, Role, Row, are_distinct, cells, tally};
use crate::draft::Repeat;
use crate::draft::{Field, Length, Node};
use crate::item::Template;
use crate::layout::{Count, Part, Shape, can_be_quoted, can_name_kind};

/// The most kinds that rows of one width are split into.
const MAX_EVEN_KINDS: usize = 6;
/// A grid with more sorts of cell than this is text, in which a letter is single by chance.
const MAX_TERRAINS: usize = 3;

impl<'s> Describer<'s> {
    pub(super) fn rows(
        &mut self,
        count: Count,
        shape: Shape,
        rows: &[Row],
        instances: usize,
    ) -> Node {
        let tokens = || {
            rows.iter().flat_map(|row| {
                row.tokens.clone().map(|token| self.documents[row.document].token(token))
            })
        };
        let are_flags =
            tokens().all(|token| token == b"0" || token == b"1") && tokens().nth(5).is_some();
        // Where the first column has a name, only a program that chooses by it makes it a kind.
        let may_be_kinds = self.item().is_none_or(|item| item.is_switch || item.name.is_empty());
        let are_kinds = || {
            self.follow_templates(shape.head, rows)
                || (may_be_kinds && !are_flags && self.start_with_kinds(count, shape.head, rows))
        };
        if shape.list.is_none() && shape.head > 1 && are_kinds() {
            return self.kinds(count, rows, instances);
        }

        self.are_flags = are_flags;
        let outside = self.outside();
        let length = self.length_of_rows(count, rows, instances);
        let special = match shape {
            Shape { head: 1, list: None, .. } => self.grid(&length, rows, instances),
            Shape { head: 2.., list: None, .. } => self.graph(count, &length, shape.head, rows),
            _ => None,
        };
        let node = special.unwrap_or_else(|| {
            let is_stated = self.is_stated();
            let fields = self.line(shape, rows, Role::Column, &[Part::Line(shape)]);
            let of_one_instance = || rows.chunk_by(|left, right| left.instance == right.instance);
            let distinct = !is_stated
                && shape.list.is_none()
                && shape.head > 1
                && !fields.iter().any(|field| field.traits.is_distinct)
                && of_one_instance().any(|rows| rows.len() > 2)
                && of_one_instance()
                    .all(|rows| are_distinct(rows.iter().map(|row| self.tokens(row))));
            Node::Repeat(Repeat { distinct, ..Repeat::new(length, vec![Node::Line(fields)]) })
        });
        self.are_flags = false;
        self.leave(outside);
        node
    }

    fn length_of_rows(&mut self, count: Count, rows: &[Row], instances: usize) -> Length {
        self.avoided = count.slots().into_iter().map(|slot| self.slots[slot].0.clone()).collect();
        self.length(count, || tally(rows.iter().map(|row| row.instance), instances))
    }

    fn tokens(&self, row: &Row) -> Vec<&'s [u8]> {
        row.tokens.clone().map(|token| self.documents[row.document].token(token)).collect()
    }

    fn first_token(&self, row: &Row) -> &'s [u8] {
        self.documents[row.document].token(row.tokens.start)
    }

    /// The statement's names for what follows a kind.
    fn template(&self, kind: &[u8], arguments: usize) -> Option<&'s Template> {
        let mut templates = self.told.templates.iter();
        templates
            .find(|template| template.kind.as_bytes() == kind && template.items.len() == arguments)
    }

    fn follow_templates(&self, width: usize, rows: &[Row]) -> bool {
        rows.iter().all(|row| self.template(self.first_token(row), width - 1).is_some())
    }

    /// Whether rows of one width start with a few words or small numbers that come up repeatedly.
    fn start_with_kinds(&self, count: Count, width: usize, rows: &[Row]) -> bool {
        let mut kinds = Vec::new();
        for kind in rows.iter().map(|row| self.first_token(row)) {
            if !kinds.contains(&kind) {
                if kinds.len() == MAX_EVEN_KINDS || !can_name_kind(kind) {
                    return false;
                }
                kinds.push(kind);
            }
        }

        kinds.sort_unstable();
        let are_words = !kinds.iter().copied().flatten().any(u8::is_ascii_digit);
        let are_numbered =
            [&b"012345"[..], b"123456"].iter().any(|digits| digits.starts_with(&kinds.concat()));
        let is_plain = matches!(count, Count::Stated { plus: 0, .. } | Count::Unstated);
        let are_frequent = rows.len() > 2 * kinds.len();

        // Pairs that never fall, or are never equal, are more likely ranges or edges.
        let second = |row: &Row| self.documents[row.document].integer(row.tokens.start + 1);
        let orders = || {
            rows.iter()
                .map(|row| self.documents[row.document].integer(row.tokens.start).cmp(&second(row)))
        };
        let are_pairs = kinds.len() > 2
            && (orders().all(Ordering::is_le) || (width == 2 && orders().all(Ordering::is_ne)));
        if are_words && !self.may_be_keywords(&kinds) {
            return false;
        }
        let is_enough =
            rows.len() > kinds.len() + if kinds.len() == 2 || are_words { 0 } else { 2 };
        let are_queries = self.has_data && is_enough && (are_words || !are_pairs);
        let stand_out = are_frequent && (are_words || (width > 2 && kinds.len() <= 3));
        kinds.len() > 1 && is_plain && (are_words || are_numbered) && (are_queries || stand_out)
    }

    pub(super) fn kinds(&mut self, count: Count, rows: &[Row], instances: usize) -> Node {
        let length = self.length_of_rows(count, rows, instances);
        let mut by_kind: BTreeMap<_, Vec<Row>> = BTreeMap::new();
        for row in rows {
            let kind = self.first_token(row);
            let arguments = Row { tokens: row.tokens.start + 1..row.tokens.end, ..row.clone() };
            by_kind.entry((kind.len().min(2), kind)).or_default().push(arguments);
        }

        self.counts_from_zero = by_kind.contains_key(&(1, b"0"));
        let avoided = self.avoided.clone();
        let mut kinds = Vec::new();
        for ((_, kind), rows) in by_kind {
            let outside = self.outside();
            self.avoided.clone_from(&avoided);
            let items = self
                .template(kind, rows[0].tokens.len())
                .map_or(&[][..], |template| &template.items);
            self.upcoming = items.iter().cloned().map(Some).collect();
            let arguments =
                self.line(Shape::fixed(rows[0].tokens.len()), &rows, Role::Argument, &[]);
            kinds.push([vec![Field::literal(kind)], arguments].concat());
            self.leave(outside);
        }
        self.counts_from_zero = false;
        Node::Kinds { count: length, kinds }
    }

    fn grid(&mut self, height: &Length, rows: &[Row], instances: usize) -> Option<Node> {
        let cells = cells(rows, Range::clone);
        let tokens: Vec<_> = cells.iter().map(|&cell| self.token(cell)).collect();
        let is_even = tokens.len() > 2
            && tokens.iter().all(|token| token.len() == tokens[0].len() && token.len() > 1);
        let is_grid = matches!(height, Length::Stated(..))
            && (self.stated_length(&cells).is_some()
                || (is_even && tokens.iter().any(|token| token.contains(&b'.'))))
            && tokens.iter().copied().flatten().all(u8::is_ascii_graphic)
            && self.numbers_in(&cells, false).is_none();
        if !is_grid {
            return None;
        }

        let once = self.singletons(&cells, instances);
        self.watch_string(&cells);
        let width = self.string_length(&cells);
        let row = field_of_words(self.name("stuv"), self.text(&tokens, &once, width), &tokens);
        Some(Node::Grid { height: height.clone(), row: self.finish(row).into(), once })
    }

    /// The characters that every grid has exactly once, such as a start and a goal.
    fn singletons(&self, cells: &[Cell], instances: usize) -> Vec<u8> {
        let mut is_single = [true; 128];
        let mut is_seen = [false; 128];
        let mut grids = 0;
        for grid in cells.chunk_by(|left, right| left.instance == right.instance) {
            let mut counts = [0usize; 128];
            grid.iter()
                .flat_map(|&cell| self.token(cell))
                .for_each(|&character| counts[usize::from(character)] += 1);
            for (character, count) in counts.into_iter().enumerate() {
                is_single[character] &= count == 1;
                is_seen[character] |= count > 0;
            }
            grids += 1;
        }

        let (once, others): (Vec<u8>, Vec<u8>) =
            (0..128).filter(|&character| is_seen[usize::from(character)]).partition(|&character| {
                is_single[usize::from(character)] && !b".#".contains(&character)
            });
        let is_map = grids == instances
            && (1..=MAX_TERRAINS).contains(&others.len())
            && once.len() <= MAX_TERRAINS;
        if is_map { once } else { Vec::new() }
    }

    /// In each uncounted list, the place of a sign such as `->` that every one of them has once.
    pub(super) fn anchor(
        &self,
        count: Count,
        rows: &[Row],
        listed: impl Fn(&Range<usize>) -> Range<usize>,
    ) -> Option<Vec<usize>> {
        let (Count::Unstated, [first, _, ..]) = (count, rows) else { return None };
        let is_sign =
            |token: &&[u8]| can_be_quoted(token) && !token.iter().any(u8::is_ascii_alphanumeric);
        let sign = listed(&first.tokens)
            .map(|token| self.documents[first.document].token(token))
            .find(is_sign)?;
        let place = |row: &Row| {
            let mut places = listed(&row.tokens)
                .filter(|&token| self.documents[row.document].token(token) == sign);
            places.next().filter(|_| places.next().is_none())
        };
        rows.iter().map(place).collect()
    }

    pub(super) fn lists_around(
        &mut self,
        anchors: &[usize],
        rows: &[Row],
        listed: impl Fn(&Range<usize>) -> Range<usize>,
    ) -> Vec<Field> {
        let mut fields = Vec::new();
        for is_before in [true, false] {
            let side = |(row, &anchor): (&Row, &usize)| {
                let all = listed(&row.tokens);
                Row {
                    tokens: if is_before { all.start..anchor } else { anchor + 1..all.end },
                    ..row.clone()
                }
            };
            let sides: Vec<_> = rows.iter().zip(anchors).map(side).collect();
            let cells = cells(&sides, Range::clone);
            if sides.iter().all(|side| side.tokens.len() == 1) {
                let slots = self.slots.len();
                fields.push(self.single(&cells, Role::Argument, &[]));
                self.slots.truncate(slots);
            } else if !cells.is_empty() {
                fields.push(self.list(Count::Unstated, &cells, rows.len()));
            }

            fields.extend(
                is_before
                    .then(|| Field::literal(self.documents[rows[0].document].token(anchors[0]))),
            );
        }
        fields
    }
}
