//! The tests of a Polygon package, and how each is made.

use std::path::Path;

use whorl_judge::{Data, Suite, Test};
use whorl_runner::{Source, Trust};

use super::xml::{ProblemXml, ProgramXml, TestXml, Testset};
use super::{scoring, source};
use crate::description::{Origin, Recipe, Tool};
use crate::read::values::MAX_TESTS;
use crate::{Error, Problem, files};

/// Also gives the problem a recipe for each test, since many packages leave files out.
pub(super) fn read(
    problem: &mut Problem,
    xml: &ProblemXml,
    testset: &Testset,
    path: &Path,
) -> Result<Suite, Error> {
    let count = testset.test_count.max(testset.tests.items.len());
    if count > MAX_TESTS {
        return Err(Error::at(path)(format!("it has more than {MAX_TESTS} tests")));
    }

    let tells_checker = problem.jury.checkers.iter().any(takes_group);
    let mut suite = Suite::default();
    let manual = TestXml::default();
    for number in 1..=count {
        let described = testset.tests.items.get(number - 1).unwrap_or(&manual);
        let file = |pattern: &str| {
            let name = numbered(pattern, number).ok_or_else(|| {
                Error::at(path)(format!("`{pattern}` is not a pattern such as tests/%02d"))
            })?;
            files::inside(&problem.root, &name)
        };
        let input = file(&testset.input_path_pattern)?;
        let answer = file(&testset.answer_path_pattern)?;
        let name = files::relative(&problem.root, &input);
        let mut test =
            Test::new(&name, Data::File(input.clone()), Some(Data::File(answer.clone())));
        test.is_marked_as_sample = described.is_sample;

        let mut arguments = vec!["--testset".to_owned(), testset.name.clone()];
        if let Some(group) = &described.group {
            arguments.extend(["--group".to_owned(), group.clone()]);
            test.options.groups.push(group.clone());
        }

        if tells_checker {
            test.options.checker_only_arguments.clone_from(&arguments);
        }

        test.options.validator_arguments = vec![(String::new(), arguments)];
        test.options.full_marks = xml.judging.points_are_percent.then_some(100.0);
        let mut origin = Origin::Written;
        if let Some(command) = &described.command {
            let mut arguments = files::split_words(path, command)?;
            let name = if arguments.is_empty() { String::new() } else { arguments.remove(0) };
            let tool = generator(problem, xml, &name, path)?;
            origin = Origin::Generator { tool, arguments, file: described.from_file.clone() };
        }
        problem.recipes.push(Recipe { name, input, answer, origin });
        suite.tests.push(test);
    }
    suite.scoring = scoring::root(testset, &mut suite.tests).map_err(Error::at(path))?;
    Ok(suite)
}

/// An older testlib.h, which many packages hold, fails on `--testset` and `--group`.
fn takes_group(checker: &Source) -> bool {
    let folders =
        checker.path.parent().into_iter().chain(checker.header_folders.iter().map(AsRef::as_ref));
    let header = folders.map(|folder| folder.join("testlib.h")).find(|header| header.is_file());
    let header_takes_it =
        header.is_some_and(|header| files::mentions_any(&header, &["checker.setGroup"]));
    (header_takes_it && files::mentions_any(&checker.path, &["testlib.h"]))
        || files::mentions_any(&checker.path, &["--group", "--testset"])
}

fn generator(problem: &Problem, xml: &ProblemXml, name: &str, path: &Path) -> Result<Tool, Error> {
    let is_named = |program: &&ProgramXml| {
        Path::new(&program.source.path).file_stem() == Path::new(name).file_stem()
    };
    let generator = xml.files.executables.items.iter().find(is_named).ok_or_else(|| {
        Error::at(path)(format!(
            "a test needs the generator `{name}`, which is not among the executables"
        ))
    })?;
    Ok(Tool::Source(source(problem, generator, Trust::Trusted)?.into()))
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
    Some(format!("{before}{number:0width$}{after}"))
}
