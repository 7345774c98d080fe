//! Making one test's input and answer from its recipe.

use std::time::Duration;

use whorl_core::Puzzle;
use whorl_judge::{Data, Program, TestOptions, in_parallel};
use whorl_runner::Key;

use super::rulebook::Rulebook;
use crate::description::{Origin, Recipe, Tool};
use crate::{Error, builtin};

/// The least time that the reference has for a golden test. Its speed is for `verify` to judge.
pub const GOLDEN_PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Producer<'r, 'a> {
    rulebook: &'r Rulebook<'a>,
    reference: &'r Program,
    generators: Vec<(Tool, Program)>,
}

impl<'r, 'a> Producer<'r, 'a> {
    pub(super) fn new(rulebook: &'r Rulebook<'a>, recipes: &[Recipe]) -> Result<Self, Error> {
        let mut tools = Vec::new();
        for recipe in recipes {
            if let Origin::Generator { tool, .. } = &recipe.origin
                && !tools.contains(tool)
            {
                tools.push(tool.clone());
            }
        }
        let builder = &rulebook.builder;
        let built = in_parallel(builder.jobs, tools.len(), |index| match &tools[index] {
            Tool::Builtin(puzzle) => Ok(builtin::generator(*puzzle)),
            Tool::Source(source) => builder.build("generator", source),
        });
        let programs: Vec<_> = built.into_iter().collect::<Result<_, _>>()?;
        // Built now, and not by each of the threads that answer.
        rulebook.untimed_judge()?;
        let generators = tools.into_iter().zip(programs).collect();
        Ok(Self { rulebook, reference: rulebook.required_reference()?, generators })
    }

    /// Whether anything runs that could read the clock.
    pub(super) fn runs_programs(&self) -> bool {
        let generators = self.generators.iter().map(|(_, program)| program);
        generators.chain([self.reference]).any(|program| program.executable().is_some())
    }

    fn generator(&self, tool: &Tool) -> &Program {
        let (_, program) = self
            .generators
            .iter()
            .find(|(known, _)| known == tool)
            .expect("`new` built every recipe's generator");
        program
    }

    pub(super) fn options(&self, recipe: &Recipe) -> Result<TestOptions, Error> {
        self.rulebook.options_of_test(&recipe.input)
    }

    pub(super) fn input(&self, recipe: &Recipe) -> Result<Vec<u8>, Error> {
        let problem = self.rulebook.builder.problem;
        let failed = |reason: String| Error::Test { test: recipe.name.clone(), reason };
        match &recipe.origin {
            Origin::Written => Ok(Data::File(recipe.input.clone()).load()?),
            Origin::Text(text) => Ok(text.clone().into_bytes()),
            // Stored seeds never go to a generator program, as those of `gen` do.
            Origin::Seed(seed, scale)
                if problem.generator == Some(Tool::Builtin(Puzzle::Gstar)) =>
            {
                Ok(builtin::aimed_gstar(*seed, *scale))
            }
            Origin::Seed(seed, scale) => {
                let spec = problem.spec_within(&self.options(recipe)?.groups).map_err(failed)?;
                let lacking =
                    || failed("a test with a `seed` needs the problem's `spec`".to_owned());
                let input = spec.ok_or_else(lacking)?.generate(*seed, *scale);
                input.map_err(|error| failed(error.to_string()))
            }
            Origin::Generator { tool, arguments, file } => {
                let mut session = self.rulebook.untimed_judge()?.session();
                let input = session.generate(self.generator(tool), arguments, file.as_deref());
                Ok(whorl_checker::normalise(input.map_err(|error| error.on_test(&recipe.name))?))
            }
        }
    }

    pub(super) fn answer(&self, recipe: &Recipe, input: &[u8]) -> Result<Vec<u8>, Error> {
        let problem = self.rulebook.builder.problem;
        let mut stored = None;
        if problem.interactor.is_some() && recipe.answer.is_file() {
            stored = Some(Data::File(recipe.answer.clone()).load_raw()?);
        }
        let patience = GOLDEN_PATIENCE.max(problem.rules.limits.cpu);
        let answer =
            self.rulebook.answer(input, &self.options(recipe)?, stored.as_deref(), patience);
        answer.map_err(|error| error.on_test(&recipe.name))
    }

    /// Adds all that a test's files depend on.
    pub(super) fn key(&self, key: Key, recipe: &Recipe) -> Result<Key, Error> {
        let rules = self.rulebook.untimed_judge()?.rules();
        let key = key.with(&(&recipe.name, self.reference, &rules.interactor, &rules.output_file));
        Ok(match &recipe.origin {
            Origin::Generator { tool, arguments, file } => {
                key.with(&(self.generator(tool), arguments, file))
            }
            _ => key.with_bytes(&self.input(recipe)?),
        })
    }
}
