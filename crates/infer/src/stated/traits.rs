//! Guarantees about a field's values together: their order, their being distinct, and their sum.

use std::sync::LazyLock;

use regex::Regex;

use super::terms::{Speller, used_by};
use super::{Applied, Editor, Refusal};
use crate::draft::Traits;
use crate::draft::{Domain, Length, Order, Place};
use crate::rewrite::pattern;
use crate::statement::{Name, Property, Term};

/// Things that take a whole row to describe.
const RECORDS: [&str; 14] = [
    "point",
    "pair",
    "cell",
    "square",
    "position",
    "location",
    "edge",
    "road",
    "segment",
    "coordinates",
    "line",
    "tuple",
    "place",
    "(",
];

/// Unlike "each line has k distinct integers".
static ACROSS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:It is guaranteed that )?(?:[Aa]ll|[Tt]he|\w_)[^(]* are (?:all )?(?:pairwise )?(?:distinct|different|unique)\.?$",
    )
});
static WITHIN_ONE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:each|every|one|single)\b|_\{i, ?1\}"));
static SUM_OF_SIZES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b[A-Za-z] ?\+ ?[A-Za-z] [a-z]+s\b"));

impl Editor<'_> {
    pub(super) fn property(
        &mut self,
        property: Property,
        subjects: &[usize],
        is_binding: bool,
    ) -> Applied {
        let two = Term::Number("2".to_owned());
        match property {
            Property::Distinct if is_binding => self.keep_apart(subjects),
            Property::Distinct
                if self.source.starts_with("are ")
                    && subjects.iter().any(|&place| self.place(place).field.is_series) =>
            {
                self.keep_apart(subjects)
            }
            Property::Permutation => self.for_some(subjects, Self::permutation),
            Property::Balanced => self.for_some(subjects, Self::balanced),
            // Rows may be sorted by just one column, but this reading allows less.
            Property::Ordered if is_binding => self.for_some(subjects, |editor, place| {
                editor
                    .ordered(place, Order::Sorted, false)
                    .or_else(|_| editor.ordered(place, Order::Descending, false))
            }),
            Property::NonZero if is_binding => {
                self.for_some(subjects, |editor, place| editor.except(place, "0"))
            }
            Property::Unequal if is_binding && subjects.len() > 1 => {
                self.distinct_numbers(subjects)
            }
            Property::Even if is_binding => {
                self.for_some(subjects, |editor, place| editor.multiple(place, &two, 0))
            }
            Property::Odd if is_binding => {
                self.for_some(subjects, |editor, place| editor.multiple(place, &two, 1))
            }
            Property::Prime if is_binding => self.for_some(subjects, |editor, place| {
                editor.change(place, |field| {
                    field.traits.is_prime = true;
                    field.traits.is_stated = true;
                    Some(())
                })
            }),
            _ => Err(Refusal::Irrelevant),
        }
    }

    pub(super) fn same_length(&mut self) -> Applied {
        let places = self.draft.places();
        let texts = Vec::from_iter((0..places.len()).filter(|&place| places[place].is_text()));
        let [first, second] = texts[..] else { return Err(Refusal::Inexpressible) };
        if places[second].field.extent().is_none() && !places[second].field.has_free_length() {
            return Ok(());
        }
        self.set_length_text(second, format!("len({})", places[first].field.name))
    }

    fn keep_apart(&mut self, subjects: &[usize]) -> Applied {
        let places = self.draft.places();
        let columns =
            Vec::from_iter(subjects.iter().copied().filter(|&place| places[place].is_column));
        let lists =
            Vec::from_iter(subjects.iter().copied().filter(|&place| places[place].is_list()));
        match (&columns[..], &lists[..]) {
            ([_, _, ..], []) if RECORDS.iter().any(|word| self.sentence.contains(word)) => {
                self.distinct_records(&columns)
            }
            // Of several readings, the one that allows least comes first.
            ([_, _, ..], []) => match self.distinct_together(&columns) {
                Ok(()) => Ok(()),
                // A spec cannot pool strings.
                Err(refusal) if columns.iter().all(|&column| places[column].is_text()) => {
                    Err(refusal)
                }
                Err(_) => self
                    .for_some(&columns, Self::distinct)
                    .or_else(|_| self.distinct_records(&columns)),
            },
            ([], []) if subjects.len() > 1 => self.distinct_numbers(subjects),
            _ => {
                self.for_some(&[&columns[..], &lists].concat(), Self::distinct)?;
                // A spec keeps values apart within a list, and not across lists.
                let has_several = lists.len() > 1
                    || lists.iter().any(|&list| places[list].is_in_rows)
                    || SUM_OF_SIZES.is_match(&self.sentence);
                if has_several
                    && ACROSS.is_match(&self.sentence)
                    && !WITHIN_ONE.is_match(&self.sentence)
                {
                    Err(Refusal::Inexpressible)
                } else {
                    Ok(())
                }
            }
        }
    }

    pub(super) fn distinct(&mut self, place: usize) -> Applied {
        self.change_series(place, |traits| traits.is_distinct = true)
    }

    fn change_series(&mut self, place: usize, edit: impl FnOnce(&mut Traits)) -> Applied {
        let Place { is_column, field, .. } = self.place(place);
        if !is_column && field.length.is_none() {
            return Err(Refusal::Inexpressible);
        }
        self.change(place, |field| {
            edit(&mut field.traits);
            field.traits.is_stated = true;
            Some(())
        })
    }

    /// Each differs from all before it.
    fn distinct_numbers(&mut self, subjects: &[usize]) -> Applied {
        let places = self.draft.places();
        let before = self.draft.clone();
        let mut pairs = subjects.iter().flat_map(|&later| {
            subjects
                .iter()
                .filter(move |&&earlier| earlier < later)
                .map(move |&earlier| (earlier, later))
        });
        let outcome =
            pairs.try_for_each(|(earlier, later)| self.except(later, &places[earlier].field.name));
        if outcome.is_err() {
            self.draft = before;
        }
        outcome
    }

    /// No value comes twice, in whichever of the columns.
    fn distinct_together(&mut self, columns: &[usize]) -> Applied {
        let places = self.draft.places();
        let names = Vec::from_iter(columns.iter().map(|&column| &*places[column].field.name));
        self.add_clause(&places[columns[0]], format!("distinct {}", names.join(" and ")))
    }

    pub(super) fn distinct_records(&mut self, columns: &[usize]) -> Applied {
        let places = self.draft.places();
        let first = &places[*columns.first().ok_or(Refusal::Inexpressible)?];
        let is_whole =
            places.iter().filter(|place| place.path == first.path).count() == columns.len();
        let names = Vec::from_iter(columns.iter().map(|&column| &*places[column].field.name));
        match names[..] {
            _ if !first.is_column => Err(Refusal::Inexpressible),
            [one, other] if self.is_symmetric && self.sentence.contains("pair") => self
                .add_clause(first, format!("distinct (min({one}, {other}), max({one}, {other}))")),
            _ if is_whole => self.change_repeat(first, |rows| rows.distinct = true),
            _ => self.add_clause(first, format!("distinct ({})", names.join(", "))),
        }
    }

    pub(super) fn ordered(&mut self, place: usize, order: Order, is_strict: bool) -> Applied {
        self.change_series(place, |traits| {
            traits.order = Some(order);
            traits.is_distinct |= is_strict;
        })
    }

    fn permutation(&mut self, place: usize) -> Applied {
        if self.place(place).is_column {
            return self.distinct(place);
        }
        let as_form = |editor: &mut Self, text: &str| {
            editor.change(place, |field| {
                field.domain = Domain::Form { text: text.to_owned(), is_stated: true };
                field.traits.is_distinct = false;
                field.length.as_ref().map(drop)
            })
        };
        as_form(self, "perm").or_else(|_| as_form(self, "perm from 0"))
    }

    fn balanced(&mut self, place: usize) -> Applied {
        self.change(place, |field| {
            let Domain::Text { alphabet, seen, .. } = &mut field.domain else { return None };
            *alphabet = "[()]".to_owned();
            *seen = None;
            field.traits.is_balanced = true;
            field.traits.is_stated = true;
            Some(())
        })
    }

    pub(super) fn multiple(&mut self, place: usize, by: &Term, remainder: u8) -> Applied {
        let places = self.draft.places();
        let last = used_by(by, &places).into_iter().fold(place, usize::max);
        let by = Speller::new(&places, last, true).spell(by).ok_or(Refusal::Inexpressible)?;
        let name = &places[place].field.name;
        let subject = if places[place].is_text() { format!("len({name})") } else { name.clone() };
        self.require(last, format!("{subject} % {by} == {remainder}"))
    }

    /// The sum of a list, or of a value over the records or the cases.
    pub(super) fn total(
        &mut self,
        terms: &[Term],
        limit: &Term,
        is_length: bool,
        is_exact: bool,
        subjects: &[usize],
    ) -> Applied {
        let places = self.draft.places();
        let mut terms =
            Vec::from_iter(terms.iter().filter(|term| !used_by(term, &places).is_empty()).cloned());
        if terms.is_empty() {
            let is_meant = |place: &&Place| {
                if is_length { place.is_text() } else { place.is_list() || place.is_column }
            };
            let among = if is_length {
                Vec::from_iter(&places)
            } else {
                subjects.iter().map(|&place| &places[place]).collect()
            };
            terms.extend(
                among
                    .into_iter()
                    .filter(is_meant)
                    .map(|place| Term::Name(Name::plain(&place.field.name))),
            );
            if terms.is_empty() || (!is_length && terms.len() > 1) {
                return Err(Refusal::Inexpressible);
            }
        }
        terms.iter().try_for_each(|term| self.bound_sum(term, limit, is_exact))
    }

    fn bound_sum(&mut self, term: &Term, limit: &Term, is_exact: bool) -> Applied {
        let places = self.draft.places();
        let last = used_by(term, &places).into_iter().max().ok_or(Refusal::Inexpressible)?;
        let place = &places[last];
        let name = &place.field.name;
        let mut speller = Speller::new(&places, last, true);
        let limit_text = speller.spell(limit).ok_or(Refusal::Inexpressible)?;

        let is_over_cases = place.path.len() > 1 && limit.value().is_some() && !is_exact;
        let summed = match (term, &place.field.domain) {
            (_, Domain::Text { length: Length::Stated(length, _), .. }) => length.clone(),
            (_, Domain::Text { .. }) => format!("len({name})"),
            (Term::Name(_), _) if place.is_list() => format!("sum({name})"),
            _ => speller.spell(term).ok_or(Refusal::Inexpressible)?,
        };
        if place.is_list() && !is_over_cases {
            return self.require(
                last,
                format!("{summed} {} {limit_text}", if is_exact { "==" } else { "<=" }),
            );
        }

        if is_exact {
            return Err(Refusal::Inexpressible);
        }
        self.add_clause(place, format!("sum {summed} <= {limit_text}"))
    }
}
