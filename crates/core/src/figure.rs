//! Drawing any part of a picture, a few rows at a time.

use std::fmt::Write;

use crate::geometry::{SizeError, Window, require_range};
use crate::{coil, gstar, snake};

const MAX_DRAWN_CELLS: u64 = 400_000_000;
const MAX_WIDTH: u64 = 1_000_000;
const CELLS_PER_BAND: u64 = 4_000_000;

/// One picture of a built-in problem, at any size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Figure {
    Coil(u64),
    Snake(u64),
    Gstar(u64),
}

impl Figure {
    /// The picture's width and height in cells.
    pub fn side(self) -> Result<u64, SizeError> {
        match self {
            Self::Coil(n) => require_range("n", n, u64::MAX).map(|()| n),
            Self::Snake(n) => require_range("n", n, u32::MAX.into()).map(|()| n),
            Self::Gstar(level) => gstar::side(level),
        }
    }

    /// The rows of a window, or of the whole picture, without line ends.
    ///
    /// Memory does not grow with the height. A window is cut at a board's border, while GStar
    /// goes on with dots. At most 400 million cells are drawn, and a million in a row.
    ///
    /// ```
    /// let rows: Vec<String> = whorl_core::Figure::Coil(3).rows(None)?.collect();
    /// assert_eq!(rows, ["###", "  #", "###"]);
    /// # Ok::<(), whorl_core::SizeError>(())
    /// ```
    pub fn rows(self, window: Option<Window>) -> Result<impl Iterator<Item = String>, SizeError> {
        let side = self.side()?;
        let mut window = window.unwrap_or(Window::square(side));
        if !matches!(self, Self::Gstar(_)) {
            if window.row >= side || window.column >= side {
                return Err(SizeError::OutsideBoard { side });
            }
            window.height = window.height.min(side - window.row);
            window.width = window.width.min(side - window.column);
        }

        window.require_at_most(MAX_DRAWN_CELLS)?;
        if window.width > MAX_WIDTH {
            return Err(SizeError::TooWide { width: window.width, limit: MAX_WIDTH });
        }

        let band_height = match self {
            Self::Gstar(_) => (CELLS_PER_BAND / window.width).min(1024),
            _ => 1,
        };
        Ok((0..window.height).step_by(band_height as usize).flat_map(move |top| {
            let height = band_height.min(window.height - top);
            self.band(Window { row: window.row.saturating_add(top), height, ..window })
        }))
    }

    fn band(self, band: Window) -> Vec<String> {
        let columns = band.column..band.column.saturating_add(band.width);
        match self {
            Self::Coil(n) => {
                let cells = columns.filter_map(|column| coil::cell(n, band.row, column));
                vec![cells.map(|on_path| if on_path { '#' } else { ' ' }).collect()]
            }
            Self::Snake(n) => {
                let mut row = String::new();
                for number in columns.filter_map(|column| snake::cell(n, band.row, column)) {
                    let _ = write!(row, "{number} ");
                }
                row.pop();
                vec![row]
            }
            Self::Gstar(level) => gstar::window(level, band).expect("`rows` checked the sizes"),
        }
    }
}
