//! Asking an input validator whether an input is valid.

use whorl_runner::{Argument, Ending, Execution, Run, Signal};

use super::{built, cms};
use crate::crash::{self, Uncaught};
use crate::{Case, Convention, Error, Judge, Program, TestOptions};

const GROUP: &str = "--group";

#[derive(Debug, Clone)]
pub struct Validator {
    name: String,
    pub(crate) program: Program,
    pub(crate) convention: Convention,
    takes_group: bool,
    /// Whether [`TestOptions::validator_calls`] speak of it.
    is_packages: bool,
}

impl Validator {
    /// `name` is that of its file or folder, by which [`TestOptions::validator_arguments`] address it.
    pub fn new(name: impl Into<String>, program: Program, convention: Convention) -> Self {
        Self { name: name.into(), program, convention, takes_group: false, is_packages: true }
    }

    /// The same validator, which gets each of [`TestOptions::groups`] as `--group NAME`.
    pub fn taking_group(self) -> Self {
        Self { takes_group: true, ..self }
    }

    /// The same validator as one that the user has added, which is asked about every test.
    pub fn added(self) -> Self {
        Self { is_packages: false, ..self }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The arguments of each run that it takes to validate an input.
    pub fn calls(&self, options: &TestOptions) -> Vec<Vec<String>> {
        if let Some(listed) = &options.validator_calls
            && self.is_packages
        {
            let own = listed.iter().filter(|(name, _)| *name == self.name);
            return own.map(|(_, arguments)| arguments.clone()).collect();
        }

        let arguments = self.arguments(options);
        if !self.takes_group
            || options.groups.is_empty()
            || arguments.iter().any(|argument| argument == GROUP)
        {
            return vec![arguments];
        }
        let for_group =
            |group: &String| [&[GROUP.to_owned(), group.clone()], &arguments[..]].concat();
        options.groups.iter().map(for_group).collect()
    }

    /// Those that are meant for it, and then those of the solution.
    fn arguments(&self, options: &TestOptions) -> Vec<String> {
        if self.is_checktestdata() {
            return Vec::new();
        }
        let stem = self.name.rsplit_once('.').map_or(&*self.name, |(stem, _)| stem);
        let is_meant = |meant: &str| ["", &self.name, stem].contains(&meant);
        let meant_for_it = options.validator_arguments.iter().find(|(meant, _)| is_meant(meant));
        let stated = meant_for_it.into_iter().flat_map(|(_, arguments)| arguments);
        stated.chain(&options.arguments).cloned().collect()
    }

    pub(crate) fn accepts_with(&self, exit_code: i32) -> bool {
        exit_code == self.convention.accepting_code() || (exit_code == 0 && self.is_checktestdata())
    }

    /// Such a script takes no arguments, and implementations differ in their exit code.
    fn is_checktestdata(&self) -> bool {
        self.program.executable().is_some_and(|built| built.language().id() == "checktestdata")
    }
}

impl Judge<'_> {
    /// Why it rejects the case's input, or `None` if that is valid.
    pub(crate) fn ask_validator(
        &self,
        validator: &Validator,
        arguments: &[String],
        case: &Case,
    ) -> Result<Option<String>, Error> {
        let files = case.options().load_files()?;
        let mut run = Run::new(case.input, self.jury_limits());
        run.unwanted = case.unwanted;
        run.arguments = arguments.iter().cloned().map(Argument::Text).collect();
        run.files = files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect();
        if validator.convention == Convention::Cms {
            run.files.push((cms::INPUT, case.input));
            run.arguments.insert(0, Argument::Scratch(cms::INPUT));
        }

        let execution = self.runner().run(built(&validator.program)?, &run)?;
        let how = match execution.ending {
            Ending::Exited(code) if validator.accepts_with(code) => return Ok(None),
            Ending::Exited(0) => "it exited with 0, but 42 means valid".to_owned(),
            _ if rejects(&execution) => crash::describe(execution.ending, &execution.errors, &[]),
            _ => return Err(self.crashed(&validator.program, &execution).into()),
        };

        let said = if execution.errors.is_empty() { &execution.output } else { &execution.errors };
        let mut lines = vec![format!("{} rejects it: {how}", validator.program.name())];
        lines.extend(crash::telling_lines(said));
        Ok(Some(lines.join("\n  ")))
    }
}

/// A failed assertion is a common way to reject; any other signal is the validator's own bug.
fn rejects(execution: &Execution) -> bool {
    let has_exited = matches!(execution.ending, Ending::Exited(_));
    (has_exited || execution.ending.signal() == Some(Signal::Abort)) && !is_broken(execution)
}

/// Many validators reject by an exception, such as that of `int("x")`. These are never about the input.
fn is_broken(execution: &Execution) -> bool {
    let faults = ["ModuleNotFoundError", "ImportError", "NameError", "FileNotFoundError"];
    if execution.exhausted.is_some() {
        return true;
    }
    match crash::uncaught(&String::from_utf8_lossy(&execution.errors)) {
        Some(Uncaught::Exception(text)) => faults.iter().any(|name| text.starts_with(name)),
        _ => false,
    }
}
