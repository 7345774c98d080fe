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

#[derive(Debug, Clone, Default)]
pub(crate) struct Extent {
    /// In units of the last decimal.
    pub least: i64,
    pub most: i64,
    pub decimals: u32,
    /// Expressions that take the place of the two.
    pub floor: Option<String>,
    pub ceiling: Option<String>,
    /// Which of the numbers in scope the ceiling comes from.
    pub bounded_by: Option<usize>,
    /// It is the ceiling of later numbers.
    pub is_range_of_indices: bool,
    /// It says how many of something there are.
    pub is_size: bool,
    /// How low it is taken to go, if the examples have nothing lower.
    pub usual_least: i64,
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

    /// As wide as statements often have it.
    pub(crate) fn loosened(&self) -> Self {
        let is_count = self.is_size || self.is_range_of_indices;
        let floor = self.floor.as_ref().map(|floor| floor.replace("+1", ""));
        let most = match (self.is_complete || self.ceiling.is_some(), is_count) {
            (true, _) => return Self { floor, ..self.clone() },
            (false, true) => 1000,
            (false, false) => 10i64.pow(9.max(self.decimals + 3)),
        };
        let least = if self.least < 0 { self.least.min(-most) } else { self.least };
        Self { least, most: self.most.max(most), floor, ..self.clone() }
    }

    pub(crate) fn text(&self) -> String {
        let side = |relation: &Option<String>, value| {
            relation.clone().unwrap_or_else(|| self.number(value))
        };
        format!("{}..{}", side(&self.floor, self.least), side(&self.ceiling, self.most))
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
