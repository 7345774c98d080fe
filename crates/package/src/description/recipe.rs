//! How one golden test is made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use whorl_runner::Source;
use whorl_spec::Scale;

use super::{Problem, Tool};
use crate::files;

#[derive(Clone)]
pub struct Recipe {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    /// The input file is someone's own work, and is never written.
    Written,
    Text(String),
    Copy(PathBuf),
    Seed(u64, Scale),
    /// `file` is where a generator that writes several tests puts this one.
    Generator {
        tool: Tool,
        arguments: Vec<String>,
        file: Option<String>,
    },
    Script(Box<Script>),
}

/// A test of `generators.yaml`. Each step may make any of its files, and replaces those of the
/// steps before it.
#[derive(Clone, Default)]
pub struct Script {
    /// With its arguments for each attempt.
    pub generator: Option<(Tool, Vec<Vec<String>>)>,
    /// The path of the files that are copied, without their extensions.
    pub copy: Option<PathBuf>,
    /// By extension.
    pub texts: Vec<(&'static str, String)>,
    /// The first extension gets what the second has.
    pub links: Vec<(&'static str, &'static str)>,
    /// What answers it in place of the reference, if no step does.
    pub solution: Option<Source>,
    /// It is meant for the validators, so it is not validated.
    pub tests_validators: bool,
    /// Whether it needs an answer, as any has that is or includes a real test.
    pub is_answered: bool,
}

/// What a problem's list of tests says besides the recipes.
#[derive(Default)]
pub struct Listing {
    /// The name of its file, unless that is `whorl.toml`. Another tool may then have made the tests.
    pub foreign_file: Option<&'static str>,
    /// Settings files of groups, and their texts.
    pub group_files: Vec<(PathBuf, String)>,
    /// Files among the tests that the other tool keeps for itself.
    pub foreign_notes: Vec<PathBuf>,
    /// What every input that is made starts with, and ends with.
    pub header: String,
    pub footer: String,
    /// A program that prints the list. Until [`Problem::take_list`] gets that, there are no tests.
    pub printer: Option<Source>,
    /// What is amiss, which matters to `golden` and `verify`.
    pub warnings: Vec<String>,
    /// Why it cannot be used, which does not keep the tests that are there from being judged.
    pub fault: Option<String>,
    /// The SHA-256 that is published for each file, by the file's name.
    pub hashes: Option<BTreeMap<String, String>>,
}

impl Recipe {
    /// Its files are `stem` with `.in` and `.ans`.
    pub(crate) fn at(stem: &Path, name: String, origin: Origin) -> Self {
        let input = files::with_suffix(stem, "in");
        Self { name, input, answer: files::with_suffix(stem, "ans"), origin }
    }
}

impl Script {
    /// Those that BAPCtools knows. A generator writes them after `testcase.`.
    pub const EXTENSIONS: [&str; 13] = [
        "in",
        "ans",
        "out",
        "in.statement",
        "ans.statement",
        "in.download",
        "ans.download",
        "interaction",
        "yaml",
        "png",
        "jpg",
        "svg",
        "pdf",
    ];
    pub const STEM: &str = "testcase";
}

impl Origin {
    pub fn script(&self) -> Option<&Script> {
        if let Self::Script(script) = self { Some(script) } else { None }
    }

    /// Those of its generator, in all attempts.
    pub fn arguments(&self) -> Vec<String> {
        if let Self::Generator { arguments, .. } = self {
            return arguments.clone();
        }
        let generator = self.script().and_then(|script| script.generator.as_ref());
        generator.map_or(Vec::new(), |(_, attempts)| attempts.concat())
    }

    pub fn generator(&self) -> Option<&Tool> {
        match self {
            Self::Generator { tool, .. } => Some(tool),
            _ => self.script()?.generator.as_ref().map(|(tool, _)| tool),
        }
    }
}

impl Problem {
    /// The folder that holds the tests which `whorl.toml` lists.
    pub fn tests_folder(&self) -> PathBuf {
        self.root.join(if self.icpc().is_some() { "data" } else { "tests" })
    }

    pub fn top_of_test_names(&self) -> PathBuf {
        if self.icpc().is_some() { self.tests_folder() } else { self.root.clone() }
    }
}
