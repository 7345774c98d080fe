//! Built-in problems, test folders, ICPC packages and Polygon packages, all as one [`Problem`].
//!
//! A [`Workbench`] joins a problem to a runner, to judge on it, verify it and regenerate its data.
//! Its [`Rulebook`] says how the problem treats an input that it has not seen.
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

// `read` turns files into a `description`, and `work` runs programs on one. Imports go only from
// `work` to `read` to `description`.
mod archive;
mod builtin;
mod description;
mod error;
mod files;
mod read;
mod report_kind;
mod work;

pub use description::{Overrides, Problem};
pub use error::Error;
pub use read::{Preferences, read_languages, read_spec};
pub use report_kind::ReportKind;
pub use work::{
    AddedTest, Arrival, Batch, Change, ChangeKind, Checked, Class, Dependencies, Entry, Export,
    ExportFormat, Extension, GOLDEN_PATIENCE, Generator, Handin, Intake, Judged, LimitAdvice,
    Model, NewTest, Peak, Received, Regenerating, Regeneration, Rulebook, SavedCase, Scaffold,
    Step, Student, Validators, Verification, Verifying, Work, Workbench, WrongSubmission,
    guess_from_inputs, save_case, save_jury_input, save_question, save_slow_input,
};
