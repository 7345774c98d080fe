//! Giving the input validators inputs just past the bounds of the spec or of the statement.

use whorl_infer::Statement;
use whorl_judge::Test;
use whorl_package::{Error, Problem, files};
use whorl_spec::{Limit, Spec};

use super::validator::Gate;
use super::{JuryFlaw, small_tests, spread};
use crate::examples::guess_from_inputs;

const SEEDS: u64 = 2;

/// A bound, with an input past it that the validators accept.
type Leak = (Limit, Vec<u8>);

/// Where it can be read, and there is no spec to go by.
pub(super) fn statement_of(problem: &Problem) -> Result<Option<String>, Error> {
    if problem.spec.is_some() || problem.jury.validators.is_empty() {
        return Ok(None);
    }
    let is_text = |path: &std::path::PathBuf| !files::has_extension(path, "pdf");
    let path = problem.statement_files()?.into_iter().find(is_text);
    let text = path.and_then(|path| files::read_text(&path).ok());
    // Library Checker's is a template, whose headings and bounds are yet to be filled in.
    Ok(text.filter(|text| !text.contains("@{keyword.")))
}

pub(super) fn try_past_bounds(
    gate: &mut Gate,
    spec: Option<&Spec>,
    statement: Option<&str>,
) -> Result<Vec<JuryFlaw>, Error> {
    match (spec, statement.map(Statement::read)) {
        (Some(spec), _) => {
            let leaks = leaks(gate, spec, spec.limits())?;
            Ok(flaws(gate, &leaks, "the spec", !gate.has_spec_beside))
        }
        (None, Some(Ok(statement))) if statement.has_bounds() => {
            against_statement(gate, &statement)
        }
        _ => Ok(Vec::new()),
    }
}

/// The statement is read by rules that can err, so what it shows is never a fault.
fn against_statement(gate: &mut Gate, statement: &Statement) -> Result<Vec<JuryFlaw>, Error> {
    let guess_from = |tests: &[&Test]| {
        let inputs = tests.iter().map(|test| (test.name.clone(), test.input.clone())).collect();
        guess_from_inputs(inputs, Some(statement.clone())).ok()
    };
    let small = small_tests(gate.tests.iter().copied());
    let Some((guess, _)) = guess_from(&spread(&small[..small.len().div_ceil(2)])) else {
        return Ok(Vec::new());
    };
    let Ok(spec) = guess.spec() else { return Ok(Vec::new()) };
    tracing::debug!(spec = spec.text, "read from the statement");
    let mut leaks = leaks(gate, spec, guess.stated_limits())?;
    if leaks.is_empty() {
        return Ok(Vec::new());
    }

    // A bound that a test breaks was misread, or is only a subtask's.
    let Some((whole, None)) = guess_from(&gate.tests) else { return Ok(Vec::new()) };
    let confirmed =
        Vec::from_iter(whole.stated_limits().into_iter().map(|limit| limit.to_string()));
    leaks.retain(|(limit, input)| confirmed.contains(&limit.to_string()) && !whole.takes(input));
    Ok(flaws(gate, &leaks, "the statement", false))
}

fn leaks(gate: &mut Gate, spec: &Spec, limits: Vec<Limit>) -> Result<Vec<Leak>, Error> {
    // The last test is of the widest subtask, as a rule.
    let options = &gate.tests[gate.tests.len() - 1].options;
    let mut leaks = Vec::new();
    for limit in limits {
        let Some(input) = (1..=SEEDS).find_map(|seed| spec.draw_past(&limit, seed)) else {
            continue;
        };
        tracing::debug!(%limit, bytes = input.len(), "an input past a bound");
        if gate.accepts(&input, options)? {
            leaks.push((limit, input));
        }
    }
    Ok(leaks)
}

fn flaws(gate: &Gate, leaks: &[Leak], witness: &str, is_fault: bool) -> Vec<JuryFlaw> {
    let flaw = |(limit, input): &Leak| {
        let side = if limit.is_upper { "above" } else { "below" };
        let name =
            if limit.is_length { format!("len({})", limit.name) } else { limit.name.clone() };
        let given = format!("{name} just {side} its range in {witness} ({})", limit.rule);
        JuryFlaw::accepting(&gate.name, &given, None, input, is_fault)
    };
    leaks.iter().map(flaw).collect()
}
