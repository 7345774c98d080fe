//! Describing numbers: their ranges, and what lists of them are.

use whorl_spec::read::{NEGATIVE_ZERO, parse_number};

use super::{Cell, Describer, Role, offset, series, series_traits};
use crate::draft::{Domain, ExtentId, Field, Traits};
use crate::extent::Extent;
use crate::item::Sort;
use crate::layout::Count;

const MAX_DECIMALS: usize = 15;

pub(super) struct Numbers {
    pub values: Vec<i64>,
    pub decimals: u32,
    has_negative_zero: bool,
}

impl Describer<'_> {
    /// `None` if the tokens are words, or strings of digits.
    pub(super) fn numbers_in(&self, cells: &[Cell], is_count: bool) -> Option<Numbers> {
        let item = if self.is_stated() { self.item() } else { None };
        let is_number = item.is_some_and(|item| item.most > Some(9.0));
        if !is_count
            && !is_number
            && item.is_some_and(|item| {
                item.is_spelled
                    && item.sort != Some(Sort::Number)
                    && cells.iter().any(|&cell| self.token(cell).len() > 2)
            })
        {
            return None;
        }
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
        // 1, 10, 100 and so on are favourites of samples.
        let is_round = |token: &[u8]| token[1..].iter().all(|&digit| digit == b'0');
        let is_digits = decimals == 0
            && !is_count
            && !is_number
            && values.iter().all(|&value| value >= 0)
            && !tokens().all(is_round);
        let is_binary = || longest >= 5 && tokens().flatten().all(|&digit| digit <= b'1');
        let is_telling = longest >= 3 || cells.len() >= 3;
        let has_stated_length = || is_telling && self.stated_length(cells).is_some();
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
        let extent = self.range(cells, &numbers, role, is_count);
        let mut traits = Traits::default();
        if !is_count && !self.is_stated() {
            traits = series_traits(&series(cells, &numbers.values, role));
            traits.exception = self.exception(cells, &numbers.values, extent);
        }
        traits.lacks_zero = lacks_zero(&numbers.values);
        traits.has_negative_zero = numbers.has_negative_zero;

        if role == Role::Header && numbers.decimals == 0 {
            self.draft.extents[extent].least_case = self.item().and_then(|item| item.least_case);
        }

        let name = self.name(names);
        if role == Role::Header && numbers.decimals == 0 && !self.is_stated() {
            self.note_chances(&name, cells, &numbers.values, extent);
        }
        if numbers.decimals == 0 {
            self.remember(name.clone(), numbers.values, role, Some(extent), is_count);
        }
        Field {
            traits,
            is_series: role == Role::Column,
            ..Field::new(name, Domain::Numbers(extent))
        }
    }

    pub(super) fn array(&mut self, cells: &[Cell], numbers: Numbers, count: Count) -> Field {
        let lists = series(cells, &numbers.values, Role::List);
        let is_telling =
            !self.is_stated() && numbers.decimals == 0 && lists.iter().any(|list| list.len() >= 3);
        let first = numbers.values.iter().copied().min().unwrap_or(1).clamp(0, 1);
        let all = |holds: &dyn Fn(&[i64], i64, i64) -> bool| {
            is_telling
                && lists.iter().all(|list| {
                    (first..).zip(*list).all(|(place, &value)| holds(list, place, value))
                })
        };
        let from = if first == 0 { " from 0" } else { "" };
        let order = if self.is_stated() { Traits::default() } else { series_traits(&lists) };
        let is_stated = matches!(count, Count::Stated { .. });
        let is_index =
            is_stated && all(&|list, _, value| (first..first + list.len() as i64).contains(&value));
        // One list may avoid its own places by chance.
        let avoids_places = is_index && lists.len() >= 2 && all(&|_, place, value| place != value);
        let index = if avoids_places { self.free_name("ij") } else { String::new() };
        let exception = if avoids_places {
            format!(" except {}", offset(&index, first - 1))
        } else {
            String::new()
        };

        // `1 2 3` is an example of any list.
        let is_permutation = is_index && order.is_distinct && order.order.is_none();
        let is_parents = matches!(count, Count::Stated { times: 1, plus: -1, .. })
            && all(&|_, place, value| (first..=place).contains(&value));
        let index = (avoids_places && !is_parents).then_some(index);
        let (names, domain, traits) = if is_parents {
            (
                "pqr",
                Domain::Form { text: format!("parents{from}"), is_stated: false },
                Traits::default(),
            )
        } else if is_permutation {
            (
                "pqr",
                Domain::Form { text: format!("perm{from}"), is_stated: false },
                Traits { exception, ..Traits::default() },
            )
        } else {
            let extent = self.range(cells, &numbers, Role::List, false);
            let has_negative_zero = numbers.has_negative_zero;
            let lacks_zero = lacks_zero(&numbers.values);

            (
                "abcdef",
                Domain::Numbers(extent),
                Traits { has_negative_zero, lacks_zero, exception, ..order },
            )
        };
        Field { index, traits, is_series: true, ..Field::new(self.name(names), domain) }
    }

    fn range(&mut self, cells: &[Cell], numbers: &Numbers, role: Role, is_count: bool) -> ExtentId {
        let mut extent = Extent::of(&numbers.values, numbers.decimals);
        let has_both = (extent.least, extent.most, extent.decimals) == (0, 1, 0);
        if self.are_flags || (has_both && role == Role::List && cells.len() >= 4) {
            extent = Extent { least: 0, most: 1, is_complete: true, ..extent };
        }

        if is_count {
            extent.mark_as_size();
        } else {
            let of_one_document = cells.chunk_by(|left, right| left.document == right.document);
            extent.spots = of_one_document
                .map(|cells| (cells[0].spot(), cells[cells.len() - 1].spot()))
                .collect();
        }

        if numbers.decimals == 0 && !is_count && !cells.is_empty() {
            self.set_ceiling(&mut extent, cells, &numbers.values, role);
            self.set_floor(&mut extent, cells, &numbers.values, role);
        }
        self.draft.extents.push(extent);
        self.draft.extents.len() - 1
    }
}

/// Values of both signs may be meant to have no 0, as where all are 1 or −1.
fn lacks_zero(values: &[i64]) -> bool {
    let has_both_signs =
        values.iter().any(|&value| value < 0) && values.iter().any(|&value| value > 0);
    has_both_signs && !values.contains(&0)
}
