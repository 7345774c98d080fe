//! Editing an input by its lines and tokens, where no spec says what they mean.

mod counters;
mod mutate;
mod records;
mod reduce;

pub(crate) use mutate::{echo, mutate};
pub(crate) use reduce::reduce;
