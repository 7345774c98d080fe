//! `audit`.

use whorl_audit::{Auditing, Progress as Stage};
use whorl_workflow::{Extension, GOLDEN_PATIENCE, NewTest, Workbench, save_case};

use crate::arguments::Audit;
use crate::setup::{Purpose, Setup, check_sandbox, solution_at, working};
use crate::terminal::{self, counted, print_json};
use crate::{Status, report};

pub(crate) fn audit(arguments: &Audit) -> anyhow::Result<Status> {
    check_sandbox(&arguments.running)?;
    let mut purpose = Purpose::default();
    purpose.overrides.group.clone_from(&arguments.group);
    let setup = Setup::for_purpose(&arguments.problem.place, &arguments.running, purpose)?;
    let bench = setup.bench();
    let mut auditing = Auditing::default();
    auditing.time = arguments.time.unwrap_or(auditing.time);
    auditing.seed = arguments.seed;
    auditing.subject = arguments.source.as_ref().map(|path| solution_at(path, None));

    let findings = working(&bench, "preparing the problem", |progress| {
        whorl_audit::audit(&bench, &auditing, &|stage| progress.set(|| describe(stage)))
    })?;
    findings.warnings.iter().for_each(terminal::warn);

    let fixes = arguments.fix && !findings.interrupted;
    let added = fixes
        .then(|| working(&bench, "adding tests", |_| add(&bench, &findings.proposals)))
        .transpose()?;
    if arguments.json {
        print_json(&report::audit_json(&findings, added.as_deref()))?;
    } else {
        report::print_audit(&report::heading(&bench)?, &findings, added.as_deref())?;
    }

    if let Some(first) = findings.jury_faults.first() {
        let programs = counted(findings.jury_faults.len(), "program");
        anyhow::bail!("the jury's programs fail on the output of {programs}, such as {first}");
    }

    let is_fine = findings.is_fine(added.map(|added| added.len()));
    Ok(if findings.interrupted { Status::Interrupted } else { Status::fine_if(is_fine) })
}

/// Where a problem takes no new tests, they become saved cases.
fn add(bench: &Workbench, proposals: &[NewTest]) -> Result<Vec<Extension>, whorl_package::Error> {
    let Some(obstacle) = bench.obstacle_to_new_tests() else { return bench.extend(proposals) };
    let rulebook = bench.rulebook();
    let folder = bench.problem().found_folder();
    let new = Vec::from_iter(proposals.iter().filter(|test| test.saved_case.is_none()));
    for test in &new {
        let options = rulebook.model(None)?.options;
        let answer = rulebook.answer(&test.input, &options, None, GOLDEN_PATIENCE)?;
        save_case(&folder, &test.input, Some(&answer), &answer)?;
    }

    if !new.is_empty() {
        let saved = format!("{} saved in {}", counted(new.len(), "case"), folder.display());
        terminal::warn(format!("the problem takes no new tests, since {obstacle}; {saved}"));
    }
    Ok(Vec::new())
}

fn describe(stage: Stage) -> String {
    let among = |what: &str, done: usize, all: usize, holes: usize| {
        format!("{what} {} of {all}; {} so far", done + 1, counted(holes, "hole"))
    };
    match stage {
        Stage::Preparing => "preparing the problem".to_owned(),
        Stage::TryingChecker => "trying the checker".to_owned(),
        Stage::GatheringInputs => "gathering inputs".to_owned(),
        Stage::ReachingBounds => "making inputs at the bounds".to_owned(),
        Stage::TryingWrongSubmissions => "trying the wrong submissions".to_owned(),
        Stage::TryingRightSolutions => "trying the other right solutions".to_owned(),
        Stage::TryingMutants { done, all, holes } => among("mutant", done, all, holes),
        Stage::SearchingLonger { done, all, holes } => {
            among("searching longer on survivor", done, all, holes)
        }
    }
}
