//! `export`.

use std::path::Path;

use anyhow::bail;
use serde_json::json;
use whorl_checker::printable;
use whorl_export::ExportFormat;
use whorl_package::{archive, files};
use whorl_workflow::{Checked, JuryFlaw, Verification};

use super::contest::{Done, Round, problems_in};
use crate::arguments::{Export, PackageFormat};
use crate::report::Standing;
use crate::setup::{Setup, check_sandbox, working};
use crate::terminal::{self, counted, print_json, say};
use crate::{Status, report};

const MAX_FAILURES_SHOWN: usize = 8;

pub(crate) fn export(arguments: &Export) -> anyhow::Result<Status> {
    check_sandbox(&arguments.running)?;
    let place = arguments.folder.as_ref().unwrap_or(&arguments.problem.place);
    let out = &arguments.out;
    let Some(places) = problems_in(place)? else {
        let done = export_one(place, out, arguments)?;
        if arguments.json {
            print_json(&done.document)?;
        }
        return Ok(done.status);
    };

    if out.is_file() || files::has_extension_among(out, &archive::EXTENSIONS) {
        bail!(
            "{} holds several problems; name a folder for their zip files with --out",
            place.display()
        );
    }
    let round =
        Round { verb: "export", places: &places, is_json: arguments.json, ends_with_table: true };
    round.run(|problem| {
        let name = files::relative(place, problem).replace('/', "-");
        export_one(problem, &files::with_suffix(&out.join(name), "zip"), arguments)
    })
}

fn export_one(place: &Path, out: &Path, arguments: &Export) -> anyhow::Result<Done> {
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

    if !arguments.json {
        let losses = Vec::from_iter(export.losses.iter().map(printable));
        report::print_block("the package does not hold", &losses)?;
        let tests = counted(export.tests, "test");
        let submissions = counted(export.submissions, "submission");
        say!("Wrote {} with {tests} and {submissions}.", terminal::path(out));
    }

    let document = json!({
        "path": out.to_string_lossy(),
        "tests": export.tests,
        "submissions": export.submissions,
        "not_held": export.losses,
        "verified": export.verification.is_ok(),
    });
    let standing = Standing::of(&export.verification, export.tests, bench.missing_parts()?);
    Ok(Done { status: Status::fine_if(failures.is_empty()), standing, document })
}

fn failures(verification: &Verification) -> Vec<String> {
    let of_tests = verification.invalid_inputs.iter().chain(&verification.failed_validator_tests);
    let mut failures = Vec::from_iter(of_tests.map(|(name, reason)| format!("{name}: {reason}")));
    let faults = verification.jury_flaws.iter().filter(|flaw| flaw.is_fault);
    failures.extend(faults.map(JuryFlaw::summary));
    for Checked { entry, breach, .. } in &verification.submissions {
        failures.extend(breach.as_ref().map(|reason| format!("{}: {reason}", entry.name)));
    }
    failures
}
