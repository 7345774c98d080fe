//! From a layout and the examples that it reads to a draft: every field's type, range and properties.

mod graphs;
mod numbers;
mod relations;
mod rows;
mod tokens;
mod words;

use std::ops::Range;

use tokens::{Cell, Role, Row, are_distinct, cells, series, series_traits, tally};

use crate::draft::Repeat;
use crate::draft::{Domain, Draft, ExtentId, Field, Length, Node};
use crate::extent::Extent;
use crate::freeform::Document;
use crate::item::{Item, Template};
use crate::layout::{Count, Layout, Part, Shape, Tracker, Walk};
use crate::sources::Reads;
use std::collections::VecDeque;

pub(crate) use words::{CLASSES, escaped};

/// How many earlier values a field is compared with.
const MAX_KNOWN: usize = 16;
/// A field of such a name would be taken for something else.
#[rustfmt::skip]
const SPEC_WORDS: [&str; 21] = [
    "repeat", "grid", "tree", "graph", "require", "let", "blank", "until", "as", "and", "or", "abs", "min", "max",
    "sum", "len", "count", "perm", "parents", "except", "distinct",
];

/// What a statement and the programs tell of a layout's columns.
#[derive(Default)]
pub(crate) struct Told<'a> {
    pub items: &'a [Option<Item>],
    pub templates: &'a [Template],
    pub programs: &'a [Reads],
}

/// With `is_exact`, the examples are known to reach the bounds. `None` if the layout fails on one.
pub(crate) fn describe(
    layout: &Layout,
    documents: &[Document],
    is_exact: bool,
    told: &Told,
) -> Option<Draft> {
    let longest_example = documents.iter().map(|document| document.text.len() as i64).max()?;
    let mut describer = Describer {
        documents,
        is_exact,
        told,
        next_column: 0,
        upcoming: VecDeque::new(),
        draft: Draft { longest_example, ..Draft::default() },
        known: Vec::new(),
        slots: Vec::new(),
        names: Vec::new(),
        has_data: false,
        has_graph: false,
        counts_from_zero: false,
        are_flags: false,
        first_on_line: 0,
        avoided: Vec::new(),
        tracker: Tracker::default(),
        chances: Vec::new(),
    };

    let start = |(index, document)| (index, Walk::new(document, layout.sentinel.is_some()));
    let mut nodes =
        describer.block(&layout.parts, documents.iter().enumerate().map(start).collect())?;
    if let Some(sentinel) = &layout.sentinel {
        describer.keep_apart(nodes.last_mut()?, sentinel);
        nodes.push(Node::Line(sentinel.iter().map(|token| Field::literal(token)).collect()));
    }
    Some(Draft { nodes, ..describer.draft })
}

/// One pass through a block: an example, or a case in one. With the index of its document.
type Instance<'s> = (usize, Walk<'s>);

/// A number or a length that later fields may depend on.
#[derive(Clone)]
struct Known {
    term: String,
    /// By row if `is_of_row`, else by instance.
    values: Vec<i64>,
    is_of_row: bool,
    extent: Option<ExtentId>,
    is_count: bool,
    /// Indices below it start at 0.
    is_from_zero: bool,
    /// The spec already says that it is even, or odd.
    has_parity: bool,
}

impl Known {
    fn at(&self, cell: Cell) -> i64 {
        self.values[if self.is_of_row { cell.row } else { cell.instance } as usize]
    }
}

struct Describer<'s> {
    documents: &'s [Document<'s>],
    is_exact: bool,
    told: &'s Told<'s>,
    next_column: usize,
    /// The items of the current line's fields that are still to come.
    upcoming: VecDeque<Option<Item>>,
    draft: Draft,
    known: Vec<Known>,
    /// The name and the extent of each slot.
    slots: Vec<(String, Option<ExtentId>)>,
    /// Those in scope.
    names: Vec<String>,
    /// Whether a list or rows have come yet, so that further rows may be queries on them.
    has_data: bool,
    has_graph: bool,
    counts_from_zero: bool,
    /// The current rows hold only 0 and 1, so a column that has just one of them may have both.
    are_flags: bool,
    /// Where the current line's own fields start in `known`.
    first_on_line: usize,
    /// The terms that are the last choice as a bound or a length of the current rows' fields.
    avoided: Vec<String>,
    tracker: Tracker,
    /// Conditions that are to follow the current line.
    chances: Vec<Node>,
}

/// How long the lists in [`Describer`] were before a pair of braces.
struct Outside {
    known: usize,
    slots: usize,
    names: usize,
}

impl<'s> Describer<'s> {
    fn block(&mut self, parts: &[Part], mut instances: Vec<Instance<'s>>) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        for (place, part) in parts.iter().enumerate() {
            if !matches!(part, Part::Cases(..)) {
                self.upcoming = self
                    .told
                    .items
                    .iter()
                    .skip(self.next_column)
                    .take(part.columns())
                    .cloned()
                    .collect();
                self.next_column += part.columns();
            }
            let is_stated = self.is_stated();
            nodes.push(match part {
                Part::Line(shape) => self.header(*shape, &mut instances, &parts[place..])?,
                Part::String(_) => self.header(Shape::fixed(1), &mut instances, &parts[place..])?,
                Part::Rows(count, shape) => {
                    let rows = self.take_rows(&mut instances, Some(*count), |walk, tracker| {
                        walk.take(*shape, tracker)
                    })?;
                    self.rows(*count, *shape, &rows, instances.len())
                }
                Part::Kinds(count) => {
                    let take =
                        |walk: &mut Walk, tracker: &mut Tracker| walk.take_kind(*count, tracker);
                    let rows = self.take_rows(&mut instances, Some(*count), take)?;
                    self.kinds(*count, &rows, instances.len())
                }
                Part::Cases(count, body) => self.cases(*count, body, &mut instances)?,
            });

            let is_data = |field: &Field| {
                field.length.is_some() || matches!(field.domain, Domain::Text { .. })
            };
            self.has_data |= match nodes.last() {
                Some(Node::Line(fields)) => fields.iter().any(is_data),
                _ => true,
            };
            let counter = match nodes.last() {
                Some(Node::Line(fields)) if !is_stated => {
                    fields.iter().find_map(|field| match (&field.length, &field.domain) {
                        (Some(Length::Stated(count, _)), _)
                        | (None, Domain::Text { length: Length::Stated(count, _), .. }) => {
                            Some(count.clone())
                        }
                        _ => None,
                    })
                }
                _ => None,
            };
            nodes.extend(counter.and_then(|counter| self.parity(&counter)));
            nodes.append(&mut self.chances);
        }
        Some(nodes)
    }

    fn header(
        &mut self,
        shape: Shape,
        instances: &mut [Instance<'s>],
        users: &[Part],
    ) -> Option<Node> {
        let rows = self.take_rows(instances, None, |walk, tracker| walk.take(shape, tracker))?;
        Some(Node::Line(self.line(shape, &rows, Role::Header, users)))
    }

    /// Without a count, one line of each instance, whose slots stay.
    fn take_rows(
        &mut self,
        instances: &mut [Instance<'s>],
        count: Option<Count>,
        take: impl Fn(&mut Walk<'s>, &mut Tracker) -> Option<Range<usize>>,
    ) -> Option<Vec<Row>> {
        let mut rows = Vec::new();
        for (instance, (document, walk)) in instances.iter_mut().enumerate() {
            let mut take_one = |walk: &mut Walk<'s>| {
                take(walk, &mut self.tracker)
                    .map(|tokens| rows.push(Row { document: *document, instance, tokens }))
            };
            match count {
                Some(count) => walk.repeat(count, take_one)?,
                None => take_one(walk)?,
            }
        }
        Some(rows)
    }

    fn cases(
        &mut self,
        count: Count,
        body: &[Part],
        instances: &mut [Instance<'s>],
    ) -> Option<Node> {
        let mut cases = Vec::new();
        let mut owners = Vec::new();
        for (instance, (document, walk)) in instances.iter_mut().enumerate() {
            walk.repeat(count, |walk| {
                cases.push((*document, walk.clone()));
                owners.push(instance);
                body.iter().try_for_each(|part| walk.pass(part, &mut self.tracker))
            })?;
        }

        let counter = count.slots().first().map(|&slot| self.slots[slot].0.clone());
        let count = self.length(count, || tally(owners.iter().copied(), instances.len()));
        let by_case = |known: &Known| Known {
            values: owners.iter().map(|&owner| known.values[owner]).collect(),
            ..known.clone()
        };

        // The number of cases bounds nothing within one.
        let others = self.known.iter().filter(|known| Some(&known.term) != counter.as_ref());
        let inner = others.map(by_case).collect();
        let outside = self.outside();
        let outer = std::mem::replace(&mut self.known, inner);
        let body = self.block(body, cases)?;
        self.known = outer;
        self.leave(outside);
        Some(Node::Repeat(Repeat::new(count, body)))
    }

    fn outside(&self) -> Outside {
        Outside { known: self.known.len(), slots: self.slots.len(), names: self.names.len() }
    }

    fn leave(&mut self, outside: Outside) {
        self.known.truncate(outside.known);
        self.slots.truncate(outside.slots);
        self.names.truncate(outside.names);
        self.avoided.clear();
    }

    /// The fields of one line. `users` are the parts that may count by them.
    fn line(&mut self, shape: Shape, rows: &[Row], role: Role, users: &[Part]) -> Vec<Field> {
        let mut fields = Vec::new();
        self.first_on_line = self.known.len();
        for place in 0..shape.head {
            fields.push(self.single(
                &cells(rows, |row| row.start + place..row.start + place + 1),
                role,
                users,
            ));
        }

        if let Some(count) = shape.list {
            let listed = |row: &Range<usize>| row.start + shape.head..row.end - shape.tail;
            match self.anchor(count, rows, listed) {
                Some(anchors) => fields.extend(self.lists_around(&anchors, rows, listed)),
                None => fields.push(self.list(count, &cells(rows, listed), rows.len())),
            }
        }

        for place in (0..shape.tail).rev() {
            fields.push(self.single(
                &cells(rows, |row| row.end - place - 1..row.end - place),
                role,
                users,
            ));
        }
        fields
    }

    fn single(&mut self, cells: &[Cell], role: Role, users: &[Part]) -> Field {
        let slot = self.slots.len();
        let is_count = users.iter().any(|part| part.counts_by(slot));
        let counts_cases = users
            .iter()
            .any(|part| matches!(part, Part::Cases(count, _) if *count == Count::of(slot)));
        let field = match self.numbers_in(cells, is_count) {
            Some(numbers) => {
                let names = match role {
                    Role::Header if counts_cases => "tqnmk",
                    Role::Header => "nmkqprxyz",
                    _ if is_count => "kmcd",
                    _ => "xyzwpqr",
                };
                self.number(cells, numbers, role, is_count, names)
            }
            None => self.word(cells, role),
        };
        let extent = if let Domain::Numbers(extent) = field.domain { Some(extent) } else { None };
        self.slots.push((field.name.clone(), extent));
        self.finish(field)
    }

    fn list(&mut self, count: Count, cells: &[Cell], rows: usize) -> Field {
        let length = self.length(count, || tally(cells.iter().map(|cell| cell.row as usize), rows));
        let field = match self.numbers_in(cells, false) {
            Some(numbers) => self.array(cells, numbers, count),
            None => self.word(cells, Role::List),
        };
        self.finish(Field { length: Some(length), ..field })
    }

    /// `observed` gives the lengths that the examples have.
    fn length(&mut self, count: Count, observed: impl FnOnce() -> Vec<i64>) -> Length {
        let name = |slot: usize| &self.slots[slot].0;
        let text = match count {
            Count::Stated { slot, times: 1, plus } => offset(name(slot), plus),
            Count::Stated { slot, times, plus } => offset(&format!("{times}*{}", name(slot)), plus),
            Count::Product(left, right) => format!("{}*{}", name(left), name(right)),
            Count::Sum(left, right) => format!("{}+{}", name(left), name(right)),
            Count::PowerOfTwo(slot) => format!("2^{}", name(slot)),
            Count::Fixed(count) => count.to_string(),
            Count::Unstated => return Length::Unstated(self.add_size(&observed())),
        };
        Length::Stated(text, count.slots().first().and_then(|&slot| self.slots[slot].1))
    }

    fn add_size(&mut self, values: &[i64]) -> ExtentId {
        let mut extent = Extent::of(values, 0);
        extent.mark_as_size();
        self.draft.extents.push(extent);
        self.draft.extents.len() - 1
    }

    fn remember(
        &mut self,
        term: String,
        values: Vec<i64>,
        role: Role,
        extent: Option<ExtentId>,
        is_count: bool,
    ) {
        let is_of_row = role != Role::Header;
        if is_of_row || self.known.len() < MAX_KNOWN {
            self.known.push(Known {
                term,
                values,
                is_of_row,
                extent,
                is_count,
                is_from_zero: false,
                has_parity: false,
            });
        }
    }

    /// That of the current field.
    fn item(&self) -> Option<&Item> {
        self.upcoming.front()?.as_ref()
    }

    /// Whether the statement describes the current field. What it does not promise then holds by chance.
    fn is_stated(&self) -> bool {
        self.item().is_some_and(|item| item.sentence.is_some())
    }

    fn finish(&mut self, mut field: Field) -> Field {
        if self.is_stated() {
            field.base = self.item().map(|item| item.base.clone()).unwrap_or_default();
        }
        self.upcoming.pop_front();
        field
    }

    /// The current field's own name, or else one that is made up.
    fn name(&mut self, letters: &str) -> String {
        let told = self.item().map(|item| item.name.clone()).filter(|name| {
            !name.is_empty() && !self.names.contains(name) && !SPEC_WORDS.contains(&name.as_str())
        });
        let Some(name) = told else { return self.free_name(letters) };
        self.names.push(name.clone());
        name
    }

    /// The first of `letters` that is free, or else one with a number.
    fn free_name(&mut self, letters: &str) -> String {
        let is_told =
            |name: &String| self.told.items.iter().flatten().any(|item| item.name == *name);
        let numbered = (2..).map(|number| format!("{}{number}", &letters[..1]));
        let mut candidates = letters.chars().map(String::from).chain(numbered);
        let name = candidates
            .find(|name| !self.names.contains(name) && !is_told(name))
            .unwrap_or_default();
        self.names.push(name.clone());
        name
    }

    fn token(&self, cell: Cell) -> &'s [u8] {
        self.documents[cell.document as usize].token(cell.token as usize)
    }

    /// Keeps the first line of the repeated records from being the one that ends them.
    fn keep_apart(&self, records: &mut Node, sentinel: &[Vec<u8>]) {
        let Node::Repeat(Repeat { body, .. }) = records else { return };
        let Some(Node::Line(fields)) = body.first() else { return };
        let differs = |(field, token): (&Field, &Vec<u8>)| {
            let (Domain::Numbers(extent), None) = (&field.domain, &field.length) else {
                return None;
            };
            let mark: i64 = String::from_utf8_lossy(token).parse().ok()?;
            (self.draft.extents[*extent].least <= mark).then(|| format!("{} != {mark}", field.name))
        };
        let differences: Option<Vec<_>> = fields.iter().zip(sentinel).map(differs).collect();
        if let (Some(differences), true) = (differences, fields.len() == sentinel.len()) {
            body.insert(
                1,
                Node::Require {
                    condition: differences.join(" or "),
                    source: "the samples".to_owned(),
                },
            );
        }
    }
}

pub(crate) fn offset(term: &str, plus: i64) -> String {
    if plus == 0 { term.to_owned() } else { format!("{term}{plus:+}") }
}
