//! What is done with a problem: judging on it, verifying it and regenerating its golden data.
//!
//! Start at [`Workbench`], which joins a problem to a runner, and builds its programs and finds its
//! tests when they are first needed. Its [`Rulebook`] says how the problem treats a new input. The
//! workflows are in `batch` (judging many submissions), `verify`, `golden` and `extension` (adding
//! tests).
//!
//! ```
//! use whorl_judge::{Coverage, Program, Shard, Verdict};
//! use whorl_package::Problem;
//! use whorl_runner::{Runner, Settings};
//! use whorl_workflow::Workbench;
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

mod addition;
mod batch;
mod brute_force;
mod builder;
mod checked;
mod choice;
mod dependencies;
mod examples;
mod extension;
mod failing_case;
mod found;
mod golden;
mod handed_in;
mod jury_trial;
mod learning;
mod manifest;
mod margins;
mod models;
mod named_files;
mod pending;
mod preparation;
mod printed_list;
mod producer;
mod readiness;
mod reception;
mod rulebook;
mod scaffold;
mod scores;
mod solutions;
mod spool;
mod stand_in;
mod stress;
mod suite;
mod surroundings;
mod template;
mod time_limit;
mod validator_tests;
mod validators;
mod verify;
mod witnesses;
mod workbench;

pub use addition::{AddedTest, require_place_for_test};
pub use batch::{Batch, Entry, Judged, Step};
pub use brute_force::BruteForceTrial;
pub use checked::{Checked, Peak};
pub use choice::listed;
pub use dependencies::Dependencies;
pub use examples::guess_from_inputs;
pub use extension::{Extension, NewTest};
pub use failing_case::{CaseSign, FailingCase};
pub use found::{SavedCase, save_case, save_input};
pub use golden::{Change, ChangeKind, Regenerating, Regeneration};
pub use jury_trial::JuryFlaw;
pub use margins::LimitAdvice;
pub use models::Model;
pub use printed_list::complete_list;
pub use producer::GOLDEN_PATIENCE;
pub use reception::{Arrival, Received};
pub use rulebook::{Generator, Rulebook};
pub use scaffold::{ProblemKind, Scaffold};
pub use scores::{BestRun, Scoreboard, TestScore};
pub use spool::{Spool, Ticket};
pub use validators::{Validators, asks_for_group};
pub use verify::{Verification, Verifying};
pub use witnesses::{has_only_samples, read_statement, take_constraints};
pub use workbench::Workbench;
