//! What can be wrong with a problem.

use std::fmt::Display;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is neither a built-in problem (coil, snake, gstar) nor a folder or zip file")]
    UnknownProblem(String),
    /// A file that cannot be read, or says something that cannot be.
    #[error("{}: {reason}", path.display())]
    File { path: PathBuf, reason: String },
    #[error("{} uses {feature}, which Whorl does not support", path.display())]
    Unsupported { path: PathBuf, feature: &'static str },
    #[error("{problem} has no {wanted}; {advice}")]
    Lacks { problem: String, wanted: &'static str, advice: String },
    #[error("the problem has no grader for {language}")]
    NoGrader { language: String },
    /// No package of that format could judge as the problem does.
    #[error("it cannot be exported: {0}")]
    NotExportable(String),
    #[error("test {test}: {reason}")]
    Test { test: String, reason: String },
    /// The names of the tests, each with the reason.
    #[error("{}", describe_invalid(.0))]
    InvalidInputs(Vec<(String, String)>),
    #[error(transparent)]
    Setting(#[from] whorl_checker::SettingError),
    #[error(transparent)]
    Judge(#[from] whorl_judge::Error),
    #[error(transparent)]
    Generate(#[from] whorl_spec::GenerateError),
}

fn describe_invalid(tests: &[(String, String)]) -> String {
    if let [(test, reason)] = tests {
        return format!("test {test}: the input is not valid: {reason}");
    }
    let names = Vec::from_iter(tests.iter().map(|(test, _)| test.as_str()));
    let mut text = format!("{} inputs are not valid: {}", tests.len(), names.join(", "));
    text.extend(tests.iter().map(|(test, reason)| format!("\ntest {test}: {reason}")));
    text
}

impl Error {
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Judge(error) if error.is_cancelled())
    }

    /// What the compiler said, if the error is that a program does not compile.
    pub fn compiler_messages(&self) -> Option<&str> {
        match self {
            Self::Judge(whorl_judge::Error::Runner(whorl_runner::Error::Compilation {
                message,
                ..
            })) => Some(message),
            _ => None,
        }
    }

    pub fn on_test(self, test: &str) -> Self {
        match self {
            Self::Judge(error) => error.on_test(test).into(),
            other => other,
        }
    }

    pub fn at<E: Display>(path: &Path) -> impl FnOnce(E) -> Self {
        move |reason| Self::File { path: path.to_owned(), reason: reason.to_string() }
    }

    pub fn unsupported(path: &Path, feature: &'static str) -> Self {
        Self::Unsupported { path: path.to_owned(), feature }
    }

    /// Whether a program does not compile, or lacks its language.
    pub fn is_unbuildable(&self) -> bool {
        self.is_missing_language() || self.compiler_messages().is_some()
    }

    /// Whether a program cannot be run only because this machine or the problem lacks its language.
    pub fn is_missing_language(&self) -> bool {
        use whorl_runner::Error::{MissingTool, NoProgram, UnknownExtension, UnknownLanguage};
        matches!(
            self,
            Self::NoGrader { .. }
                | Self::Judge(whorl_judge::Error::Runner(
                    MissingTool { .. }
                        | UnknownExtension { .. }
                        | UnknownLanguage { .. }
                        | NoProgram { .. }
                ))
        )
    }
}

impl From<whorl_runner::Error> for Error {
    fn from(error: whorl_runner::Error) -> Self {
        Self::Judge(error.into())
    }
}
