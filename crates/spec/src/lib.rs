//! One short text gives a problem's generator, validator and shrinker. No process is started here.
//!
//! ```
//! use whorl_spec::{Effort, Scale, Spec, Trial};
//!
//! let spec: Spec = "n: 1..1e5; a[n]: 1..1e9".parse()?;
//! let input = spec.generate(7, Scale::Largest)?;
//! spec.validate(&input)?;
//!
//! // Stands in for a solution that fails on any value above a million.
//! let smallest = spec.shrink(&input, Effort::Thorough, |candidate| {
//!     let text = String::from_utf8_lossy(candidate);
//!     let mut values = text.split_whitespace().skip(1).filter_map(|value| value.parse::<u64>().ok());
//!     if values.any(|value| value > 1_000_000) { Trial::Fails } else { Trial::Passes }
//! })?;
//! assert_eq!(smallest, b"1\n1000001\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod case;
mod dice;
mod error;
mod expression;
mod freeform;
mod generate;
mod guards;
mod guess;
mod limits;
mod model;
mod parse;
mod pattern;
mod quota;
mod read;
mod repair;
mod search;
mod series;
mod sheet;
mod shrink;
mod sieve;
mod standalone;
mod writer;

pub use dice::Dice;
pub use error::{GenerateError, InputError, SpecError};
pub use generate::{Largest, Scale};
pub use guess::{Drawn, Example, Guess, NotUnderstood};
pub use limits::Limit;
pub use model::Spec;
pub use search::{Design, Explorer, Extent, Hints, Reach, Span};
pub use shrink::{Effort, Trial, Trials};
pub use standalone::TooComplex;
