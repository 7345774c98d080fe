//! `sorted`, `descending` and `distinct`, of values that come one at a time.

use crate::model::Series;
use std::collections::HashSet;

use crate::case::Value;
use crate::model::Order;

/// The values of a series so far.
#[derive(Debug, Clone)]
pub struct Earlier {
    pub series: Series,
    last: Option<Value>,
    /// Needed only where there is no order.
    all: HashSet<Value>,
}

impl Earlier {
    pub fn new(series: Series) -> Self {
        Self { series, last: None, all: HashSet::new() }
    }

    pub fn objection(&self, value: &Value) -> Option<&'static str> {
        let last = self.last.as_ref()?;
        match self.series.order {
            Order::Rising if value < last => Some("is less than the value before it"),
            Order::Falling if value > last => Some("is greater than the value before it"),
            _ if self.series.distinct && (value == last || self.all.contains(value)) => {
                Some("repeats an earlier value")
            }
            _ => None,
        }
    }

    pub fn add(&mut self, value: Value) {
        if self.series == (Series { order: Order::Any, distinct: true }) {
            self.all.insert(value.clone());
        }
        self.last = Some(value);
    }

    /// How many values a new one could collide with.
    pub(crate) fn taken(&self) -> usize {
        self.all.len()
    }

    /// The part of a range that keeps the order, or `None` if there is none.
    pub fn narrow(&self, (mut low, mut high): (i128, i128)) -> Option<(i128, i128)> {
        let gap = i128::from(self.series.distinct);
        match (self.series.order, &self.last) {
            (Order::Rising, Some(Value::Number(last))) => low = low.max(last.checked_add(gap)?),
            (Order::Falling, Some(Value::Number(last))) => high = high.min(last.checked_sub(gap)?),
            _ => {}
        }
        (low <= high).then_some((low, high))
    }
}
