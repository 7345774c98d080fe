//! A task's tests and subtasks, as a suite that is scored as CMS does it.

use std::collections::BTreeSet;
use std::path::Path;

use whorl_judge::{Aggregate, Data, Group, Member, Policy, Suite, Test};

use crate::description::{Format, Origin, Recipe};
use crate::read::values::MAX_TESTS;
use crate::{Error, Problem, files};

/// The names of validators, each with its arguments.
pub(super) type Calls = Vec<(String, Vec<String>)>;

#[derive(Default)]
pub(super) struct Subtask {
    pub name: String,
    pub points: f64,
    /// Indices of [`Plan::recipes`].
    pub tests: BTreeSet<usize>,
    /// What validates its tests.
    pub calls: Calls,
}

#[derive(Default)]
pub(super) struct Plan {
    pub recipes: Vec<Recipe>,
    pub subtasks: Vec<Subtask>,
    /// What validates every test.
    pub calls: Calls,
    /// Whether each test earns its share, where otherwise a subtask's worst test counts.
    pub adds_tests_up: bool,
}

impl Plan {
    /// `file` is the one that lists the tests.
    pub(super) fn apply(self, problem: &mut Problem, file: &Path) -> Result<(), Error> {
        if self.recipes.len() > MAX_TESTS {
            return Err(Error::at(file)(format!("it has more than {MAX_TESTS} tests")));
        }

        let mut tests = Vec::from_iter(self.recipes.iter().map(|recipe| self.test(recipe)));
        let mut members = Vec::new();
        for Subtask { name, points, tests: indices, calls } in &self.subtasks {
            if !(0.0..1e15).contains(points) {
                return Err(Error::at(file)(format!("subtask {name} needs points from 0 up")));
            }
            if indices.is_empty() && *points > 0.0 {
                return Err(Error::at(file)(format!("subtask {name} has points, but no tests")));
            }
            for &index in indices {
                let test = &mut tests[index];
                test.is_marked_as_sample |= name == "samples";
                test.options.groups.push(name.clone());
                let own = test.options.validator_calls.get_or_insert_default();
                let new = Vec::from_iter(calls.iter().filter(|call| !own.contains(call)).cloned());
                own.extend(new);
            }
            let policy = Policy {
                aggregate: if self.adds_tests_up { Aggregate::Average } else { Aggregate::Min },
                stop_at_rejection: !self.adds_tests_up,
                worth: Some(*points),
                ..Policy::default()
            };
            let held = indices.iter().copied().map(Member::Test).collect();
            members.push(Member::Group(Group::new(name, held, policy)));
        }

        let scoring = Some(Group::new("", members, Policy::default()));
        problem.format = Format::Listed(Suite { tests, scoring, ..Suite::default() });
        problem.recipes = self.recipes;
        Ok(())
    }

    fn test(&self, recipe: &Recipe) -> Test {
        let answer = Data::File(recipe.answer.clone());
        let mut test = Test::new(&recipe.name, Data::File(recipe.input.clone()), Some(answer));
        test.options.points = Some(1.0);
        test.options.validator_calls = Some(self.calls.clone());
        if let Origin::Copy(path) = &recipe.origin {
            let folder = files::name_of(&path.with_file_name(""));
            test.is_marked_as_sample = ["testo", "statement", "att"].contains(&&*folder);
        }
        test
    }
}
