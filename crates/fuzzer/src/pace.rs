//! Spending the budget well. Cases are skipped, never changed, so a seed still means the same inputs
//! on a faster machine.

use std::time::Duration;

use crate::bulk::Bulk;

const LEAST_PATIENCE: Duration = Duration::from_millis(500);
/// A case that takes this much longer than twice the quickest one is costly.
const COSTLY: Duration = Duration::from_millis(40);
/// What a fork server's restart or a busy machine adds. It is not blamed on an input like earlier ones.
const NOISE: Duration = Duration::from_millis(250);
/// Costly cases may take half as long in all as the others have, and this much more.
const ADVANCE: Duration = Duration::from_secs(1);
/// Where all cases look costly, there is nothing to save the time for.
const MAX_SKIPS_IN_A_ROW: u32 = 12;

/// From this bulk on, a case has taken this long.
struct Corner {
    bulk: Bulk,
    cost: Duration,
}

/// What is expected of a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outlook {
    /// It may take about this long, which is zero unless it is costly.
    Fine(Duration),
    /// Costly cases have had their share of the time.
    Rationed,
    /// A smaller one did not finish.
    Hopeless,
}

pub(crate) struct Pace {
    /// Without a clock to beat, nothing is rationed, and so nothing depends on the order of cases.
    has_deadline: bool,
    quickest: Option<Duration>,
    /// The solution's least time in a fresh process.
    start: Option<Duration>,
    harmless: Bulk,
    costly: Vec<Corner>,
    hopeless: Vec<Bulk>,
    spent_on_cheap: Duration,
    spent_on_costly: Duration,
    skips_in_a_row: u32,
}

impl Pace {
    pub(crate) fn new(has_deadline: bool) -> Self {
        Self {
            has_deadline,
            quickest: None,
            start: None,
            harmless: Bulk::default(),
            costly: Vec::new(),
            hopeless: Vec::new(),
            spent_on_cheap: Duration::ZERO,
            spent_on_costly: Duration::ZERO,
            skips_in_a_row: 0,
        }
    }

    pub(crate) fn outlook(&mut self, bulk: Bulk) -> Outlook {
        if self.hopeless.iter().any(|&corner| bulk.covers(corner)) {
            return Outlook::Hopeless;
        }
        let cost = self
            .costly
            .iter()
            .filter(|corner| bulk.covers(corner.bulk))
            .map(|corner| corner.cost)
            .max();
        if cost.is_some() && self.is_overspent() && self.skips_in_a_row < MAX_SKIPS_IN_A_ROW {
            self.skips_in_a_row += 1;
            return Outlook::Rationed;
        }
        self.skips_in_a_row = 0;
        Outlook::Fine(cost.unwrap_or_default())
    }

    pub(crate) fn is_overspent(&self) -> bool {
        self.has_deadline && self.spent_on_costly > self.spent_on_cheap / 2 + ADVANCE
    }

    /// How long to wait for the reference, on a case that may take `expected`.
    pub(crate) fn patience(&self, expected: Duration, full: Duration) -> Duration {
        self.quickest
            .map_or(full, |quickest| LEAST_PATIENCE.max(quickest * 4).max(expected * 2).min(full))
    }

    /// A fresh run's time without an interpreter's start, which says nothing of the input and may double by chance.
    pub(crate) fn beyond_start(&mut self, cpu: Duration) -> Duration {
        let start = *self.start.insert(self.start.map_or(cpu, |start| start.min(cpu)));
        cpu.saturating_sub(2 * start)
    }

    /// `cost` is mostly CPU time, and `spent` what the clock showed.
    pub(crate) fn record(&mut self, bulk: Bulk, cost: Duration, spent: Duration) {
        let quickest =
            *self.quickest.insert(self.quickest.map_or(cost, |quickest| quickest.min(cost)));
        if cost <= quickest * 2 + COSTLY {
            self.spent_on_cheap += spent;
            self.harmless = self.harmless.widened(bulk);
            self.costly.retain(|corner| !bulk.covers(corner.bulk));
            return;
        }
        if cost < NOISE && self.harmless.covers(bulk) {
            self.spent_on_cheap += spent;
            return;
        }
        self.spent_on_costly += spent;
        let bulk = bulk.blamed(self.harmless);
        if !self.costly.iter().any(|corner| bulk.covers(corner.bulk) && corner.cost >= cost) {
            self.costly.retain(|corner| !(corner.bulk.covers(bulk) && corner.cost <= cost));
            self.costly.push(Corner { bulk, cost });
        }
    }

    /// For the making of a large input.
    pub(crate) fn charge(&mut self, spent: Duration) {
        self.spent_on_costly += spent;
    }

    /// Only a validator ran, which says nothing of a cheap case.
    pub(crate) fn record_invalid(&mut self, bulk: Bulk, spent: Duration) {
        if self.quickest.is_some_and(|quickest| spent > quickest * 2 + COSTLY) {
            self.record(bulk, spent, spent);
        }
    }

    /// For a case that did not finish.
    pub(crate) fn give_up(&mut self, bulk: Bulk, spent: Duration) {
        self.spent_on_costly += spent;
        let finished =
            self.costly.iter().fold(self.harmless, |most, corner| most.widened(corner.bulk));
        let bulk = bulk.blamed(finished);
        if !self.hopeless.iter().any(|&corner| bulk.covers(corner)) {
            self.hopeless.push(bulk);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bulk(input: &str) -> Bulk {
        Bulk::of(input.as_bytes())
    }

    fn after_small_cases(has_deadline: bool) -> Pace {
        let mut pace = Pace::new(has_deadline);
        pace.record(bulk("9 1000000 3"), Duration::from_millis(5), Duration::from_millis(5));
        pace
    }

    #[test]
    fn the_number_that_is_new_gets_the_blame() {
        let mut pace = after_small_cases(false);
        pace.give_up(bulk("5000 77 2"), LEAST_PATIENCE);
        assert_eq!(pace.outlook(bulk("6000 0 0")), Outlook::Hopeless);
        assert_eq!(pace.outlook(bulk("100 999999999 9")), Outlook::Fine(Duration::ZERO));
    }

    #[test]
    fn costly_cases_are_rationed_only_against_a_clock() {
        let (cost, input) = (Duration::from_secs(2), bulk("5000 1 1"));
        let [mut timed, mut counted] = [true, false].map(after_small_cases);
        timed.record(input, cost, cost);
        counted.record(input, cost, cost);
        assert_eq!(
            (timed.outlook(input), counted.outlook(input)),
            (Outlook::Rationed, Outlook::Fine(cost))
        );
        timed.record(bulk("1 1 1"), Duration::from_millis(5), cost);
        assert_eq!(timed.outlook(input), Outlook::Fine(cost));
    }
}
