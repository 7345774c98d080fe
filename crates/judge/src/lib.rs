//! The only place where a verdict is decided.
//!
//! Judging, stress tests, shrinking and golden data all come down to three calls on a [`Session`]:
//! validate this input, answer it, and evaluate this program on it.
//!
//! Start at `session`. `ending` gives the verdict of a run that broke a limit or crashed, `jury/` asks
//! checkers, interactors and validators, `suite_run` goes through the tests, and `grade/` gives the score.
//!
//! ```
//! use whorl_judge::{Case, Judge, Program, Rules, Verdict};
//! use whorl_runner::{Runner, Settings};
//!
//! let runner = Runner::new(Settings::default())?;
//! let judge = Judge::new(&runner, Rules::default(), 1);
//! let echo = Program::function("echo", |_, input| Ok(input.to_vec()));
//!
//! let judgement = judge.session().evaluate(&echo, &Case::new(b"1 2\n", Some(b"1\n2\n")))?;
//! assert_eq!(judgement.verdict, Verdict::PresentationError);
//! # Ok::<(), whorl_judge::Error>(())
//! ```

mod crash;
mod data;
mod effects;
mod ending;
mod endless;
mod error;
mod evidence;
mod forgiving;
mod generation;
mod grade;
mod group;
mod hints;
mod interaction;
mod judge;
mod judgement;
mod jury;
mod parallel;
mod passes;
mod probe;
mod program;
mod prompts;
mod rules;
mod sentence;
mod session;
mod slip;
mod suite;
mod suite_run;
mod values;
mod verdict;
mod warm;

pub use data::Data;
pub use error::{Error, Fault};
pub(crate) use evidence::Streams;
pub use evidence::{Evidence, Kept, Presentation};
pub use grade::Grade;
pub use group::{Aggregate, Group, Member, Policy, VerdictRule};
pub use judge::Judge;
pub use judgement::Award;
pub use judgement::{Cause, Judgement};
pub use jury::Validator;
pub use parallel::{Shard, ShardError, in_parallel};
pub use probe::{Probe, Tracers};
pub use program::Program;
pub use rules::{Case, Convention, Passes, Rules, ScoreFiles, Scorer, TestOptions};
pub use session::{REFERENCE_MEMORY_MIB, Session};
pub use slip::Slip;
pub use suite::{Suite, Test};
pub use suite_run::{Coverage, Outcome, Results};
pub use verdict::Verdict;
