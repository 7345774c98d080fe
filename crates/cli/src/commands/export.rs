//! `export`.

use anyhow::bail;
use serde_json::json;
use whorl_checker::printable;
use whorl_export::ExportFormat;
use whorl_workflow::{Checked, Verification};

use crate::arguments::{Export, PackageFormat};
use crate::setup::{Setup, check_sandbox, working};
use crate::terminal::{self, counted, print_json, say};
use crate::{Status, report};

const MAX_FAILURES_SHOWN: usize = 8;

pub(crate) fn export(arguments: &Export) -> anyhow::Result<Status> {
    check_sandbox(&arguments.running)?;
    let place = &arguments.problem.place;
    let out = &arguments.out;
    if dunce::canonicalize(out)
        .is_ok_and(|out| dunce::canonicalize(place).is_ok_and(|place| place == out))
    {
        bail!("{} is the problem itself; name another file with --out", out.display());
    }

    let setup = Setup::new(place, &arguments.running)?;
    let bench = setup.bench();
    let format = match arguments.format {
        PackageFormat::Icpc => ExportFormat::IcpcLegacy,
        PackageFormat::Icpc2025 => ExportFormat::Icpc2025,
        PackageFormat::Hydro => ExportFormat::Hydro,
    };
    let export = working(&bench, "preparing the problem", |progress| {
        whorl_export::export(&bench, format, out, &|what| {
            progress.set(|| format!("checking {what}"))
        })
    })?;

    let failures = failures(&export.verification);
    for failure in failures.iter().take(MAX_FAILURES_SHOWN) {
        terminal::warn(format!("the problem does not pass `whorl verify`: {failure}"));
    }

    if let Some(more @ 1..) = failures.len().checked_sub(MAX_FAILURES_SHOWN) {
        terminal::warn(format!("`whorl verify` names {}", counted(more, "more failure")));
    }

    if arguments.json {
        print_json(&json!({
            "path": out.to_string_lossy(),
            "tests": export.tests,
            "submissions": export.submissions,
            "not_held": export.losses,
            "verified": export.verification.is_ok(),
        }))?;
    } else {
        let losses = Vec::from_iter(export.losses.iter().map(printable));
        report::print_block("the package does not hold", &losses)?;
        let tests = counted(export.tests, "test");
        let submissions = counted(export.submissions, "submission");
        say!("Wrote {} with {tests} and {submissions}.", terminal::path(out));
    }
    Ok(Status::fine_if(failures.is_empty()))
}

fn failures(verification: &Verification) -> Vec<String> {
    let of_tests = verification.invalid_inputs.iter().chain(&verification.failed_validator_tests);
    let mut failures = Vec::from_iter(of_tests.map(|(name, reason)| format!("{name}: {reason}")));
    for Checked { entry, breach, .. } in &verification.submissions {
        failures.extend(breach.as_ref().map(|reason| format!("{}: {reason}", entry.name)));
    }
    failures
}
