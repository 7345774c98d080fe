//! From example inputs, and a validator's answers, to a spec. No process is started here.
//!
//! Start at [`Guess`]. `search` finds the cheapest `layout` that fits every example, and `describe`
//! gives its fields their types and ranges as a `draft` of a spec. `learn` widens that by asking a
//! validator. Where no layout fits, [`freeform`] edits inputs by their lines and tokens.

mod describe;
mod draft;
mod draw;
mod example;
mod extent;
pub mod freeform;
mod guess;
mod layout;
mod learn;
mod moves;
mod reading;
mod search;
mod text;

pub use draw::Drawn;
pub use example::{Example, NotUnderstood};
pub use guess::Guess;
