//! From the witnesses to a spec: example inputs, a statement, the programs, a validator's answers and
//! the user's. No process is started here.
//!
//! Start at [`Guess`]. `search` finds the `layout`s that fit every example. `statement/` and `sources`
//! read the names and facts that `align` matches with a layout's columns, and `evidence` chooses among
//! the layouts. `describe/` gives the fields their types and ranges as a `draft` of a spec, into which
//! `stated/` puts the facts. `claims` says how far all this supports an input, and `question` asks
//! about one beyond that. `learn/` widens a guess by asking a validator. Where no layout fits,
//! [`freeform`] edits inputs by their lines and tokens.

mod align;
mod claims;
mod describe;
mod draft;
mod draw;
mod evidence;
mod example;
mod extent;
pub mod freeform;
mod guess;
mod item;
mod layout;
mod learn;
mod moves;
mod probing;
mod question;
mod reading;
mod rewrite;
mod search;
mod sources;
mod stated;
mod statement;
mod text;

pub use claims::{Assumption, Stage};
pub use draw::Drawn;
pub use evidence::{Evidence, SpecAlone};
pub use example::{Example, NotUnderstood};
pub use guess::Guess;
pub use probing::Uptake;
pub use question::{Doubt, Failing, Step};
pub use stated::{BadAnswer, Unread};
pub use statement::{Statement, TooLong};
