//! The rules by which two outputs count as the same.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::number::Tolerance;

/// What must agree besides the tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Mode {
    /// The lines, apart from trailing blanks, CRLF and empty lines at the end.
    #[default]
    Lines,
    /// As `Lines`, but a blank is a cell, so another layout is another answer.
    Grid,
    /// Nothing.
    Tokens,
    /// Every byte.
    Exact,
    /// Each expected line is a regular expression for a whole line.
    Pattern,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Grid => "grid",
            Self::Tokens => "tokens",
            Self::Exact => "exact",
            Self::Pattern => "pattern",
        }
    }
}

impl FromStr for Mode {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        [Self::Lines, Self::Grid, Self::Tokens, Self::Exact, Self::Pattern]
            .into_iter()
            .find(|mode| mode.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| SettingError::UnknownMode(name.to_owned()))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SettingError {
    #[error("unknown mode `{0}`; the modes are lines, grid, tokens, exact and pattern")]
    UnknownMode(String),
    #[error("a tolerance is a finite number that is not negative, such as 1e-6, not `{0}`")]
    BadTolerance(String),
    #[error("mode exact compares bytes, so it cannot have a tolerance")]
    ExactWithTolerance,
    #[error("`{0}` is not a flag of the default output validator")]
    UnknownFlag(String),
    #[error("`{0}` sets a tolerance that is already set")]
    RepeatedTolerance(String),
    #[error("mode exact compares bytes, so it cannot ignore the letter case")]
    ExactIgnoringCase,
    #[error("mode pattern cannot have a tolerance; write the digits that may differ as \\d")]
    PatternWithTolerance,
    #[error(
        "line {line} is no regular expression: {reason}; a backslash makes a sign such as ( or * plain"
    )]
    BadPattern { line: usize, reason: String },
}

/// A mode with its tolerance, or the rules of the ICPC default output validator.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Comparison {
    pub(crate) mode: Mode,
    pub(crate) tolerance: Tolerance,
    pub(crate) ignore_case: bool,
    /// Whitespace must be identical, though tokens need not be.
    pub(crate) same_spacing: bool,
    /// CMS's rule: any blanks will do within a line.
    pub(crate) free_spacing: bool,
    /// The ICPC format's rule: the tolerance covers expected integers too.
    pub(crate) icpc: bool,
}

impl Comparison {
    pub fn new(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }

    /// Also accepts an absolute or relative error up to `error`, inclusive. Two integers are
    /// still compared exactly, except under [`Comparison::icpc`].
    pub fn with_tolerance(self, error: f64) -> Result<Self, SettingError> {
        if self.mode == Mode::Exact {
            return Err(SettingError::ExactWithTolerance);
        }
        if self.mode == Mode::Pattern {
            return Err(SettingError::PatternWithTolerance);
        }
        let error = Some(valid_tolerance(error)?);
        Ok(Self { tolerance: Tolerance { absolute: error, relative: error }, ..self })
    }

    /// Says whether the letters A to Z count as the same in either case.
    pub fn ignoring_case(self, ignore_case: bool) -> Result<Self, SettingError> {
        if ignore_case && self.mode == Mode::Exact {
            return Err(SettingError::ExactIgnoringCase);
        }
        Ok(Self { ignore_case, ..self })
    }

    /// Another mode with the same tolerance, in place of any ICPC rules. `Exact` and `Pattern`
    /// drop the tolerance.
    pub fn with_mode(self, mode: Mode) -> Self {
        let tolerance = if matches!(mode, Mode::Exact | Mode::Pattern) {
            Tolerance::default()
        } else {
            self.tolerance
        };
        Self { tolerance, ..Self::new(mode) }
    }

    /// CMS's "white diff": each line must have the same tokens.
    pub fn cms() -> Self {
        Self { free_spacing: true, ..Self::new(Mode::Lines) }
    }

    /// The ICPC default output validator with these arguments, such as `float_tolerance 1e-6`.
    pub fn icpc(flags: &[impl AsRef<str>]) -> Result<Self, SettingError> {
        Self::from_flags(flags, false)
    }

    /// As [`Self::icpc`], but a later tolerance replaces an earlier one, as in legacy packages.
    pub fn icpc_legacy(flags: &[impl AsRef<str>]) -> Result<Self, SettingError> {
        Self::from_flags(flags, true)
    }

    fn from_flags(flags: &[impl AsRef<str>], may_repeat: bool) -> Result<Self, SettingError> {
        let mut rules = Self { icpc: true, ignore_case: true, ..Self::new(Mode::Tokens) };
        let mut flags = flags.iter().map(AsRef::as_ref);
        while let Some(flag) = flags.next() {
            let Tolerance { absolute, relative } = &mut rules.tolerance;
            let bounds = match flag {
                "case_sensitive" => {
                    rules.ignore_case = false;
                    continue;
                }
                "space_change_sensitive" => {
                    rules.same_spacing = true;
                    continue;
                }
                "float_absolute_tolerance" => vec![absolute],
                "float_relative_tolerance" => vec![relative],
                "float_tolerance" => vec![absolute, relative],
                _ => return Err(SettingError::UnknownFlag(flag.to_owned())),
            };

            let text = flags.next().unwrap_or_default();
            let error = text.parse().map_err(|_| SettingError::BadTolerance(text.to_owned()))?;
            for bound in bounds {
                if bound.replace(valid_tolerance(error)?).is_some() && !may_repeat {
                    return Err(SettingError::RepeatedTolerance(flag.to_owned()));
                }
            }
        }
        Ok(rules)
    }

    /// The mode; `Tokens` under the ICPC rules.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether any whitespace between tokens is as good as any other.
    pub(crate) fn ignores_layout(&self) -> bool {
        self.mode == Mode::Tokens && !self.same_spacing
    }

    /// Whether whitespace counts at the ends of lines, and of the output.
    pub(crate) fn counts_line_ends(&self) -> bool {
        self.mode == Mode::Exact || self.same_spacing
    }

    /// Names a setting that is allowed, but is most likely a slip.
    pub fn caution(&self) -> Option<String> {
        let share = self.tolerance.relative.filter(|&share| share >= 1.0)?;
        let guess =
            if share >= 10.0 { format!("{:e}", 1.0 / share) } else { format!("1e-{share}") };
        Some(format!("a tolerance of {share:e} accepts nearly any number; did you mean {guess}?"))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.icpc {
            out.write_str("ICPC default validator")?;
        } else if self.free_spacing {
            out.write_str("CMS white diff")?;
        } else {
            let case = if self.ignore_case { ", any letter case" } else { "" };
            write!(out, "mode {}{case}", self.mode.name())?;
        }
        let Tolerance { absolute, relative } = self.tolerance;
        absolute.or(relative).map_or(Ok(()), |error| write!(out, ", tolerance {error:e}"))
    }
}

fn valid_tolerance(error: f64) -> Result<f64, SettingError> {
    if error.is_finite() && error >= 0.0 {
        Ok(error.abs())
    } else {
        Err(SettingError::BadTolerance(error.to_string()))
    }
}
