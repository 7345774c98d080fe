//! Polygon packages.

mod xml;

use std::path::Path;

use whorl_judge::Verdict::{MemoryLimitExceeded, PresentationError};
use whorl_judge::{Aggregate, Convention, Data, Group, Member, Policy, Suite, Test};
use whorl_runner::{Source, Trust};
use xml::{ProblemXml, ProgramXml, TestXml, Testset};

use crate::config::stream_name;
use crate::expectation::{Expectation, Filed, REJECTED, TLE, WA};
use crate::golden::{Origin, Recipe};
use crate::problem::{Format, Tool, mebibytes, seconds};
use crate::{Error, Problem, files};

const MAX_TESTS: usize = 100_000;

pub(crate) fn read(problem: &mut Problem, path: &Path) -> Result<(), Error> {
    let xml: ProblemXml =
        quick_xml::de::from_str(&files::read_text(path)?).map_err(Error::at(path))?;
    let (judging, assets) = (&xml.judging, &xml.assets);
    let refuse = |feature| Err(Error::Unsupported { path: path.to_owned(), feature });
    if judging.run_count > 1
        || assets.interactor.as_ref().is_some_and(|interactor| interactor.runs.items.len() > 1)
    {
        return refuse("multi-pass judging");
    }
    if xml.files.resources.items.iter().any(|resource| resource.for_types.is_some()) {
        return refuse("a custom grader that is compiled with the solutions");
    }
    let testset =
        judging.testset.iter().find(|testset| testset.name == "tests").or(judging.testset.first());
    let testset = testset.ok_or_else(|| Error::at(path)("it has no <testset>"))?;
    problem.set_time_limit(seconds(path, "time-limit", testset.time_limit / 1000.0)?);
    problem.rules.limits.memory_mib =
        mebibytes(path, "memory-limit", testset.memory_limit / f64::from(1 << 20))?;
    let stream = |name: &Option<String>| {
        stream_name(path, name.clone().filter(|name| name != "stdin" && name != "stdout"))
    };
    (problem.rules.input_file, problem.rules.output_file) =
        (stream(&judging.input_file)?, stream(&judging.output_file)?);

    problem.checkers = assets
        .checker
        .iter()
        .map(|checker| source(problem, checker, Trust::Trusted))
        .collect::<Result<_, _>>()?;
    problem.interactor = assets
        .interactor
        .as_ref()
        .map(|interactor| source(problem, interactor, Trust::Trusted))
        .transpose()?;
    for validator in assets.validators.items.iter().chain(&assets.validator) {
        problem.validators.push((source(problem, validator, Trust::Trusted)?, Convention::Testlib));
    }
    for solution in &assets.solutions.items {
        let source = source(problem, solution, Trust::Confined)?;
        if solution.tag == "main" {
            problem.reference = Some(Tool::Source(source.clone()));
        }
        let name = format!("{}/{}", solution.tag, files::name_of(&source.path));
        problem.submissions.push(Filed {
            name,
            source,
            expectations: Vec::from_iter(expectation(&solution.tag)),
            sets_time_limit: false,
        });
    }
    let suite = read_tests(problem, &xml, testset, path)?;
    problem.format = Format::Polygon(suite);
    Ok(())
}

fn source(problem: &Problem, program: &ProgramXml, trust: Trust) -> Result<Source, Error> {
    let path = files::inside(&problem.root, &program.source.path)?;
    let mut source =
        if trust == Trust::Trusted { problem.tool(path) } else { Source::new(path, trust) };
    source.language = match &*program.source.language {
        "python.2" | "python.pypy2" => Some("python2".to_owned()),
        language if language.starts_with("python.pypy3") && trust == Trust::Confined => {
            Some("pypy".to_owned())
        }
        _ => None,
    };
    Ok(source)
}

fn expectation(tag: &str) -> Option<Expectation> {
    Some(match tag {
        "main" | "accepted" => Expectation::some(&[], &[]),
        "wrong-answer" => Expectation::some(WA, &[]),
        "presentation-error" => Expectation::some(&[PresentationError], &[]),
        "time-limit-exceeded" => Expectation::some(TLE, &[]),
        "time-limit-exceeded-or-accepted" => Expectation::some(&[], TLE),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expectation::some(&[TLE, &[MemoryLimitExceeded]].concat(), &[])
        }
        "memory-limit-exceeded" => Expectation::some(&[MemoryLimitExceeded], &[]),
        "rejected" => Expectation::some(REJECTED, &[]),
        _ => return None,
    })
}

/// Also gives the problem a recipe for each test, since many packages leave files out.
fn read_tests(
    problem: &mut Problem,
    xml: &ProblemXml,
    testset: &Testset,
    path: &Path,
) -> Result<Suite, Error> {
    let count = testset.test_count.max(testset.tests.items.len());
    if count > MAX_TESTS {
        return Err(Error::at(path)(format!("it has more than {MAX_TESTS} tests")));
    }
    let (mut suite, manual) = (Suite::default(), TestXml::default());
    for number in 1..=count {
        let described = testset.tests.items.get(number - 1).unwrap_or(&manual);
        let file = |pattern: &str| {
            let name = numbered(pattern, number).ok_or_else(|| {
                Error::at(path)(format!("`{pattern}` is not a pattern such as tests/%02d"))
            })?;
            files::inside(&problem.root, &name)
        };
        let (input, answer) =
            (file(&testset.input_path_pattern)?, file(&testset.answer_path_pattern)?);
        let mut test = Test::new(
            files::relative(&problem.root, &input),
            Data::File(input.clone()),
            Some(Data::File(answer.clone())),
        );
        let mut arguments = vec!["--testset".to_owned(), testset.name.clone()];
        arguments
            .extend(described.group.iter().flat_map(|group| ["--group".to_owned(), group.clone()]));
        test.options.validator_arguments = vec![(String::new(), arguments)];
        test.options.points = described.points;
        let origin = match &described.command {
            Some(command) => {
                generator_call(problem, xml, files::split_words(path, command)?, described, path)?
            }
            None => Origin::Written,
        };
        problem.recipes.push(Recipe {
            name: test.name.clone(),
            input,
            answer,
            origin,
            options: test.options.clone(),
        });
        suite.tests.push(test);
    }
    suite.scoring = scoring(testset, &mut suite.tests);
    Ok(suite)
}

fn generator_call(
    problem: &Problem,
    xml: &ProblemXml,
    mut words: Vec<String>,
    test: &TestXml,
    path: &Path,
) -> Result<Origin, Error> {
    let name = words.drain(..words.len().min(1)).next().unwrap_or_default();
    let is_named = |program: &&ProgramXml| {
        Path::new(&program.source.path).file_stem() == Path::new(&name).file_stem()
    };
    let generator = xml.files.executables.items.iter().find(is_named).ok_or_else(|| {
        Error::at(path)(format!(
            "a test needs the generator `{name}`, which is not among the executables"
        ))
    })?;
    Ok(Origin::Generator {
        tool: Tool::Source(source(problem, generator, Trust::Trusted)?),
        arguments: words,
        file: test.from_file.clone(),
    })
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
    Some(format!("{before}{number:0width$}{after}"))
}

fn scoring(testset: &Testset, tests: &mut [Test]) -> Option<Group> {
    let (described, groups) = (&testset.tests.items, &testset.groups.items);
    if !described
        .iter()
        .map(|test| test.points)
        .chain(groups.iter().map(|group| group.points))
        .any(|points| points > Some(0.0))
    {
        return None;
    }
    let group_of = |index: usize| {
        described
            .get(index)?
            .group
            .as_ref()
            .filter(|name| groups.iter().any(|group| group.name == **name))
    };
    let mut members: Vec<_> =
        (0..tests.len()).filter(|&index| group_of(index).is_none()).map(Member::Test).collect();
    for group in groups {
        let own: Vec<_> =
            (0..tests.len()).filter(|&index| group_of(index) == Some(&group.name)).collect();
        let mut policy = Policy::default();
        policy.requires =
            group.dependencies.items.iter().map(|dependency| dependency.group.clone()).collect();
        if group.points_policy == "complete-group" {
            let sum: f64 = own.iter().filter_map(|&index| tests[index].options.points).sum();
            let worth = if sum > 0.0 { sum } else { group.points.unwrap_or(0.0) };
            own.iter().for_each(|&index| tests[index].options.points = Some(worth));
            (policy.aggregate, policy.stop_at_rejection) = (Aggregate::Min, true);
        }
        members.push(Member::Group(Group::new(
            &group.name,
            own.into_iter().map(Member::Test).collect(),
            policy,
        )));
    }
    Some(Group::new("", members, Policy::default()))
}
