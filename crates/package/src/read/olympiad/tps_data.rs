//! The lists of tests of tps: `gen/data`, and the `tests/mapping` that is made from it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use whorl_runner::Trust;

use super::subtasks::{Plan, Subtask};
use super::{find_program, program};
use crate::description::{Origin, Recipe, Tool};
use crate::{Error, Problem, files};

struct Testset<'t> {
    name: &'t str,
    is_subtask: bool,
    /// What the names of its own tests start with, and how many it has.
    prefix: String,
    own_tests: usize,
    tests: BTreeSet<usize>,
}

/// Gives the plan its tests, and returns the text of `tests/mapping`.
pub(super) fn read(
    plan: &mut Plan,
    problem: &Problem,
    file: &Path,
    text: &str,
) -> Result<String, Error> {
    let mut sets = Vec::<Testset>::new();
    for (number, line) in (1..).zip(text.lines()) {
        let at_line = |reason: &str| Error::at(file)(format!("line {number}: {reason}"));
        let words = Vec::from_iter(line.split_whitespace());
        let Some((&command, rest)) =
            words.split_first().filter(|(first, _)| !first.starts_with('#'))
        else {
            continue;
        };
        if let ("@subtask" | "@testset", [name, ..]) = (command, rest) {
            let is_subtask = command == "@subtask";
            let index = sets.iter().filter(|set| set.is_subtask).count();
            let prefix = if is_subtask { index.to_string() } else { (*name).to_owned() };
            sets.push(Testset { name, is_subtask, prefix, own_tests: 0, tests: BTreeSet::new() });
            continue;
        }

        let (current, earlier) =
            sets.split_last_mut().ok_or_else(|| at_line("no @subtask or @testset has begun"))?;
        if command == "@include" {
            for name in rest {
                let included = earlier.iter().find(|set| set.name == *name);
                let unknown = || at_line(&format!("`{name}` is no earlier testset"));
                current.tests.extend(&included.ok_or_else(unknown)?.tests);
            }
            continue;
        }

        let origin = origin(problem, file, line)?;
        let origin =
            origin.ok_or_else(|| at_line(&format!("`{command}` is no generator in gen/")))?;
        current.own_tests += 1;
        current.tests.insert(plan.recipes.len());
        let name = format!("{}-{:02}", current.prefix, current.own_tests);
        plan.recipes.push(recipe(&problem.root.join("tests"), name, origin)?);
    }

    let mut mapping = String::new();
    for set in sets.into_iter().filter(|set| set.is_subtask) {
        let names = BTreeSet::from_iter(set.tests.iter().map(|&test| &plan.recipes[test].name));
        mapping.extend(names.into_iter().map(|test| format!("{} {test}\n", set.name)));
        subtask(&mut plan.subtasks, file, set.name)?.tests = set.tests;
    }
    Ok(mapping)
}

/// For a task that has its tests, and nothing that makes them.
pub(super) fn read_mapping(plan: &mut Plan, file: &Path) -> Result<(), Error> {
    let mut indices = HashMap::new();
    let text = files::read_text(file)?;
    for (name, test) in text.lines().filter_map(|line| line.trim().split_once(' ')) {
        let index = *indices.entry(test).or_insert(plan.recipes.len());
        if index == plan.recipes.len() {
            plan.recipes.push(recipe(&file.with_file_name(""), test.to_owned(), Origin::Written)?);
        }
        subtask(&mut plan.subtasks, file, name)?.tests.insert(index);
    }
    Ok(())
}

fn subtask<'s>(all: &'s mut [Subtask], file: &Path, name: &str) -> Result<&'s mut Subtask, Error> {
    let found = all.iter_mut().find(|subtask| subtask.name == name);
    found.ok_or_else(|| Error::at(file)(format!("subtasks.json has no subtask `{name}`")))
}

/// `None` if the line starts with no generator's name.
fn origin(problem: &Problem, file: &Path, line: &str) -> Result<Option<Origin>, Error> {
    let folder = problem.root.join("gen");
    let mut arguments = files::split_words(file, line)?.into_iter();
    let command = arguments.next().unwrap_or_default();
    let copied = match (&*command, arguments.as_slice()) {
        ("manual", [name]) => Some(format!("gen/manual/{name}")),
        ("copy", [path]) => {
            Some(path.strip_prefix("../").map_or(format!("gen/{path}"), str::to_owned))
        }
        _ => None,
    };
    if let Some(path) = copied {
        return Ok(Some(Origin::Copy(files::inside(&problem.root, &path)?)));
    }

    let Some(path) = find_program(&folder, &[&command])? else { return Ok(None) };
    let tool = Tool::Source(program(problem, path, Trust::Trusted).into());
    Ok(Some(Origin::Generator { tool, arguments: arguments.collect(), file: None }))
}

fn recipe(folder: &Path, name: String, origin: Origin) -> Result<Recipe, Error> {
    let stem = files::inside(folder, &name)?;
    Ok(Recipe { answer: files::with_suffix(&stem, "out"), ..Recipe::at(&stem, name, origin) })
}
