//! Deriving a time limit from a package's own submissions.

use std::time::Duration;

use whorl_judge::{Coverage, Judge, Shard, Verdict, in_parallel};
use whorl_runner::Key;

use crate::{Error, Workbench};

/// Where a timed submission is given up.
const CEILING: Duration = Duration::from_secs(30);
/// DOMjudge's limit for a package that states none.
const WITHOUT_SUBMISSIONS: Duration = Duration::from_secs(10);

/// The limit is the slowest run times the multiplier, rounded up to the resolution.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Derivation {
    pub multiplier: f64,
    pub resolution: Duration,
}

impl Workbench<'_> {
    pub(crate) fn derive_time_limit(&self, derivation: Derivation) -> Result<Duration, Error> {
        let Some(slowest) = self.slowest_run()? else {
            self.warn([format!("the package states no time limit, and no accepted submission passes here; using {} s", WITHOUT_SUBMISSIONS.as_secs())]);
            return Ok(WITHOUT_SUBMISSIONS);
        };
        let steps = slowest
            .mul_f64(derivation.multiplier)
            .div_duration_f64(derivation.resolution)
            .ceil()
            .max(1.0);
        Ok(derivation.resolution.mul_f64(steps))
    }

    /// It is kept in the cache, so that the limit stays the same from one run to the next.
    fn slowest_run(&self) -> Result<Option<Duration>, Error> {
        let timed: Vec<_> =
            self.problem.submissions.iter().filter(|filed| filed.sets_time_limit).collect();
        let mut programs = Vec::new();
        for (filed, built) in timed.iter().zip(in_parallel(self.jobs, timed.len(), |index| {
            self.build("submission", &timed[index].source)
        })) {
            match built {
                Err(error) if error.is_cancelled() => return Err(error),
                built => programs.extend(built.ok().map(|program| (program, filed.must_pass()))),
            }
        }
        // Cases that stress tests saved must not move the limit.
        let mut suite = self.suite()?.clone();
        suite.tests.retain(|test| !test.name.starts_with("found"));
        suite.scoring = None;
        let mut rules = self.untimed_judge()?.rules().clone();
        (rules.limits, rules.width, rules.case_finder) = (rules.limits.with_time(CEILING), 0, None);
        let key = Key::new("slowest run").with(&(suite.key()?, &programs, &rules));
        if let Some(known) =
            self.runner.cache().note(key).and_then(|note| postcard::from_bytes(&note).ok())
        {
            return Ok(known);
        }
        let (judge, mut slowest) = (Judge::new(self.runner, rules, self.jobs), None);
        for (program, must_pass) in &programs {
            let results = judge.run_suite(
                program,
                &suite,
                Coverage::UntilTimeout,
                Shard::default(),
                &|| {},
            )?;
            // A broken submission is for `verify` to report, and must not loosen the limit.
            let counts = |verdict| {
                if *must_pass {
                    verdict == Verdict::Accepted
                } else {
                    verdict != Verdict::TimeLimitExceeded
                }
            };
            slowest = slowest.max(
                results
                    .judged()
                    .filter(|(_, judgement)| counts(judgement.verdict))
                    .map(|(_, judgement)| judgement.usage.cpu)
                    .max(),
            );
        }
        self.runner.cache().set_note(key, &postcard::to_stdvec(&slowest).unwrap_or_default())?;
        Ok(slowest)
    }
}
