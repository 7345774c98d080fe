//! How strong a problem's tests are: the small slips in a right solution that they let pass, the
//! bounds that they never reach, and a few more tests that would mend both.
//!
//! Start at [`audit()`]. `mutation/` makes the slips, `hunt` looks for inputs that tell them from the
//! right solution, and `proposals` chooses the new tests. `harness` runs programs for all of them.
//!
//! ```
//! use whorl_audit::{Syntax, mutations};
//!
//! let source = "print(max(a, 0))\n";
//! let mutants: Vec<_> = mutations(source, Syntax::Python, "").iter().map(|one| one.apply(source)).collect();
//! assert!(mutants.contains(&"print(min(a, 0))\n".to_owned()));
//! ```

mod audit;
mod cheap;
mod disputes;
mod enlargement;
mod findings;
mod harness;
mod hunt;
mod limits;
mod mutants;
mod mutation;
mod pool;
mod proposals;
mod selection;
mod subject;
mod turns;

pub use audit::{Auditing, Progress, audit};
pub(crate) use findings::Witness;
pub use findings::{Cheap, Dispute, Findings, Hole, MissedLimit, Mutant, Overscored, Suspect};
pub use mutation::{Kind, Mutation, Syntax, mutations};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Package(#[from] whorl_package::Error),
    #[error(transparent)]
    Judge(#[from] whorl_judge::Error),
    #[error(transparent)]
    Search(#[from] whorl_fuzzer::Error),
    #[error("a mutant could not be written: {0}")]
    Scratch(#[from] std::io::Error),
    #[error(
        "{name} gets {verdict} on test {test}, so its mutants would show nothing; `whorl verify` says more"
    )]
    NotAccepted { name: String, verdict: whorl_judge::Verdict, test: String },
    #[error("{0} cannot be mutated: it must be C, C++ or Python, in UTF-8 and of at most 256 KiB")]
    NotMutable(String),
}
