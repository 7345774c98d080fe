//! How a number depends on earlier ones. In doubt a relation is kept: one that holds by chance hides
//! some inputs, but one that is missed makes invalid ones.

use super::{Cell, Describer, Known, Role, offset};
use crate::draft::{ExtentId, Node};
use crate::extent::{Extent, short};
use std::cmp::Ordering::{Equal, Greater, Less};

/// How many of the fields before it on its line a number may have to reach.
const MAX_FLOORS: usize = 2;
/// A number up to this may be the range of indices that stay far below it.
const MAX_IDLE_RANGE: i64 = 100;
/// Values up to this may name kinds, however large the number that they stay below.
const MAX_KIND: i64 = 3;

/// The least amount by which the values fall short of an earlier number.
fn headroom(known: &Known, cells: &[Cell], values: &[i64]) -> Option<i64> {
    cells.iter().zip(values).map(|(&cell, value)| known.at(cell).saturating_sub(*value)).min()
}

impl Describer<'_> {
    /// An earlier number that no value passes, as the n of `1..n`.
    pub(super) fn set_ceiling(
        &mut self,
        extent: &mut Extent,
        cells: &[Cell],
        values: &[i64],
        role: Role,
    ) {
        let pairs = |known| {
            cells.iter().zip(values).map(move |(&cell, &value)| (value, Known::at(known, cell)))
        };
        let is_mirrored =
            |known| pairs(known).all(|(value, bound)| value >= bound.saturating_neg());
        let is_plausible = |index: usize, known, gap: i64| {
            let comes_near = pairs(known).any(|(value, bound)| value.saturating_mul(3) >= bound);
            let Known { term, is_count, .. }: &Known = known;
            if self.avoided.contains(term) {
                // The number of the rows themselves seldom bounds what is in them.
                role == Role::Column
                    && extent.least >= 0
                    && gap == i64::from(extent.least == 0)
                    && !self.has_graph
            } else if extent.least < 0 {
                is_mirrored(known) && (extent.least == -1 || (!is_count && comes_near))
            } else if role == Role::Header {
                let is_leading = index == 0 || index == self.first_on_line;
                cells.len() > 1 && comes_near && (*is_count || is_leading || known.extent.is_none())
            } else {
                comes_near
                    || (role != Role::List
                        && pairs(known).all(|(_, bound)| bound <= MAX_IDLE_RANGE))
            }
        };

        let outer = self.known.iter().enumerate().filter(|(_, known)| !known.is_of_row);
        let best = outer
            .filter_map(|(index, known)| {
                Some((index, known, headroom(known, cells, values).filter(|&gap| gap >= 0)?))
            })
            .filter(|&(index, known, gap)| is_plausible(index, known, gap))
            .min_by_key(|&(index, known, gap)| {
                (self.avoided.contains(&known.term), gap > 1, self.is_first_side(index), index)
            });
        let Some((index, known, gap)) = best else { return };

        // Flags are below most numbers.
        if extent.is_complete && (extent.most <= 1 || (gap > 1 && role == Role::List)) {
            return;
        }

        let is_mirror = extent.least < -1;
        let has_zero = extent.least <= 0 || known.is_from_zero || self.counts_from_zero;
        let is_from_zero = gap > 0 && has_zero && !is_mirror;
        let stays_below = is_from_zero || (self.is_exact && gap > 0);
        let mut ceiling = offset(&known.term, -i64::from(stays_below));
        if self.is_exact && gap > 1 {
            ceiling = format!("min({ceiling}, {})", short(extent.most));
        }

        extent.stays_below = gap > 0 && !stays_below && !is_mirror && role == Role::Header;
        let largest_bound = pairs(known).map(|(_, bound)| bound).max().unwrap_or(0);
        extent.reaches_ceiling =
            extent.most.saturating_add(1) >= largest_bound && extent.most > MAX_KIND;
        extent.ceiling = Some(ceiling);
        extent.bounded_by = Some(index);
        extent.floor = is_mirror.then(|| format!("-{}", known.term));
        extent.is_complete = false;
        if let Some(bound) = known.extent {
            self.draft.extents[bound].is_range_of_indices = true;
        }

        if is_from_zero {
            extent.usual_least = 0;
            self.known[index].is_from_zero = true;
        }
    }

    /// Whether the field before is bounded by this number, and another that counts nothing follows
    /// it, as with `h w` and the points `r c`.
    fn is_first_side(&self, index: usize) -> bool {
        let before =
            self.known.last().filter(|known| known.is_of_row).and_then(|known| known.extent);
        let other_side = self
            .known
            .get(index + 1)
            .filter(|known| !known.is_of_row && !self.avoided.contains(&known.term));
        before.is_some_and(|before| self.draft.extents[before].bounded_by == Some(index))
            && other_side.is_some_and(|other| other.is_count == self.known[index].is_count)
            && !self.has_data
    }

    /// The fields just before on the same line that every value reaches, as the `l` of `l r`.
    pub(super) fn set_floor(
        &self,
        extent: &mut Extent,
        cells: &[Cell],
        values: &[i64],
        role: Role,
    ) {
        let is_telling = cells.len() > 1 || extent.ceiling.is_some();
        if role == Role::List || !is_telling || extent.is_complete {
            return;
        }

        let mut floors: Vec<(String, &Extent)> = Vec::new();
        for (known, other) in self.neighbours(extent).take(MAX_FLOORS) {
            let gaps =
                cells.iter().zip(values).map(|(&cell, value)| value.saturating_sub(known.at(cell)));
            let Some(gap @ 0..) = gaps.min() else { continue };
            let is_implied = floors.iter().any(|(_, nearer)| {
                nearer.floor.as_ref().is_some_and(|floor| floor.starts_with(&known.term))
            });
            let is_strict = gap > 0;
            floors.extend((!is_implied).then(|| (offset(&known.term, is_strict.into()), other)));
        }

        match &floors[..] {
            [(only, _)] => extent.floor = Some(only.clone()),
            [(later, _), (earlier, _)] => extent.floor = Some(format!("max({earlier}, {later})")),
            _ => {}
        }
    }

    /// The numbers before a field on its line that are of its sort, the nearest first.
    fn neighbours<'a>(
        &'a self,
        extent: &Extent,
    ) -> impl Iterator<Item = (&'a Known, &'a Extent)> + use<'a> {
        let on_line = self.known.iter().skip(self.first_on_line).rev();
        let bound = extent.bounded_by;
        let with_extents =
            on_line.filter_map(|known| Some((known, &self.draft.extents[known.extent?])));
        with_extents.filter(move |(_, other)| {
            let is_alike =
                if other.is_complete { bound.is_some() } else { other.bounded_by == bound };
            is_alike && !other.is_size && !other.is_range_of_indices
        })
    }

    /// What holds of a number that stands alone, by itself and with the one before it on its line.
    pub(super) fn note_chances(
        &mut self,
        name: &str,
        cells: &[Cell],
        values: &[i64],
        extent: ExtentId,
    ) {
        let extent = &self.draft.extents[extent];
        if cells.len() < 2 || extent.is_complete {
            return;
        }

        let mut conditions = Vec::new();
        let is_varied = values.iter().any(|&value| value != values[0]);
        let remainder = values[0].rem_euclid(2);
        // Round numbers are even, and favourites of samples.
        let is_telling = is_varied && values.iter().filter(|&&value| value % 10 != 0).count() >= 3;
        if is_telling && values.iter().all(|value| value.rem_euclid(2) == remainder) {
            conditions.push(format!("{name} % 2 == {remainder}"));
        }

        if let Some(before) = self.known.iter().skip(self.first_on_line).next_back() {
            let other = &before.term;
            let pairs = Vec::from_iter(
                cells.iter().zip(values).map(|(&cell, &value)| (value, before.at(cell))),
            );
            let is_free = extent.floor.is_none() && extent.ceiling.is_none();
            conditions.extend(
                relation(&pairs).filter(|_| is_free).map(|sign| format!("{name} {sign} {other}")),
            );
            if divides(pairs.iter().copied()) {
                conditions.push(format!("{other} % {name} == 0"));
            } else if divides(pairs.iter().map(|&(value, before)| (before, value))) {
                conditions.push(format!("{name} % {other} == 0"));
            }
        }
        self.chances.extend(
            conditions.into_iter().map(|condition| Node::Chance { condition, is_slight: true }),
        );
    }

    /// That a length is always even, as where its elements are paired, or always odd.
    pub(super) fn parity(&mut self, name: &str) -> Option<Node> {
        let known = self.known.iter_mut().find(|known| known.term == name && !known.has_parity)?;
        let remainder = known.values.first()? % 2;
        let is_telling = known.values.len() as i64 >= 3 + remainder
            && known.values.iter().any(|&value| value != known.values[0]);
        known.has_parity = is_telling && known.values.iter().all(|value| value % 2 == remainder);
        known.has_parity.then(|| Node::Chance {
            condition: format!("{name} % 2 == {remainder}"),
            is_slight: false,
        })
    }

    /// ` except u`, for an index that always differs from the one before it.
    pub(super) fn exception(&self, cells: &[Cell], values: &[i64], extent: ExtentId) -> String {
        let extent = &self.draft.extents[extent];
        let is_index = extent.ceiling.is_some() && extent.floor.is_none() && cells.len() > 1;
        let differs =
            |known: &Known| cells.iter().zip(values).all(|(&cell, &value)| value != known.at(cell));
        let avoided = self
            .neighbours(extent)
            .take(MAX_FLOORS)
            .filter(|(known, _)| is_index && differs(known));
        avoided.map(|(known, _)| format!(" except {}", known.term)).collect()
    }
}

/// The sign that holds between the two numbers of every pair.
fn relation(pairs: &[(i64, i64)]) -> Option<&'static str> {
    let has = |order| pairs.iter().any(|(left, right)| left.cmp(right) == order);
    match (has(Less), has(Equal), has(Greater)) {
        (false, false, true) => Some(">"),
        (true, false, false) => Some("<"),
        (false, true, true) => Some(">="),
        (true, true, false) => Some("<="),
        (true, false, true) => Some("!="),
        _ => None,
    }
}

/// Whether the first of each pair divides the second, and not just by being 1 or the same.
fn divides(pairs: impl Iterator<Item = (i64, i64)> + Clone) -> bool {
    let telling = pairs.clone().filter(|&(divisor, multiple)| 1 < divisor && divisor < multiple);
    telling.count() >= 2
        && pairs.into_iter().all(|(divisor, multiple)| divisor > 0 && multiple % divisor == 0)
}
