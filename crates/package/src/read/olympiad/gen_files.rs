//! The Italian layout's lists of tests: `gen/GEN`, and task-maker's `gen/cases.gen`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use whorl_judge::Convention;
use whorl_runner::Trust;

use super::subtasks::{Calls, Plan, Subtask};
use super::{add_validator, find_program, program};
use crate::description::{Origin, Recipe, Tool};
use crate::read::values::named_file;
use crate::{Error, Problem, files};

const DEFAULT: &str = "default";
const INPUT: &str = "INPUT";

pub(super) struct Lister<'p> {
    problem: &'p mut Problem,
    file: &'p Path,
    plan: Plan,
    /// By subtask, the names of those whose tests it includes.
    dependencies: Vec<Vec<String>>,
}

/// A program that `cases.gen` declares.
struct Declared {
    path: PathBuf,
    variables: Vec<String>,
}

#[derive(Default)]
struct Declarations {
    by_name: HashMap<String, Declared>,
    /// The first, unless one is called `default`.
    usual: String,
}

impl<'p> Lister<'p> {
    pub(super) fn new(problem: &'p mut Problem, file: &'p Path) -> Self {
        Self { problem, file, plan: Plan::default(), dependencies: Vec::new() }
    }

    /// The tests that lie in `input/`, which nothing lists.
    pub(super) fn stored(mut self) -> Result<Plan, Error> {
        while self.recipe(Origin::Written).input.is_file() {
            self.add_test(Origin::Written);
        }
        self.finish_with_one_validator()
    }

    pub(super) fn read_gen(mut self) -> Result<Plan, Error> {
        let generator = find_program(&self.problem.root, &["gen/generator", "gen/generatore"])?;
        for line in files::read_text(self.file)?.lines() {
            let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
            let (command, value) = comment.trim().split_once(':').unwrap_or_default();
            let value = value.split('#').next().unwrap_or_default().trim();
            if !arguments.trim().is_empty() {
                let arguments = arguments.split_whitespace().map(str::to_owned).collect();
                let origin = match &generator {
                    Some(path) => self.generated(path, arguments),
                    None => Origin::Written,
                };
                self.add_test(origin);
                continue;
            }
            match command {
                "ST" => self.add_subtask(value, "")?,
                "STNAME" => value.clone_into(&mut self.current()?.name),
                "STDEP" => self.add_dependencies(value)?,
                "COPY" => self.add_test(Origin::Copy(files::inside(&self.problem.root, value)?)),
                _ => {}
            }
        }
        self.finish_with_one_validator()
    }

    pub(super) fn read_cases(mut self) -> Result<Plan, Error> {
        let mut generators = Declarations::default();
        let mut validators = Declarations::default();
        let mut chosen = None;
        for line in files::read_text(self.file)?.lines() {
            let line = line.split('#').next().unwrap_or_default().trim();
            let Some(command) = line.strip_prefix(':') else {
                if !line.is_empty() {
                    self.run(&generators, chosen.unwrap_or(&*generators.usual), line)?;
                }
                continue;
            };

            let (command, rest) = first_word(command);
            let (name, details) = first_word(rest);
            match command {
                "GEN" if details.is_empty() => chosen = Some(name),
                "VAL" if details.is_empty() => self.validate_by(&validators, name)?,
                "GEN" => self.declare(&mut generators, name, details)?,
                "VAL" => self.declare(&mut validators, name, details)?,
                "SUBTASK" => {
                    chosen = None;
                    self.add_subtask(name, &details.replace([' ', '\t'], ""))?;
                    if !validators.by_name.is_empty() {
                        self.validate_by(&validators, &validators.usual)?;
                    }
                }
                "STDEP" => self.add_dependencies(rest)?,
                "COPY" => self.add_test(Origin::Copy(files::inside(&self.problem.root, rest)?)),
                "RUN" => self.run(&generators, name, details)?,
                // It only guards against a slip in the arguments, as the validator does.
                "CONSTRAINT" => {}
                _ => return Err(self.error(format!("`{command}` is no command of the format"))),
            }
        }
        self.finish()
    }

    fn declare(&self, all: &mut Declarations, name: &str, details: &str) -> Result<(), Error> {
        let (path, variables) = first_word(details);
        let path = named_file(self.problem, self.file, path)?;
        let variables = variables.split_whitespace().map(|name| name.replace('$', "")).collect();
        if all.by_name.is_empty() || name == DEFAULT {
            name.clone_into(&mut all.usual);
        }
        all.by_name.insert(name.to_owned(), Declared { path, variables });
        Ok(())
    }

    fn declared<'d>(&self, all: &'d Declarations, name: &str) -> Result<&'d Declared, Error> {
        let declared = all.by_name.get(name);
        declared.ok_or_else(|| self.error(format!("no program `{name}` is declared")))
    }

    fn run(&mut self, generators: &Declarations, name: &str, arguments: &str) -> Result<(), Error> {
        let arguments = files::split_words(self.file, arguments)?;
        self.add_test(self.generated(&self.declared(generators, name)?.path, arguments));
        Ok(())
    }

    fn validate_by(&mut self, validators: &Declarations, name: &str) -> Result<(), Error> {
        let Declared { path, variables } = self.declared(validators, name)?;
        let usual = [INPUT, "ST_NUM"].map(str::to_owned);
        let variables = if variables.is_empty() { &usual[..] } else { variables };
        // Unlike `GEN`, this file counts from 0.
        let number = self.plan.subtasks.len().saturating_sub(1).to_string();
        let subtask = self.current()?.name.clone();
        let value = |variable: &String| match variable.as_str() {
            "ST_NUM" => Some(number.clone()),
            "ST_NAME" => Some(subtask.clone()),
            _ => None,
        };
        let others = variables.split_first().filter(|(first, _)| *first == INPUT);
        let Some(arguments) = others.and_then(|(_, others)| others.iter().map(value).collect())
        else {
            let feature = "a validator whose arguments are not $INPUT and then $ST_NUM or $ST_NAME";
            return Err(Error::unsupported(self.file, feature));
        };
        self.current()?.calls = self.call_of(path, arguments);
        Ok(())
    }

    fn call_of(&mut self, path: &Path, arguments: Vec<String>) -> Calls {
        vec![(add_validator(self.problem, path, Convention::Cms), arguments)]
    }

    fn generated(&self, generator: &Path, arguments: Vec<String>) -> Origin {
        let source = program(self.problem, generator.to_owned(), Trust::Trusted);
        Origin::Generator { tool: Tool::Source(source.into()), arguments, file: None }
    }

    /// That of the next test.
    fn recipe(&self, origin: Origin) -> Recipe {
        let number = self.plan.recipes.len();
        let input = self.problem.root.join(format!("input/input{number}.txt"));
        let answer = self.problem.root.join(format!("output/output{number}.txt"));
        Recipe { name: format!("{number:03}"), input, answer, origin }
    }

    fn add_test(&mut self, origin: Origin) {
        if let Some(subtask) = self.plan.subtasks.last_mut() {
            subtask.tests.insert(self.plan.recipes.len());
        }
        self.plan.recipes.push(self.recipe(origin));
    }

    fn add_subtask(&mut self, points: &str, name: &str) -> Result<(), Error> {
        if self.plan.subtasks.is_empty() && !self.plan.recipes.is_empty() {
            return Err(self.error("some tests come before the first subtask".to_owned()));
        }
        let points =
            points.parse().map_err(|_| self.error(format!("`{points}` is no number of points")))?;
        let number = self.plan.subtasks.len() + 1;
        let name = if name.is_empty() { number.to_string() } else { name.to_owned() };
        self.plan.subtasks.push(Subtask { name, points, ..Subtask::default() });
        self.dependencies.push(Vec::new());
        Ok(())
    }

    fn add_dependencies(&mut self, names: &str) -> Result<(), Error> {
        self.current()?;
        let latest = self.dependencies.last_mut().into_iter();
        latest.for_each(|own| own.extend(names.split_whitespace().map(str::to_owned)));
        Ok(())
    }

    fn current(&mut self) -> Result<&mut Subtask, Error> {
        let outside =
            self.error("a line that speaks of a subtask comes before the first".to_owned());
        self.plan.subtasks.last_mut().ok_or(outside)
    }

    fn error(&self, reason: String) -> Error {
        Error::at(self.file)(reason)
    }

    /// That one gets the number of the subtask, from 1.
    fn finish_with_one_validator(mut self) -> Result<Plan, Error> {
        if let Some(path) = find_program(&self.problem.root, &["gen/validator", "gen/valida"])? {
            if self.plan.subtasks.is_empty() {
                self.plan.calls = self.call_of(&path, Vec::new());
            }
            for index in 0..self.plan.subtasks.len() {
                self.plan.subtasks[index].calls =
                    self.call_of(&path, vec![(index + 1).to_string()]);
            }
        }
        self.finish()
    }

    /// Gives each subtask the tests of those that it depends on, and of theirs.
    fn finish(mut self) -> Result<Plan, Error> {
        let subtasks = &self.plan.subtasks;
        let mut closed = Vec::new();
        for start in 0..subtasks.len() {
            let mut reached = vec![start];
            let mut next = 0;
            while let Some(&index) = reached.get(next) {
                for name in &self.dependencies[index] {
                    let is_meant = |other: &usize| name == "*" || subtasks[*other].name == *name;
                    let mut meant = Vec::from_iter((0..subtasks.len()).filter(is_meant));
                    if meant.is_empty() {
                        return Err(self.error(format!("`{name}` is no subtask")));
                    }
                    meant.retain(|other| !reached.contains(other));
                    reached.extend(meant);
                }
                next += 1;
            }
            closed.push(reached.iter().flat_map(|&index| subtasks[index].tests.clone()).collect());
        }

        for (subtask, tests) in self.plan.subtasks.iter_mut().zip(closed) {
            subtask.tests = tests;
        }
        Ok(self.plan)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (first, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (first, rest.trim())
}
