//! `golden` and `new`.

use std::path::Path;

use whorl_checker::printable;
use whorl_package::Error;
use whorl_workflow::{
    Change, ChangeKind, GOLDEN_PATIENCE, ProblemKind, Regenerating, Regeneration, Scaffold,
};

use super::contest::{Done, Round, problems_in};
use crate::arguments::{Golden, Kind, New, Running};
use crate::report::Standing;
use crate::setup::{Setup, check_sandbox, working};
use crate::terminal::{self, BOLD, CAUTION, GOOD, counted, paint, say};
use crate::{Status, ignored_flags, report};

/// More diffs than this would push the first off the screen, and are mostly alike.
const MAX_DIFFS: usize = 3;

pub(crate) fn golden(arguments: &Golden) -> anyhow::Result<Status> {
    check_sandbox(&arguments.running)?;
    let place = arguments.folder.as_ref().unwrap_or(&arguments.problem.place);
    let Some(places) = problems_in(place)? else { return Ok(golden_one(place, arguments)?.status) };
    let round =
        Round { verb: "make the tests of", places: &places, is_json: false, ends_with_table: true };
    round.run(|place| golden_one(place, arguments))
}

fn golden_one(place: &Path, arguments: &Golden) -> anyhow::Result<Done> {
    let setup = Setup::new(place, &arguments.running)?;
    ignored_flags::of_answering(&arguments.running, &setup.problem);
    if arguments.running.time_limit.is_some_and(|limit| limit < GOLDEN_PATIENCE) {
        terminal::warn(format!(
            "--time-limit has no effect, since the reference gets at least {} s; `whorl verify` holds it to a limit",
            GOLDEN_PATIENCE.as_secs()
        ));
    }

    let Regeneration { tests, changes, reused, matching_hashes, .. } =
        regenerate(&setup, !arguments.check, !arguments.fresh)?;
    let mut diffs = 0;
    for Change { path, kind, backup, .. } in &changes {
        let word = match (kind, arguments.check) {
            (ChangeKind::New, true) => "missing",
            (ChangeKind::New, false) => "added",
            (ChangeKind::Changed(_) | ChangeKind::Unlocked, _) => "changed",
            (ChangeKind::Obsolete, false) => "removed",
            (ChangeKind::Unpublished, _) => "differs from hash.json:",
            _ => "stray",
        };
        say!("{} {}", paint(CAUTION, format!("{word:7}")), printable(path));
        if matches!(kind, ChangeKind::Unlocked) {
            say!("  it was not there, and comes out otherwise than whorl.lock records");
        }
        if let Some(backup) = backup {
            say!("  it may have been written by hand; a copy is in {}", terminal::path(backup));
        }
        if let ChangeKind::Changed(diff) = kind
            && diffs < MAX_DIFFS
        {
            diffs += 1;
            say!("stored (expected) against regenerated (actual), {}", diff.summary);
            report::print_diff(diff)?;
        }
    }

    let strays = changes.iter().filter(|change| matches!(change.kind, ChangeKind::Stray)).count();
    let unpublished =
        changes.iter().filter(|change| matches!(change.kind, ChangeKind::Unpublished)).count();
    let mut result = match (changes.len() - unpublished, arguments.check) {
        (0, _) if unpublished > 0 => format!("{} not as published", counted(unpublished, "file")),
        (0, _) => paint(GOOD, "up to date"),
        (count, true) => format!("{} out of date; nothing was written", counted(count, "file")),
        (count, false) => format!("{} updated", counted(count - strays, "file")),
    };
    if let Some(count) = matching_hashes {
        result += &format!("; {} as hash.json has them", counted(count, "file"));
    }

    if reused > 0 {
        let note =
            format!("{} unchanged, and not made again; --fresh makes all", counted(reused, "test"));
        report::print_note(&note)?;
    }

    say!("{}: {}, {result}", paint(BOLD, printable(&setup.problem.name)), counted(tests, "test"));
    if strays > 0 {
        report::print_note(
            "stray files are never deleted: list them under [[tests]] in whorl.toml or in generators.yaml, or remove them",
        )?;
    }

    let is_fine = unpublished == 0 && (!arguments.check || changes.is_empty());
    let result = match (is_fine, changes.len() == strays) {
        (false, _) => "out of date",
        (true, false) => "updated",
        (true, true) => "up to date",
    };
    let missing = setup.bench().missing_parts()?;
    let standing = Standing { result, tests: Some(tests), missing, ..Standing::default() };
    Ok(Done { status: Status::fine_if(is_fine), standing, document: serde_json::Value::Null })
}

fn regenerate(setup: &Setup, write: bool, reuse: bool) -> anyhow::Result<Regeneration> {
    let regenerating = Regenerating { write, reuse };
    let bench = setup.bench();
    Ok(working(&bench, "building", |progress| {
        bench.golden(regenerating, &|test| progress.set(|| format!("making {test}")))
    })?)
}

pub(crate) fn new(arguments: &New) -> anyhow::Result<Status> {
    let kind = match arguments.kind {
        Kind::Plain => ProblemKind::Plain,
        Kind::Checker => ProblemKind::Checker,
        Kind::Interactive => ProblemKind::Interactive,
        Kind::Grader => ProblemKind::Grader,
    };
    let scaffold = Scaffold::write(&arguments.folder, kind)?;
    // The folder, even if it has a built-in problem's name.
    let place = arguments.folder.join(".");
    let made =
        Setup::new(&place, &Running::default()).and_then(|setup| regenerate(&setup, true, false));
    let folder = terminal::path(&arguments.folder);
    match made {
        Ok(made) => say!("Made {folder} with {}. In that folder:", counted(made.tests, "test")),
        Err(error) if error.downcast_ref().is_some_and(Error::is_missing_language) => {
            terminal::warn(format!("its tests could not be made yet: {error:#}"));
            say!("Made {folder}. In that folder:");
        }
        Err(error) => return Err(error),
    }

    scaffold.keep();
    let jury = kind.jury_file().map_or(String::new(), |name| format!(", {name}"));
    say!("  edit whorl.toml, input.spec{jury} and submissions/");
    say!("  whorl golden    makes the tests again");
    say!("  whorl verify    checks the tests and the submissions against each other");
    Ok(Status::Fine)
}
