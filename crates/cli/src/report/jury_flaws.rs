//! What the jury's own programs do wrong.

use serde_json::{Value, json};
use whorl_checker::{excerpt, printable};
use whorl_workflow::JuryFlaw;

use super::evidence::{print_remark, print_start};
use crate::terminal::{self, BAD, paint, say};

const TEXT_LINES: usize = 8;
/// One slip in a program often shows in many ways.
const MAX_TEXTS_SHOWN: usize = 2;

pub(crate) fn print_jury_flaws(flaws: &[JuryFlaw]) -> anyhow::Result<()> {
    let mut programs = Vec::from_iter(flaws.iter().map(|flaw| &flaw.program));
    programs.dedup();
    for program in programs {
        let own = flaws.iter().filter(|flaw| flaw.program == *program);
        let (faults, doubts): (Vec<_>, Vec<_>) = own.partition(|flaw| flaw.is_fault);
        for (index, flaw) in faults.iter().enumerate() {
            say!("{} {}", paint(BAD, "jury fault:"), printable(flaw.summary()));
            if index < MAX_TEXTS_SHOWN {
                print_details(flaw)?;
            }
        }

        // Once a fault is mended, these may well be gone too.
        if faults.is_empty() {
            print_doubts(program, &doubts)?;
        }
    }
    Ok(())
}

fn print_doubts(program: &str, doubts: &[&JuryFlaw]) -> anyhow::Result<()> {
    for (has_failed, verb) in [(false, "accepts"), (true, "fails on")] {
        let alike = doubts.iter().filter(|flaw| flaw.failure.is_some() == has_failed);
        let given = Vec::from_iter(alike.map(|flaw| flaw.given.as_str())).join("; ");
        if !given.is_empty() {
            print_remark("worth a look", &printable(format!("{program} {verb} {given}")))?;
        }
    }
    Ok(())
}

fn print_details(flaw: &JuryFlaw) -> anyhow::Result<()> {
    if let Some(failure) = &flaw.failure {
        say!("  {}", excerpt(failure, 2, terminal::width() - 2).join("\n  "));
    }
    if flaw.text.is_empty() {
        return Ok(());
    }
    let label =
        flaw.test.as_ref().map_or("it got".to_owned(), |test| format!("for test {test}, it got"));
    print_start(&printable(label), &flaw.text, TEXT_LINES)
}

pub(crate) fn jury_flaws_json(flaws: &[JuryFlaw]) -> Value {
    let document = |flaw: &JuryFlaw| {
        json!({
            "program": flaw.program,
            "given": flaw.given,
            "failure": flaw.failure,
            "test": flaw.test,
            "text": String::from_utf8_lossy(&flaw.text),
            "is_fault": flaw.is_fault,
        })
    };
    flaws.iter().map(document).collect()
}
