//! One function for each command.

pub(crate) mod builtin;
pub(crate) mod check;
pub(crate) mod doctor;
pub(crate) mod golden;
pub(crate) mod infer;
pub(crate) mod inputs;
pub(crate) mod judge;
pub(crate) mod stress;
pub(crate) mod verify;
