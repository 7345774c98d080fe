//! What could come next in a layout, and how unlikely each choice is.
//!
//! A cost is about the length of the choice's description. A stated count is cheaper than the
//! fields that it explains, and a number's first use as a count is cheaper than a second.

use crate::layout::MAX_FIELDS;
use crate::layout::{Count, Part, Shape, Slot, Walk};

const PART: u32 = 20;
const FIELD: u32 = 10;
const FIELD_IN_ROW: u32 = 3;
const STRING: u32 = 5;
const KINDS: u32 = 35;
const CASES: u32 = 30;
const FIXED_COUNT: u32 = 40;
/// The number of cases hardly ever counts something within one.
const CASE_COUNT_AGAIN: u32 = 60;
/// For each token that shares its line with a list and is not the list's length.
const BYSTANDER: u32 = 8;
const UNSTATED: u32 = 80;
const UNSTATED_BEFORE_SENTINEL: u32 = 15;
/// Counts come from the first few numbers and the latest few.
const SLOTS_AT_EACH_END: usize = 5;
const MAX_HEAD: usize = 3;
/// How many rows are looked at to tell a list's length from a query's kind.
const WATCHED_ROWS: usize = 200;

pub(crate) enum Move {
    Add(Part),
    StartCases(Count),
    EndCases,
}

/// A place in all the documents at once.
pub(crate) struct Position<'a, 's> {
    pub walks: &'a [Walk<'s>],
    /// By slot: whether it is a count already.
    pub is_used: &'a [bool],
    pub is_outermost: bool,
    /// The numbers of the cases that are open.
    pub case_counts: Vec<Slot>,
    pub has_sentinel: bool,
}

impl Position<'_, '_> {
    /// Only the next line is looked at, so most of these still fail.
    pub(crate) fn moves(&self) -> Vec<(u32, Move)> {
        let mut moves = Vec::new();
        let widest = self.walks.iter().max_by_key(|walk| walk.ahead().len());
        for shape in widest.map(shapes).unwrap_or_default() {
            moves.push((self.cost_of_line(shape), Move::Add(Part::Line(shape))));
        }

        // It tells cases of two lines from two lists of one value a line.
        if !self.is_outermost {
            let latest = (0..self.is_used.len()).rev().take(SLOTS_AT_EACH_END);
            moves.extend(
                latest
                    .filter(|&slot| !self.is_used[slot])
                    .map(|slot| (STRING, Move::Add(Part::String(slot)))),
            );
        }

        for (cost, count) in self.counts_of_rows() {
            let has_rows = |walk: &&Walk| rows(count, walk) > Some(0);
            let Some(walk) = self.walks.iter().find(has_rows) else { continue };
            for shape in shapes(walk) {
                let Some(shape_cost) = self.cost_of_row(count, shape, walk) else { continue };
                let order = self.cost_of_order(count, shape.list.is_none() && shape.head > 1);
                moves.push((PART + cost + order + shape_cost, Move::Add(Part::Rows(count, shape))));
            }

            let order = self.cost_of_order(count, true);
            let is_offset = matches!(count, Count::Stated { plus, .. } if plus != 0);
            // Without a count, the lengths of lists pass for kinds too easily.
            let is_doubtful = count == Count::Unstated && starts_with_number(walk);
            let kinds = KINDS
                + if is_doubtful {
                    3 * PART
                } else if is_offset {
                    PART
                } else {
                    0
                };

            moves.push((PART + cost + order + kinds, Move::Add(Part::Kinds(count))));
            let is_plain =
                matches!(count, Count::Stated { times: 1, plus: 0, .. } | Count::Unstated);
            if is_plain && self.walks.iter().all(|walk| has_rows(&walk)) {
                moves.push((CASES + cost, Move::StartCases(count)));
            }
        }
        moves
    }

    fn counts_of_rows(&self) -> Vec<(u32, Count)> {
        let mut counts: Vec<_> = stated_counts(self.is_used.len())
            .into_iter()
            // 2n rows are n cases of two lines, which can then differ.
            .filter(|count| !matches!(count, Count::Stated { times: 2.., .. }))
            .map(|count| (cost_of_form(count) + self.cost_of_reuse(count), count))
            .collect();
        counts.extend(self.side_of_board().map(|side| (FIXED_COUNT, Count::Fixed(side))));
        if self.is_outermost {
            if self.has_sentinel {
                counts.push((UNSTATED_BEFORE_SENTINEL, Count::Unstated));
            } else if self.walks.iter().any(|walk| walk.lines_left() != 1) {
                counts.push((UNSTATED, Count::Unstated));
            }
            let left = self.walks[0].lines_left();
            if self.walks.len() > 1 && left > 2 {
                counts.push((FIXED_COUNT + PART, Count::Fixed(left)));
            }
        }
        counts.retain(|&(_, count)| self.walks.iter().all(|walk| rows(count, walk).is_some()));
        counts
    }

    fn cost_of_reuse(&self, count: Count) -> u32 {
        if count.slots().iter().any(|slot| self.case_counts.contains(slot)) {
            CASE_COUNT_AGAIN
        } else if self.reuses(count) {
            10
        } else {
            0
        }
    }

    /// The 8 of a chess board: as many lines follow as each has characters.
    fn side_of_board(&self) -> Option<usize> {
        let walk = self
            .walks
            .first()
            .filter(|walk| walk.ahead().len() == 1 && !starts_with_digit(walk))?;
        let width = |line: usize| {
            Some(walk.document.line(line))
                .filter(|tokens| tokens.len() == 1)
                .map(|tokens| walk.document.token(tokens.start).len())
        };
        let side = width(walk.line).filter(|side| (3..=walk.lines_left()).contains(side))?;
        (walk.line..walk.line + side).all(|line| width(line) == Some(side)).then_some(side)
    }

    fn reuses(&self, count: Count) -> bool {
        count.slots().iter().any(|&slot| self.is_used.get(slot) == Some(&true))
    }

    fn is_own(&self, count: Count) -> bool {
        count.slots().iter().any(|&slot| slot >= self.is_used.len())
    }

    /// Among equal numbers the first counts what comes first, but the last counts closing records,
    /// as in `n m` before the edges.
    fn cost_of_order(&self, count: Count, are_records: bool) -> u32 {
        let Some(&slot) = count.slots().first() else { return 0 };
        if self.is_own(count) {
            return 0;
        }
        let is_last = self.walks.iter().all(|walk| rows(count, walk) == Some(walk.lines_left()));
        let passed_over =
            if are_records && is_last { &self.is_used[slot + 1..] } else { &self.is_used[..slot] };
        passed_over.iter().filter(|&&is_used| !is_used).count().min(3) as u32
    }

    fn cost_of_line(&self, shape: Shape) -> u32 {
        let list = shape.list.map_or(0, |count| {
            let is_thin = self.is_own(count) && self.walks.len() == 1;
            // Any line ends in an empty list.
            let is_unseen =
                self.walks.iter().all(|walk| walk.ahead().len() == shape.head + shape.tail);
            let doubt = if is_unseen && shape.head + shape.tail > 0 {
                UNSTATED
            } else if is_thin {
                15
            } else if self.reuses(count) {
                5
            } else {
                0
            };
            FIELD + cost_of_form(count) + doubt + self.cost_of_order(count, false)
        });
        PART + FIELD * (shape.head + shape.tail) as u32 + list + self.cost_of_bystanders(shape) / 2
    }

    fn cost_of_bystanders(&self, shape: Shape) -> u32 {
        let bystanders = |count| shape.head + shape.tail - usize::from(self.is_own(count));
        shape.list.map_or(0, |count| BYSTANDER * bystanders(count) as u32)
    }

    /// `None` for rows that would fit anything.
    fn cost_of_row(&self, rows_count: Count, shape: Shape, walk: &Walk) -> Option<u32> {
        let list = match shape.list {
            None if shape.head == 0 => return None,
            None => 0,
            Some(Count::Unstated) if rows_count == Count::Unstated && starts_with_number(walk) => {
                return None;
            }
            Some(count) if self.is_own(count) => {
                cost_of_form(count) + if self.has_short_lists(rows_count) { 37 } else { 12 }
            }
            Some(count) => {
                let is_square = count.slots().iter().any(|slot| rows_count.slots().contains(slot));
                // The height of a matrix comes before its width.
                let is_turned = count.slots() < rows_count.slots();
                cost_of_form(count)
                    + if is_square || is_turned || self.reuses(count) { 11 } else { 7 }
            }
        };

        // A tree has one row fewer than its number, but words do not.
        let is_odd =
            matches!(rows_count, Count::Stated { plus: -1, .. }) && !starts_with_number(walk);
        let fields = FIELD_IN_ROW * (shape.head + shape.tail) as u32;
        Some(FIELD + fields + list + self.cost_of_bystanders(shape) + if is_odd { PART } else { 0 })
    }

    /// `1 x` and `2 l r` are more often two kinds of query than two lists with their lengths.
    fn has_short_lists(&self, count: Count) -> bool {
        self.walks.iter().all(|walk| {
            let lines = (walk.line..).take(rows(count, walk).unwrap_or(0).min(WATCHED_ROWS));
            lines.map(|line| walk.document.line(line).len()).all(|width| matches!(width, 2 | 3))
        })
    }
}

/// How many rows a count stands for, if there are as many lines.
fn rows(count: Count, walk: &Walk) -> Option<usize> {
    let left = walk.lines_left();
    if count == Count::Unstated {
        Some(left)
    } else {
        count.evaluate(&walk.slots).filter(|&rows| rows <= left)
    }
}

fn starts_with_number(walk: &Walk) -> bool {
    let is_number =
        |token| walk.document.token(token).iter().all(|byte| b"0123456789.-".contains(byte));
    walk.ahead().next().is_none_or(is_number)
}

fn cost_of_form(count: Count) -> u32 {
    match count {
        Count::Stated { times: 1, plus: 0, .. } => 0,
        Count::Stated { times: 1, plus: -1, .. } => 10,
        Count::Stated { plus: 0, .. } => 20,
        Count::Stated { .. } => 30,
        Count::Product(..) | Count::Sum(..) | Count::PowerOfTwo(_) => 30,
        Count::Fixed(_) => FIXED_COUNT,
        Count::Unstated => UNSTATED,
    }
}

fn stated_counts(slots: usize) -> Vec<Count> {
    let is_near_an_end =
        |slot: &Slot| *slot < SLOTS_AT_EACH_END || slot + SLOTS_AT_EACH_END >= slots;
    let mut counts = Vec::new();
    for slot in (0..slots).filter(is_near_an_end) {
        let lines = [(1, 0), (1, -1), (1, 1), (2, 0), (2, -1), (3, 0)];
        counts.extend(lines.map(|(times, plus)| Count::Stated { slot, times, plus }));
        counts.extend([Count::PowerOfTwo(slot), Count::Product(slot, slot)]);
        if slot + 1 < slots {
            counts.extend([Count::Product(slot, slot + 1), Count::Sum(slot, slot + 1)]);
        }
    }
    counts
}

/// The shapes that a walk's next line has.
fn shapes(walk: &Walk) -> Vec<Shape> {
    let tokens = walk.ahead();
    let width = tokens.len();
    let mut shapes = vec![if width <= MAX_FIELDS {
        Shape::fixed(width)
    } else {
        Shape { head: 0, list: Some(Count::Fixed(width)), tail: 0 }
    }];
    let mut slots = walk.slots.clone();
    for head in 0..=width.min(MAX_HEAD) {
        for count in stated_counts(slots.len()) {
            let tail = count.evaluate(&slots).and_then(|listed| (width - head).checked_sub(listed));
            shapes.extend(tail.filter(|&tail| tail <= 1).map(|tail| Shape {
                head,
                list: Some(count),
                tail,
            }));
        }
        slots.extend(tokens.clone().nth(head).map(|token| walk.document.integer(token)));
    }

    // Before an uncounted list, only tokens of another type than its last stand out as fields.
    let is_integer = |token| walk.document.integer(token).is_some();
    let differs = |&token: &usize| is_integer(token) != is_integer(tokens.end - 1);
    let head = tokens.clone().take(MAX_HEAD).take_while(differs).count();
    shapes.extend([head, 0].map(|head| Shape { head, list: Some(Count::Unstated), tail: 0 }));
    shapes.dedup();
    shapes
}

fn starts_with_digit(walk: &Walk) -> bool {
    walk.ahead().next().is_some_and(|token| walk.document.token(token)[0].is_ascii_digit())
}
