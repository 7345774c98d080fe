//! Editing an input by its lines and tokens, where no spec says what they mean.

mod counters;
mod mutate;
mod sheet;

pub use counters::{Stretch, run_of};
pub(crate) use mutate::echo;
pub use mutate::mutate;
pub use sheet::{Edit, MAX_BYTES, Sheet};
