//! The built-in problems as a contest poses them: input in, answer out.

use crate::input::{InputError, Numbers};
use crate::{Figure, Window};

const GSTAR_VIEW: u64 = 10;

/// A built-in problem, with its contest bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Puzzle {
    Coil,
    Snake,
    Gstar,
}

/// One case of an input, and how much of the answer belongs to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CaseSummary {
    /// The case's values, such as `n = 4`.
    pub values: String,
    /// The number of lines in its answer.
    pub answer_lines: usize,
}

impl Puzzle {
    pub const ALL: &[Self] = &[Self::Coil, Self::Snake, Self::Gstar];

    /// The name used on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Coil => "coil",
            Self::Snake => "snake",
            Self::Gstar => "gstar",
        }
    }

    /// The problem with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|puzzle| puzzle.name().eq_ignore_ascii_case(name))
    }

    /// The reference answer. The input's numbers may stand in any layout.
    pub fn solve(self, input: &[u8]) -> Result<String, InputError> {
        let mut answer = String::new();
        for (number, (figure, window)) in (1..).zip(self.parse(input)?) {
            if self == Self::Gstar {
                answer += &format!("Case {number}:\n");
            }
            for row in figure.rows(Some(window)).expect("contest sizes can be drawn") {
                answer += &row;
                answer.push('\n');
            }
        }
        Ok(answer)
    }

    /// The input's cases in order, to tell which one a line of output belongs to.
    pub fn cases(self, input: &[u8]) -> Result<Vec<CaseSummary>, InputError> {
        let summarise = |(figure, window): (Figure, Window)| match figure {
            Figure::Coil(n) | Figure::Snake(n) => {
                CaseSummary { values: format!("n = {n}"), answer_lines: n as usize }
            }
            Figure::Gstar(level) => CaseSummary {
                values: format!("K = {level}, X = {}, Y = {}", window.row, window.column),
                answer_lines: 1 + GSTAR_VIEW as usize,
            },
        };
        Ok(self.parse(input)?.into_iter().map(summarise).collect())
    }

    fn parse(self, input: &[u8]) -> Result<Vec<(Figure, Window)>, InputError> {
        let mut numbers = Numbers::new(input);
        let count = match self {
            Self::Coil => numbers.read("t", 1..=36)?,
            Self::Snake => 1,
            Self::Gstar => numbers.read("t", 1..=1000)?,
        };
        let cases = (0..count).map(|_| self.parse_case(&mut numbers)).collect::<Result<_, _>>()?;
        numbers.finish()?;
        Ok(cases)
    }

    fn parse_case(self, numbers: &mut Numbers) -> Result<(Figure, Window), InputError> {
        match self {
            Self::Coil => numbers.read("n", 1..=36).map(|n| (Figure::Coil(n), Window::square(n))),
            Self::Snake => numbers.read("n", 1..=20).map(|n| (Figure::Snake(n), Window::square(n))),
            Self::Gstar => {
                let level = numbers.read("K", 1..=10)?;
                let row = numbers.read("X", 0..=30_000)?;
                let column = numbers.read("Y", 0..=30_000)?;
                Ok((Figure::Gstar(level), Window { row, column, ..Window::square(GSTAR_VIEW) }))
            }
        }
    }
}
