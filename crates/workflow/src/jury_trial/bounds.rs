//! Giving the input validators inputs just past the bounds of the spec or of the statement.

use whorl_infer::Statement;
use whorl_judge::Test;
use whorl_package::{Error, Problem, files};
use whorl_spec::{Limit, Spec};

use super::validator::Gate;
use super::{JuryFlaw, small_tests, spread};
use crate::examples::guess_from_inputs;

/// An input past a greater size takes too long to make.
const MAX_SIZE: f64 = 2e6;
const SEEDS: u64 = 2;

/// What came of the inputs past one bound.
enum Outcome {
    NoInput,
    Rejected,
    Accepted(Vec<u8>),
}

/// Where it can be read, and there is no spec to go by.
pub(super) fn statement_of(problem: &Problem) -> Result<Option<String>, Error> {
    if problem.spec.is_some() || problem.jury.validators.is_empty() {
        return Ok(None);
    }
    let is_text = |path: &std::path::PathBuf| !files::has_extension(path, "pdf");
    let path = problem.statement_files()?.into_iter().find(is_text);
    Ok(path.and_then(|path| files::read_text(&path).ok()))
}

pub(super) fn try_past_bounds(
    gate: &mut Gate,
    spec: Option<&Spec>,
    statement: Option<&str>,
) -> Result<Vec<JuryFlaw>, Error> {
    match (spec, statement.map(Statement::read)) {
        (Some(spec), _) => against_spec(gate, spec),
        (None, Some(Ok(statement))) if statement.has_bounds() => {
            against_statement(gate, &statement)
        }
        _ => Ok(Vec::new()),
    }
}

fn against_spec(gate: &mut Gate, spec: &Spec) -> Result<Vec<JuryFlaw>, Error> {
    let outcomes = outcomes(gate, spec, spec.limits())?;
    // One that checks no bound may be meant only for what the spec cannot say.
    let checks_bounds = outcomes.iter().any(|(_, outcome)| matches!(outcome, Outcome::Rejected));
    let is_fault = checks_bounds || !gate.has_spec_beside;
    Ok(flaws(gate, &outcomes, "the spec", is_fault))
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
    let mut outcomes = outcomes(gate, spec, guess.stated_limits())?;
    outcomes.retain(|(_, outcome)| matches!(outcome, Outcome::Accepted(_)));
    if outcomes.is_empty() {
        return Ok(Vec::new());
    }

    // A bound that a test breaks was misread, or is only a subtask's.
    let Some((whole, None)) = guess_from(&gate.tests) else { return Ok(Vec::new()) };
    let confirmed =
        Vec::from_iter(whole.stated_limits().into_iter().map(|limit| limit.to_string()));
    outcomes.retain(|(limit, outcome)| {
        confirmed.contains(&limit.to_string())
            && matches!(outcome, Outcome::Accepted(input) if !whole.takes(input))
    });
    Ok(flaws(gate, &outcomes, "the statement", false))
}

fn outcomes(
    gate: &mut Gate,
    spec: &Spec,
    limits: Vec<Limit>,
) -> Result<Vec<(Limit, Outcome)>, Error> {
    // The last test is of the widest subtask, as a rule.
    let options = &gate.tests[gate.tests.len() - 1].options;
    let mut try_limit = |limit: &Limit| {
        let value = limit.value.as_ref().and_then(|value| value.parse::<f64>().ok());
        if (limit.is_size || limit.is_length) && value.is_some_and(|size| size > MAX_SIZE) {
            return Ok(Outcome::NoInput);
        }
        let Some(input) = (1..=SEEDS).find_map(|seed| spec.draw_past(limit, seed)) else {
            return Ok(Outcome::NoInput);
        };
        tracing::debug!(%limit, bytes = input.len(), "an input past a bound");
        Ok(if gate.accepts(&input, options)? {
            Outcome::Accepted(input)
        } else {
            Outcome::Rejected
        })
    };
    limits.into_iter().map(|limit| try_limit(&limit).map(|outcome| (limit, outcome))).collect()
}

fn flaws(
    gate: &Gate,
    outcomes: &[(Limit, Outcome)],
    witness: &str,
    is_fault: bool,
) -> Vec<JuryFlaw> {
    let flaw = |(limit, outcome): &(Limit, Outcome)| {
        let Outcome::Accepted(input) = outcome else { return None };
        let side = if limit.is_upper { "above" } else { "below" };
        let name =
            if limit.is_length { format!("len({})", limit.name) } else { limit.name.clone() };
        let given = format!("{name} just {side} its range in {witness} ({})", limit.rule);
        Some(JuryFlaw::accepting(&gate.name, &given, None, input, is_fault))
    };
    outcomes.iter().filter_map(flaw).collect()
}
