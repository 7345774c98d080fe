//! Workflows: what is done with a problem once it is read.
//!
//! Each layer uses only those before it: `builder`, `rulebook`, `producer`, `choice`, `suite`,
//! `examples`, `time_limit`, `workbench`, and then the workflows, such as `batch`, `groundwork`, `verify` and `golden`.

mod addition;
mod batch;
mod builder;
mod choice;
mod class;
mod dependencies;
mod examples;
mod export;
mod extension;
mod found;
mod golden;
mod groundwork;
mod handed_in;
mod manifest;
mod margins;
mod models;
mod pending;
mod producer;
mod reception;
mod rulebook;
mod scaffold;
mod solutions;
mod suite;
mod surroundings;
mod time_limit;
mod validator_tests;
mod validators;
mod verify;
mod workbench;

pub use addition::AddedTest;
pub use batch::{Batch, Entry, Judged, Step};
pub use builder::Generator;
pub use class::{Class, Handin, Intake, Student, Work};
pub use dependencies::Dependencies;
pub use examples::guess_from_inputs;
pub use export::{Export, ExportFormat};
pub use extension::{Extension, NewTest};
pub use found::{SavedCase, save_case, save_jury_input, save_question, save_slow_input};
pub use golden::{Change, ChangeKind, Regenerating, Regeneration};
pub use margins::{LimitAdvice, Peak};
pub use models::Model;
pub use producer::GOLDEN_PATIENCE;
pub use reception::{Arrival, Received};
pub use rulebook::Rulebook;
pub use scaffold::Scaffold;
pub use solutions::WrongSubmission;
pub use validators::Validators;
pub use verify::{Checked, Verification, Verifying};
pub use workbench::Workbench;

use crate::Error;

impl Workbench<'_> {
    /// Judges the entries in order, and hands each result to `done` with its index.
    pub fn judge_all<E: From<Error>>(
        &self,
        entries: &[Entry],
        batch: Batch,
        progress: &(dyn Fn(Step) + Sync),
        done: impl FnMut(usize, Judged) -> Result<(), E>,
    ) -> Result<(), E> {
        batch::judge_all(self, self.suite()?, entries, batch, progress, done)
    }

    /// Validates every input, and judges every submission against its folder or tag.
    ///
    /// Unless [`Verifying::all`] is set, a submission stops at its first TLE, and under scoring each group stops
    /// at its first rejection.
    pub fn verify(
        &self,
        verifying: Verifying,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Verification, Error> {
        verify::verify(self, verifying, progress)
    }

    /// Makes and validates every input, answers it with the reference, checks the answer, and does
    /// it all again to see that nothing is left to chance. With [`Regenerating::write`], the files are then replaced.
    pub fn golden(
        &self,
        regenerating: Regenerating,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Regeneration, Error> {
        golden::regenerate(self, regenerating, progress)
    }
}
