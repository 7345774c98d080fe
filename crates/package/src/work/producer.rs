//! Making one test's input and answer from its recipe.

use std::time::Duration;

use whorl_core::Puzzle;
use whorl_judge::{Case, Data, Judge, Program, in_parallel};
use whorl_runner::Key;

use super::{Origin, Recipe};
use crate::problem::Tool;
use crate::{Error, Problem, Workbench, builtin};

/// A reference is given time to spare: its speed is for `verify` to judge.
const LEAST_PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Producer<'a> {
    problem: &'a Problem,
    judge: Judge<'a>,
    reference: Program,
    generators: Vec<(Tool, Program)>,
}

impl<'a> Producer<'a> {
    pub(crate) fn new(bench: &Workbench<'a>, recipes: &[Recipe]) -> Result<Self, Error> {
        let mut tools = Vec::new();
        for recipe in recipes {
            if let Origin::Generator { tool, .. } = &recipe.origin
                && !tools.contains(tool)
            {
                tools.push(tool.clone());
            }
        }
        let built = in_parallel(bench.jobs, tools.len(), |index| match &tools[index] {
            Tool::Builtin(puzzle) => Ok(builtin::generator(*puzzle)),
            Tool::Source(source) => bench.build("generator", source),
        });
        let generators = tools
            .into_iter()
            .zip(built)
            .map(|(tool, program)| Ok((tool, program?)))
            .collect::<Result<_, Error>>()?;
        Ok(Self {
            problem: bench.problem,
            judge: bench.untimed_judge()?,
            reference: bench.required_reference()?,
            generators,
        })
    }

    /// Whether anything runs that could read the clock.
    pub(super) fn runs_programs(&self) -> bool {
        self.generators
            .iter()
            .map(|(_, program)| program)
            .chain([&self.reference])
            .any(|program| program.executable().is_some())
    }

    fn generator(&self, tool: &Tool) -> &Program {
        let (_, program) = self
            .generators
            .iter()
            .find(|(known, _)| known == tool)
            .expect("`new` built every recipe's generator");
        program
    }

    pub(crate) fn input(&self, recipe: &Recipe) -> Result<Vec<u8>, Error> {
        let failed = |reason: String| Error::Test { test: recipe.name.clone(), reason };
        match &recipe.origin {
            Origin::Written => Ok(Data::File(recipe.input.clone()).load()?),
            Origin::Text(text) => Ok(text.clone().into_bytes()),
            Origin::Seed(seed, scale) => match (&self.problem.generator, &self.problem.spec) {
                (Some(Tool::Builtin(Puzzle::Gstar)), _) => Ok(builtin::aimed_gstar(*seed, *scale)),
                (_, Some(spec)) => {
                    spec.generate(*seed, *scale).map_err(|error| failed(error.to_string()))
                }
                _ => Err(failed("a test with a `seed` needs the problem's `spec`".to_owned())),
            },
            Origin::Generator { tool, arguments, file } => {
                let input =
                    self.judge.session().generate(self.generator(tool), arguments, file.as_deref());
                Ok(whorl_checker::normalise(input.map_err(|error| error.on_test(&recipe.name))?))
            }
        }
    }

    pub(crate) fn answer(&self, recipe: &Recipe, input: &[u8]) -> Result<Vec<u8>, Error> {
        let mut case = Case::new(input, None);
        case.options = Some(&recipe.options);
        case.time_limit = Some(LEAST_PATIENCE.max(self.judge.rules().limits.cpu));
        Ok(self
            .judge
            .session()
            .answer(&self.reference, &case)
            .map_err(|error| error.on_test(&recipe.name))?)
    }

    /// Adds all that a test's files depend on.
    pub(crate) fn key(&self, key: Key, recipe: &Recipe) -> Result<Key, Error> {
        let key = key.with(&(&recipe.name, &self.reference, &self.judge.rules().interactor));
        Ok(match &recipe.origin {
            Origin::Generator { tool, arguments, file } => {
                key.with(&(self.generator(tool), arguments, file))
            }
            _ => key.with_bytes(&self.input(recipe)?),
        })
    }
}
