//! One description of a problem, whatever format it came in.

mod expectation;
mod groups;
mod icpc;
mod overrides;
mod patterns;
mod recipe;
mod teaching;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use expectation::REJECTED;
pub use expectation::{AC, Breach, Expectation, JurySubmission, RTE, Scope, TLE, WA};
pub use groups::{GroupConfig, count_as_one, score_by};
pub use icpc::IcpcPackage;
pub use overrides::Overrides;
pub use patterns::{NamePatterns, globs, tails};
pub use recipe::{Listing, Origin, Recipe, Script};
pub use teaching::Teaching;
use whorl_checker::Mode;
use whorl_core::Puzzle;
use whorl_judge::{Convention, Passes, Presentation, Rules, Suite, Test};
use whorl_runner::{Source, Trust};
use whorl_spec::Spec;

use crate::archive::Unpacked;
use crate::{Error, files};

pub const CONFIG_FILE: &str = "whorl.toml";
pub const LOCK_FILE: &str = "whorl.lock";

/// A problem: its limits, its tools and where its tests are. Opening one runs nothing.
#[derive(Default)]
pub struct Problem {
    pub name: String,
    /// What its statement calls it, where a file says so.
    pub title: Option<String>,
    /// Empty for a built-in problem.
    pub root: PathBuf,
    pub format: Format,
    /// Whether its solutions are compiled as CMS does it.
    pub is_for_cms: bool,
    /// Where its statement is.
    pub url: Option<String>,
    /// Whether a plain folder was opened for one solution, wherever that lies.
    pub is_for_one_solution: bool,
    /// The one solution that it was opened for, in a folder that may hold several problems.
    pub solution: Option<PathBuf>,
    /// Those that an editor keeps for that solution in a file of its own.
    pub editor_tests: Vec<Test>,
    /// Without the programs, which a workbench builds.
    pub rules: Rules,
    pub presentation: Presentation,
    /// Present while the time limit is still to be measured.
    pub derivation: Option<Derivation>,
    pub margins: Margins,
    /// Whether a scorer's lower scores are the better ones.
    pub minimizes: bool,
    pub spec: Option<Spec>,
    /// The spec without the conditions of a chosen group or of the user.
    pub whole_spec: Option<Spec>,
    /// Whether new inputs come from the spec even though there is a generator.
    pub prefers_spec: bool,
    /// The user's conditions, where there is no spec to take them.
    pub conditions_on_guess: Vec<String>,
    /// The one that the user has named.
    pub statement: Option<StatementText>,
    pub submissions: Vec<JurySubmission>,
    pub recipes: Vec<Recipe>,
    pub listing: Listing,
    pub groups: Vec<GroupConfig>,
    /// The one that new inputs are made for. `spec` then has its conditions.
    pub chosen_group: Option<String>,
    /// The `[languages]` of its `whorl.toml`.
    pub languages: toml::Table,
    pub teaching: Teaching,
    /// What a reader passed over that could change a verdict.
    pub warnings: Vec<String>,
    pub jury: Jury,
    pub stated: Stated,
    pub passed_over: PassedOver,
    pub unpacked: Option<Unpacked>,
}

#[derive(Default)]
pub struct Jury {
    pub checkers: Vec<Source>,
    pub interactor: Option<Source>,
    pub graders: Vec<Grader>,
    pub grader_role: GraderRole,
    pub validators: Vec<(Source, Convention)>,
    pub reference: Option<Tool>,
    /// The user's stand-in for the reference, which is right but may be slow.
    pub brute_force: Option<Source>,
    pub generator: Option<Tool>,
}

/// What the user has said, in a `whorl.toml` or by a flag.
#[derive(Default)]
pub struct Stated {
    /// The user's word on comparing, which also holds for tests that have rules of their own.
    pub mode: Option<Mode>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    /// Whether the user has said how checkers and interactors are called.
    pub names_convention: bool,
    /// Whether the user's checker or interactor has replaced the package's.
    pub has_other_checker: bool,
    /// The one that `whorl.toml` adds to the package's.
    pub validator: Option<PathBuf>,
    /// Whether that settles the rules, where another judge's settings are not read.
    pub has_stated_rules: bool,
}

#[derive(Default)]
pub struct PassedOver {
    /// Other judges' settings that are not read. No verdict is given until the user states the rules.
    pub unread_settings: Vec<String>,
    /// Why a checker or an interactor should decide, where a file says so without giving Whorl one.
    pub missing_jury: Option<String>,
    /// What matters only to `verify`.
    pub unverified: Vec<String>,
    /// Files whose names suggest a checker or an interactor.
    pub possible_checkers: Vec<PathBuf>,
    /// The same for an input validator.
    pub possible_validators: Vec<PathBuf>,
}

#[derive(Default)]
pub enum Format {
    #[default]
    Plain,
    Builtin,
    Icpc(IcpcPackage),
    /// A file lists its tests, as in Polygon, Library Checker, Hydro, Luogu, CMS and tps.
    Listed(Suite),
}

/// The time limit is the slowest run times the multiplier, rounded up to the resolution.
#[derive(Clone, Copy)]
pub struct Derivation {
    pub multiplier: f64,
    pub resolution: Duration,
}

/// How far the time limit should be from the runs on either side of it, as factors.
#[derive(Clone, Copy)]
pub struct Margins {
    pub above_accepted: f64,
    pub below_too_slow: f64,
}

/// Those of the ICPC's 2025-09 format.
impl Default for Margins {
    fn default() -> Self {
        Self { above_accepted: 2.0, below_too_slow: 1.5 }
    }
}

/// A file of the jury's that is compiled with the solutions of some languages.
pub struct Grader {
    pub path: PathBuf,
    /// Their ids. Empty stands for all.
    pub languages: Vec<&'static str>,
}

#[derive(Default)]
pub enum GraderRole {
    /// They are built with every solution in their languages.
    #[default]
    Library,
    /// They start the program and import the solution by this name, so no other language will do.
    Caller { module: String },
    /// Nothing names them, so they go only with a solution that has no `main`.
    Spare,
}

/// A reference or a generator.
#[derive(Clone, PartialEq, Eq)]
pub enum Tool {
    Builtin(Puzzle),
    Source(Box<Source>),
}

impl Jury {
    /// `None` also for a built-in one.
    pub fn reference_source(&self) -> Option<&Source> {
        self.reference.as_ref()?.source()
    }
}

impl Tool {
    pub(crate) fn source(&self) -> Option<&Source> {
        if let Self::Source(source) = self { Some(source) } else { None }
    }
}

impl Problem {
    pub fn spec(&self) -> Option<&Spec> {
        self.spec.as_ref()
    }

    /// Its limits and way of comparing. A package may leave the time limit to be measured, and
    /// `Workbench::judge` then has the real one.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Where failing cases are saved: in the problem's folder if possible, else in the current one.
    pub fn found_folder(&self) -> PathBuf {
        let is_writable = self.unpacked.is_none()
            && self.root.is_dir()
            && tempfile::tempfile_in(&self.root).is_ok();
        let [beside, elsewhere] = self.found_folders();
        if is_writable { files::without_dot(&beside) } else { elsewhere }
    }

    pub fn found_folders(&self) -> [PathBuf; 2] {
        let plain_name = self.name.replace(|character: char| !character.is_alphanumeric(), "-");
        let elsewhere = PathBuf::from(format!("found-{plain_name}"));
        let beside = if self.is_builtin() { elsewhere.clone() } else { self.root.join("found") };
        [beside, elsewhere]
    }

    /// A program of the jury, which finds the package's headers and constants.
    pub fn tool(&self, path: PathBuf) -> Source {
        let mut source = Source::new(path, Trust::Trusted);
        source.header_folders = vec![self.root.clone(), self.root.join("files")];
        if let Format::Icpc(package) = &self.format {
            source.constants.clone_from(&package.constants);
        }
        source
    }

    pub(crate) fn source(&self, path: PathBuf, trust: Trust) -> Source {
        if trust == Trust::Trusted { self.tool(path) } else { Source::new(path, trust) }
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.format, Format::Builtin)
    }

    pub fn icpc(&self) -> Option<&IcpcPackage> {
        if let Format::Icpc(package) = &self.format { Some(package) } else { None }
    }

    /// Whether it is only a folder of tests, which no file lists or scores.
    pub fn has_loose_tests(&self) -> bool {
        matches!(self.format, Format::Plain)
            && self.unpacked.is_none()
            && self.groups.is_empty()
            && self.recipes.is_empty()
    }

    /// Whether no marks rest on it, so that an editor's tests and those without an answer count.
    pub fn is_for_practice(&self) -> bool {
        self.is_for_one_solution && self.groups.is_empty()
    }

    pub(crate) fn set_time_limit(&mut self, limit: Duration) {
        self.rules.limits = self.rules.limits.with_time(limit);
        self.derivation = None;
        self.listed_tests().for_each(|test| test.options.time_limit = None);
    }

    pub(crate) fn set_memory_limit(&mut self, mebibytes: u64) {
        self.rules.limits.memory_mib = mebibytes;
        self.listed_tests().for_each(|test| test.options.memory_mib = None);
    }

    fn listed_tests(&mut self) -> impl Iterator<Item = &mut Test> {
        let suite = if let Format::Listed(suite) = &mut self.format { Some(suite) } else { None };
        suite.into_iter().flat_map(|suite| &mut suite.tests)
    }

    /// Whether a checker or an interactor decides, so that outputs are not compared.
    pub fn has_checker(&self) -> bool {
        !self.jury.checkers.is_empty() || self.jury.interactor.is_some()
    }

    /// Whether it has a solution or an interactor that can tell the right answer to a new input.
    pub fn gives_answers(&self) -> bool {
        self.has_reference() || self.needs_no_answers()
    }

    pub fn needs_no_answers(&self) -> bool {
        self.jury.interactor.is_some() || self.rules.passes != Passes::One
    }

    pub fn has_reference(&self) -> bool {
        self.jury.reference.is_some() || self.submissions.iter().any(JurySubmission::must_pass)
    }

    pub fn lacks(&self, wanted: &'static str, advice: impl Into<String>) -> Error {
        let problem = if self.root == Path::new(".") {
            "the current folder".to_owned()
        } else {
            self.name.clone()
        };
        Error::Lacks { problem, wanted, advice: advice.into() }
    }
}

/// A statement, or a paste of its constraints.
#[derive(Debug, Clone)]
pub struct StatementText {
    /// What messages call it.
    pub origin: PathBuf,
    pub text: String,
}
