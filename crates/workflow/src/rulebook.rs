//! How a problem treats an input that it has not seen. Every command asks here.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use whorl_core::Puzzle;
use whorl_judge::{Case, Convention, Judge, Program, ScoreFiles, TestOptions};
use whorl_package::description::Tool;
use whorl_package::read::Share;
use whorl_package::{Error, builtin};
use whorl_spec::{Scale, Spec};

use crate::builder::{Builder, once};
use crate::models::{Model, Models};
use crate::validators::Validators;

/// A problem's own source of inputs for stress tests, besides its spec.
pub enum Generator {
    Aimed(fn(u64, Scale) -> Vec<u8>),
    /// A program that takes a seed.
    Program(Program),
}

/// Where a problem's new inputs come from, which settings they get, whether they are valid, and
/// what their answers are. Each program is built when it is first needed.
pub struct Rulebook<'a> {
    pub builder: Builder<'a>,
    models: OnceLock<Models>,
    share: OnceLock<Share>,
    pub(crate) tests_have_own_terms: OnceLock<bool>,
    generator: OnceLock<Option<Generator>>,
    validators: OnceLock<Validators<'a>>,
    reference: OnceLock<Option<Program>>,
    judge: OnceLock<Judge<'a>>,
}

impl<'a> Rulebook<'a> {
    pub fn new(builder: Builder<'a>) -> Self {
        Self {
            builder,
            models: OnceLock::new(),
            share: OnceLock::new(),
            tests_have_own_terms: OnceLock::new(),
            generator: OnceLock::new(),
            validators: OnceLock::new(),
            reference: OnceLock::new(),
            judge: OnceLock::new(),
        }
    }

    pub fn spec(&self) -> Option<&'a Spec> {
        self.builder.problem.spec()
    }

    pub fn makes_inputs(&self) -> bool {
        self.spec().is_some() || self.builder.problem.jury.generator.is_some()
    }

    /// What makes new inputs, or `None` if the spec does.
    pub fn generator(&self) -> Result<Option<&Generator>, Error> {
        if self.builder.problem.prefers_spec {
            return Ok(None);
        }
        let build = || match &self.builder.problem.jury.generator {
            Some(Tool::Builtin(Puzzle::Gstar)) => Ok(Some(Generator::Aimed(builtin::aimed_gstar))),
            Some(Tool::Source(source)) => {
                Ok(Some(Generator::Program(self.builder.generator(source)?)))
            }
            _ => Ok(None),
        };
        Ok(once(&self.generator, build)?.as_ref())
    }

    /// The new input of a seed, or `None` if nothing makes one. A generator program knows no
    /// scale, so the largest input comes from the spec.
    pub fn generate(&self, seed: u64, scale: Scale) -> Result<Option<Vec<u8>>, Error> {
        if self.builder.problem.chosen_group.is_some() {
            self.models()?;
        }

        Ok(Some(match (self.generator()?, self.spec()) {
            (Some(Generator::Aimed(generate)), _) => generate(seed, scale),
            (Some(Generator::Program(program)), _) if scale != Scale::Largest => {
                let judge = self.builder.judge_of_runs();
                let input = judge.session().generate(program, &[seed.to_string()], None)?;
                whorl_checker::normalise(input)
            }
            (_, Some(spec)) if scale == Scale::Largest => spec.generate_largest(seed)?.input,
            (_, Some(spec)) => spec.generate(seed, scale)?,
            (_, None) => return Ok(None),
        }))
    }

    /// The settings of an input. One from a `file` among the tests has that test's; any other, those
    /// of the last test, with a warning if the tests differ.
    pub fn model(&self, file: Option<&Path>) -> Result<Model, Error> {
        let models = self.models()?;
        if let Some(file) = file
            && let Some(model) = models.of_file(self.builder.problem, file)?
        {
            return Ok(model);
        }

        if let Some(test) = &models.usual.test
            && self.builder.problem.chosen_group.is_none()
        {
            self.builder.warn([format!(
                "the tests differ in their settings; as a guess, a new input gets those of {test}"
            )]);
        }
        Ok(models.usual.clone())
    }

    /// The settings of a new input for a group, by its name in the scores. `None` if nothing says
    /// which inputs it allows.
    pub fn model_within(&self, group: Option<&str>) -> Result<Option<Model>, Error> {
        let problem = self.builder.problem;
        let models = self.models()?;
        let is_chosen =
            |group: &&str| group.is_empty() || problem.chosen_group.as_deref() == Some(group);
        let Some(group) = group.filter(|group| !is_chosen(group)) else {
            return Ok(Some(models.usual.clone()));
        };
        let is_known = match problem.groups.iter().position(|config| config.name == group) {
            Some(index) => {
                problem.groups[index].require.is_some() || index + 1 == problem.groups.len()
            }
            None => !problem.jury.validators.is_empty(),
        };
        Ok(is_known.then(|| models.within(group, problem).ok()).flatten())
    }

    /// As [`Self::model`] for a file that is or becomes a test, where nothing is a guess.
    pub(crate) fn options_of_test(&self, input: &Path) -> Result<TestOptions, Error> {
        let models = self.models()?;
        let model = models.of_file(self.builder.problem, input)?;
        Ok(model.unwrap_or_else(|| models.usual.clone()).options)
    }

    fn models(&self) -> Result<&Models, Error> {
        once(&self.models, || Models::read(self.builder.problem))
    }

    pub fn share(&self) -> Result<&Share, Error> {
        once(&self.share, || Share::of(self.builder.problem))
    }

    pub fn validators(&self) -> Result<&Validators<'a>, Error> {
        once(&self.validators, || Validators::build(&self.builder))
    }

    /// The solution that gives the answers: the user's brute force, or else the problem's reference.
    pub fn reference(&self) -> Result<Option<&Program>, Error> {
        let build = || match &self.builder.problem.jury.brute_force {
            Some(source) => self.builder.build("brute force", source).map(Some),
            None => self.builder.reference(),
        };
        Ok(once(&self.reference, build)?.as_ref())
    }

    /// Whether the reference is a brute force, which the largest inputs are kept from.
    pub fn reference_is_slow(&self) -> bool {
        self.builder.problem.jury.brute_force.is_some()
    }

    /// As [`Self::reference`], for work that cannot do without one.
    pub fn required_reference(&self) -> Result<&Program, Error> {
        let advice = "set `reference` in whorl.toml, or put a solution into submissions/accepted/";
        let lacking =
            || self.builder.problem.lacks("reference solution that can be run here", advice);
        self.reference()?.ok_or_else(lacking)
    }

    /// The reference's answer, which the problem's checkers accept. An ICPC interactor has no answer
    /// to give: it is handed `stored`, which then stays the answer.
    pub fn answer(
        &self,
        input: &[u8],
        options: &TestOptions,
        stored: Option<&[u8]>,
        patience: Duration,
    ) -> Result<Vec<u8>, Error> {
        let problem = self.builder.problem;
        if problem.rules.comparison.mode() == whorl_checker::Mode::Pattern {
            return Err(problem.lacks("program that gives patterns", "type the answer"));
        }
        self.answer_by(self.required_reference()?, input, options, stored, patience)
    }

    pub(crate) fn answer_by(
        &self,
        reference: &Program,
        input: &[u8],
        options: &TestOptions,
        stored: Option<&[u8]>,
        patience: Duration,
    ) -> Result<Vec<u8>, Error> {
        let judge = self.untimed_judge()?;
        // What a test is worth may depend on tests that are yet to be made.
        let mut options = options.clone();
        options.score_files = ScoreFiles::Ignored;
        let mut case = Case::new(input, None).with_options(&options);
        case.time_limit = Some(patience);
        if judge.rules().needs_no_answers() && judge.rules().convention == Convention::Icpc {
            case.answer = stored;
            judge.session().answer(reference, &case)?;
            return Ok(stored.unwrap_or_default().to_vec());
        }
        Ok(judge.session().checked_answer(reference, &case)?)
    }

    /// For work that does not need the real time limit.
    pub fn untimed_judge(&self) -> Result<&Judge<'a>, Error> {
        once(&self.judge, || self.builder.untimed_judge())
    }
}
