//! Everything that says whether an input is valid: the spec and the package's validators.

use whorl_judge::{Convention, Judge, Program, TestOptions, in_parallel};
use whorl_spec::Spec;

use crate::{Error, Workbench, files};

/// A problem's spec and input validators, ready to run.
pub struct Validators<'a> {
    judge: Judge<'a>,
    spec: Option<&'a Spec>,
    /// Each with the name by which a test's settings address it.
    programs: Vec<(String, Program, Convention)>,
}

impl<'a> Workbench<'a> {
    /// Builds the validators. One whose language is missing here is left out, with a warning.
    pub fn validators(&self) -> Result<Validators<'a>, Error> {
        let sources = &self.problem.validators;
        let mut programs = Vec::new();
        for ((source, convention), built) in
            sources.iter().zip(in_parallel(self.jobs, sources.len(), |index| {
                self.build("input validator", &sources[index].0)
            }))
        {
            match built {
                Err(error) if error.is_missing_language() => self.warn([format!(
                    "the input validator {} was not run: {error}",
                    files::name_of(&source.path)
                )]),
                built => programs.push((files::name_of(&source.path), built?, *convention)),
            }
        }
        Ok(Validators {
            judge: Judge::new(self.runner, self.problem.rules.clone(), self.jobs),
            spec: self.problem.spec.as_ref(),
            programs,
        })
    }
}

impl Validators<'_> {
    /// Whether there is nothing to validate with.
    pub fn is_empty(&self) -> bool {
        self.spec.is_none() && self.programs.is_empty()
    }

    /// Why an input is not valid, or `None` if it is.
    pub fn objection(&self, input: &[u8], options: &TestOptions) -> Result<Option<String>, Error> {
        if let Some(Err(error)) = self.spec.map(|spec| spec.validate(input)) {
            return Ok(Some(error.to_string()));
        }
        self.objection_of_programs(input, options)
    }

    /// The same without the spec, for an input that is known to fit it.
    pub fn objection_of_programs(
        &self,
        input: &[u8],
        options: &TestOptions,
    ) -> Result<Option<String>, Error> {
        for (name, program, convention) in &self.programs {
            let is_meant = |meant: &str| {
                meant.is_empty()
                    || meant == name
                    || name.rsplit_once('.').is_some_and(|(stem, _)| stem == meant)
            };
            // Such a script takes no arguments.
            let arguments = options
                .validator_arguments
                .iter()
                .find(|(meant, _)| is_meant(meant) && !name.ends_with(".ctd"));
            if let Some(objection) = self.judge.validate(
                program,
                *convention,
                arguments.map_or(&[], |(_, arguments)| arguments),
                input,
            )? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }
}
