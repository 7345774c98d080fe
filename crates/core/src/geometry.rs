//! Rectangles, and the sizes that can be served.

/// The most cells that a method holds in memory at once.
const MAX_HELD_CELLS: u64 = 25_000_000;

/// A rectangle of cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    pub row: u64,
    pub column: u64,
    pub height: u64,
    pub width: u64,
}

impl Window {
    /// The whole of a square picture.
    pub(crate) fn square(side: u64) -> Self {
        Self { row: 0, column: 0, height: side, width: side }
    }

    pub(crate) fn require_at_most(self, limit: u64) -> Result<(), SizeError> {
        let Self { height, width, .. } = self;
        match height.checked_mul(width) {
            Some(0) => Err(SizeError::EmptyWindow),
            Some(cells) if cells <= limit => Ok(()),
            _ => Err(SizeError::TooManyCells { height, width, limit }),
        }
    }

    pub(crate) fn require_holdable(self) -> Result<(), SizeError> {
        self.require_at_most(MAX_HELD_CELLS)
    }
}

/// A size that cannot be served.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    #[error("{name} must be in 1..{max}, but is {value}")]
    OutOfRange { name: &'static str, value: u64, max: u64 },
    #[error(
        "{height} × {width} cells are more than the limit of {limit}; ask for a smaller window"
    )]
    TooManyCells { height: u64, width: u64, limit: u64 },
    #[error(
        "a row of {width} cells is longer than the limit of {limit}; ask for a narrower window"
    )]
    TooWide { width: u64, limit: u64 },
    #[error("a window needs at least one row and one column")]
    EmptyWindow,
    #[error("the window lies outside the {side} × {side} board; rows and columns count from 0")]
    OutsideBoard { side: u64 },
}

pub(crate) fn require_range(name: &'static str, value: u64, max: u64) -> Result<(), SizeError> {
    if (1..=max).contains(&value) {
        Ok(())
    } else {
        Err(SizeError::OutOfRange { name, value, max })
    }
}

/// How far a cell is from the nearest border of an n × n board, or `None` off the board.
pub(crate) fn ring_of(n: u64, row: u64, column: u64) -> Option<u64> {
    (row < n && column < n).then(|| row.min(column).min(n - 1 - row).min(n - 1 - column))
}

/// The neighbour of `cell` in `direction`, if an n × n board has it.
pub(crate) fn step(
    n: usize,
    cell: (usize, usize),
    direction: (isize, isize),
) -> Option<(usize, usize)> {
    let row = cell.0.checked_add_signed(direction.0).filter(|&row| row < n)?;
    let column = cell.1.checked_add_signed(direction.1).filter(|&column| column < n)?;
    Some((row, column))
}
