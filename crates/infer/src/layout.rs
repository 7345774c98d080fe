//! How an input's lines hang together: which number says how many of what follow.

use std::collections::HashMap;
use std::ops::Range;

use crate::freeform::Document;

/// A line with more tokens than this is a list.
pub(crate) const MAX_FIELDS: usize = 8;
const MAX_KINDS: usize = 12;
const MAX_KIND_BYTES: usize = 20;

/// A token that a layout has passed, outside lists and rows, by its place among those.
pub(crate) type Slot = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Count {
    Stated {
        slot: Slot,
        times: i64,
        plus: i64,
    },
    Product(Slot, Slot),
    Sum(Slot, Slot),
    PowerOfTwo(Slot),
    Fixed(usize),
    /// To the end of the line, or of the input.
    Unstated,
}

impl Count {
    pub(crate) fn of(slot: Slot) -> Self {
        Self::Stated { slot, times: 1, plus: 0 }
    }

    pub(crate) fn slots(self) -> Vec<Slot> {
        match self {
            Self::Stated { slot, .. } | Self::PowerOfTwo(slot) => vec![slot],
            Self::Product(left, right) | Self::Sum(left, right) => vec![left, right],
            Self::Fixed(_) | Self::Unstated => Vec::new(),
        }
    }

    pub(crate) fn evaluate(self, slots: &[Option<i64>]) -> Option<usize> {
        let value = |slot: Slot| slots.get(slot).copied().flatten().filter(|&value| value >= 0);
        let count = match self {
            Self::Stated { slot, times, plus } => {
                value(slot)?.checked_mul(times)?.checked_add(plus)?
            }
            Self::Product(left, right) => value(left)?.checked_mul(value(right)?)?,
            Self::Sum(left, right) => value(left)?.checked_add(value(right)?)?,
            Self::PowerOfTwo(slot) => 2i64.checked_pow(value(slot)?.try_into().ok()?)?,
            Self::Fixed(count) => return Some(count),
            Self::Unstated => return None,
        };
        count.try_into().ok()
    }
}

/// One line: single tokens, perhaps a list, and more single tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    pub head: usize,
    pub list: Option<Count>,
    pub tail: usize,
}

impl Shape {
    pub(crate) fn fixed(head: usize) -> Self {
        Self { head, list: None, tail: 0 }
    }

    /// A list counts as one.
    pub(crate) fn columns(self) -> usize {
        self.head + usize::from(self.list.is_some()) + self.tail
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Part {
    Line(Shape),
    /// A line of one token, whose length an earlier number states.
    String(Slot),
    Rows(Count, Shape),
    /// Rows whose first token says how long they are.
    Kinds(Count),
    Cases(Count, Vec<Part>),
}

impl Part {
    /// Rows of several kinds count as one.
    pub(crate) fn columns(&self) -> usize {
        match self {
            Self::Line(shape) | Self::Rows(_, shape) => shape.columns(),
            Self::String(_) | Self::Kinds(_) => 1,
            Self::Cases(_, body) => body.iter().map(Self::columns).sum(),
        }
    }

    pub(crate) fn has_kinds(&self) -> bool {
        match self {
            Self::Cases(_, body) => body.iter().any(Self::has_kinds),
            part => matches!(part, Self::Kinds(_)),
        }
    }

    pub(crate) fn counts_by(&self, slot: Slot) -> bool {
        let uses = |count: &Count| count.slots().contains(&slot);
        match self {
            Self::Line(shape) => shape.list.iter().any(uses),
            Self::Rows(count, shape) => uses(count) || shape.list.iter().any(uses),
            Self::String(_) => false,
            Self::Kinds(count) => uses(count),
            Self::Cases(count, body) => uses(count) || body.iter().any(|part| part.counts_by(slot)),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub parts: Vec<Part>,
    /// The tokens of a last line that only marks the end.
    pub sentinel: Option<Vec<Vec<u8>>>,
    pub keeps_empty_lines: bool,
    /// Lower for a likelier one.
    pub cost: u32,
}

impl Layout {
    /// Whether it reads a whole document, in agreement with those that `tracker` has seen.
    pub(crate) fn reads(&self, document: &Document, tracker: &mut Tracker) -> bool {
        let last_line =
            || document.line(document.lines().saturating_sub(1)).map(|token| document.token(token));
        let mut walk = Walk::new(document, self.sentinel.is_some());
        self.sentinel.as_ref().is_none_or(|sentinel| last_line().eq(sentinel))
            && self.parts.iter().all(|part| walk.pass(part, tracker).is_some())
            && walk.lines_left() == 0
    }
}

/// What the walks through several documents share.
#[derive(Default)]
pub(crate) struct Tracker {
    /// The width of each kind of row, by the rows' count.
    widths: HashMap<Count, HashMap<Vec<u8>, usize>>,
    /// How many lines were looked at.
    pub steps: usize,
}

impl Tracker {
    /// Kinds of one width are rows, whose first column may still turn out to be a kind.
    pub(crate) fn has_even_kinds(&self) -> bool {
        self.widths.values().any(|kinds| kinds.values().min() == kinds.values().max())
    }
}

/// A place in a document, with the values of the slots so far.
#[derive(Clone)]
pub(crate) struct Walk<'s> {
    pub document: &'s Document<'s>,
    pub line: usize,
    end: usize,
    pub slots: Vec<Option<i64>>,
}

impl<'s> Walk<'s> {
    pub(crate) fn new(document: &'s Document<'s>, has_sentinel: bool) -> Self {
        Self {
            document,
            line: 0,
            end: document.lines().saturating_sub(has_sentinel.into()),
            slots: Vec::new(),
        }
    }

    pub(crate) fn lines_left(&self) -> usize {
        self.end - self.line
    }

    /// The tokens of the next line.
    pub(crate) fn ahead(&self) -> Range<usize> {
        if self.lines_left() == 0 { 0..0 } else { self.document.line(self.line) }
    }

    pub(crate) fn pass(&mut self, part: &Part, tracker: &mut Tracker) -> Option<()> {
        match part {
            Part::Line(shape) => self.take(*shape, tracker).map(drop),
            Part::String(slot) => {
                let token = self.take(Shape::fixed(1), tracker)?.start;
                (Count::of(*slot).evaluate(&self.slots)? == self.document.token(token).len())
                    .then_some(())
            }
            Part::Rows(count, shape) => {
                self.repeat(*count, |walk| walk.take(*shape, tracker).map(drop))
            }
            Part::Kinds(count) => {
                self.repeat(*count, |walk| walk.take_kind(*count, tracker).map(drop))
            }
            Part::Cases(count, body) => self
                .repeat(*count, |walk| body.iter().try_for_each(|part| walk.pass(part, tracker))),
        }
    }

    /// The slots that one repetition adds end with it.
    pub(crate) fn repeat(
        &mut self,
        count: Count,
        mut once: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let outer = self.slots.len();
        let mut once = |walk: &mut Self| once(walk).map(|()| walk.slots.truncate(outer));
        if count != Count::Unstated {
            let count = count.evaluate(&self.slots).filter(|&count| count <= self.lines_left())?;
            return (0..count).try_for_each(|_| once(self));
        }

        while let before @ 1.. = self.lines_left() {
            let tokens =
                |line: usize| self.document.line(line).map(|token| self.document.token(token));
            let is_sentinel =
                self.end < self.document.lines() && tokens(self.line).eq(tokens(self.end));
            (!is_sentinel).then_some(())?;
            once(self)?;
            (self.lines_left() < before).then_some(())?;
        }
        Some(())
    }

    /// The tokens of the next line. An empty list needs no line of its own.
    pub(crate) fn take(&mut self, shape: Shape, tracker: &mut Tracker) -> Option<Range<usize>> {
        tracker.steps += 1;
        let tokens = self.ahead();
        let listed = tokens.len().checked_sub(shape.head + shape.tail)?;
        self.slots
            .extend(tokens.clone().take(shape.head).map(|token| self.document.integer(token)));

        let wanted = match shape.list {
            None => 0,
            Some(Count::Unstated) => listed,
            Some(count) => count.evaluate(&self.slots)?,
        };
        if shape.list.is_some() && shape.head + wanted + shape.tail == 0 && listed > 0 {
            return Some(0..0);
        }

        (wanted == listed).then_some(())?;
        self.slots.extend(
            (tokens.end - shape.tail..tokens.end).map(|token| self.document.integer(token)),
        );
        self.line = self.end.min(self.line + 1);
        Some(tokens)
    }

    pub(crate) fn take_kind(
        &mut self,
        count: Count,
        tracker: &mut Tracker,
    ) -> Option<Range<usize>> {
        tracker.steps += 1;
        let tokens = self.ahead();
        let first = tokens.clone().next()?;
        let kind = self.document.token(first);
        let widths = tracker.widths.entry(count).or_default();
        match widths.get(kind) {
            Some(&width) => (width == tokens.len()).then_some(())?,
            None if tokens.len() <= MAX_FIELDS && can_join(kind, widths.keys()) => {
                widths.insert(kind.to_vec(), tokens.len());
            }
            None => return None,
        }
        self.line += 1;
        Some(tokens)
    }
}

/// Kinds are few, and are all numbers, all words or all signs.
fn can_join<'k>(kind: &[u8], mut others: impl ExactSizeIterator<Item = &'k Vec<u8>>) -> bool {
    let sort = |kind: &[u8]| {
        (kind.iter().any(u8::is_ascii_alphabetic), kind.iter().any(u8::is_ascii_alphanumeric))
    };
    can_name_kind(kind) && others.len() < MAX_KINDS && others.all(|other| sort(other) == sort(kind))
}

/// A word, a sign or a small number.
pub(crate) fn can_name_kind(token: &[u8]) -> bool {
    let is_numeric =
        token.iter().any(u8::is_ascii_digit) && !token.iter().any(u8::is_ascii_alphabetic);
    let is_small = matches!(token, [b'0'..=b'9'] | [b'1', b'0'..=b'2'] | b"-1");
    token.len() <= MAX_KIND_BYTES && can_be_quoted(token) && (is_small || !is_numeric)
}

pub(crate) fn can_be_quoted(token: &[u8]) -> bool {
    token.iter().all(|&byte| byte.is_ascii_graphic() && byte != b'"')
}
