//! Built-in problems, test folders, ICPC packages and Polygon packages, all as one [`Problem`].
//!
//! A [`Workbench`] joins a problem to a runner, to judge on it, verify it and regenerate its data.
//!
//! ```
//! use whorl_judge::{Coverage, Program, Shard, Verdict};
//! use whorl_package::{Problem, Workbench};
//! use whorl_runner::{Runner, Settings};
//!
//! let problem = Problem::open("snake".as_ref())?;
//! let runner = Runner::new(Settings::default())?;
//! let bench = Workbench::new(&problem, &runner, 2);
//! let always_one = Program::function("always 1", |_, _| Ok(b"1\n".to_vec()));
//!
//! let suite = bench.suite()?;
//! let results = bench.judge()?.run_suite(&always_one, suite, Coverage::All, Shard::default(), &|| {})?;
//! assert_eq!((results.verdict(), results.passed()), (Verdict::WrongAnswer, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod batch;
mod builtin;
mod class;
mod config;
mod error;
mod expectation;
mod files;
mod found;
mod golden;
mod groups;
mod icpc;
mod pairing;
mod plain;
mod polygon;
mod problem;
mod scaffold;
mod time_limit;
mod validators;
mod verify;
mod workbench;

pub use batch::{Batch, Entry, Judged, Step};
pub use class::Class;
pub use config::{Overrides, read_languages, read_spec};
pub use error::Error;
pub use found::{SavedCase, save_case, save_jury_input};
pub use golden::{Change, ChangeKind, Regeneration};
pub use problem::Problem;
pub use scaffold::scaffold;
pub use validators::Validators;
pub use verify::{Checked, Verification};
pub use workbench::{Generator, Workbench};
