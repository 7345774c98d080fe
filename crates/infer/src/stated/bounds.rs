//! Comparisons, as the ends of ranges where they can be, and else as conditions.

use super::terms::{Speller, meant_by, used_by};
use super::{Applied, Editor, Refusal};
use crate::describe::offset;
use crate::draft::{Domain, Order, Place};
use crate::extent::{Side, short};
use crate::statement::{Chain, Claim, Fact, Name, Term};

/// A spec calculates in 128 bits, so a longer number is a string of digits.
const LARGEST_NUMBER: f64 = 1e36;

/// What a term of a chain measures of a field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Measure {
    Value,
    Size,
    Length,
}

impl Editor<'_> {
    /// One that is not binding only fills the ends that nothing else has given.
    pub(super) fn chain(&mut self, chain: &Chain, is_binding: bool) -> Applied {
        let places = self.draft.places();
        // In `1 ≤ i < n`, nothing is said of n.
        let is_index = |term: &Term| {
            matches!(term, Term::Name(name) if ["i", "j"].contains(&&*name.base))
                && used_by(term, &places).is_empty()
        };
        let has_subject = chain
            .names()
            .iter()
            .any(|name| !name.index.is_empty() && !meant_by(name, &places).is_empty());
        let is_range_of_index = chain.levels.len() == 3
            && chain.levels[0].iter().all(|term| term.value().is_some())
            && chain.levels[1].iter().all(is_index);
        if is_range_of_index || (chain.levels.iter().flatten().any(is_index) && !has_subject) {
            return Err(Refusal::Irrelevant);
        }

        let mut outcomes = Vec::new();
        let chain = self.without_equations(chain, &mut outcomes);
        let chain = self.without_series(&chain, &places, &mut outcomes);
        if let Some(outcome) = self.as_digits(&chain, &places) {
            return outcome;
        }

        let mut is_covered = vec![false; chain.signs.len()];
        for (level, terms) in chain.levels.iter().enumerate() {
            for (place, measure) in
                Vec::from_iter(terms.iter().flat_map(|term| self.measured(term, &places)))
            {
                for side in [Side::Low, Side::High] {
                    let Some((link, outcome)) =
                        self.bound_from(&chain, level, place, measure, side, is_binding)
                    else {
                        continue;
                    };
                    link.into_iter().for_each(|link| is_covered[link] = true);
                    outcomes.push(outcome);
                }
            }
        }

        for link in (0..chain.signs.len()).filter(|&link| is_binding && !is_covered[link]) {
            for left in &chain.levels[link] {
                outcomes.extend(
                    chain.levels[link + 1]
                        .iter()
                        .map(|right| self.compare(left, chain.signs[link], right)),
                );
            }
        }
        let worst =
            outcomes.iter().find(|outcome| !matches!(outcome, Ok(()) | Err(Refusal::Irrelevant)));
        worst
            .or(outcomes.iter().find(|outcome| outcome.is_ok()))
            .cloned()
            .unwrap_or(Err(Refusal::Irrelevant))
    }

    /// The `1 = a_1` of `1 = a_1 < … < a_n` is about one value, and only bounds the others.
    fn without_equations(&mut self, chain: &Chain, outcomes: &mut Vec<Applied>) -> Chain {
        let mut rest = chain.clone();
        if !chain.levels.iter().flatten().any(|term| *term == Term::Dots) {
            return rest;
        }
        for (link, sign) in rest.signs.iter_mut().enumerate().filter(|(_, sign)| **sign == '=') {
            if let ([left], [right]) = (&chain.levels[link][..], &chain.levels[link + 1][..]) {
                outcomes.push(self.compare(left, '=', right));
                *sign = '≤';
            }
        }
        rest
    }

    /// Takes `a_1 < … < a_n` and `a_i ≠ a_j` as traits of `a`, and leaves one `a` in their place.
    fn without_series(
        &mut self,
        chain: &Chain,
        places: &[Place],
        outcomes: &mut Vec<Applied>,
    ) -> Chain {
        let mut rest = Chain { levels: vec![chain.levels[0].clone()], signs: Vec::new() };
        for (&sign, level) in chain.signs.iter().zip(&chain.levels[1..]) {
            let before = &rest.levels[rest.levels.len() - 1];
            match (&before[..], &level[..]) {
                (_, [Term::Dots]) => {}
                ([Term::Name(left)], [Term::Name(right)])
                    if left.base == right.base
                        && meant_by(left, places) == meant_by(right, places)
                        && !meant_by(left, places).is_empty() =>
                {
                    outcomes.extend(
                        meant_by(left, places)
                            .into_iter()
                            .map(|place| self.series(place, sign, left, right)),
                    );
                }
                ([Term::Tuple(left)], [Term::Tuple(right)])
                    if sign == '≠' && is_another_record(left, right) =>
                {
                    let columns =
                        Vec::from_iter(left.iter().flat_map(|term| used_by(term, places)));
                    outcomes.push(self.distinct_records(&columns));
                }
                // The same pair the other way round makes a graph simple, which its words see to.
                ([Term::Tuple(left)], [Term::Tuple(right)])
                    if sign == '≠'
                        && is_another_record(
                            left,
                            &Vec::from_iter(right.iter().rev().cloned()),
                        ) =>
                {
                    outcomes.push(Ok(()))
                }
                _ => {
                    rest.signs.push(sign);
                    rest.levels
                        .push(level.iter().filter(|term| **term != Term::Dots).cloned().collect());
                }
            }
        }
        rest
    }

    fn series(&mut self, place: usize, sign: char, left: &Name, right: &Name) -> Applied {
        let are_neighbours = left.index.contains(['+', '-']) || right.index.contains(['+', '-']);
        match sign {
            '=' => Err(Refusal::Inexpressible),
            '≠' if are_neighbours => Err(Refusal::Inexpressible),
            '≠' => self.distinct(place),
            _ => self
                .ordered(place, Order::Sorted, sign == '<')
                .or_else(|_| self.ordered(place, Order::Descending, sign == '<')),
        }
    }

    /// A number of a hundred digits, or a row of digits that the statement calls numbers.
    fn as_digits(&mut self, chain: &Chain, places: &[Place]) -> Option<Applied> {
        let most = chain.levels.last()?.first()?;
        let least = chain.levels[0].first()?.value().unwrap_or(1.0);
        let names = chain
            .levels
            .iter()
            .flatten()
            .filter_map(|term| if let Term::Name(name) = term { Some(name) } else { None });
        let subjects = Vec::from_iter(names.flat_map(|name| meant_by(name, places)));
        let value = most.value()?;
        if subjects.is_empty() || !subjects.iter().all(|&place| places[place].field.has_digits()) {
            return None;
        }

        if value <= 9.0 && least >= 0.0 && subjects.iter().all(|&place| places[place].is_text()) {
            let digits = [(b'0' + least as u8, b'0' + value as u8)];
            return Some(
                self.for_some(&subjects, |editor, place| editor.set_alphabet(place, &digits, &[])),
            );
        }
        if value <= LARGEST_NUMBER && !subjects.iter().all(|&place| places[place].is_text()) {
            return None;
        }
        let digits = match most {
            Term::Binary('^', base, exponent) => base.value()?.log10() * exponent.value()?,
            _ => value.log10(),
        };
        let zero = if least <= 0.0 { "0|" } else { "" };
        let digits = (digits.round() as usize).clamp(1, 10_000);
        let power = if chain.signs.ends_with(&['≤'])
            && matches!(most, Term::Binary('^', base, _) if base.value() == Some(10.0))
        {
            format!("|10{{{digits}}}")
        } else {
            String::new()
        };
        let text = format!("/{zero}[1-9][0-9]{{0,{}}}{power}/", digits - 1);
        let applied = self.for_some(&subjects, |editor, place| {
            editor.change(place, |field| {
                field.domain = Domain::Form { text: text.clone(), is_stated: true };
                Some(())
            })
        });
        Some(if chain.levels.len() > 3 { Err(Refusal::Inexpressible) } else { applied })
    }

    /// The fields whose value or length a term is.
    fn measured(&self, term: &Term, places: &[Place]) -> Vec<(usize, Measure)> {
        let (name, is_barred) = match term {
            Term::Name(name) => (name, false),
            Term::Bars(inner) => match &**inner {
                Term::Name(name) => (name, true),
                _ => return Vec::new(),
            },
            _ => return Vec::new(),
        };
        let meant = meant_by(name, places);
        let texts = || {
            (0..places.len())
                .filter(|&place| places[place].is_text() && places[place].field.has_free_length())
        };
        // "A string of length n (1 ≤ n ≤ 100)" need not state its n.
        let is_length = meant.is_empty()
            && name.index.is_empty()
            && self.items.iter().any(|item| item.base == name.base && item.is_bounded)
            && used_by(term, places).is_empty();
        if meant.is_empty() && (is_barred || is_length) {
            return texts().map(|place| (place, Measure::Length)).collect();
        }

        // `a_1` is only one value of its list.
        let is_whole = |&place: &usize| {
            let is_one =
                name.index.parse::<u32>().is_ok() || ["n", "N", "m", "M"].contains(&&*name.index);
            let is_many = places[place].field.name != name.with_digits()
                || (places[place].field.is_series && name.with_digits() == name.base);
            !(is_one && is_many && self.source.matches(&format!("{}_", name.base)).count() == 1)
        };
        let measure = |place: usize| match (is_barred, places[place].is_text()) {
            (true, true) => (place, Measure::Length),
            (true, false) => (place, Measure::Size),
            // "A sequence of n letters" gives its length the name.
            (false, true) if name.index.is_empty() && !places[place].field.has_digits() => {
                (place, Measure::Length)
            }
            (false, _) => (place, Measure::Value),
        };
        meant.into_iter().filter(is_whole).map(measure).collect()
    }

    /// Takes the nearest term on one side that is known at the field. Returns the link that this
    /// covers, if the term is a neighbour.
    fn bound_from(
        &mut self,
        chain: &Chain,
        level: usize,
        place: usize,
        measure: Measure,
        side: Side,
        is_binding: bool,
    ) -> Option<(Option<usize>, Applied)> {
        let places = self.draft.places();
        let steps: Vec<(usize, usize)> = match side {
            Side::Low => (0..level).rev().map(|link| (link, link)).collect(),
            Side::High => (level..chain.signs.len()).map(|link| (link, link + 1)).collect(),
        };

        let mut gap = 0;
        for (distance, (link, other)) in steps.into_iter().enumerate() {
            let sign = chain.signs[link];
            if sign == '≠' {
                return None;
            }
            gap += i64::from(sign == '<');

            let mut speller = Speller::new(&places, place, false);
            speller.index_offset = self
                .items
                .iter()
                .find(|item| item.base == places[place].field.base)
                .and_then(|item| item.first_index)
                .map_or(0, |first| first - 1);
            let ends: Option<Vec<_>> =
                chain.levels[other].iter().map(|term| speller.spell(term)).collect();
            let Some(ends) = ends.filter(|ends| !ends.is_empty()) else { continue };
            if !is_binding && self.is_stated(place, side) {
                return None;
            }

            let mut outcome = Ok(());
            for end in ends {
                let edge = Edge { text: end, gap, uses_index: speller.uses_index };
                outcome = outcome.and(match (measure, side, sign) {
                    (Measure::Length, _, '=') if distance == 0 => {
                        self.set_length_text(place, edge.text)
                    }
                    (_, _, '=') if distance == 0 => self.set_both(place, measure, &edge, false),
                    (Measure::Size, Side::High, _) => self.set_both(place, measure, &edge, true),
                    (Measure::Size, Side::Low, _) if edge.text == "0" && gap == 0 => Ok(()),
                    (Measure::Size, Side::Low, _) if ["0", "1"].contains(&&*edge.text) => {
                        self.except(place, "0")
                    }
                    (Measure::Size, Side::Low, _) => Err(Refusal::Inexpressible),
                    _ => self.set_end(place, measure, side, &edge),
                });
            }
            return Some(((distance == 0).then_some(link), outcome));
        }
        None
    }

    fn set_both(
        &mut self,
        place: usize,
        measure: Measure,
        edge: &Edge,
        is_mirrored: bool,
    ) -> Applied {
        let low = if !is_mirrored {
            edge.text.clone()
        } else if edge.text.contains(['+', '-']) {
            format!("-({})", edge.text)
        } else {
            format!("-{}", edge.text)
        };
        self.set_end(place, measure, Side::High, edge)?;
        let high = self
            .draft
            .extent_of(place)
            .and_then(|extent| self.draft.extents[extent].ceiling.clone());
        // The end may have been read as a power.
        let low = high
            .filter(|high| is_mirrored && high.contains('e') && self.is_flat)
            .map_or(low, |high| format!("-{high}"));
        self.set_end(place, measure, Side::Low, &Edge { text: low, ..*edge })
    }

    fn is_stated(&self, place: usize, side: Side) -> bool {
        self.draft.extent_of(place).is_none_or(|extent| self.draft.extents[extent].is_stated(side))
    }

    fn set_end(&mut self, place: usize, measure: Measure, side: Side, edge: &Edge) -> Applied {
        if self.place(place).is_text() != (measure == Measure::Length) {
            return Err(Refusal::Inexpressible);
        }
        let Some(power) = self.is_flat.then(|| as_power(&edge.text)).flatten() else {
            return self.set_end_as(place, side, edge);
        };

        // Against the samples, only the power is left.
        let as_power = Edge { text: power.clone(), ..*edge };
        if self.set_end_as(place, side, edge).is_err() {
            return self.set_end_as(place, side, &as_power);
        }
        let note = format!(
            "`{}` is taken as it stands, though it may be what a browser's copy leaves of {}.",
            edge.text,
            power.replace("1e", "10^")
        );
        if let Some(extent) = self.draft.extent_of(place).filter(|_| side == Side::High) {
            self.draft.extents[extent].unflattened = Some(power);
        }
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
        Ok(())
    }

    fn set_end_as(&mut self, place: usize, side: Side, edge: &Edge) -> Applied {
        let source = self.source.clone();
        let is_users = self.is_users;
        self.attempt(|draft| {
            let Some(extent) = draft.extent_to_bound(place) else {
                // An earlier number gives the length, and has bounds of its own.
                return draft.places()[place].is_text().then_some(());
            };
            draft.field_mut(place).remember(&source);
            if edge.uses_index {
                draft.add_index(place);
            }

            let extent = &mut draft.extents[extent];
            let gap = if side == Side::Low { edge.gap } else { -edge.gap };
            let end = match edge.text.parse::<f64>() {
                _ if gap == 0 => edge.text.clone(),
                Ok(value) if extent.decimals > 0 => format!(
                    "{:.*}",
                    extent.decimals as usize,
                    value + gap as f64 / 10f64.powi(extent.decimals as i32)
                ),
                _ if extent.decimals > 0 => format!(
                    "{}{:+.*}",
                    edge.text,
                    extent.decimals as usize,
                    gap as f64 / 10f64.powi(extent.decimals as i32)
                ),
                Ok(value) if value.abs() < 1e4 => short(value as i64 + gap),
                _ => offset(&edge.text, gap),
            };
            if let Ok(value) = end.parse::<f64>() {
                extent.make_room_for(side, value);
            }
            extent.state(side, end, is_users);
            Some(())
        })
    }

    pub(super) fn except(&mut self, place: usize, value: &str) -> Applied {
        self.change(place, |field| {
            let exception = format!(" except {value}");
            if !field.traits.exception.ends_with(&exception) {
                field.traits.exception += &exception;
            }
            field.traits.is_stated = true;
            matches!(field.domain, Domain::Numbers(_) | Domain::Listed(_)).then_some(())
        })
    }

    /// A comparison that is no end of a range.
    fn compare(&mut self, left: &Term, sign: char, right: &Term) -> Applied {
        let places = self.draft.places();
        let is_index = |term: &Term| {
            matches!(term, Term::Name(name) if name.index.is_empty())
                && used_by(term, &places).is_empty()
        };
        let used = [used_by(left, &places), used_by(right, &places)].concat();
        let has_indexed =
            [left, right].iter().flat_map(|term| term.names()).any(|name| !name.index.is_empty());
        let Some(&last) = used.iter().max() else {
            let is_declared = |name: &Name| {
                self.items.iter().any(|item| item.base == name.base && item.is_bounded)
            };
            let is_lost =
                has_indexed || [left, right].iter().flat_map(|term| term.names()).any(is_declared);
            return Err(if is_lost { Refusal::Inexpressible } else { Refusal::Irrelevant });
        };
        if (is_index(left) || is_index(right)) && !has_indexed {
            return Err(Refusal::Irrelevant);
        }

        if let (Term::Tuple(left), Term::Tuple(right), '≠') = (left, right, sign) {
            let mut speller = Speller::new(&places, last, true);
            let differs = |(left, right)| {
                Some(format!("{} != {}", speller.spell(left)?, speller.spell(right)?))
            };
            let differences: Option<Vec<_>> = left.iter().zip(right).map(differs).collect();
            return self.require(last, differences.ok_or(Refusal::Inexpressible)?.join(" or "));
        }
        for (subject, other) in [(left, right), (right, left)] {
            if let (Term::Sum(inner), true) = (subject, sign == '=' || std::ptr::eq(subject, left))
            {
                return self.total(std::slice::from_ref(inner), other, false, sign == '=', &[]);
            }
            let mut speller = Speller::new(&places, last, false);
            if sign == '≠'
                && self.measured(subject, &places).contains(&(last, Measure::Value))
                && let Some(value) = speller.spell(other)
            {
                if speller.uses_index {
                    self.draft.add_index(last);
                }
                let all = if used_by(other, &places).is_empty() {
                    used_by(subject, &places)
                } else {
                    vec![last]
                };
                return all.into_iter().try_for_each(|place| self.except(place, &value));
            }
        }

        let mut speller = Speller::new(&places, last, true);
        let (Some(left_text), Some(right_text)) = (speller.spell(left), speller.spell(right))
        else {
            return Err(Refusal::Inexpressible);
        };
        let spelled = match sign {
            '≤' => "<=",
            '≠' => "!=",
            '=' => "==",
            _ => "<",
        };
        self.bound_parts(left, sign, right, &places);
        self.require(last, format!("{left_text} {spelled} {right_text}"))
    }

    /// `n*m ≤ 10^5` also bounds n and m, if nothing else does.
    fn bound_parts(&mut self, left: &Term, sign: char, right: &Term, places: &[Place]) {
        let (Some(most), true) =
            (right.value(), "<≤".contains(sign) && !self.source.contains(['-', '/']))
        else {
            return;
        };
        let edge = Edge { text: short(most as i64), gap: 0, uses_index: false };
        for place in used_by(left, places) {
            if !self.is_stated(place, Side::High) {
                let measure =
                    if places[place].is_text() { Measure::Length } else { Measure::Value };
                // It only adds to what the condition says.
                let _ = self.set_end(place, measure, Side::High, &edge);
            }
        }
    }

    /// Words name their subject loosely, so they bound only the ends that are still open.
    pub(super) fn bound_in_words(&mut self, fact: &Fact, subjects: &[usize]) -> Applied {
        let (value, side, gap, is_absolute, may_be_length) = match fact.claim {
            Claim::Bound { ref value, is_upper, is_strict, is_absolute, may_be_length } => (
                value,
                if is_upper { Side::High } else { Side::Low },
                i64::from(is_strict),
                is_absolute,
                may_be_length,
            ),
            Claim::Least { ref value, is_length } => (value, Side::Low, 0, false, is_length),
            _ => return Err(Refusal::Irrelevant),
        };

        let bound = |editor: &mut Self, place: usize| {
            let places = editor.draft.places();
            let is_text = places[place].is_text();
            let is_open = if is_text {
                places[place].field.has_free_length() || !editor.is_stated(place, side)
            } else {
                !editor.is_stated(place, side)
            };
            if !is_open
                || (is_text
                    && (!may_be_length
                        || editor.draft.extent_of(place).is_some()
                            && editor.is_stated(place, side)))
            {
                return Err(Refusal::Irrelevant);
            }
            let text =
                Speller::new(&places, place, false).spell(value).ok_or(Refusal::Inexpressible)?;
            let edge = Edge { text, gap, uses_index: false };
            match (is_text, is_absolute && side == Side::High) {
                (true, _) => editor.set_end(place, Measure::Length, side, &edge),
                (false, true) => editor.set_both(place, Measure::Value, &edge, true),
                (false, false) => editor.set_end(place, Measure::Value, side, &edge),
            }
        };

        let outcome = self.for_some(subjects, bound);
        if outcome.is_ok() || !fact.is_binding || value.value().is_none() {
            return outcome;
        }
        if matches!(fact.claim, Claim::Least { .. }) {
            return if subjects.iter().all(|&place| self.is_stated(place, side)) {
                Ok(())
            } else {
                outcome
            };
        }
        let everywhere = Vec::from_iter(0..self.draft.places().len());
        if value.value() > Some(9.0) { self.for_some(&everywhere, bound) } else { outcome }
    }
}

/// One end of a range, and by how much the range stays inside it.
struct Edge {
    text: String,
    gap: i64,
    uses_index: bool,
}

/// As `(x_i, y_i)` and `(x_j, y_j)` are.
fn is_another_record(left: &[Term], right: &[Term]) -> bool {
    let is_twin = |pair: (&Term, &Term)| {
        let (Term::Name(left), Term::Name(right)) = pair else { return false };
        left.base == right.base && left.index == "i" && right.index.eq_ignore_ascii_case("j")
    };
    left.iter().zip(right).all(is_twin)
}

/// `1e5` for `105`.
fn as_power(end: &str) -> Option<String> {
    let value: i64 = end.parse().ok()?;
    let exponent = match value.unsigned_abs() {
        flattened @ 102..=109 => flattened - 100,
        flattened @ 1010..=1018 => flattened - 1000,
        _ => return None,
    };
    Some(format!("{}e{exponent}", value.signum()))
}
