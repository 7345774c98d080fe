//! Deriving a time limit from a package's own submissions.

use std::time::Duration;

use whorl_judge::{Coverage, Program, Shard, Suite, Test, Verdict, in_parallel};
use whorl_runner::Key;

use super::builder::Builder;
use crate::Error;
use crate::description::{Derivation, Filed};

/// Where a timed submission is given up.
const CEILING: Duration = Duration::from_secs(30);
/// DOMjudge's limit for a package that states none.
const WITHOUT_SUBMISSIONS: Duration = Duration::from_secs(10);

/// `tests` are the package's own: cases that stress tests saved must not move the limit.
pub(super) fn derive(
    builder: &Builder,
    tests: &[Test],
    derivation: Derivation,
) -> Result<Duration, Error> {
    let Some(slowest) = slowest_run(builder, tests)? else {
        builder.warn([format!(
            "the package states no time limit, and no accepted submission passes here; using {} s",
            WITHOUT_SUBMISSIONS.as_secs()
        )]);
        return Ok(WITHOUT_SUBMISSIONS);
    };
    let wanted = slowest.mul_f64(derivation.multiplier);
    let steps = wanted.div_duration_f64(derivation.resolution).ceil().max(1.0);
    Ok(derivation.resolution.mul_f64(steps))
}

/// A submission, and the tests on which it must not be too slow.
#[derive(Debug)]
struct Timed {
    program: Program,
    must_pass: bool,
    tests: Vec<usize>,
}

/// It is kept in the cache, so that the limit stays the same from one run to the next.
fn slowest_run(builder: &Builder, tests: &[Test]) -> Result<Option<Duration>, Error> {
    let timed = timed_submissions(builder, tests)?;
    let mut all = Suite::default();
    all.tests = tests.to_vec();
    let all = all.sealed()?;
    let mut rules = builder.rules()?.clone();
    rules.limits = rules.limits.with_time(CEILING);
    let key = Key::of_this_build("slowest run").with(&(all.key()?, &timed, rules.key()));
    let cache = builder.runner.cache();
    if let Some(known) = cache.note(key).and_then(|note| postcard::from_bytes(&note).ok()) {
        return Ok(known);
    }
    let judge = builder.judge_by(rules);
    let mut slowest = None;
    for Timed { program, must_pass, tests } in &timed {
        let mut suite = Suite::default();
        suite.tests = tests.iter().map(|&index| all.tests[index].clone()).collect();
        let results =
            judge.run_suite(program, &suite, Coverage::UntilTimeout, Shard::default(), &|| {})?;
        for (_, judgement) in results.judged() {
            // A broken submission is for `verify` to report, and must not loosen the limit.
            let is_broken = judgement.verdict == Verdict::TimeLimitExceeded
                || (*must_pass && !judgement.verdict.is_accepted());
            if !is_broken {
                slowest = slowest.max(Some(judgement.usage.cpu));
            }
        }
    }
    cache.set_note(key, &postcard::to_stdvec(&slowest).unwrap_or_default())?;
    Ok(slowest)
}

fn timed_submissions(builder: &Builder, tests: &[Test]) -> Result<Vec<Timed>, Error> {
    let timed_tests = |filed: &Filed| -> Vec<usize> {
        let is_timed = |test: &Test| {
            let mut rules = filed.expectations.iter();
            rules.any(|expectation| expectation.sets_time_limit && expectation.covers(&test.name))
        };
        (0..tests.len()).filter(|&index| is_timed(&tests[index])).collect()
    };
    let mut wanted: Vec<_> =
        builder.problem.submissions.iter().map(|filed| (filed, timed_tests(filed))).collect();
    wanted.retain(|(_, tests)| !tests.is_empty());
    let build = |index: usize| builder.build("submission", &wanted[index].0.source);
    let programs = in_parallel(builder.jobs, wanted.len(), build);
    let mut timed = Vec::new();
    for ((filed, tests), built) in wanted.into_iter().zip(programs) {
        match built {
            Ok(program) => timed.push(Timed { program, must_pass: filed.must_pass(), tests }),
            // The machine's trouble must not shorten the limit.
            Err(error @ Error::Judge(_))
                if error.compiler_messages().is_none() && !error.is_missing_language() =>
            {
                return Err(error);
            }
            Err(_) => {}
        }
    }
    Ok(timed)
}
