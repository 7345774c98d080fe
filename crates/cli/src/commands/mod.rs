//! One function for each command.

pub(crate) mod add;
pub(crate) mod audit;
pub(crate) mod builtin;
pub(crate) mod bundle;
pub(crate) mod check;
mod contest;
mod conversation;
pub(crate) mod doctor;
pub(crate) mod export;
pub(crate) mod golden;
pub(crate) mod infer;
pub(crate) mod inputs;
pub(crate) mod judge;
pub(crate) mod listen;
mod marking;
pub(crate) mod precompile;
mod questions;
pub(crate) mod run;
pub(crate) mod stress;
pub(crate) mod verify;
pub(crate) mod watch;
