//! Writing a statement's terms in the spec language, with the names that are known at a field.

use crate::draft::{Domain, Place};
use crate::extent::short;
use crate::statement::{Name, Term};

/// Up to here an `f64` holds every integer.
const EXACT: f64 = 9e15;

/// The places of the fields that a name stands for. `a_i` stands for `a1` and `a2` too.
pub(super) fn meant_by(name: &Name, places: &[Place]) -> Vec<usize> {
    let exact = name.with_digits();
    let tests: [&dyn Fn(&Place) -> bool; 3] = [
        &|place| place.field.name == exact && !place.field.base.is_empty(),
        &|place| place.field.base == name.base || place.field.name == exact,
        &|place| {
            place.field.base.eq_ignore_ascii_case(&name.base)
                && place.field.name.len() == exact.len()
        },
    ];
    let mut matches = tests
        .iter()
        .map(|test| Vec::from_iter((0..places.len()).filter(|&place| test(&places[place]))));
    let found = matches.find(|found| !found.is_empty()).unwrap_or_default();
    // A name that Whorl made up is not the statement's.
    found.into_iter().filter(|&place| !places[place].field.base.is_empty()).collect()
}

/// Writes terms for the range of one field, or for a condition that follows it.
pub(super) struct Speller<'p> {
    pub places: &'p [Place],
    pub at: usize,
    /// Whether the field itself is known, as it is in a condition.
    pub is_after: bool,
    /// What the statement's `i` is above the spec's, which counts from 1.
    pub index_offset: i64,
    /// Set once a term needs the index of the field's list.
    pub uses_index: bool,
}

impl<'p> Speller<'p> {
    pub(super) fn new(places: &'p [Place], at: usize, is_after: bool) -> Self {
        Self { places, at, is_after, index_offset: 0, uses_index: false }
    }

    pub(super) fn spell(&mut self, term: &Term) -> Option<String> {
        if let Some(value) =
            term.value().filter(|value| value.fract() == 0.0 && value.abs() < EXACT)
        {
            return Some(short(value as i64));
        }
        Some(match term {
            Term::Number(digits) => digits.clone(),
            Term::Name(name) => self.name(name)?,
            Term::Negative(inner) => format!("-{}", self.operand(inner)?),
            Term::Bars(inner) => match self.known(inner).filter(|place| place.is_text()) {
                Some(text) => format!("len({})", text.field.name),
                None => format!("abs({})", self.spell(inner)?),
            },
            Term::Sum(inner) => {
                format!("sum({})", self.known(inner).filter(|place| place.is_list())?.field.name)
            }
            Term::Call(function, parts) => {
                let parts: Option<Vec<_>> = parts.iter().map(|part| self.spell(part)).collect();
                parts?.into_iter().reduce(|left, right| format!("{function}({left}, {right})"))?
            }
            Term::Binary(sign @ ('+' | '-'), left, right) => {
                format!("{}{sign}{}", self.spell(left)?, self.operand(right)?)
            }
            Term::Binary(sign, left, right) => {
                format!("{}{sign}{}", self.operand(left)?, self.operand(right)?)
            }
            Term::Tuple(_) | Term::Dots => return None,
        })
    }

    fn operand(&mut self, term: &Term) -> Option<String> {
        let text = self.spell(term)?;
        let is_compound = matches!(term, Term::Binary(sign, ..) if *sign != '^')
            && text.contains(['+', '-', '*', '/']);
        Some(if is_compound || text.starts_with('-') { format!("({text})") } else { text })
    }

    /// The nearest field of this name that has its value by now.
    fn known(&self, term: &Term) -> Option<&'p Place> {
        let Term::Name(name) = term else { return None };
        let is_known = |&place: &usize| {
            (self.is_after && place == self.at)
                || (place < self.at && self.places[place].is_seen_from(&self.places[self.at]))
        };
        let place = meant_by(name, self.places).into_iter().rfind(is_known)?;
        Some(&self.places[place])
    }

    fn name(&mut self, name: &Name) -> Option<String> {
        let at = &self.places[self.at];
        let is_in_list = at.is_list() && !self.is_after;
        let Some(place) = self.known(&Term::Name(name.clone())) else {
            if !meant_by(name, self.places).is_empty() || !name.index.is_empty() {
                return None;
            }
            if name.base == "i" && (at.is_list() || at.is_in_rows) && !self.is_after {
                self.uses_index = true;
                return Some(crate::describe::offset("i", self.index_offset));
            }
            return self.product(name);
        };

        let field = &place.field;
        if !matches!(field.domain, Domain::Numbers(_) | Domain::Listed(_))
            || name.index.contains(['+', '-'])
            || (place.is_column
                && ((field.name != name.with_digits() && name.index.parse::<u32>().is_ok())
                    || self.counts_with(&name.index)))
        {
            None
        } else if !place.is_list() {
            Some(field.name.clone())
        } else if name.index == "i" && is_in_list && !at.is_in_rows {
            self.uses_index = true;
            Some(format!("{}[i]", field.name))
        } else {
            (name.index == "1" || self.counts_with(&name.index))
                .then(|| format!("{}[{}]", field.name, name.index))
        }
    }

    /// Whether an index is a number of the input, as the n of `a_n`.
    fn counts_with(&self, index: &str) -> bool {
        self.places
            .iter()
            .any(|place| place.field.name == index && !place.field.is_series && !index.is_empty())
    }

    /// `nm` for n times m.
    fn product(&mut self, name: &Name) -> Option<String> {
        if !(2..=3).contains(&name.base.len()) {
            return None;
        }
        let factors: Option<Vec<_>> =
            name.base.chars().map(|letter| self.name(&Name::plain(&letter.to_string()))).collect();
        Some(factors?.join("*"))
    }
}

/// The places of all the fields that a term uses.
pub(super) fn used_by(term: &Term, places: &[Place]) -> Vec<usize> {
    let of_name = |name: &Name| match meant_by(name, places) {
        found if found.is_empty() && name.base.len() <= 3 && name.index.is_empty() => {
            let factors = Vec::from_iter(
                name.base.chars().map(|letter| meant_by(&Name::plain(&letter.to_string()), places)),
            );
            if factors.iter().any(Vec::is_empty) { Vec::new() } else { factors.concat() }
        }
        found => found,
    };
    term.names().into_iter().flat_map(of_name).collect()
}
