//! `gen`, `validate` and `solve`.

use std::io::IsTerminal;
use std::path::Path;
use std::time::Duration;

use anyhow::{anyhow, bail};
use whorl_checker::excerpt;
use whorl_spec::Scale;
use whorl_workflow::Workbench;

use crate::arguments::{Constraints, Gen, Running, Solve, Validate};
use crate::setup::{Purpose, Setup, check_sandbox, new_seed, read_input, working};
use crate::terminal::{self, BAD, GOOD, paint, print_data, say};
use crate::{Status, ignored_flags};
use whorl_workflow::take_constraints;

const SOLVE_PATIENCE: Duration = Duration::from_secs(60);

const NO_SPEC: &str = "give the input's constraints with --spec, or choose a problem that has them with -p; \
`whorl infer` guesses them from samples";

fn set_up(constraints: &Constraints) -> anyhow::Result<Setup> {
    let mut purpose = Purpose::default();
    if let Some(argument) = &constraints.spec {
        take_constraints(argument, || false, &mut purpose.overrides)?;
    }
    purpose.overrides.group.clone_from(&constraints.group);
    Setup::for_purpose(&constraints.problem.place, &Running::default(), purpose)
}

pub(crate) fn generate(arguments: &Gen) -> anyhow::Result<Status> {
    let setup = set_up(&arguments.constraints)?;
    let bench = setup.bench();
    let seed = arguments.seed.unwrap_or_else(new_seed);
    let scale = if arguments.max { Scale::Largest } else { Scale::Modest };
    let made = working(&bench, "generating", |_| bench.rulebook().generate(seed, scale))?;
    let Some(input) = made else { bail!(NO_SPEC) };

    // What a seed makes is stored data, so it is printed whatever the validators say.
    match working(&bench, "validating", |_| objection_of_programs(&bench, &input, None)) {
        Ok(None) => {}
        Ok(Some(objection)) => terminal::warn(format!("this input is not valid: {objection}")),
        Err(error) if error.is_cancelled() => return Err(error.into()),
        Err(error) => terminal::warn(format!("this input could not be validated: {error}")),
    }

    if arguments.seed.is_none() && std::io::stderr().is_terminal() {
        terminal::note(&format!("--seed {seed} gives this input again"));
    }
    print_data(|out| out.write_all(&input)).map(|()| Status::Fine)
}

fn objection_of_programs(
    bench: &Workbench,
    input: &[u8],
    file: Option<&Path>,
) -> Result<Option<String>, whorl_package::Error> {
    let rulebook = bench.rulebook();
    let validators = rulebook.validators()?;
    if validators.programs.is_empty() {
        return Ok(None);
    }
    validators.objection_of_programs(input, &rulebook.model(file)?.options)
}

/// `None` for the standard input.
pub(super) fn as_file(path: &Path) -> Option<&Path> {
    (path != "-").then_some(path)
}

pub(crate) fn validate(arguments: &Validate) -> anyhow::Result<Status> {
    // Read before Ctrl-C is caught, since someone may be typing it.
    let mut typed = arguments.inputs.iter().find(|path| *path == "-").map(|path| read_input(path));
    let setup = set_up(&arguments.constraints)?;
    let bench = setup.bench();
    let validators = working(&bench, "building the validators", |_| bench.rulebook().validators())?;
    if validators.is_empty() {
        bail!(NO_SPEC);
    }

    let mut status = Status::Fine;
    for path in &arguments.inputs {
        let read_before = if path == "-" { typed.take() } else { None };
        let input = match read_before.unwrap_or_else(|| read_input(path)) {
            Ok(input) => input,
            Err(error) => {
                terminal::error(&error);
                status = Status::Fault;
                continue;
            }
        };
        let objection = working(&bench, "validating", |_| {
            validators.objection(&input, &bench.rulebook().model(as_file(path))?.options)
        })?;
        let verdict = match &objection {
            None => paint(GOOD, "valid"),
            Some(reason) => {
                format!("{}: {}", paint(BAD, "invalid"), excerpt(reason, 10, 400).join("\n"))
            }
        };
        say!("{}: {verdict}", terminal::path(path));
        status = status.max(Status::fine_if(objection.is_none()));
    }
    Ok(status)
}

pub(crate) fn solve(arguments: &Solve) -> anyhow::Result<Status> {
    // Fail on a wrong problem before waiting for input, and read before Ctrl-C is caught.
    whorl_package::Problem::open(&arguments.problem.place)?;
    let input = read_input(&arguments.input)?;
    let setup = Setup::new(&arguments.problem.place, &arguments.running)?;
    ignored_flags::of_answering(&arguments.running, &setup.problem);
    let bench = setup.bench();
    let file = as_file(&arguments.input);
    if checked_input(&bench, &input, file)?.is_none() {
        return Ok(Status::Rejected);
    }
    let answer = reference_answer(&bench, &input, file, &arguments.running)?;
    print_data(|out| out.write_all(&answer)).map(|()| Status::Fine)
}

/// A typed input in the exact layout that validators want. If it is not valid, this says why.
pub(super) fn checked_input(
    bench: &Workbench,
    input: &[u8],
    file: Option<&Path>,
) -> anyhow::Result<Option<Vec<u8>>> {
    let reject = |reason: String| {
        let name = file.map_or("the input".to_owned(), |file| file.display().to_string());
        terminal::error(&anyhow!("{name} is not valid{reason}"));
        Ok(None)
    };
    let tidied = match bench.rulebook().spec().map(|spec| spec.tidy(input)) {
        Some(Err(error)) => return reject(format!(" at {error}")),
        Some(Ok(tidied)) => tidied,
        None => with_line_end(input),
    };
    match working(bench, "validating", |_| objection_of_programs(bench, &tidied, file))? {
        Some(objection) => reject(format!(": {objection}")),
        None => Ok(Some(tidied)),
    }
}

pub(super) fn with_line_end(text: &[u8]) -> Vec<u8> {
    let end: &[u8] = if text.is_empty() || text.ends_with(b"\n") { b"" } else { b"\n" };
    [text, end].concat()
}

pub(super) fn reference_answer(
    bench: &Workbench,
    input: &[u8],
    file: Option<&Path>,
    running: &Running,
) -> anyhow::Result<Vec<u8>> {
    let rulebook = bench.rulebook();
    let reference = working(bench, "building the reference", |_| rulebook.required_reference())?;
    if reference.executable().is_some() {
        check_sandbox(running)?;
    }
    let patience = running.time_limit.unwrap_or(SOLVE_PATIENCE);
    Ok(working(bench, "solving", |_| {
        rulebook.answer(input, &rulebook.model(file)?.options, None, patience)
    })?)
}
