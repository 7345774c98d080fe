//! `stress` and `shrink`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, anyhow, bail};
use whorl_fuzzer::{Budget, Inputs, Progress as Stage, Reference, Summary, Tester};
use whorl_judge::{Program, TestOptions, in_parallel};
use whorl_package::{Generator, Workbench, save_case, save_jury_input};
use whorl_runner::{Source, Trust};

use super::inputs::NO_SPEC;
use crate::arguments::{Shrink, Stress, Testing};
use crate::progress::Progress;
use crate::report::{self, Finding};
use crate::setup::{Setup, check_sandbox, new_seed, read_input, working};
use crate::{Status, terminal};

/// The programs of one run.
struct Cast {
    solution: Program,
    brute: Option<Program>,
    reference: Option<Program>,
    generator: Option<Program>,
}

impl Cast {
    /// The inner error is the solution's failure to compile, which is a verdict and no fault.
    fn build(
        bench: &Workbench,
        testing: &Testing,
        generator: Option<&PathBuf>,
    ) -> anyhow::Result<Result<Self, String>> {
        let mut solution = Source::new(&testing.source, Trust::Confined);
        solution.language.clone_from(&testing.language);
        let sources = [
            Some(("solution", solution)),
            testing.brute.as_ref().map(|path| ("brute force", Source::new(path, Trust::Confined))),
            generator.map(|path| ("generator", Source::new(path, Trust::Trusted))),
        ];
        let build = |index: usize| {
            sources[index].as_ref().map(|(role, source)| bench.build(role, source)).transpose()
        };
        let mut built = in_parallel(bench.jobs(), sources.len(), build).into_iter();
        let mut next = || built.next().unwrap_or(Ok(None));
        let solution = match next() {
            Err(error) if error.compiler_messages().is_some() => {
                return Ok(Err(error.compiler_messages().unwrap_or_default().to_owned()));
            }
            solution => solution?.context("there is no solution")?,
        };
        let (brute, generator) = (next()?, next()?);
        let reference = if brute.is_none() { bench.reference()? } else { None };
        Ok(Ok(Self { solution, brute, reference, generator }))
    }

    fn reference(&self) -> Reference<'_> {
        self.brute
            .as_ref()
            .map(Reference::Brute)
            .or(self.reference.as_ref().map(Reference::Full))
            .unwrap_or(Reference::Absent)
    }
}

pub(crate) fn stress(arguments: &Stress) -> anyhow::Result<Status> {
    let testing = &arguments.testing;
    check_sandbox(&arguments.running)?;
    let setup = Setup::new(&testing.problem.place, &arguments.running, testing.spec.as_deref())?;
    let (bench, spec) = (setup.bench(), setup.problem.spec());
    // Shards share their work only if they share a seed.
    let seed = arguments.seed.or(arguments.shard.map(|_| 1)).unwrap_or_else(new_seed);
    let own = if arguments.generator.is_none() && testing.spec.is_none() {
        bench.generator()?
    } else {
        None
    };
    let no_inputs = || {
        anyhow!(
            "there is nothing to make inputs from: {NO_SPEC}; or name your generator with --gen"
        )
    };
    if spec.is_none() && own.is_none() && arguments.generator.is_none() {
        return Err(no_inputs());
    }
    let cast = match working(&bench, "compiling", |_| {
        Cast::build(&bench, testing, arguments.generator.as_ref())
    })? {
        Ok(cast) => cast,
        Err(messages) => return report::print_not_compiled(testing, Some(seed), &messages),
    };
    let inputs = match (&cast.generator, &own) {
        (Some(generator), _) | (_, Some(Generator::Program(generator))) => {
            Inputs::Generator(generator)
        }
        (_, Some(Generator::Aimed(generate))) => Inputs::Aimed(*generate),
        _ => Inputs::Spec(spec.ok_or_else(no_inputs)?),
    };
    let mut budget = Budget::default();
    budget.time = arguments.time.or(budget.time.filter(|_| arguments.cases.is_none()));
    (budget.cases, budget.shard) = (arguments.cases, arguments.shard.unwrap_or_default());

    let judge = working(&bench, "preparing the problem", |_| bench.judge())?;
    let tester = Tester::new(judge, &cast.solution, cast.reference(), spec);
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
        compared: tester.checks_answers(),
        can_shrink: spec.is_some(),
        command: summary.failed_case.map(|case| reproducing_command(seed, case)),
        saved: None,
    };
    conclude(&summary, finding, &bench, testing)
}

pub(crate) fn shrink(arguments: &Shrink) -> anyhow::Result<Status> {
    let testing = &arguments.testing;
    check_sandbox(&arguments.running)?;
    let input = read_input(&arguments.input)?;
    let setup = Setup::new(&testing.problem.place, &arguments.running, testing.spec.as_deref())?;
    let Some(spec) = setup.problem.spec() else {
        bail!("shrinking must know which inputs are valid: {NO_SPEC}")
    };
    spec.tidy(&input)
        .with_context(|| format!("{} does not fit the spec", arguments.input.display()))?;
    let bench = setup.bench();
    let cast = match working(&bench, "compiling", |_| Cast::build(&bench, testing, None))? {
        Ok(cast) => cast,
        Err(messages) => return report::print_not_compiled(testing, None, &messages),
    };
    let judge = working(&bench, "preparing the problem", |_| bench.judge())?;
    let tester = Tester::new(judge, &cast.solution, cast.reference(), Some(spec));
    let started = Instant::now();
    let summary = working(&bench, "running", |progress| {
        tester.shrink(&input, arguments.time, &|stage| show(progress, stage, started))
    })?;
    conclude(
        &summary,
        Finding {
            seed: None,
            elapsed: started.elapsed(),
            compared: tester.checks_answers(),
            can_shrink: true,
            command: None,
            saved: None,
        },
        &bench,
        testing,
    )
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

fn blame_jury(error: &whorl_fuzzer::Error, bench: &Workbench, testing: &Testing) -> anyhow::Error {
    error.input().map_or_else(
        || anyhow!("{error}"),
        |input| with_input_kept(&error.to_string(), input, bench, testing),
    )
}

fn with_input_kept(
    message: &str,
    input: &[u8],
    bench: &Workbench,
    testing: &Testing,
) -> anyhow::Error {
    let shown: String =
        whorl_checker::excerpt(input, 6, 200).iter().map(|line| format!("\n  {line}")).collect();
    match save_jury_input(&folder(bench, testing), input) {
        Ok(path) => anyhow!("{message}\nthe input is kept as {}:{shown}", path.display()),
        Err(error) => anyhow!("{message}\nthe input could not be kept ({error}):{shown}"),
    }
}

fn conclude(
    summary: &Summary,
    mut finding: Finding,
    bench: &Workbench,
    testing: &Testing,
) -> anyhow::Result<Status> {
    summary.warnings.iter().for_each(terminal::warn);
    let mut trouble = None;
    if let Some(failure) = &summary.failure {
        // A failure on an input that the problem forbids is no failure.
        if !summary.interrupted
            && let Some(objection) = working(bench, "validating", |_| {
                bench.validators()?.objection_of_programs(&failure.input, &TestOptions::default())
            })?
        {
            return Err(with_input_kept(
                &format!("the generated input is not valid: {objection}"),
                &failure.input,
                bench,
                testing,
            ));
        }
        match save_case(
            &folder(bench, testing),
            &failure.input,
            failure.answer.as_deref(),
            &failure.judgement.output,
        ) {
            Ok(saved) => finding.saved = Some(saved),
            Err(error) => {
                trouble = Some(anyhow!(
                    "the case could not be saved; choose another folder with --out: {error}"
                ))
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
