//! A guessed spec whose ranges can still change.

use std::fmt;

use crate::extent::{Extent, Spot};

/// An index into [`Draft::extents`].
pub(crate) type ExtentId = usize;

#[derive(Debug, Clone, Default)]
pub(crate) struct Draft {
    pub statements: Vec<Statement>,
    pub extents: Vec<Extent>,
    /// A token of each string field, in each example that has one.
    pub strings: Vec<Vec<Spot>>,
    /// No bound on a sum may be less, or an example could break it.
    pub longest_example: i64,
}

#[derive(Debug, Clone)]
pub(crate) enum Statement {
    Line(Vec<Field>),
    Repeat {
        count: Length,
        distinct: bool,
        body: Vec<Statement>,
    },
    Kinds {
        count: Length,
        kinds: Vec<Vec<Field>>,
    },
    /// `heading` is all before the properties.
    Graph {
        heading: String,
        properties: Vec<&'static str>,
        ends: String,
        rest: Vec<Field>,
    },
    Grid {
        height: Length,
        width: Length,
        cells: String,
    },
    Require(String),
    /// A condition that the examples may meet by chance.
    Parity(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub name: String,
    pub length: Option<Length>,
    /// The name after `as`.
    pub index: Option<String>,
    pub domain: Domain,
    pub traits: Traits,
    /// Whether it has several values, which `distinct` could keep apart.
    pub is_series: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Length {
    /// With the extent of the number that it comes from.
    Stated(String, Option<ExtentId>),
    Unstated(ExtentId),
}

#[derive(Debug, Clone)]
pub(crate) enum Domain {
    Literal(String),
    Numbers(ExtentId),
    Text {
        alphabet: String,
        length: Length,
    },
    /// Words, a pattern, `perm` or `parents`.
    Other(String),
}

/// What follows a field's domain. `Display` writes it, with a blank before each word.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Traits {
    pub has_negative_zero: bool,
    pub order: Option<Order>,
    pub is_distinct: bool,
    /// Such as ` except i`, or empty.
    pub exception: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Sorted,
    Descending,
}

impl fmt::Display for Traits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let negative_zero = if self.has_negative_zero { " or -0" } else { "" };
        let order = match self.order {
            Some(Order::Sorted) => " sorted",
            Some(Order::Descending) => " descending",
            None => "",
        };
        let distinct = if self.is_distinct { " distinct" } else { "" };
        write!(out, "{negative_zero}{order}{distinct}{}", self.exception)
    }
}

impl Field {
    pub(crate) fn literal(token: &[u8]) -> Self {
        let text = String::from_utf8_lossy(token);
        let is_plain = text.parse::<i64>().is_ok();
        let domain =
            Domain::Literal(if is_plain { text.into_owned() } else { format!("\"{text}\"") });
        Self {
            name: String::new(),
            length: None,
            index: None,
            domain,
            traits: Traits::default(),
            is_series: false,
        }
    }

    fn loosen(&mut self) {
        self.index = None;
        self.traits =
            Traits { has_negative_zero: self.traits.has_negative_zero, ..Traits::default() };
    }
}

impl Statement {
    fn loosen(&mut self) {
        match self {
            Self::Line(fields) => fields.iter_mut().for_each(Field::loosen),
            Self::Repeat { distinct, body, .. } => {
                *distinct = false;
                loosen(body);
            }
            Self::Kinds { kinds, .. } => kinds.iter_mut().flatten().for_each(Field::loosen),
            Self::Graph { properties, rest, .. } => {
                properties.retain(|property| ["simple", "loopless"].contains(property));
                rest.iter_mut().for_each(Field::loosen);
            }
            Self::Grid { .. } | Self::Require(_) | Self::Parity(_) => {}
        }
    }
}

impl Draft {
    /// With wide ranges, and without the properties that a few examples easily have by chance.
    pub(crate) fn loosened(&self) -> Self {
        let mut draft =
            Self { extents: self.extents.iter().map(Extent::loosened).collect(), ..self.clone() };
        loosen(&mut draft.statements);
        draft
    }
}

fn loosen(statements: &mut Vec<Statement>) {
    statements.retain(|statement| !matches!(statement, Statement::Parity(_)));
    statements.iter_mut().for_each(Statement::loosen);
}
