//! The range of one number or length in a guessed spec.

use whorl_spec::writer::decimal;

/// With this many values, the least one is taken for the bound if it comes up again and again.
const MANY_VALUES: usize = 20;

/// A token of an example.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spot {
    pub document: usize,
    pub token: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Low,
    High,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Extent {
    /// In units of the last decimal.
    pub least: i64,
    pub most: i64,
    pub decimals: u32,
    /// Expressions that take the place of the two.
    pub floor: Option<String>,
    pub ceiling: Option<String>,
    /// By side, whether the statement or the user has given that expression.
    pub stated: [bool; 2],
    /// The ceiling as a power, where a browser's copy may have flattened one.
    pub unflattened: Option<String>,
    /// Which of the numbers in scope the ceiling comes from.
    pub bounded_by: Option<usize>,
    /// It is the ceiling of later numbers.
    pub is_range_of_indices: bool,
    /// It says how many of something there are.
    pub is_size: bool,
    /// How low it is taken to go, if the examples have nothing lower.
    pub usual_least: i64,
    /// The least value that a program has a branch for.
    pub least_case: Option<i64>,
    /// The largest example of the number that the ceiling comes from is reached, or nearly so.
    pub reaches_ceiling: bool,
    /// No example reaches the ceiling.
    pub stays_below: bool,
    /// `most` holds beside a ceiling that only the examples suggest.
    pub is_capped: bool,
    /// It is a length that all examples share.
    pub may_be_fixed: bool,
    /// So few values come up so often that there are hardly others.
    pub is_complete: bool,
    /// Its first and last token in each example, where changing one leaves the layout alone.
    pub spots: Vec<(Spot, Spot)>,
}

impl Extent {
    pub(crate) fn of(values: &[i64], decimals: u32) -> Self {
        let least = values.iter().copied().min().unwrap_or(1);
        let most = values.iter().copied().max().unwrap_or(1);
        let times = |wanted: i64| values.iter().filter(|&&value| value == wanted).count();
        let is_firm =
            values.len() >= MANY_VALUES && least < most && least <= 5 && times(least) >= 3;
        let is_complete = decimals == 0
            && (-1..=1).contains(&least)
            && (least + 1..=5).contains(&most)
            && values.len() as i64 >= 3 * (most - least + 1)
            && (least..=most).all(|value| times(value) > 0);
        Self {
            least,
            most,
            decimals,
            usual_least: if is_firm { least } else { 1 },
            is_complete,
            ..Self::default()
        }
    }

    pub(crate) fn is_stated(&self, side: Side) -> bool {
        self.stated[side as usize]
    }

    /// Two bounds on one side both hold, but of two constants the later one, the user's, counts.
    pub(crate) fn state(&mut self, side: Side, end: String, is_users: bool) {
        let was_stated = std::mem::replace(&mut self.stated[side as usize], true);
        let (bound, function) = match side {
            Side::Low => (&mut self.floor, "max"),
            Side::High => {
                self.unflattened = None;
                (&mut self.ceiling, "min")
            }
        };

        let earlier = bound.take().filter(|earlier| was_stated && *earlier != end);
        let values = earlier
            .as_ref()
            .and_then(|earlier| earlier.parse::<f64>().ok())
            .zip(end.parse::<f64>().ok());
        *bound = Some(match (earlier, values) {
            (Some(earlier), None) => format!("{function}({earlier}, {end})"),
            (Some(earlier), Some((old, new)))
                if !is_users && (old < new) == (side == Side::High) =>
            {
                earlier
            }
            _ => end,
        });
    }

    /// Moves an end that only the examples give out of the way of a stated one.
    pub(crate) fn make_room_for(&mut self, side: Side, value: f64) {
        let value = (value * 10f64.powi(self.decimals as i32)) as i64;
        match side {
            Side::Low => self.most = self.most.max(value),
            Side::High => self.least = self.least.min(value),
        }
    }

    pub(crate) fn mark_as_size(&mut self) {
        self.is_size = true;
        self.is_complete = false;
        self.floor = None;
        self.ceiling = None;
        self.bounded_by = None;
    }

    /// The range that a statement would likely give: round, but not far beyond the examples.
    pub(crate) fn rounded(&self) -> Self {
        if self.is_complete {
            return self.clone();
        }

        let unit = 10i64.pow(self.decimals);
        let largest = self.most.max(self.least.saturating_neg());
        let wanted = if self.is_size || self.is_range_of_indices {
            largest.max(100)
        } else {
            largest.max(10i64.saturating_mul(unit))
        };
        let wanted = if self.decimals > 0 && largest <= unit { unit } else { wanted };
        let is_small = wanted / unit <= 1000;
        let most =
            round_numbers().find(|&round| round >= wanted && (!is_small || is_power_of_ten(round)));
        let most = most.unwrap_or(i64::MAX);

        // Among indices, −1 stands for none.
        let is_signed = self.least < 0 && self.ceiling.is_none();
        let least = self.least.min(if is_signed { -most } else { self.usual_least });
        Self { least, most, ..self.clone() }
    }

    /// As far up as statements often go. How large a size may be, no sample hints at.
    pub(crate) fn large(&self) -> i64 {
        if self.is_size || self.is_range_of_indices || self.ceiling.is_some() {
            self.most
        } else {
            10i64.pow(9.max(self.decimals + 3))
        }
    }

    /// Whether the examples stay so low that the ceiling may hold only by chance.
    pub(crate) fn caps_ceiling(&self) -> bool {
        self.ceiling.is_some()
            && !self.is_stated(Side::High)
            && !self.is_size
            && !self.reaches_ceiling
    }

    pub(crate) fn text(&self) -> String {
        let side = |relation: &Option<String>, value| {
            relation.clone().unwrap_or_else(|| self.number(value))
        };
        let mut high = side(&self.ceiling, self.most);
        if self.stays_below
            && self.is_capped
            && !self.is_stated(Side::High)
            && self.ceiling.is_some()
        {
            high += "-1";
        }
        if self.is_capped && self.caps_ceiling() {
            high = format!("min({high}, {})", self.number(self.most));
        }
        let range = format!("{}..{high}", side(&self.floor, self.least));
        let places =
            |end: &String| end.rsplit_once('.').map_or(0, |(_, fraction)| fraction.len() as u32);
        match self.floor.iter().chain(&self.ceiling).map(places).max() {
            Some(stated) if self.decimals > 0 && self.stated == [true; 2] => {
                format!("{range} decimals {}", self.decimals.max(stated))
            }
            _ => range,
        }
    }

    fn number(&self, value: i64) -> String {
        if self.decimals > 0 { decimal(value.into(), self.decimals) } else { short(value) }
    }
}

/// 1, 2, 3, 5, 10, 20 and so on up to 10¹⁸.
pub(crate) fn round_numbers() -> impl DoubleEndedIterator<Item = i64> {
    (0..18)
        .flat_map(|power| [1, 2, 3, 5].map(|digit| digit * 10i64.pow(power)))
        .chain([10i64.pow(18)])
}

fn is_power_of_ten(value: i64) -> bool {
    value == 10i64.pow(value.ilog10())
}

/// `2e5` for 200000.
pub(crate) fn short(value: i64) -> String {
    let plain = value.to_string();
    let digits = plain.trim_end_matches('0');
    let zeros = plain.len() - digits.len();
    if zeros >= 4 && digits.trim_start_matches('-').len() == 1 {
        format!("{digits}e{zeros}")
    } else {
        plain
    }
}
