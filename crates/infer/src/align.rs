//! Matching the items that a statement or a program names with the columns of a layout, in order.

use crate::freeform::Document;
use crate::item::{Item, Sort};
use crate::layout::{Count, Layout, Part, Shape, Tracker, Walk};

/// In the units of a layout's cost.
const NAMELESS_COLUMN: u32 = 30;
const MISSING_ITEM: u32 = 12;
const MISSING_BOUNDED_ITEM: u32 = 45;
const OUT_OF_BOUNDS: u32 = 70;
const MISFIT: u32 = 25;
const OTHER_LINE: u32 = 10;
const FURTHER_COLUMN: u32 = 4;
const OTHER_COUNT: u32 = 25;

/// The tokens that one field of a layout has in the examples.
#[derive(Debug, Clone, Default)]
struct Column {
    /// Columns with the same number share a line.
    line: usize,
    is_list: bool,
    is_in_rows: bool,
    is_of_kinds: bool,
    /// The columns that count its list and its rows.
    counts: Vec<usize>,
    has_text: bool,
    has_long_token: bool,
    least: Option<f64>,
    most: Option<f64>,
}

/// For each of a layout's columns its item, and how badly they fit.
#[derive(Debug, Clone, Default)]
pub(crate) struct Alignment {
    pub items: Vec<Option<Item>>,
    pub cost: u32,
}

pub(crate) fn align(layout: &Layout, documents: &[Document], items: &[Item]) -> Alignment {
    let columns = columns(layout, documents);
    let (cost, matches) = cheapest_matches(&columns, items);

    let name_of = |column: usize| matches[column].map(|item| &items[item].name);
    let mut count_cost = 0;
    for (column, item) in columns.iter().zip(&matches) {
        let Some(item) = item.map(|item| &items[item]) else { continue };
        let known = item
            .counts
            .iter()
            .filter(|count| items.iter().any(|other| other.name == **count))
            .count();
        // A square matrix needs its size said twice.
        let mut said = Vec::from_iter(&item.counts);
        let mut agreeing = 0;
        for name in column.counts.iter().filter_map(|&count| name_of(count)) {
            if let Some(place) = said.iter().position(|count| *count == name) {
                said.swap_remove(place);
                agreeing += 1;
            }
        }
        if known > 0
            && agreeing == 0
            && !column.has_text
            && (item.is_repeated || !column.counts.is_empty())
        {
            count_cost += OTHER_COUNT;
        } else if known > 0 && agreeing < column.counts.len() {
            count_cost += OTHER_COUNT / 2;
        }
    }

    // An item that covers several columns names them `a1`, `a2` and so on.
    let named = |(place, item): (usize, &Option<usize>)| {
        let mut named = items[(*item)?].clone();
        let earlier = matches[..place].iter().filter(|other| *other == item).count();
        if matches.iter().filter(|other| *other == item).count() > 1 && !named.name.is_empty() {
            named.name += &(earlier + 1).to_string();
        }
        Some(named)
    };
    Alignment { items: matches.iter().enumerate().map(named).collect(), cost: cost + count_cost }
}

/// An edit distance, in which an item may also go on over further columns.
fn cheapest_matches(columns: &[Column], items: &[Item]) -> (u32, Vec<Option<usize>>) {
    // By the number of items that are done with: the cost, and the item of each column so far.
    let missing = |item: &Item| match (item.is_bounded, item.name.is_empty()) {
        (true, _) => MISSING_BOUNDED_ITEM,
        (false, true) => FURTHER_COLUMN,
        (false, false) => MISSING_ITEM,
    };
    let mut best = vec![(0, Vec::new())];
    for (done, item) in items.iter().enumerate() {
        best.push((best[done].0 + missing(item), Vec::new()));
    }

    for (place, column) in columns.iter().enumerate() {
        let extended = |(cost, matches): &(u32, Vec<Option<usize>>), more: u32, item| {
            (cost + more, [&matches[..], &[item]].concat())
        };
        // A line that the statement does not describe is one gap, however many values it has.
        let nameless = |(_, matches): &(u32, Vec<Option<usize>>)| match matches.last() {
            _ if column.is_of_kinds => MISSING_ITEM,
            Some(None)
                if columns[place - 1].line == column.line
                    && column.is_in_rows
                    && !column.is_list =>
            {
                FURTHER_COLUMN
            }
            _ => NAMELESS_COLUMN,
        };
        let mut next = vec![extended(&best[0], nameless(&best[0]), None)];
        for (index, item) in items.iter().enumerate() {
            let skipped = if column.is_of_kinds { missing(item) / 3 } else { missing(item) };
            let mut ways = vec![
                (next[index].0 + skipped, next[index].1.clone()),
                extended(&best[index + 1], nameless(&best[index + 1]), None),
            ];
            if !column.is_of_kinds {
                let before = best[index]
                    .1
                    .last()
                    .copied()
                    .flatten()
                    .map(|before| (&columns[place - 1], &items[before]));
                let breaks_line = before.is_some_and(|(earlier, other)| {
                    item.line.is_some() && other.line == item.line && earlier.line != column.line
                        || item.line.is_some()
                            && other.line != item.line
                            && earlier.line == column.line
                });
                ways.insert(
                    0,
                    extended(
                        &best[index],
                        misfit(column, item) + if breaks_line { OTHER_LINE } else { 0 },
                        Some(index),
                    ),
                );
            }
            if item.is_repeated
                && best[index + 1].1.last() == Some(&Some(index))
                && !column.is_of_kinds
            {
                let is_same_row = item.name.is_empty() && columns[place - 1].line == column.line;
                let more = if column.is_list || (column.is_in_rows && !is_same_row) {
                    MISFIT / 2
                } else {
                    0
                };
                ways.push(extended(
                    &best[index + 1],
                    out_of_bounds(column, item) + FURTHER_COLUMN + more,
                    Some(index),
                ));
            }
            next.extend(ways.into_iter().min_by_key(|(cost, _)| *cost));
        }
        best = next;
    }
    best.pop().unwrap_or_default()
}

fn misfit(column: &Column, item: &Item) -> u32 {
    let is_many = column.is_list || column.is_in_rows;
    let shape = match (item.is_repeated, is_many) {
        _ if item.name.is_empty() => FURTHER_COLUMN,
        (true, false) if column.has_long_token => FURTHER_COLUMN,
        (true, false) => MISFIT / 2,
        (false, true) if column.is_list => MISFIT,
        _ => 0,
    };
    let sort = match item.sort {
        Some(Sort::Number) if column.has_text => MISFIT,
        Some(Sort::Text) if !column.has_text && !column.has_long_token => MISFIT / 2,
        _ => 0,
    };
    shape + sort + out_of_bounds(column, item)
}

fn out_of_bounds(column: &Column, item: &Item) -> u32 {
    // A row of digits is no number, and `109` may be what is left of 10⁹.
    let may_be_digits = item.is_repeated && column.has_long_token && item.most <= Some(9.0);
    let may_be_flattened = item
        .most
        .is_some_and(|most| (102.0..110.0).contains(&most) || (1010.0..1019.0).contains(&most));
    let is_below = item.least.zip(column.least).is_some_and(|(bound, seen)| seen < bound);
    let is_above =
        item.most.zip(column.most).is_some_and(|(bound, seen)| seen > bound) && !may_be_flattened;
    let is_no_number = column.has_text && item.most.is_some() && item.least.is_some();
    if (is_below || is_above || is_no_number) && !may_be_digits { OUT_OF_BOUNDS } else { 0 }
}

fn columns(layout: &Layout, documents: &[Document]) -> Vec<Column> {
    let mut columns = Vec::new();
    lay_out(&layout.parts, &mut columns, &mut Vec::new());
    let mut tracker = Tracker::default();
    for document in documents {
        fill(
            &layout.parts,
            &mut Walk::new(document, layout.sentinel.is_some()),
            &mut tracker,
            &mut columns,
        );
    }
    columns
}

/// `slots` has the column of each slot.
fn lay_out(parts: &[Part], columns: &mut Vec<Column>, slots: &mut Vec<usize>) {
    for part in parts {
        let outer = slots.len();
        match part {
            Part::Line(shape) => add_line(*shape, None, columns, slots),
            Part::String(_) => add_line(Shape::fixed(1), None, columns, slots),
            Part::Rows(count, shape) => add_line(*shape, Some(*count), columns, slots),
            Part::Kinds(_) => {
                columns.push(Column { line: columns.len(), is_of_kinds: true, ..Column::default() })
            }
            Part::Cases(_, body) => lay_out(body, columns, slots),
        }
        if matches!(part, Part::Rows(..) | Part::Cases(..)) {
            slots.truncate(outer);
        }
    }
}

fn add_line(shape: Shape, rows: Option<Count>, columns: &mut Vec<Column>, slots: &mut Vec<usize>) {
    let line = columns.len();
    for place in 0..shape.columns() {
        let list = if place == shape.head { shape.list } else { None };
        let counts =
            rows.into_iter().chain(list).flat_map(Count::slots).map(|slot| slots[slot]).collect();
        if list.is_none() {
            slots.push(columns.len());
        }
        columns.push(Column {
            line,
            is_list: list.is_some(),
            is_in_rows: rows.is_some(),
            counts,
            ..Column::default()
        });
    }
}

fn fill(
    parts: &[Part],
    walk: &mut Walk,
    tracker: &mut Tracker,
    mut columns: &mut [Column],
) -> Option<()> {
    for part in parts {
        let of_part = columns.split_off_mut(..part.columns())?;
        match part {
            Part::Line(shape) => fill_line(*shape, walk, tracker, of_part)?,
            Part::String(_) => fill_line(Shape::fixed(1), walk, tracker, of_part)?,
            Part::Rows(count, shape) => {
                walk.repeat(*count, |walk| fill_line(*shape, walk, tracker, of_part))?
            }
            Part::Kinds(_) => walk.pass(part, tracker)?,
            Part::Cases(count, body) => {
                walk.repeat(*count, |walk| fill(body, walk, tracker, of_part))?
            }
        }
    }
    Some(())
}

fn fill_line(
    shape: Shape,
    walk: &mut Walk,
    tracker: &mut Tracker,
    columns: &mut [Column],
) -> Option<()> {
    let tokens = walk.take(shape, tracker)?;
    for (place, token) in tokens.clone().enumerate() {
        let from_end = tokens.len() - place;
        let column = &mut columns
            [if from_end <= shape.tail { columns.len() - from_end } else { place.min(shape.head) }];
        let text = walk.document.token(token);
        column.has_long_token |= text.len() > 1;
        match str::from_utf8(text)
            .ok()
            .and_then(|text| text.parse::<f64>().ok())
            .filter(|value| value.is_finite())
        {
            Some(value) => {
                column.least = Some(column.least.map_or(value, |least| least.min(value)));
                column.most = Some(column.most.map_or(value, |most| most.max(value)));
            }
            None => column.has_text = true,
        }
    }
    Some(())
}
