//! Deriving a time limit from a package's own submissions.

use std::time::Duration;

use whorl_judge::{Coverage, Judge, Program, Results, Shard, Suite, Test, Verdict};
use whorl_package::Error;
use whorl_package::description::{Derivation, JurySubmission};
use whorl_runner::Key;

use crate::builder::Builder;

/// Where a timed submission is given up.
const CEILING: Duration = Duration::from_secs(30);
/// DOMjudge's limit for a package that states none.
const WITHOUT_SUBMISSIONS: Duration = Duration::from_secs(10);

/// The judge with the limit. It does not repeat the runs that were made for that just now.
///
/// `tests` are the package's own: cases that stress tests saved must not move the limit.
pub(crate) fn derived_judge<'a>(
    builder: &Builder<'a>,
    tests: &[Test],
    derivation: Derivation,
    times_anew: bool,
) -> Result<Judge<'a>, Error> {
    let mut rules = builder.rules()?.clone();
    rules.limits = rules.limits.with_time(CEILING);
    let all = Suite { tests: tests.to_vec(), ..Suite::default() };
    let lenient = builder.judge_by(rules.clone());
    let all = all.sealed()?;

    let mut slowest = None;
    let mut runs = Vec::new();
    for timed in timed_submissions(builder, tests)? {
        let tests = timed.tests.iter().map(|&index| all.tests[index].clone()).collect();
        let suite = Suite { tests, ..Suite::default() };
        let (time, results) = slowest_run(&lenient, &timed, &suite, times_anew)?;
        slowest = slowest.max(time);
        runs.extend(results.map(|results| (timed.program, suite, results)));
    }

    rules.limits = rules.limits.with_time(limit_for(builder, slowest, derivation));
    let mut judge = builder.judge_by(rules);
    runs.iter().for_each(|(program, suite, results)| judge.take_over(program, suite, results));
    Ok(judge)
}

fn limit_for(builder: &Builder, slowest: Option<Duration>, derivation: Derivation) -> Duration {
    let Some(slowest) = slowest else {
        builder.warn([format!(
            "the package states no time limit, and no accepted submission passes here; using {} s",
            WITHOUT_SUBMISSIONS.as_secs()
        )]);
        return WITHOUT_SUBMISSIONS;
    };
    let wanted = slowest.mul_f64(derivation.multiplier);
    let steps = wanted.div_duration_f64(derivation.resolution).ceil().max(1.0);
    derivation.resolution.mul_f64(steps)
}

/// A submission, and the tests on which it must not be too slow.
#[derive(Debug)]
struct Timed {
    program: Program,
    must_pass: bool,
    tests: Vec<usize>,
}

/// It is kept in the cache, so that the limit stays the same from one run to the next. Only a new
/// one comes with its results.
fn slowest_run(
    judge: &Judge,
    timed: &Timed,
    suite: &Suite,
    times_anew: bool,
) -> Result<(Option<Duration>, Option<Results>), Error> {
    let key = Key::of_this_build("slowest run").with(&(suite.key()?, timed, judge.rules().key()));
    let cache = judge.runner().cache();
    if !times_anew
        && let Some(known) = cache.note(key).and_then(|note| postcard::from_bytes(&note).ok())
    {
        return Ok((known, None));
    }

    let results =
        judge.run_suite(&timed.program, suite, Coverage::UntilTimeout, Shard::default(), &|| {})?;
    // A broken submission is for `verify` to report, and must not loosen the limit.
    let is_broken = |verdict: Verdict| {
        verdict == Verdict::TimeLimitExceeded || (timed.must_pass && !verdict.is_accepted())
    };
    let sound = results.judged().filter(|(_, judgement)| !is_broken(judgement.verdict));
    let slowest = sound.map(|(_, judgement)| judgement.usage.cpu).max();
    let slowest = slowest.map(|time| time.div_f64(timed.program.time_factor()));
    cache.set_note(key, &postcard::to_stdvec(&slowest).unwrap_or_default())?;
    Ok((slowest, Some(results)))
}

fn timed_submissions(builder: &Builder, tests: &[Test]) -> Result<Vec<Timed>, Error> {
    let timed_tests = |filed: &JurySubmission| -> Vec<usize> {
        let is_timed = |test: &Test| {
            let mut rules = filed.expectations.iter();
            rules.any(|expectation| expectation.sets_time_limit && expectation.covers(test))
        };
        (0..tests.len()).filter(|&index| is_timed(&tests[index])).collect()
    };
    let mut wanted: Vec<_> =
        builder.problem.submissions.iter().map(|filed| (filed, timed_tests(filed))).collect();
    wanted.retain(|(_, tests)| !tests.is_empty());

    let programs =
        builder.in_parallel(&wanted, |(filed, _)| builder.build("submission", &filed.source));
    let mut timed = Vec::new();
    for ((filed, tests), built) in wanted.into_iter().zip(programs) {
        match built {
            Ok(program) => timed.push(Timed { program, must_pass: filed.must_pass(), tests }),
            // The machine's trouble must not shorten the limit.
            Err(error @ Error::Judge(_)) if !error.is_unbuildable() => return Err(error),
            Err(_) => {}
        }
    }
    Ok(timed)
}
