//! Editing an input by its lines and tokens, where no spec says what they mean.

mod counters;
mod document;
mod mutate;

pub use counters::{Stretch, run_of};
pub use document::{Document, Edit, MAX_BYTES};
pub(crate) use mutate::echo;
pub use mutate::mutate;
