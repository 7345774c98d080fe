//! The algorithms of Whorl's three built-in problems. Nothing here does I/O.
//!
//! [`coil`], [`snake`] and [`gstar`] each offer independent methods that check one another.
//! [`Figure`] draws any part of a picture far past the contest bounds, and [`Puzzle`] answers
//! contest inputs. Rows and columns count from 0, from the top left.
//!
//! ```
//! use whorl_core::Puzzle;
//!
//! assert_eq!(Puzzle::Snake.solve(b"2\n")?, "4 1\n3 2\n");
//! # Ok::<(), whorl_core::InputError>(())
//! ```

pub mod coil;
mod figure;
mod geometry;
pub mod gstar;
mod input;
mod puzzle;
pub mod snake;

pub use figure::Figure;
pub use geometry::{SizeError, Window};
pub use input::InputError;
pub use puzzle::CaseSummary;
pub use puzzle::Puzzle;
