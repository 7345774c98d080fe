//! Backing off where a brute force gets slow. Cases are skipped, never changed, so a seed still
//! means the same inputs on a faster machine.

use std::time::{Duration, Instant};

use whorl_spec::Scale;

const LEAST_PATIENCE: Duration = Duration::from_millis(500);
/// An answer that takes this much longer than the quickest one is costly.
const COSTLY: Duration = Duration::from_millis(40);

/// A size and a magnitude.
type Corner = (u64, u64);

pub(crate) struct Pace {
    started: Instant,
    quickest: Option<Duration>,
    largest_quick_size: u64,
    /// Scales from which on the brute force does not finish, or is costly.
    hopeless: Vec<Corner>,
    costly: Vec<Corner>,
    spent_on_costly: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            quickest: None,
            largest_quick_size: 0,
            hopeless: Vec::new(),
            costly: Vec::new(),
            spent_on_costly: Duration::ZERO,
        }
    }
}

impl Pace {
    /// How long to wait for the brute force, or `None` to skip the case.
    pub(crate) fn patience(&self, scale: Scale, full: Duration) -> Option<Duration> {
        let Scale::Within { size, magnitude } = scale else { return Some(full) };
        let covered = |corners: &[Corner]| {
            corners.iter().any(|corner| size >= corner.0 && magnitude >= corner.1)
        };
        let overspent = self.spent_on_costly > self.started.elapsed() / 2;
        let patience = self.usual_patience(full);
        (!(covered(&self.hopeless) || (overspent && covered(&self.costly)))).then_some(patience)
    }

    pub(crate) fn usual_patience(&self, full: Duration) -> Duration {
        self.quickest.map_or(full, |quickest| LEAST_PATIENCE.max(quickest * 4))
    }

    /// `None` is an answer that did not come.
    pub(crate) fn record(&mut self, scale: Scale, time: Option<Duration>) {
        let Scale::Within { size, magnitude } = scale else { return };
        // A size that was never quick is to blame whatever the values were.
        let corner = (
            size,
            if size > self.largest_quick_size && self.largest_quick_size >= 8 {
                0
            } else {
                magnitude
            },
        );
        let Some(time) = time else { return self.hopeless.push(corner) };
        let quickest =
            *self.quickest.insert(self.quickest.map_or(time, |quickest| quickest.min(time)));
        if time <= quickest * 2 + COSTLY {
            self.largest_quick_size = self.largest_quick_size.max(size);
        } else {
            self.spent_on_costly += time;
            if !self.costly.contains(&corner) {
                self.costly.push(corner);
            }
        }
    }
}
