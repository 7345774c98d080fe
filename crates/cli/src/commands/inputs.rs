//! `gen`, `validate` and `solve`.

use std::io::IsTerminal;

use anyhow::bail;
use whorl_checker::excerpt;
use whorl_judge::{Case, TestOptions};
use whorl_package::Generator;
use whorl_spec::Scale;

use crate::Status;
use crate::arguments::{Gen, Running, Solve, Validate};
use crate::setup::{Setup, check_sandbox, new_seed, read_input, working};
use crate::terminal::{self, BAD, GOOD, paint, print_data, say};

pub(super) const NO_SPEC: &str =
    "give the input's constraints with --spec, or choose a problem that has them with -p";

pub(crate) fn generate(arguments: &Gen) -> anyhow::Result<Status> {
    let setup =
        Setup::new(&arguments.problem.place, &Running::default(), arguments.spec.as_deref())?;
    let bench = setup.bench();
    let seed = arguments.seed.unwrap_or_else(new_seed);
    let scale = if arguments.max { Scale::Largest } else { Scale::Modest };
    let own = if arguments.spec.is_some() { None } else { bench.generator()? };
    let input = match (own, setup.problem.spec()) {
        (Some(Generator::Aimed(generate)), _) => generate(seed, scale),
        (Some(Generator::Program(program)), _) if !arguments.max => {
            bench.untimed_judge()?.session().generate(&program, &[seed.to_string()], None)?
        }
        (_, Some(spec)) => spec.generate(seed, scale)?,
        _ => bail!(NO_SPEC),
    };
    if arguments.seed.is_none() && std::io::stderr().is_terminal() {
        terminal::note(&format!("--seed {seed} gives this input again"));
    }
    print_data(|out| out.write_all(&input)).map(|()| Status::Fine)
}

pub(crate) fn validate(arguments: &Validate) -> anyhow::Result<Status> {
    // Read before Ctrl-C is caught, since someone may be typing it.
    let mut typed = arguments.inputs.iter().find(|path| *path == "-").map(|path| read_input(path));
    let setup =
        Setup::new(&arguments.problem.place, &Running::default(), arguments.spec.as_deref())?;
    let bench = setup.bench();
    let validators = working(&bench, "building the validators", |_| bench.validators())?;
    if validators.is_empty() {
        bail!(NO_SPEC);
    }
    let mut status = Status::Fine;
    for path in &arguments.inputs {
        let input = match typed.take_if(|_| path == "-").unwrap_or_else(|| read_input(path)) {
            Ok(input) => input,
            Err(error) => {
                terminal::error(&error);
                status = Status::Fault;
                continue;
            }
        };
        let objection = validators.objection(&input, &TestOptions::default())?;
        match &objection {
            None => say!("{}: {}", terminal::path(path), paint(GOOD, "valid")),
            Some(reason) => say!(
                "{}: {}: {}",
                terminal::path(path),
                paint(BAD, "invalid"),
                excerpt(reason, 10, 400).join("\n")
            ),
        }
        status = status.max(Status::fine_if(objection.is_none()));
    }
    Ok(status)
}

pub(crate) fn solve(arguments: &Solve) -> anyhow::Result<Status> {
    // Fail on a wrong problem before waiting for input, and read before Ctrl-C is caught.
    whorl_package::Problem::open(&arguments.problem.place)?;
    let input = read_input(&arguments.input)?;
    let setup = Setup::new(&arguments.problem.place, &arguments.running, None)?;
    if let Some(Err(error)) = setup.problem.spec().map(|spec| spec.tidy(&input)) {
        let name = if *arguments.input == *"-" {
            "the input".to_owned()
        } else {
            arguments.input.display().to_string()
        };
        terminal::error(&anyhow::anyhow!("{name} is not valid at {error}"));
        return Ok(Status::Rejected);
    }
    let bench = setup.bench();
    let reference = working(&bench, "building the reference", |_| bench.required_reference())?;
    if reference.executable().is_some() {
        check_sandbox(&arguments.running)?;
    }
    let mut case = Case::new(&input, None);
    case.time_limit = arguments.running.time_limit.or(Some(std::time::Duration::from_secs(60)));
    let answer = bench.untimed_judge()?.session().answer(&reference, &case)?;
    print_data(|out| out.write_all(&answer)).map(|()| Status::Fine)
}
