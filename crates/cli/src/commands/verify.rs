//! `verify`.

use std::path::Path;
use std::time::Duration;

use anyhow::bail;
use serde_json::{Value, json};
use whorl_workflow::{Verification, Verifying};

use super::contest::{Done, Round, problems_in};
use crate::arguments::Verify;
use crate::report::Standing;
use crate::setup::{Setup, check_sandbox, working};
use crate::{Status, ignored_flags, report};

pub(crate) fn verify(arguments: &Verify) -> anyhow::Result<Status> {
    check_sandbox(&arguments.running)?;
    let mut named = [&arguments.flagged[..], &arguments.problems].concat();
    if named.is_empty() {
        named.push(".".into());
    }

    let mut places = Vec::new();
    for place in &named {
        places.extend(problems_in(place)?.unwrap_or_else(|| vec![place.clone()]));
    }
    let ends_with_table = places.len() > 1 || places != named;
    let round = Round { verb: "verify", places: &places, is_json: arguments.json, ends_with_table };
    round.run(|place| verify_one(place, arguments))
}

fn verify_one(place: &Path, arguments: &Verify) -> anyhow::Result<Done> {
    // A built-in problem has no submissions, so a folder of its name is what must be meant.
    let is_bare_folder = place.is_dir() && place.file_name() == Some(place.as_os_str());
    let place = if is_bare_folder { &Path::new(".").join(place) } else { place };
    let setup = Setup::new(place, &arguments.running)?;
    let mut bench = setup.bench();
    bench.times_anew = arguments.fresh;
    let suite = working(&bench, "preparing the problem", |_| bench.suite())?;
    let verifying = Verifying { all: arguments.all, reuse: !arguments.fresh };
    let verification = working(&bench, "verifying", |progress| {
        bench.verify(verifying, &|what| progress.set(|| format!("checking {what}")))
    })?;

    let sources = verification.submissions.iter().map(|checked| &checked.entry.source);
    ignored_flags::of_building(&arguments.running, &setup, sources);
    if !arguments.json {
        report::print_verification(&report::heading(&bench)?, &verification, suite)?;
    }

    if verification.has_no_failure() && !verification.has_run_a_solution() {
        bail!(
            "no solution was run, so the answers are unchecked; put one into submissions/accepted/"
        );
    }

    let standing = Standing::of(&verification, suite.tests.len(), bench.missing_parts()?);
    let mut document = to_json(&verification);
    document["tests"] = suite.tests.len().into();
    document["missing"] = standing.missing.clone().into();
    Ok(Done { status: Status::fine_if(verification.is_ok()), standing, document })
}

fn to_json(verification: &Verification) -> Value {
    let mut submissions = Vec::new();
    let mut not_run = Vec::new();
    for checked in &verification.submissions {
        match &checked.outcome {
            Err(reason) => not_run.push(json!({"path": checked.entry.path, "reason": reason})),
            Ok(outcome) => submissions.push(json!({
                "path": checked.entry.path,
                "verdict": outcome.verdict().code(),
                "as_expected": checked.breach.is_none(),
                "reason": checked.breach,
                "reused": checked.reused,
                "was_stopped": checked.peak.map(|peak| peak.was_stopped),
                "score": outcome.results().and_then(|results| Some(results.grade.as_ref()?.score)),
                "cpu_ms": checked.peak.map(|peak| milliseconds(peak.cpu)),
            })),
        }
    }

    let named = |tests: &[(String, String)]| {
        Vec::from_iter(tests.iter().map(|(test, reason)| json!({"test": test, "reason": reason})))
    };
    let time_limit = verification.time_limit.as_ref().map(|advice| {
        json!({
            "limit_ms": milliseconds(advice.limit),
            "suggested_ms": advice.suggested.map(milliseconds),
            "slowest_accepted_ms": milliseconds(advice.slowest_accepted.1.cpu),
            "quickest_too_slow_ms": advice.quickest_too_slow.as_ref().map(|(_, peak)| milliseconds(peak.cpu)),
        })
    });
    json!({
        "ok": verification.is_ok(),
        "submissions": submissions,
        "not_run": not_run,
        "invalid_inputs": named(&verification.invalid_inputs),
        "failed_validator_tests": named(&verification.failed_validator_tests),
        "jury_flaws": report::jury_flaws_json(&verification.jury_flaws),
        "time_limit": time_limit,
    })
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis() as u64
}
