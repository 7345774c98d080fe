//! How far the time limit is from the submissions on either side of it, and where it could be.

use std::time::Duration;

use whorl_judge::{Coverage, Group, Member, Results, Suite, Verdict};
use whorl_package::Error;
use whorl_package::description::{Expectation, JurySubmission, Margins, TLE};

use crate::batch::Entry;
use crate::checked::{Checked, Peak};
use crate::workbench::Workbench;

/// An accepted submission that is too slow is timed again, up to this multiple of the limit.
const ACCEPTED_CEILING: f64 = 4.0;
/// A suggestion is a multiple of the first of these that fits.
const STEPS: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_millis(500), Duration::from_millis(100)];

pub struct LimitAdvice {
    pub limit: Duration,
    /// The slowest of the submissions that must keep it, by name.
    pub slowest_accepted: (String, Peak),
    /// The quickest of those that must not.
    pub quickest_too_slow: Option<(String, Peak)>,
    /// The least round limit that keeps its margins to both, if there is one.
    pub suggested: Option<Duration>,
}

pub(crate) struct Stopwatch<'w, 'a> {
    pub bench: &'w Workbench<'a>,
    pub suite: &'w Suite,
    pub limit: Duration,
    pub reuse: bool,
}

impl Stopwatch<'_, '_> {
    /// Sets each submission's peak, and warns of thin margins.
    pub(crate) fn advise(
        &self,
        submissions: &mut [(&JurySubmission, Checked)],
    ) -> Result<Option<LimitAdvice>, Error> {
        let limit = self.limit;
        let margins = self.bench.problem().margins;
        let mut accepted = Vec::new();
        for (filed, checked) in submissions.iter_mut() {
            let Some(results) = checked.results() else { continue };
            let peak = peak_of(results, self.suite, &self.all_tests(), limit);
            let must_keep = self.tests_to_keep_limit(filed, results);
            checked.peak = Some(peak);
            if !must_keep.is_empty() {
                let peak = self.measure(checked, &must_keep, ACCEPTED_CEILING)?;
                accepted.push((filed.name.clone(), peak));
            }
        }

        let by_share =
            |left: &(String, Peak), right: &(String, Peak)| left.1.share.total_cmp(&right.1.share);
        let Some(slowest_accepted) = accepted.iter().cloned().max_by(by_share) else {
            return Ok(None);
        };
        let least =
            limit.mul_f64(slowest_accepted.1.share.min(ACCEPTED_CEILING) * margins.above_accepted);
        let derivation = self.bench.problem().derivation;
        let steps = derivation.map_or(STEPS.to_vec(), |derivation| vec![derivation.resolution]);
        let rounded = |step: Duration| step.mul_f64(least.div_duration_f64(step).ceil().max(1.0));
        let candidates = Vec::from_iter(steps.into_iter().map(rounded));
        let needed =
            |candidate: &Duration| candidate.div_duration_f64(limit) * margins.below_too_slow;
        let ceiling = candidates.first().map_or(0.0, needed).max(margins.below_too_slow);

        let mut too_slow = Vec::new();
        for (filed, checked) in submissions.iter_mut() {
            let sets = checked.results().map(|results| self.sets_to_pass_limit(filed, results));
            for tests in sets.unwrap_or_default() {
                too_slow.push((filed.name.clone(), self.measure(checked, &tests, ceiling)?));
            }
        }

        let quickest_too_slow = too_slow.iter().cloned().min_by(by_share);
        let fits = |candidate: &Duration| {
            !slowest_accepted.1.was_stopped
                && quickest_too_slow.iter().all(|(_, peak)| peak.share >= needed(candidate))
        };
        let suggested = candidates.into_iter().find(fits);
        self.warn_of_thin_margins(&accepted, &too_slow, margins);
        Ok(Some(LimitAdvice { limit, slowest_accepted, quickest_too_slow, suggested }))
    }

    /// A submission on the wrong side of the limit is reported as such.
    fn warn_of_thin_margins(
        &self,
        accepted: &[(String, Peak)],
        too_slow: &[(String, Peak)],
        margins: Margins,
    ) {
        // The legacy format's factor of 5 is for deriving a limit, and few stated ones keep it.
        let most = 1.0 / margins.above_accepted.min(Margins::default().above_accepted);
        let builder = self.bench.builder();
        let least = margins.below_too_slow;
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        for (name, peak) in accepted {
            if peak.share > most && peak.share <= 1.0 && builder.problem.derivation.is_none() {
                builder.warn([format!(
                    "thin margin: {name} takes {} of the time limit, and may fail on a slower machine; keep it below {}",
                    percent(peak.share),
                    percent(most)
                )]);
            }
        }

        for (name, peak) in
            too_slow.iter().filter(|(_, peak)| peak.share > 1.0 && peak.share < least)
        {
            builder.warn([format!(
                "thin margin: {name} takes only {} of the time limit, and may pass on a faster machine; it should take {}",
                percent(peak.share),
                percent(least)
            )]);
        }
    }

    fn all_tests(&self) -> Vec<usize> {
        (0..self.suite.tests.len()).collect()
    }

    /// The tests of each group that has no groups within it.
    fn subtasks(&self) -> Vec<Vec<usize>> {
        let mut pending = Vec::from_iter(&self.suite.scoring);
        let mut subtasks = Vec::new();
        while let Some(Group { members, .. }) = pending.pop() {
            let mut runs = Vec::new();
            for member in members {
                match member {
                    Member::Test(index) => runs.push(*index),
                    Member::Group(inner) if !inner.policy.ignored => pending.push(inner),
                    Member::Group(_) => {}
                }
            }
            subtasks.push(runs);
        }
        subtasks
    }

    /// All for an accepted submission, and for a partial one those of the groups that it passes.
    fn tests_to_keep_limit(&self, filed: &JurySubmission, results: &Results) -> Vec<usize> {
        let passes = |index: &usize| verdict_on(results, *index) == Some(Verdict::Accepted);
        if filed.must_pass()
            && [Verdict::Accepted, Verdict::TimeLimitExceeded].contains(&results.verdict())
        {
            self.all_tests()
        } else if filed.is_partial() {
            self.subtasks().into_iter().filter(|tests| tests.iter().all(passes)).flatten().collect()
        } else {
            Vec::new()
        }
    }

    /// Sets of tests, on one of each of which the submission must be too slow.
    fn sets_to_pass_limit(&self, filed: &JurySubmission, results: &Results) -> Vec<Vec<usize>> {
        let fails_only_by_time = |tests: &Vec<usize>| {
            let verdicts = tests.iter().filter_map(|&index| verdict_on(results, index));
            let rejections = Vec::from_iter(verdicts.filter(|verdict| !verdict.is_accepted()));
            !rejections.is_empty() && rejections.iter().all(|verdict| TLE.contains(verdict))
        };
        if filed.is_partial() {
            return self.subtasks().into_iter().filter(fails_only_by_time).collect();
        }

        let must_time_out =
            filed.expectations.iter().filter(|expectation| expectation.required == TLE);
        let covered = |expectation: &Expectation| {
            let mut tests = self.all_tests();
            tests.retain(|&index| expectation.covers(&self.suite.tests[index]));
            tests
        };
        must_time_out.map(covered).collect()
    }

    /// The slowest run on some tests. Where the limit has cut it short, they are run again with
    /// `ceiling` times the limit.
    fn measure(&self, checked: &mut Checked, tests: &[usize], ceiling: f64) -> Result<Peak, Error> {
        let limit = self.limit;
        let Some(results) = checked.results() else { return Ok(Peak::default()) };
        let peak = peak_of(results, self.suite, tests, limit);
        if peak.share <= 1.0 || peak.share >= ceiling {
            return Ok(peak);
        }

        let is_open = |index: &usize| {
            verdict_on(results, *index).is_none_or(|verdict| TLE.contains(&verdict))
        };
        let mut open = Vec::from_iter(tests.iter().copied().filter(is_open));
        open.sort_by_cached_key(|&index| self.suite.tests[index].input.size());
        let Some((largest, others)) = open.split_last() else { return Ok(peak) };

        // The largest input most often reaches the ceiling, and alone it shows that soonest.
        let mut again = self.run_up_to(ceiling, &checked.entry, &[*largest])?;
        if !again.was_stopped && !others.is_empty() {
            let of_others = self.run_up_to(ceiling, &checked.entry, others)?;
            again = if of_others.share > again.share { of_others } else { again };
        }

        // It has been seen to pass the limit, however the second runs went.
        let slower = if again.share > peak.share { again } else { peak };
        let peak = Peak { was_stopped: again.was_stopped, ..slower };
        if checked.peak.is_some_and(|known| known.share <= peak.share) {
            checked.peak = Some(peak);
        }
        Ok(peak)
    }

    fn run_up_to(&self, ceiling: f64, entry: &Entry, tests: &[usize]) -> Result<Peak, Error> {
        let tests = tests.iter().map(|&index| self.suite.tests[index].clone());
        let suite = Suite { tests: tests.collect(), ..Suite::default() };
        let mut lenient = suite.clone();
        for options in lenient.tests.iter_mut().map(|test| &mut test.options) {
            options.time_limit = Some(options.time_limit.unwrap_or(self.limit).mul_f64(ceiling));
        }

        let coverage = Coverage::UntilTimeout;
        let outcome =
            self.bench.judge_one(&lenient, entry, coverage, self.reuse, &|_| {})?.outcome?;
        let all = Vec::from_iter(0..suite.tests.len());
        let peak = outcome.results().map(|results| peak_of(results, &suite, &all, self.limit));
        Ok(peak.unwrap_or_default())
    }
}

fn peak_of(results: &Results, suite: &Suite, tests: &[usize], limit: Duration) -> Peak {
    let language_factor = results.time_limit.div_duration_f64(limit);
    let of_test = |&index: &usize| {
        let judgement = results.judgements[index].as_ref()?;
        let own_limit = suite.tests[index].options.time_limit.unwrap_or(limit);
        let cpu = judgement.usage.cpu;
        let is_too_slow = TLE.contains(&judgement.verdict);
        let share = cpu.div_duration_f64(own_limit) / language_factor;
        // One that waits would do so under any limit.
        let share = if is_too_slow && share < 1.0 { f64::INFINITY } else { share };
        Some(Peak { cpu, share, was_stopped: is_too_slow && judgement.was_stopped })
    };
    let peaks = tests.iter().filter_map(of_test);
    peaks.max_by(|left, right| left.share.total_cmp(&right.share)).unwrap_or_default()
}

fn verdict_on(results: &Results, test: usize) -> Option<Verdict> {
    results.judgements[test].as_ref().map(|judgement| judgement.verdict)
}
