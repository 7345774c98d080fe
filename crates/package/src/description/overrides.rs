//! The user's word against the problem's own, and settings that cancel one another.

use std::path::PathBuf;
use std::time::Duration;

use whorl_checker::{Comparison, Mode};
use whorl_judge::{Convention, Slip};
use whorl_runner::{Source, Trust};
use whorl_spec::Spec;

use super::{Format, GroupConfig, Problem, StatementText, Tool};
use crate::{Error, files};

#[derive(Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    /// In MiB.
    pub memory_limit: Option<u64>,
    /// In MiB.
    pub output_limit: Option<u64>,
    pub mode: Option<Mode>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    /// A file that holds the input, besides the standard input.
    pub input_file: Option<String>,
    /// A file that takes the place of the standard output.
    pub output_file: Option<String>,
    pub files_are_optional: bool,
    pub minimizes: bool,
    /// Slips with which a right answer is accepted, besides those that the problem names.
    pub forgiven: Vec<Slip>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    /// That of the checker and the interactor; testlib's if they are given here and this is not.
    pub convention: Option<Convention>,
    /// The input's spec. New inputs come from it, unless `generator` is given too.
    pub spec: Option<Spec>,
    pub generator: Option<PathBuf>,
    /// In place of the one in the problem's folder.
    pub statement: Option<StatementText>,

    /// The source of a solution that gives the answers, however slowly.
    pub brute_force: Option<PathBuf>,
    /// Conditions on the names of the spec, or of a guess, that new inputs must meet too.
    pub conditions: Vec<String>,
    /// The group whose constraints and settings new inputs have.
    pub group: Option<String>,
    pub width: Option<usize>,
    /// As [`whorl_judge::Presentation::stream_bytes`].
    pub stream_bytes: usize,
}

impl Problem {
    pub fn apply(&mut self, mut overrides: Overrides) -> Result<(), Error> {
        let group = overrides.group.take();
        let conditions = std::mem::take(&mut overrides.conditions);
        let is_narrowed =
            |config: &GroupConfig| Some(&config.name) == group.as_ref() && config.spec.is_some();
        self.statement = overrides.statement.take();
        let has_other_generator =
            self.jury.generator.is_some() && self.spec.is_none() && overrides.spec.is_none();
        if has_other_generator && !conditions.is_empty() {
            return Err(Error::at("--require".as_ref())(
                "it narrows a spec, and cannot steer the problem's generator; add --spec",
            ));
        }
        if let Some(path) = overrides.generator.take() {
            if !conditions.is_empty() {
                return Err(Error::at("--require".as_ref())(
                    "it narrows a spec, and cannot steer a generator; leave out one of it and --gen",
                ));
            }
            self.jury.generator = Some(Tool::Source(self.tool(path).into()));
            self.prefers_spec = false;
        } else if overrides.spec.is_some()
            || !conditions.is_empty()
            || self.groups.iter().any(is_narrowed)
        {
            self.prefers_spec = true;
        }

        if let Some(path) = overrides.brute_force.take() {
            self.set_brute_force(path);
        }

        self.presentation.width = overrides.width.unwrap_or(self.presentation.width);
        self.presentation.stream_bytes = overrides.stream_bytes;
        overrides.input_file = files::stream_name("--input-file".as_ref(), overrides.input_file)?;
        overrides.output_file =
            files::stream_name("--output-file".as_ref(), overrides.output_file)?;
        self.apply_settings(overrides)?;
        self.rules.scorer = self.scorer();
        self.whole_spec.clone_from(&self.spec);
        if let Some(group) = group {
            let narrowed = self.spec_within(std::slice::from_ref(&group));
            self.spec = narrowed.map_err(Error::at("--group".as_ref()))?;
            self.chosen_group = Some(group);
        }

        for condition in conditions {
            let Some(spec) = &self.spec else {
                self.conditions_on_guess.push(condition);
                continue;
            };
            self.spec = Some(spec.requiring(&condition).map_err(Error::at("--require".as_ref()))?);
        }
        Ok(())
    }

    pub(crate) fn set_brute_force(&mut self, path: PathBuf) {
        self.jury.brute_force = Some(Source::new(path, Trust::Confined));
    }

    /// The part of [`Self::apply`] that `whorl.toml` shares.
    pub(crate) fn apply_settings(&mut self, overrides: Overrides) -> Result<(), Error> {
        if let Some(limit) = overrides.time_limit {
            self.set_time_limit(limit);
            self.stated.has_stated_rules = true;
        }

        if let Some(limit) = overrides.memory_limit {
            self.set_memory_limit(limit);
        }

        if let Some(limit) = overrides.output_limit {
            self.rules.limits.output_bytes = limit.saturating_mul(1 << 20);
        }

        if overrides.checker.is_some() || overrides.interactor.is_some() {
            let keeps_interactor = overrides.interactor.is_none() && self.jury.interactor.is_some();
            if !keeps_interactor {
                let is_own = |source: &Source| {
                    let mut named = overrides.checker.iter().chain(&overrides.interactor);
                    named.any(|path| files::is_same(path, &source.path))
                };
                if !self.jury.checkers.iter().chain(&self.jury.interactor).any(is_own) {
                    self.rules.convention = Convention::default();
                    self.rules.solution_opens_pipes = false;
                }
                self.jury.interactor = overrides.interactor.map(|path| self.tool(path));
            }
            self.jury.checkers = Vec::from_iter(overrides.checker.map(|path| self.tool(path)));
            self.stated.has_other_checker = true;
        }

        if let Some(convention) = overrides.convention {
            self.rules.convention = convention;
            self.stated.names_convention = true;
        }

        if overrides.mode == Some(Mode::Exact) {
            self.stated.tolerance = None;
            self.stated.ignore_case = None;
        }

        self.stated.ignore_case = overrides.ignore_case.or(self.stated.ignore_case);
        self.rules.input_file = overrides.input_file.or(self.rules.input_file.take());
        self.rules.output_file = overrides.output_file.or(self.rules.output_file.take());
        self.rules.files_are_optional |= overrides.files_are_optional;
        self.minimizes |= overrides.minimizes;
        self.rules.forgiven.extend(overrides.forgiven);
        self.stated.mode = overrides.mode.or(self.stated.mode);
        self.stated.tolerance = overrides.tolerance.or(self.stated.tolerance);
        self.rules.comparison = self.overridden(self.rules.comparison)?;
        self.spec = overrides.spec.or(self.spec.take());
        Ok(())
    }

    pub(crate) fn overridden(&self, mut comparison: Comparison) -> Result<Comparison, Error> {
        if let Some(mode) = self.stated.mode {
            comparison = comparison.with_mode(mode);
        }
        if let Some(tolerance) = self.stated.tolerance {
            comparison = comparison.with_tolerance(tolerance)?;
        }
        if let Some(ignore_case) = self.stated.ignore_case {
            comparison = comparison.ignoring_case(ignore_case)?;
        }
        Ok(comparison)
    }

    /// An error where the folder has rules that Whorl would not judge by.
    pub fn require_known_rules(&self) -> Result<(), Error> {
        if !self.stated.has_stated_rules
            && let Some(unread) = self.passed_over.unread_settings.first()
        {
            let advice = format!(
                "{unread}. State them with --time-limit, and as needed --memory-limit, --checker or --interactor; or write them, with any points, into whorl.toml"
            );
            return Err(self.lacks("rules that Whorl knows", advice));
        }

        let is_comparison_stated = self.stated.mode.is_some() || self.stated.tolerance.is_some();
        if self.has_checker() || is_comparison_stated {
            return Ok(());
        }
        if let Some(sign) = self.passed_over.missing_jury.clone().or_else(|| self.likely_checker())
        {
            let advice = format!(
                "{sign}. Name the program with --checker or --interactor, or say that outputs are compared, with --mode lines; whorl.toml has keys of the same names"
            );
            return Err(self.lacks("rules that Whorl knows", advice));
        }
        Ok(())
    }

    fn likely_checker(&self) -> Option<String> {
        // Beside one solution, such a file is as often the user's own stress test. A package states
        // its checker.
        if self.is_for_one_solution || !matches!(self.format, Format::Plain) {
            return None;
        }
        let takes_files =
            |path: &&PathBuf| files::mentions_any(path, &["argv", "args[", "ParamStr"]);
        let path = self.passed_over.possible_checkers.iter().find(takes_files)?;
        Some(format!("{} looks like a checker", files::without_dot(path).display()))
    }

    /// What the readers passed over, and the settings that end up without effect.
    pub fn all_warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.clone();
        if self.stated.has_stated_rules {
            warnings.extend_from_slice(&self.passed_over.unread_settings);
        }
        warnings.extend(self.spec.iter().flat_map(Spec::warnings).cloned());

        let mut warn = |warning: &str| warnings.push(warning.to_owned());
        let has_checker = self.has_checker();
        let has_files = self.rules.input_file.is_some() || self.rules.output_file.is_some();
        if has_checker && (self.stated.mode.is_some() || self.stated.tolerance.is_some()) {
            warn(
                "the mode and the tolerance have no effect, since a checker or an interactor decides",
            );
        }
        if has_checker && self.stated.ignore_case.is_some() {
            warn(
                "the setting for letter case has no effect, since a checker or an interactor decides",
            );
        }
        if self.stated.names_convention && !has_checker && self.jury.validators.is_empty() {
            warn("the convention has no effect, since there is no checker and no interactor");
        }
        if self.jury.interactor.is_some() && has_files {
            warn(
                "the input and output files have no effect, since the solution talks to an interactor",
            );
        }
        if self.rules.files_are_optional && self.rules.output_file.is_none() {
            warn("making the files optional has no effect, since no output file is named");
        }
        if self.minimizes && self.is_for_practice() && self.rules.scorer.is_none() {
            warn("minimizing has no effect, since no scorer judges inputs without answers");
        }
        if has_checker && self.rules.forgiven.contains(&Slip::Prompts) {
            warn("prompts are not accepted, since a checker or an interactor decides");
        }
        if self.needs_no_answers() && self.rules.forgiven.contains(&Slip::Exit) {
            warn("a bad exit is not accepted where there is an interactor or a second pass");
        }

        if has_checker {
            return warnings;
        }
        warnings.extend(self.rules.comparison.caution());
        if self.likely_checker().is_none() {
            for path in &self.passed_over.possible_checkers {
                warnings.push(format!(
                    "{} is not used; if it should decide, name it with --checker or --interactor, or in whorl.toml",
                    path.display()
                ));
            }
        }
        warnings
    }
}
