//! One description of a problem, whatever format it came in.

use std::path::{Path, PathBuf};
use std::time::Duration;

use whorl_checker::Mode;
use whorl_core::Puzzle;
use whorl_judge::{Convention, Rules};
use whorl_runner::{Source, Trust};
use whorl_spec::Spec;

use crate::archive::{self, Unpacked};
use crate::expectation::Filed;
use crate::golden::Recipe;
use crate::groups::GroupConfig;
use crate::time_limit::Derivation;
use crate::{Error, builtin, config, files, icpc, plain, polygon};

/// A problem: its limits, its tools and where its tests are. Opening one runs nothing.
#[derive(Debug, Default)]
pub struct Problem {
    pub(crate) name: String,
    /// Empty for a built-in problem.
    pub(crate) root: PathBuf,
    pub(crate) format: Format,
    /// Without the programs, which a workbench builds.
    pub(crate) rules: Rules,
    /// Present while the time limit is still to be measured.
    pub(crate) derivation: Option<Derivation>,
    /// The user's word on comparing, which also holds for tests that have rules of their own.
    pub(crate) mode: Option<Mode>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) checkers: Vec<Source>,
    pub(crate) interactor: Option<Source>,
    pub(crate) validators: Vec<(Source, Convention)>,
    pub(crate) spec: Option<Spec>,
    pub(crate) reference: Option<Tool>,
    pub(crate) generator: Option<Tool>,
    pub(crate) submissions: Vec<Filed>,
    pub(crate) recipes: Vec<Recipe>,
    pub(crate) groups: Vec<GroupConfig>,
    pub(crate) languages: toml::Table,
    pub(crate) warnings: Vec<String>,
    pub(crate) unpacked: Option<Unpacked>,
}

#[derive(Debug, Default)]
pub(crate) enum Format {
    #[default]
    Plain,
    Builtin,
    Icpc(icpc::Package),
    Polygon(whorl_judge::Suite),
}

/// A reference or a generator.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Tool {
    Builtin(Puzzle),
    Source(Source),
}

impl Problem {
    /// Opens a built-in problem by its name, or a folder or zip file. A built-in name wins over a
    /// folder of that name, which `./coil` reaches.
    pub fn open(place: &Path) -> Result<Self, Error> {
        if let Some(puzzle) = place.to_str().and_then(Puzzle::from_name) {
            return builtin::problem(puzzle);
        }
        let unpacked = archive::is_archive(place).then(|| archive::unpack(place)).transpose()?;
        let root = unpacked.as_ref().map_or(place, |unpacked| &unpacked.root).to_owned();
        if !root.is_dir() {
            return Err(Error::UnknownProblem(place.display().to_string()));
        }
        let real = std::fs::canonicalize(place).map_err(Error::at(place))?;
        let name = files::name_of(&if unpacked.is_some() { real.with_extension("") } else { real });
        let mut problem = Self { name, root, unpacked, ..Self::default() };
        let root = problem.root.clone();
        if icpc::is_package(&root) {
            icpc::read(&mut problem)?;
        } else if let Some(path) = files::find(&root, "problem.xml") {
            polygon::read(&mut problem, &path)?;
        } else {
            plain::read(&mut problem)?;
        }
        if let Some(path) = files::find(&root, config::FILE) {
            config::read(&mut problem, &path, &files::read_text(&path)?)?;
        }
        Ok(problem)
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The spec of its input.
    pub fn spec(&self) -> Option<&Spec> {
        self.spec.as_ref()
    }

    /// Its limits and way of comparing. A package may leave the time limit to be measured, and
    /// [`crate::Workbench::judge`] then has the real one.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The `[languages]` of its `whorl.toml`.
    pub fn languages(&self) -> &toml::Table {
        &self.languages
    }

    /// Where failing cases are saved: in the problem's folder if possible, else in the current one.
    pub fn found_folder(&self) -> PathBuf {
        let is_writable = self.unpacked.is_none()
            && self.root.is_dir()
            && tempfile::tempfile_in(&self.root).is_ok();
        let [own, elsewhere] = self.found_folders();
        if is_writable { own.strip_prefix(".").unwrap_or(&own).to_owned() } else { elsewhere }
    }

    pub(crate) fn found_folders(&self) -> [PathBuf; 2] {
        let plain_name = self.name.replace(|character: char| !character.is_alphanumeric(), "-");
        let elsewhere = PathBuf::from(format!("found-{plain_name}"));
        [
            if matches!(self.format, Format::Builtin) {
                elsewhere.clone()
            } else {
                self.root.join("found")
            },
            elsewhere,
        ]
    }

    /// A program of the jury, which finds the package's headers and constants.
    pub(crate) fn tool(&self, path: PathBuf) -> Source {
        let mut source = Source::new(path, Trust::Trusted);
        source.header_folders = vec![self.root.clone(), self.root.join("files")];
        if let Format::Icpc(package) = &self.format {
            source.constants.clone_from(&package.constants);
        }
        source
    }

    pub(crate) fn set_time_limit(&mut self, limit: Duration) {
        (self.rules.limits, self.derivation) = (self.rules.limits.with_time(limit), None);
    }

    pub(crate) fn lacks(&self, wanted: &'static str, advice: impl Into<String>) -> Error {
        let problem = if self.root == Path::new(".") {
            "the current folder".to_owned()
        } else {
            self.name.clone()
        };
        Error::Lacks { problem, wanted, advice: advice.into() }
    }
}

/// A time from a file, which must be above zero and at most an hour.
pub(crate) fn seconds(path: &Path, key: &str, value: f64) -> Result<Duration, Error> {
    if (0.001..=3600.0).contains(&value) {
        return Ok(Duration::from_secs_f64(value));
    }
    Err(Error::at(path)(format!("`{key}` is {value} s, but must be from 0.001 to 3600")))
}

/// A size from a file, which must be from 1 MiB to 1 TiB.
pub(crate) fn mebibytes(path: &Path, key: &str, value: f64) -> Result<u64, Error> {
    if (1.0..=f64::from(1 << 20)).contains(&value) {
        return Ok(value.ceil() as u64);
    }
    Err(Error::at(path)(format!("`{key}` is {value} MiB, but must be from 1 to 1048576")))
}
