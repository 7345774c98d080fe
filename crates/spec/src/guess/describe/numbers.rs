//! Describing numbers: their ranges, and how they depend on earlier ones.

use super::{Cell, Describer, Known, Role, are_distinct, offset, series, series_traits};
use crate::guess::draft::{Domain, ExtentId, Field};
use crate::guess::extent::Extent;
use crate::guess::layout::Count;
use crate::read::{NEGATIVE_ZERO, parse_number};

const MAX_DECIMALS: usize = 15;
/// How many of the fields before it on its line a number may have to reach.
const MAX_FLOORS: usize = 2;

pub(super) struct Numbers {
    pub values: Vec<i64>,
    pub decimals: u32,
    has_negative_zero: bool,
}

impl Describer<'_> {
    /// `None` if the tokens are words, or strings of digits.
    pub(super) fn numbers_in(&self, cells: &[Cell], is_count: bool) -> Option<Numbers> {
        let tokens = || cells.iter().map(|&cell| self.token(cell));
        let places = |token: &[u8]| token.iter().rev().position(|&byte| byte == b'.').unwrap_or(0);
        let decimals = Some(tokens().map(places).max().unwrap_or(0))
            .filter(|&most| most <= MAX_DECIMALS)? as u32;
        let mut has_negative_zero = false;
        let value = |token| match parse_number(token, decimals) {
            Err(NEGATIVE_ZERO) => {
                has_negative_zero = true;
                Some(0)
            }
            parsed => parsed.ok()?.try_into().ok().filter(|&value| value > i64::MIN),
        };
        let values: Vec<i64> = tokens().map(value).collect::<Option<_>>()?;
        let longest = tokens().map(<[u8]>::len).max().unwrap_or(0);
        let is_digits = decimals == 0 && !is_count && values.iter().all(|&value| value >= 0);
        let is_binary = || {
            longest >= 5
                && tokens().flatten().all(|&digit| digit <= b'1')
                && values.iter().any(|&value| value % 10 == 1 && value > 1000)
        };
        let has_stated_length =
            || longest + cells.len().min(2) >= 4 && self.stated_length(cells).is_some();
        (!(is_digits && (is_binary() || has_stated_length()))).then_some(Numbers {
            values,
            decimals,
            has_negative_zero,
        })
    }

    pub(super) fn number(
        &mut self,
        cells: &[Cell],
        numbers: Numbers,
        role: Role,
        is_count: bool,
        names: &str,
    ) -> Field {
        let (extent, mut traits) = self.range(cells, &numbers, role, is_count);
        if !is_count {
            traits += &series_traits(&series(cells, &numbers.values, role));
            traits += &self.exception(cells, &numbers.values, extent);
        }
        let name = self.name(names);
        if numbers.decimals == 0 {
            self.remember(name.clone(), numbers.values, role, Some(extent), is_count);
        }
        Field {
            name,
            length: None,
            index: None,
            domain: Domain::Numbers(extent),
            traits,
            is_series: role == Role::Column,
        }
    }

    pub(super) fn array(&mut self, cells: &[Cell], numbers: Numbers, count: Count) -> Field {
        let lists = series(cells, &numbers.values, Role::List);
        let is_telling = numbers.decimals == 0 && lists.iter().any(|list| list.len() >= 3);
        let first = numbers.values.iter().copied().min().unwrap_or(1).clamp(0, 1);
        let all = |holds: &dyn Fn(&[i64], i64, i64) -> bool| {
            is_telling
                && lists.iter().all(|list| {
                    (first..).zip(*list).all(|(place, &value)| holds(list, place, value))
                })
        };
        let from = if first == 0 { " from 0" } else { "" };
        let order = series_traits(&lists);
        let is_stated = matches!(count, Count::Stated { .. });
        let is_index =
            is_stated && all(&|list, _, value| (first..first + list.len() as i64).contains(&value));
        // One list may avoid its own places by chance.
        let avoids_places = is_index && lists.len() >= 2 && all(&|_, place, value| place != value);
        let index = if avoids_places { self.name("ij") } else { String::new() };
        let exception = if avoids_places {
            format!(" except {}", offset(&index, first - 1))
        } else {
            String::new()
        };

        let is_permutation = is_index && lists.iter().all(|list| are_distinct(list.iter()));
        let is_parents = matches!(count, Count::Stated { times: 1, plus: -1, .. })
            && all(&|_, place, value| (first..=place).contains(&value));
        let (names, domain, traits) = if is_parents {
            ("pqr", Domain::Other(format!("parents{from}")), String::new())
        } else if is_permutation {
            ("pqr", Domain::Other(format!("perm{from}")), exception.clone())
        } else {
            let (extent, traits) = self.range(cells, &numbers, Role::List, false);
            ("abcdef", Domain::Numbers(extent), traits + &order + &exception)
        };
        let index = Some(index).filter(|_| traits.ends_with(&exception) && avoids_places);
        Field { name: self.name(names), length: None, index, domain, traits, is_series: true }
    }

    fn range(
        &mut self,
        cells: &[Cell],
        numbers: &Numbers,
        role: Role,
        is_count: bool,
    ) -> (ExtentId, String) {
        let mut extent = Extent::of(&numbers.values, numbers.decimals);
        if is_count {
            extent.mark_as_size();
        } else {
            let of_one_sheet = cells.chunk_by(|left, right| left.sheet == right.sheet);
            extent.spots = of_one_sheet
                .map(|cells| (cells[0].spot(), cells[cells.len() - 1].spot()))
                .collect();
        }
        if numbers.decimals == 0 && !is_count && !cells.is_empty() {
            self.set_ceiling(&mut extent, cells, &numbers.values, role);
            self.set_floor(&mut extent, cells, &numbers.values, role);
        }
        self.draft.extents.push(extent);
        (
            self.draft.extents.len() - 1,
            if numbers.has_negative_zero { " or -0" } else { "" }.to_owned(),
        )
    }

    /// An earlier number that no value passes, and some come near.
    fn set_ceiling(&mut self, extent: &mut Extent, cells: &[Cell], values: &[i64], role: Role) {
        let gaps = |known: &Known| {
            cells
                .iter()
                .zip(values)
                .map(|(&cell, value)| known.at(cell).saturating_sub(*value))
                .min()
        };
        let comes_near = |known: &Known| {
            cells.iter().zip(values).any(|(&cell, value)| value.saturating_mul(3) >= known.at(cell))
        };
        let is_alone = role == Role::Header && cells.len() == 1;
        let candidates =
            self.known.iter().enumerate().filter(|(_, known)| !known.is_of_row && !is_alone);
        let holding = candidates.filter_map(|(index, known)| {
            Some((index, known, gaps(known).filter(|&gap| gap >= 0)?))
        });
        // The number of the rows themselves seldom bounds what is in them.
        let best =
            holding.filter(|(_, known, _)| comes_near(known)).min_by_key(|&(index, known, gap)| {
                (self.avoided.contains(&known.term), gap > 1, index)
            });
        let Some((index, known, gap)) = best else { return };
        let reaches_it = gap == 0;
        // Flags are below most numbers.
        if extent.is_complete && (extent.most <= 1 || gap > 1) {
            return;
        }
        let is_from_zero =
            !reaches_it && (extent.least == 0 || known.is_from_zero || self.counts_from_zero);
        let stays_below = is_from_zero || (self.is_exact && !reaches_it);
        extent.ceiling = Some(offset(&known.term, -i64::from(stays_below)));
        extent.is_complete = false;
        if extent.least < 0
            && cells.iter().zip(values).all(|(&cell, &value)| value >= -known.at(cell))
        {
            extent.floor = Some(format!("-{}", known.term));
        }
        if is_from_zero {
            extent.usual_least = 0;
            self.known[index].is_from_zero = true;
        }
    }

    /// The fields just before on the same line that every value reaches, as the `l` of `l r`.
    fn set_floor(&self, extent: &mut Extent, cells: &[Cell], values: &[i64], role: Role) {
        if role == Role::List || cells.len() < 2 || extent.is_complete {
            return;
        }
        let mut floors = Vec::new();
        for known in self.neighbours(extent).take(MAX_FLOORS) {
            let gaps =
                cells.iter().zip(values).map(|(&cell, value)| value.saturating_sub(known.at(cell)));
            let Some(gap @ 0..) = gaps.min() else { continue };
            let is_implied = floors.iter().any(|(_, floor): &(_, &Known)| {
                floor
                    .extent
                    .and_then(|floor| self.draft.extents[floor].floor.as_ref())
                    .is_some_and(|floor| floor.starts_with(&known.term))
            });
            if !is_implied {
                floors.push((offset(&known.term, i64::from(gap > 0 && cells.len() >= 3)), known));
            }
        }
        match &floors[..] {
            [(only, _)] => extent.floor = Some(only.clone()),
            [(later, _), (earlier, _)] => extent.floor = Some(format!("max({earlier}, {later})")),
            _ => {}
        }
    }

    /// The numbers before a field on its line that are of its sort, the nearest first.
    fn neighbours<'a>(&'a self, extent: &'a Extent) -> impl Iterator<Item = &'a Known> {
        let base = |extent: &'a Extent| {
            extent.ceiling.as_deref().map(|ceiling| ceiling.trim_end_matches("-1"))
        };
        let on_line = self.known.iter().skip(self.first_on_line).rev();
        on_line.filter(move |known| {
            let other = known.extent.map(|other| &self.draft.extents[other]);
            !known.is_count
                && other.is_some_and(|other| {
                    !other.is_size && !other.is_complete && base(other) == base(extent)
                })
        })
    }

    /// ` except u`, for an index that always differs from the one before it.
    fn exception(&self, cells: &[Cell], values: &[i64], extent: ExtentId) -> String {
        let extent = &self.draft.extents[extent];
        let is_index = extent.ceiling.is_some() && extent.floor.is_none() && cells.len() >= 2;
        let differs = |known: &&Known| {
            is_index && cells.iter().zip(values).all(|(&cell, &value)| value != known.at(cell))
        };
        self.neighbours(extent)
            .next()
            .filter(differs)
            .map(|known| format!(" except {}", known.term))
            .unwrap_or_default()
    }
}
