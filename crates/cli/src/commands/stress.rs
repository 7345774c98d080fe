//! `stress` and `shrink`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Instant;

use anyhow::{Context, anyhow, bail};
use whorl_fuzzer::{Budget, Failure, Inputs, Progress as Stage, Reference, Summary, Tester};
use whorl_judge::{Program, in_parallel};
use whorl_package::{
    Error, Generator, Model, Overrides, SavedCase, Workbench, read_spec, save_case, save_jury_input,
};
use whorl_runner::{Source, Trust};

use super::inputs::NO_SPEC;
use crate::arguments::{Running, Shrink, Stress, Testing};
use crate::progress::Progress;
use crate::report::{self, Checking, Finding};
use crate::setup::{Setup, check_sandbox, new_seed, read_input, working};
use crate::{Status, ignored_flags, terminal};

pub(crate) fn stress(arguments: &Stress) -> anyhow::Result<Status> {
    let testing = &arguments.testing;
    let setup = set_up(testing, &arguments.running, arguments.generator.clone())?;
    let bench = setup.bench();
    let rulebook = bench.rulebook();
    let no_inputs = || {
        anyhow!(
            "there is nothing to make inputs from: {NO_SPEC}; or name your generator with --gen"
        )
    };
    if !rulebook.makes_inputs() {
        return Err(no_inputs());
    }
    // Shards share their work only if they share a seed.
    let seed = arguments.seed.or(arguments.shard.map(|_| 1)).unwrap_or_else(new_seed);
    let solution = match compile(&bench, testing, true)? {
        Ok(solution) => solution,
        Err(messages) => return report::print_not_compiled(testing, Some(seed), &messages),
    };
    let inputs = match rulebook.generator()? {
        Some(Generator::Program(generator)) => Inputs::Generator(generator),
        Some(Generator::Aimed(generate)) => Inputs::Aimed(*generate),
        _ => Inputs::Spec(rulebook.spec().ok_or_else(no_inputs)?),
    };
    let mut budget = Budget::default();
    if arguments.time.is_some() || arguments.cases.is_some() {
        budget.time = arguments.time;
    }
    budget.cases = arguments.cases;
    budget.shard = arguments.shard.unwrap_or_default();

    let model = rulebook.model(None)?;
    let (tester, checking) = tester(&bench, &solution, &model, &arguments.running)?;
    let started = Instant::now();
    let outcome = working(&bench, "searching", |progress| {
        tester.stress(inputs, seed, budget, &|stage| show(progress, stage, started))
    });
    let summary = outcome.map_err(|error| {
        blame_jury(&error, &bench, testing).context(format!("stress test with seed {seed}"))
    })?;
    let finding = Finding {
        seed: Some(seed),
        elapsed: started.elapsed(),
        checking,
        can_shrink: rulebook.spec().is_some(),
        command: summary.failed_case.map(|case| reproducing_command(seed, case)),
        saved: None,
    };
    conclude(&summary, finding, &model, &folder(&bench, testing), testing)
}

pub(crate) fn shrink(arguments: &Shrink) -> anyhow::Result<Status> {
    let testing = &arguments.testing;
    let input = read_input(&arguments.input)?;
    let setup = set_up(testing, &arguments.running, None)?;
    let bench = setup.bench();
    let Some(spec) = bench.rulebook().spec() else {
        bail!("shrinking needs a spec, to know the layout of the input: {NO_SPEC}")
    };
    spec.tidy(&input)
        .with_context(|| format!("{} does not fit the spec", arguments.input.display()))?;
    let solution = match compile(&bench, testing, false)? {
        Ok(solution) => solution,
        Err(messages) => return report::print_not_compiled(testing, None, &messages),
    };
    let model = bench.rulebook().model(Some(&arguments.input))?;
    let (tester, checking) = tester(&bench, &solution, &model, &arguments.running)?;
    let started = Instant::now();
    let summary = working(&bench, "running", |progress| {
        tester.shrink(&input, arguments.time, &|stage| show(progress, stage, started))
    })?;
    let finding = Finding {
        seed: None,
        elapsed: started.elapsed(),
        checking,
        can_shrink: true,
        command: None,
        saved: None,
    };
    conclude(&summary, finding, &model, &folder(&bench, testing), testing)
}

fn solution_source(testing: &Testing) -> Source {
    let mut solution = Source::new(&testing.source, Trust::Confined);
    solution.language.clone_from(&testing.language);
    solution
}

fn set_up(
    testing: &Testing,
    running: &Running,
    generator: Option<PathBuf>,
) -> anyhow::Result<Setup> {
    check_sandbox(running)?;
    let mut overrides = Overrides::default();
    overrides.spec = testing.spec.as_deref().map(read_spec).transpose()?;
    overrides.generator = generator;
    overrides.brute_force.clone_from(&testing.brute);
    let setup = Setup::with_overrides(&testing.problem.place, running, overrides)?;
    let brute = testing.brute.as_ref().map(|path| Source::new(path, Trust::Confined));
    ignored_flags::of_sanitizing(running, &setup, brute.iter().chain([&solution_source(testing)]));
    Ok(setup)
}

/// Builds the solution, and beside it the jury's programs. The inner error is the solution's
/// failure to compile, which is a verdict and no fault.
fn compile(
    bench: &Workbench,
    testing: &Testing,
    generates: bool,
) -> anyhow::Result<Result<Program, String>> {
    let rulebook = bench.rulebook();
    let solution = OnceLock::new();
    let builds: [&(dyn Fn() -> Result<(), Error> + Sync); 5] = [
        &|| {
            solution.get_or_init(|| bench.build("solution", &solution_source(testing)));
            Ok(())
        },
        &|| rulebook.reference().map(drop),
        &|| if generates { rulebook.generator().map(drop) } else { Ok(()) },
        &|| rulebook.validators().map(drop),
        &|| bench.untimed_judge().map(drop),
    ];
    let of_jury = working(bench, "compiling", |_| {
        in_parallel(bench.jobs(), builds.len(), |index| builds[index]())
    });
    let solution = match solution.into_inner().context("the solution was not built")? {
        Ok(solution) => solution,
        Err(error) => {
            return error
                .compiler_messages()
                .map(|messages| Err(messages.to_owned()))
                .ok_or(error.into());
        }
    };
    of_jury.into_iter().collect::<Result<(), _>>()?;
    Ok(Ok(solution))
}

/// A tester that goes by the problem's rulebook.
fn tester<'a>(
    bench: &'a Workbench,
    solution: &'a Program,
    model: &'a Model,
    running: &Running,
) -> anyhow::Result<(Tester<'a>, Checking)> {
    let rulebook = bench.rulebook();
    let judge = working(bench, "preparing the problem", |_| bench.judge())?;
    let reference = match rulebook.reference()? {
        Some(program) if rulebook.reference_is_slow() => Reference::Brute(program),
        Some(program) => Reference::Full(program),
        None => Reference::Absent,
    };
    let checking = Checking {
        has_answers: !matches!(reference, Reference::Absent) || judge.rules().interactor.is_some(),
        has_checker: !judge.rules().checkers.is_empty(),
    };
    if !checking.has_answers {
        ignored_flags::of_comparing(
            running,
            bench.problem(),
            "there is no --brute to compare with",
        );
    }
    let tester = Tester::new(judge, solution, reference, rulebook.spec())
        .with_options(&model.options)
        .with_validators(rulebook.validators()?.programs());
    Ok((tester, checking))
}

fn show(progress: &Progress, stage: Stage, started: Instant) {
    progress.set(|| match stage {
        Stage::Searching(cases) => format!(
            "{cases} cases passed, {:.0} a second",
            cases as f64 / started.elapsed().as_secs_f64()
        ),
        Stage::Shrinking(bytes) => format!("found a failure; shrinking it, now {bytes} bytes"),
        _ => String::new(),
    });
}

fn folder(bench: &Workbench, testing: &Testing) -> PathBuf {
    testing.out.clone().unwrap_or_else(|| bench.problem().found_folder())
}

/// Keeps the input on which the jury failed, and shows its start.
fn blame_jury(error: &whorl_fuzzer::Error, bench: &Workbench, testing: &Testing) -> anyhow::Error {
    let Some(input) = error.input() else { return anyhow!("{error}") };
    let shown: String =
        whorl_checker::excerpt(input, 6, 200).iter().map(|line| format!("\n  {line}")).collect();
    match save_jury_input(&folder(bench, testing), input) {
        Ok(path) => anyhow!("{error}\nthe input is kept as {}:{shown}", path.display()),
        Err(cause) => anyhow!("{error}\nthe input could not be kept ({cause}):{shown}"),
    }
}

fn conclude(
    summary: &Summary,
    mut finding: Finding,
    model: &Model,
    folder: &Path,
    testing: &Testing,
) -> anyhow::Result<Status> {
    summary.warnings.iter().for_each(terminal::warn);
    let mut trouble = None;
    if let Some(failure) = &summary.failure {
        match save(failure, finding.checking, model, folder) {
            Ok(saved) => finding.saved = Some(saved),
            Err(error) => {
                trouble = Some(anyhow!(
                    "the case could not be saved; choose another folder with --out: {error}"
                ));
            }
        }
    }
    if testing.json { finding.print_json(summary) } else { finding.print(summary) }?;
    let status = if summary.failure.is_none() && summary.interrupted {
        Status::Interrupted
    } else {
        Status::fine_if(summary.failure.is_none())
    };
    trouble.map_or(Ok(status), Err)
}

fn save(
    failure: &Failure,
    checking: Checking,
    model: &Model,
    folder: &Path,
) -> Result<SavedCase, Error> {
    let saved =
        save_case(folder, &failure.input, failure.answer.as_deref(), &failure.judgement.output)?;
    if let Some(test) = &model.test {
        saved.treat_like(test)?;
    }
    if checking.rejected_without_answer(failure) {
        saved.leave_to_checker()?;
    }
    Ok(saved)
}

/// This command again, with the seed fixed and just enough cases.
fn reproducing_command(seed: u64, cases: u64) -> String {
    let mut words = vec!["whorl".to_owned()];
    let mut given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = given.next() {
        let (flag, value) =
            word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value)));
        if !["--seed", "--cases", "--time"].contains(&flag) {
            words.push(word);
        } else if value.is_none() {
            given.next();
        }
    }
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(
        end..end,
        ["--seed".to_owned(), seed.to_string(), "--cases".to_owned(), cases.to_string()],
    );
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
