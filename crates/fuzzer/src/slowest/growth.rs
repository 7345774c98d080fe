//! How the slowest input's time grows with its size.

use std::time::Duration;

use whorl_judge::Verdict;

use super::SlowSearch;
use super::ranking::Recipe;
use crate::explore::{Design, Extent};
use crate::{Slowest, Timing};

const HALVINGS: u32 = 8;
const SHOWN: usize = 5;
/// A time that is less above that of the smallest input is mostly noise.
const MEASURABLE: Duration = Duration::from_millis(8);
/// How far caches and noise may move an exponent.
const SLACK: f64 = 0.4;
/// A feature counts if the time without it is at most this part.
const FASTER: f64 = 0.75;

impl SlowSearch<'_> {
    pub(super) fn describe(
        &self,
        recipe: &Recipe,
        input: Vec<u8>,
        cpu: Option<Duration>,
    ) -> Slowest {
        let explorer = &self.source.explorer;
        let tester = self.source.tester;
        let timing = |input: &[u8], cpu| {
            let size = explorer.size_of(input).map(|(name, size)| (name.to_owned(), size));
            Timing { size, bytes: input.len(), cpu }
        };
        let (smaller, features): (Vec<_>, _) = match recipe {
            Recipe::Design(design) => {
                let parts = (1..=HALVINGS).map(|halvings| Extent::Part(1 << halvings));
                (
                    parts.filter_map(|part| explorer.render(design, part)).collect(),
                    self.features_that_matter(design, cpu),
                )
            }
            _ => {
                let halves =
                    std::iter::successors(explorer.halved(&input), |half| explorer.halved(half));
                (halves.take(HALVINGS as usize).collect(), Vec::new())
            }
        };

        let last = timing(&input, cpu);
        let mut growth = Vec::<Timing>::new();
        let mut timed = Vec::new();
        for smaller in smaller.iter().rev() {
            let size = timing(smaller, None).size;
            let is_known =
                size == last.size || growth.last().is_some_and(|before| before.size == size);
            if is_known
                || !tester
                    .admits(&mut tester.judge.session(), smaller)
                    .is_ok_and(|is_valid| is_valid)
            {
                continue;
            }

            match self.time(smaller, &|| false) {
                Ok((None, cpu)) => {
                    growth.push(timing(smaller, Some(cpu)));
                    timed.push(smaller);
                }
                Ok((Some(failure), _))
                    if failure.judgement.verdict == Verdict::TimeLimitExceeded =>
                {
                    growth.push(timing(smaller, None));
                    break;
                }
                _ => {}
            }
        }

        growth.push(last);
        let limit = tester.judge.time_limit_of(tester.solution);
        let exponent = exponent(&growth, self.time_to_start(recipe), limit);
        timed.extend(cpu.map(|_| &input));

        let growing_along = match timed[..] {
            [.., half, whole] => self.growing_along(half, whole),
            _ => Vec::new(),
        };
        growth.drain(..growth.len().saturating_sub(SHOWN));
        Slowest { input, cpu, limit, features, growth, growing_along, exponent }
    }

    /// `None` unless the input is valid and the solution ends well on it.
    fn time_if_valid(&self, input: &[u8]) -> Option<Duration> {
        let tester = self.source.tester;
        tester.admits(&mut tester.judge.session(), input).ok()?.then_some(())?;
        let (failure, cpu) = self.time(input, &|| false).ok()?;
        failure.is_none().then_some(cpu)
    }

    fn features_that_matter(&self, design: &Design, cpu: Option<Duration>) -> Vec<String> {
        let explorer = &self.source.explorer;
        let with_all =
            cpu.unwrap_or(self.source.tester.judge.time_limit_of(self.source.tester.solution));
        let enough = with_all.mul_f64(FASTER).min(with_all.saturating_sub(MEASURABLE));
        let is_faster = |design: &Design| {
            let input = explorer.render(design, Extent::Part(1));
            input.and_then(|input| self.time_if_valid(&input)).is_some_and(|time| time < enough)
        };
        let features = explorer.without_each_feature(design).into_iter();
        features.filter(|(_, without)| is_faster(without)).map(|(name, _)| name).collect()
    }

    /// On an input with nothing to do. The smallest of the halves may still be mostly work.
    fn time_to_start(&self, recipe: &Recipe) -> Option<Duration> {
        let design = match recipe {
            Recipe::Design(design) => design,
            _ => self.source.families().first()?,
        };
        self.time_if_valid(&self.source.explorer.render(design, Extent::UpTo(1))?)
    }

    fn growing_along(&self, half: &[u8], whole: &[u8]) -> Vec<String> {
        let explorer = &self.source.explorer;
        let named = explorer.size_of(whole).map(|(name, _)| name);
        let pairs = explorer.sizes_of(half).into_iter().zip(explorer.sizes_of(whole));
        let grown =
            pairs.filter(|((name, before), (_, after))| before < after && Some(*name) != named);
        grown.map(|((name, _), _)| name.to_owned()).collect()
    }
}

/// From the last three times, less that of the program's start. `None` if the fit would not have
/// foreseen the first timeout.
fn exponent(growth: &[Timing], start: Option<Duration>, limit: Duration) -> Option<f64> {
    let start = growth.iter().filter_map(|timing| timing.cpu).chain(start).min()?;
    let point = |timing: &Timing| {
        let size = timing.size.as_ref()?.1;
        let work = timing.cpu.unwrap_or(limit).checked_sub(start)?;
        (size > 0 && work >= MEASURABLE.max(2 * start))
            .then(|| ((size as f64).ln(), work.as_secs_f64().ln()))
    };
    let slope = |from: (f64, f64), to: (f64, f64)| {
        (to.0 > from.0).then(|| (to.1 - from.1) / (to.0 - from.0))
    };
    let points: Vec<_> =
        growth.iter().filter(|timing| timing.cpu.is_some()).filter_map(point).collect();
    let last = *points.last()?;
    let fit = slope(points[points.len().saturating_sub(3)], last)?;
    let timeout = growth.iter().find(|timing| timing.cpu.is_none()).and_then(point);
    let least = timeout.and_then(|timeout| slope(last, timeout));
    least.is_none_or(|least| least < fit + SLACK).then_some(fit)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each size is twice the one before, and 0 stands for a timeout at 2 s.
    fn fit(milliseconds: &[u64]) -> Option<f64> {
        let timing = |(place, &time): (usize, &u64)| Timing {
            size: Some(("n".to_owned(), 100 << place)),
            bytes: 0,
            cpu: (time > 0).then(|| Duration::from_millis(time)),
        };
        let growth: Vec<_> = milliseconds.iter().enumerate().map(timing).collect();
        exponent(&growth, None, Duration::from_secs(2)).map(|fit| (fit * 10.0).round() / 10.0)
    }

    #[test]
    fn growth_is_told_only_where_the_runs_bear_it_out() {
        assert_eq!(fit(&[20, 20, 70, 220, 820, 0]), Some(2.0));
        assert_eq!(fit(&[400, 750, 862, 1158, 0]), None);
        assert_eq!(fit(&[1, 21, 41, 81, 0]), None);
    }
}
