//! Everything that says whether an input is valid: the spec and the package's validators.

use whorl_judge::{Case, Judge, Session, TestOptions, Validator};
use whorl_package::description::GroupConfig;
use whorl_package::{Error, files};
use whorl_runner::Source;
use whorl_spec::Spec;

use crate::builder::Builder;

pub struct Validators<'a> {
    pub(crate) judge: Judge<'a>,
    spec: Option<&'a Spec>,
    groups: &'a [GroupConfig],
    pub programs: Vec<Validator>,
}

impl<'a> Validators<'a> {
    /// One whose language is missing here is left out, with a warning.
    pub fn build(builder: &Builder<'a>) -> Result<Self, Error> {
        let problem = builder.problem;
        let sources = &problem.jury.validators;
        if sources.is_empty() {
            builder.warn(problem.passed_over.possible_validators.iter().map(|path| {
                format!("{} is not used; if it should check the inputs, name it as `validator` in whorl.toml", path.display())
            }));
        }

        let built =
            builder.in_parallel(sources, |(source, _)| builder.build("input validator", source));
        let mut programs = Vec::new();
        for ((source, convention), built) in sources.iter().zip(built) {
            let name = files::name_of(&source.path);
            match built {
                Err(error) if error.is_missing_language() => {
                    builder.warn([format!("the input validator {name} was not run: {error}")]);
                }
                built => {
                    let mut validator = Validator::new(name, built?, *convention);
                    if problem.stated.validator.as_ref() == Some(&source.path) {
                        validator = validator.added();
                    }
                    let takes_group = !problem.groups.is_empty() && asks_for_group(builder, source);
                    programs.push(if takes_group { validator.taking_group() } else { validator });
                }
            }
        }
        let judge = builder.judge_of_runs();
        Ok(Self { judge, spec: problem.spec(), groups: &problem.groups, programs })
    }

    pub fn is_empty(&self) -> bool {
        self.spec.is_none() && self.programs.is_empty()
    }

    pub fn objection(&self, input: &[u8], options: &TestOptions) -> Result<Option<String>, Error> {
        self.objection_in(&mut self.judge.session(), input, options)
    }

    pub(crate) fn objection_in(
        &self,
        session: &mut Session,
        input: &[u8],
        options: &TestOptions,
    ) -> Result<Option<String>, Error> {
        if let Some(objection) = self.objection_of_spec(input, options) {
            return Ok(Some(objection));
        }
        Ok(session.objection(&self.programs, &Case::new(input, None).with_options(options))?)
    }

    pub(crate) fn objection_of_spec(&self, input: &[u8], options: &TestOptions) -> Option<String> {
        let in_group = |group: &GroupConfig| {
            let error = group.spec.as_ref()?.validate(input).err()?;
            Some(format!("in group {}, {error}", group.name))
        };
        let mut groups = self.groups.iter().filter(|group| options.groups.contains(&group.name));
        let in_any = self.spec?.validate(input).err();
        in_any.map(|error| error.to_string()).or_else(|| groups.find_map(in_group))
    }

    /// The same without the spec, for an input that is known to fit it.
    pub fn objection_of_programs(
        &self,
        input: &[u8],
        options: &TestOptions,
    ) -> Result<Option<String>, Error> {
        let case = Case::new(input, None).with_options(options);
        Ok(self.judge.session().objection(&self.programs, &case)?)
    }
}

/// Any other validator may take the option for a file's name, or refuse it.
pub fn asks_for_group(builder: &Builder, source: &Source) -> bool {
    let signs = ["validator.group", "--group", "\"group\""];
    builder.runner.identify(source).is_ok_and(|(_, entry)| files::mentions_any(&entry, &signs))
}
