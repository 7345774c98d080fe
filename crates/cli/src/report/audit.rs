//! What `audit` has found.

use std::borrow::Cow;

use serde_json::{Value, json};
use whorl_audit::{Dispute, Findings, Hole, MissedLimit, Overscored, Suspect};
use whorl_checker::{excerpt, printable};
use whorl_workflow::{Extension, JuryFlaw};

use super::evidence::{print_block, print_note, print_remark, print_start};
use super::guess::print_spec;
use super::{jury_flaws_json, print_jury_flaws};
use crate::terminal::{self, BAD, BOLD, CAUTION, DIM, GOOD, counted, paint, say};

const MAX_INPUTS_SHOWN: usize = 12;
const MAX_HOLES_OF_AN_INPUT: usize = 2;
const MAX_SURVIVORS_SHOWN: usize = 8;
const INPUT_LINES: usize = 6;
const MAX_JSON_INPUT_BYTES: usize = 64 << 10;

/// `added` is absent without `--fix`.
pub(crate) fn print_audit(
    heading: &str,
    findings: &Findings,
    added: Option<&[Extension]>,
) -> anyhow::Result<()> {
    say!("{}", paint(BOLD, heading));
    if let Some(spec) = &findings.guessed_spec {
        print_spec("There is no spec, so inputs follow this guess", spec)?;
    }

    print_jury_flaws(&findings.jury_flaws)?;
    for index in 0..findings.witnesses.len().min(MAX_INPUTS_SHOWN) {
        print_holes_at(index, findings)?;
    }
    let unshown = findings.holes.iter().filter(|hole| hole.witness >= MAX_INPUTS_SHOWN).count();
    if unshown > 0 {
        say!("\n… and {}; --json lists all", counted(unshown, "more hole"));
    }

    say!();
    print_survivors(&findings.not_told_apart)?;
    for Overscored { name, score, most, groups, .. } in &findings.overscored {
        let passes = format!("{name} scores {score}, not {most}, by passing {}", groups.join(", "));
        let label = paint(BAD, "too many points:");
        say!("{label} {}; audit the weak one with --group", printable(passes));
    }

    print_limits(&findings.missed_limits)?;
    if let Some(bytes) = findings.largest_valid_bytes {
        print_remark("all tests are small", &format!("a valid input has {bytes} bytes"))?;
    }

    for names in &findings.equal_tests {
        print_remark("equal tests", &printable(names.join(", ")))?;
    }

    for test in added.unwrap_or_default() {
        let mut purpose = format!("it {}", test.purpose);
        if !test.groups.is_empty() {
            purpose += &format!(" (in {})", test.groups.join(", "));
        }
        say!("{} {}: {}", paint(CAUTION, "added"), terminal::path(&test.path), printable(purpose));
    }

    findings.disputes.iter().try_for_each(print_dispute)?;
    print_count_of_mutants(findings)?;
    print_conclusion(findings, added)
}

fn print_holes_at(index: usize, findings: &Findings) -> anyhow::Result<()> {
    let holes = Vec::from_iter(findings.holes.iter().filter(|hole| hole.witness == index));
    say!();
    for Hole { suspect, verdict, .. } in holes.iter().take(MAX_HOLES_OF_AN_INPUT) {
        let label = paint(BAD, "hole:");
        let verdict = terminal::verdict(*verdict);
        match suspect {
            Suspect::Mutant(mutant) => {
                let line = mutant.mutation.line;
                let kind = mutant.mutation.kind.name();
                say!(
                    "{label} this slip on line {line} ({kind}) passes every test, and gets {verdict} below"
                );
                say!("  {} {}", paint(DIM, "was"), cut(&mutant.line_before, 6));
                say!("  {} {}", paint(DIM, "now"), cut(&mutant.line_after, 6));
            }
            Suspect::Cheap(cheap) => {
                say!(
                    "{label} {} passes {}, and gets {verdict} below",
                    describe(suspect),
                    printable(cheap.prize())
                );
            }
            Suspect::Submission(_) => {
                say!("{label} {} passes every test, and gets {verdict} below", describe(suspect))
            }
        }
    }

    if let Some(more @ 1..) = holes.len().checked_sub(MAX_HOLES_OF_AN_INPUT) {
        say!("  … and {}", counted(more, "more hole"));
    }

    let witness = &findings.witnesses[index];
    let label =
        if witness.rests_on_guess { "input, which only the guess calls valid" } else { "input" };
    print_start(label, &witness.input, INPUT_LINES)
}

fn print_dispute(dispute: &Dispute) -> anyhow::Result<()> {
    let Dispute { name, input, verdict, reason, .. } = dispute;
    say!(
        "{} {} gets {} on {}, so it or the answer is wrong",
        paint(BAD, "right solutions disagree:"),
        printable(name),
        terminal::verdict(*verdict),
        printable(dispute.place())
    );
    say!("  {}", cut(reason, 2));
    print_start("input", input, INPUT_LINES)
}

fn cut(line: &str, indent: usize) -> String {
    excerpt(line, 1, terminal::width() - indent).concat()
}

fn describe(suspect: &Suspect) -> String {
    match suspect {
        Suspect::Mutant(mutant) if mutant.line_after.len() <= "pass".len() => {
            cut(&format!("line {}: without {}", mutant.mutation.line, mutant.line_before), 2)
        }
        Suspect::Mutant(mutant) => {
            cut(&format!("line {}: {}", mutant.mutation.line, mutant.line_after), 2)
        }
        Suspect::Submission(name) => printable(name),
        Suspect::Cheap(cheap) => printable(cheap.to_string()),
    }
}

fn print_survivors(survivors: &[Suspect]) -> anyhow::Result<()> {
    let (mutants, submissions): (Vec<_>, Vec<_>) =
        survivors.iter().partition(|suspect| suspect.is_mutant());
    for submission in submissions {
        if let Suspect::Cheap(cheap) = submission {
            say!(
                "{} {} passes {}",
                paint(BAD, "hole:"),
                describe(submission),
                printable(cheap.prize())
            );
            print_note(
                "no input is known that may join those tests; a `spec`, and a `require` for the group, say which may",
            )?;
            continue;
        }
        let label = paint(BAD, "not rejected:");
        say!(
            "{label} {} passes every test and every input that was tried; give more --time",
            describe(submission)
        );
    }

    let mut lines =
        Vec::from_iter(mutants.iter().take(MAX_SURVIVORS_SHOWN).map(|mutant| describe(mutant)));
    if mutants.len() > MAX_SURVIVORS_SHOWN {
        lines.push(format!("… and {} more", mutants.len() - MAX_SURVIVORS_SHOWN));
    }
    print_block("no input told these mutants apart, so they may be right", &lines)
}

fn print_limits(missed: &[MissedLimit]) -> anyhow::Result<()> {
    for (is_reachable, label) in
        [(true, "no test has"), (false, "no test, nor any valid input that was tried, has")]
    {
        let of_kind = missed.iter().filter(|missed| missed.is_reachable == is_reachable);
        let bounds = Vec::from_iter(of_kind.map(|missed| missed.limit.to_string()));
        if !bounds.is_empty() {
            print_remark(label, &printable(bounds.join(", ")))?;
        }
    }
    Ok(())
}

fn print_count_of_mutants(findings: &Findings) -> anyhow::Result<()> {
    let Some(subject) = &findings.subject else {
        return print_note("no mutants were made, since no right solution is in C, C++ or Python");
    };

    let is_mutant = |suspect: &&Suspect| suspect.is_mutant();
    let holes = findings.holes.iter().map(|hole| &hole.suspect).filter(is_mutant).count();
    let counts = [
        (findings.not_told_apart.iter().filter(is_mutant).count(), "not told apart"),
        (findings.not_compiled, "not compiled"),
        (findings.not_tried, "not tried; --time allows more"),
    ];
    let mut text = format!("{} caught by the tests, {holes} not", findings.caught);
    for (count, what) in counts.into_iter().filter(|(count, _)| *count > 0) {
        text += &format!(", {count} {what}");
    }
    print_remark(&format!("mutants of {}", printable(subject)), &text)
}

fn print_conclusion(findings: &Findings, added: Option<&[Extension]>) -> anyhow::Result<()> {
    if findings.rests_on_guess() {
        print_note(
            "a guessed input never becomes a test; give the problem a `spec` or a validator",
        )?;
    }

    let is_cheap = |suspect: &&Suspect| matches!(suspect, Suspect::Cheap(_));
    let without_input = findings.not_told_apart.iter().filter(is_cheap).count();
    let mut line = match findings.holes.len() + without_input {
        0 => paint(GOOD, "no holes found"),
        count => paint(BAD, counted(count, "hole")),
    };
    line += &format!(" in {}", counted(findings.tests, "test"));
    if findings.not_tried > 0 {
        line += &format!(", with {} not tried", counted(findings.not_tried, "mutant"));
    }
    match (added, findings.proposals.len()) {
        (_, 0) => {}
        (Some(added), _) => line += &format!("; {} added", counted(added.len(), "test")),
        (None, count) => line += &format!("; --fix would add about {}", counted(count, "test")),
    }
    if !findings.disputes.is_empty() {
        let doubted = counted(findings.disputes.len(), "right solution");
        line += &format!("; {}", paint(BAD, format!("{doubted} in doubt")));
    }
    if let count @ 1.. = JuryFlaw::count_faults(&findings.jury_flaws) {
        line += &format!("; {}", paint(BAD, counted(count, "jury fault")));
    }
    terminal::print_line(&line)
}

pub(crate) fn audit_json(findings: &Findings, added: Option<&[Extension]>) -> Value {
    let hole = |hole: &Hole| {
        let mut document = suspect_json(&hole.suspect);
        let witness = &findings.witnesses[hole.witness];
        document["verdict"] = hole.verdict.code().into();
        document["reason"] = hole.reason.as_str().into();
        document["input"] = start_of(&witness.input).into();
        document["input_bytes"] = witness.input.len().into();
        document["rests_on_guess"] = witness.rests_on_guess.into();
        document
    };
    let limit = |MissedLimit { limit, is_reachable, .. }: &MissedLimit| json!({"name": limit.name, "is_length": limit.is_length, "is_upper": limit.is_upper, "value": limit.value, "is_reachable": is_reachable});
    let overscored = |overscored: &Overscored| json!({"submission": overscored.name, "score": overscored.score, "most": overscored.most, "groups": overscored.groups});
    let dispute = |dispute: &Dispute| json!({"submission": dispute.name, "test": dispute.test, "verdict": dispute.verdict.code(), "reason": dispute.reason, "input": start_of(&dispute.input), "input_bytes": dispute.input.len()});
    let test = |test: &Extension| json!({"path": test.path.to_string_lossy(), "purpose": test.purpose, "groups": test.groups});
    json!({
        "tests": findings.tests,
        "solution": findings.subject,
        "caught": findings.caught,
        "not_compiled": findings.not_compiled,
        "not_tried": findings.not_tried,
        "holes": Vec::from_iter(findings.holes.iter().map(hole)),
        "not_told_apart": Vec::from_iter(findings.not_told_apart.iter().map(suspect_json)),
        "too_many_points": Vec::from_iter(findings.overscored.iter().map(overscored)),
        "disagreements": Vec::from_iter(findings.disputes.iter().map(dispute)),
        "jury_flaws": jury_flaws_json(&findings.jury_flaws),
        "missed_bounds": Vec::from_iter(findings.missed_limits.iter().map(limit)),
        "largest_valid_bytes": findings.largest_valid_bytes,
        "equal_tests": findings.equal_tests,
        "guessed_spec": findings.guessed_spec,
        "added": Vec::from_iter(added.unwrap_or_default().iter().map(test)),
        "interrupted": findings.interrupted,
    })
}

fn start_of(input: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&input[..input.len().min(MAX_JSON_INPUT_BYTES)])
}

fn suspect_json(suspect: &Suspect) -> Value {
    match suspect {
        Suspect::Mutant(mutant) => json!({"submission": null, "mutant": {
            "line": mutant.mutation.line,
            "kind": mutant.mutation.kind.name(),
            "was": mutant.line_before,
            "now": mutant.line_after,
        }}),
        Suspect::Submission(name) => json!({"submission": name, "mutant": null}),
        Suspect::Cheap(cheap) => json!({"submission": cheap.to_string(), "mutant": null, "cheap": {
            "constant": cheap.constant.as_deref().map(start_of),
            "group": cheap.group,
        }}),
    }
}
