//! The parts of `problem.xml` that judging needs.

use serde::Deserialize;

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct ProblemXml {
    pub judging: Judging,
    pub files: Files,
    pub assets: Assets,
}

/// An element whose children all have the same kind.
#[derive(Deserialize)]
pub(super) struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    pub items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Judging {
    #[serde(rename = "@input-file")]
    pub input_file: Option<String>,
    #[serde(rename = "@output-file")]
    pub output_file: Option<String>,
    #[serde(rename = "@run-count")]
    pub run_count: u32,
    #[serde(rename = "@treat-points-from-checker-as-percent")]
    pub points_are_percent: bool,
    pub testset: Vec<Testset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Testset {
    #[serde(rename = "@name", default)]
    pub name: String,
    /// In milliseconds.
    pub time_limit: f64,
    /// In bytes.
    pub memory_limit: f64,
    #[serde(default)]
    pub test_count: usize,
    pub input_path_pattern: String,
    pub answer_path_pattern: String,
    #[serde(default)]
    pub tests: List<TestXml>,
    #[serde(default)]
    pub groups: List<GroupXml>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct TestXml {
    #[serde(rename = "@cmd")]
    pub command: Option<String>,
    #[serde(rename = "@from-file")]
    pub from_file: Option<String>,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
    #[serde(rename = "@sample")]
    pub is_sample: bool,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct GroupXml {
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
    #[serde(rename = "@points-policy")]
    pub points_policy: String,
    pub dependencies: List<Dependency>,
}

#[derive(Deserialize)]
pub(super) struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Files {
    pub resources: List<Resource>,
    pub executables: List<ProgramXml>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Resource {
    /// Set on a file that is compiled together with the solutions.
    #[serde(rename = "@for-types")]
    pub for_types: Option<String>,
    #[serde(rename = "@path")]
    pub path: String,
    /// The programs that get it.
    pub assets: List<Named>,
}

#[derive(Deserialize)]
pub(super) struct Named {
    #[serde(rename = "@name")]
    pub name: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Assets {
    pub checker: Option<ProgramXml>,
    pub interactor: Option<ProgramXml>,
    pub validator: Option<ProgramXml>,
    pub validators: List<ProgramXml>,
    pub solutions: List<ProgramXml>,
}

#[derive(Deserialize)]
pub(super) struct ProgramXml {
    #[serde(rename = "@tag", default)]
    pub tag: String,
    /// Of a checker.
    #[serde(rename = "@type")]
    pub kind: Option<String>,
    pub source: SourceXml,
    /// A solution's tags for single groups.
    #[serde(rename = "extra-tags", default)]
    pub extra_tags: List<serde::de::IgnoredAny>,
    /// Those that an interactor takes part in, from 1.
    #[serde(default)]
    pub runs: List<u32>,
}

#[derive(Deserialize)]
pub(super) struct SourceXml {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@type", default)]
    pub language: String,
}
