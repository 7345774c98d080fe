//! Programs that earn points without solving anything: a constant answer, and an echo of the input.

use std::collections::HashSet;
use std::sync::Arc;

use whorl_judge::{Case, Grade, Judge, Judgement, Program, Suite, Test};
use whorl_spec::Scale;

use crate::harness::{Harness, rejection_on, run_until_rejection};
use crate::pool::Pool;
use crate::{Cheap, Error, Findings, Hole, Suspect, Witness};

const MAX_CONSTANTS: usize = 40;
const MAX_CONSTANT_BYTES: u64 = 64 << 10;
const MAX_WORD_BYTES: u64 = 20;
const DRAWS: u64 = 60;
/// If it is right on so many different inputs of a group, it may well be right on all.
const ENOUGH_INPUTS: usize = 20;

/// The tests that are passed or failed together.
struct Stake<'s> {
    group: Option<String>,
    tests: Vec<&'s Test>,
}

/// What came of looking for an input that stops a cheap program.
enum Search {
    Stopped(Witness, Box<Judgement>),
    /// With the number of valid inputs that it passes.
    Passed(usize),
}

impl Findings {
    pub(crate) fn try_cheap_programs(
        &mut self,
        harness: &Harness,
        judge: &Judge,
        pool: &Pool,
        has_time: &dyn Fn() -> bool,
    ) -> Result<(), Error> {
        let has_effects = harness.tests.tests.iter().any(|test| test.options.has_effects());
        if judge.rules().needs_no_answers() || judge.rules().scorer.is_some() || has_effects {
            return Ok(());
        }

        let whole = harness.bench.suite()?;
        let is_by_groups =
            whole.scoring.is_some() && harness.bench.problem().chosen_group.is_none();
        let suite = if is_by_groups { whole } else { &harness.tests };
        let mut stakes = stakes(harness, suite);
        for constant in candidates(&stakes)? {
            let program = program_of(constant.clone());
            let Some(passed) = passed_groups(judge, &program, suite)? else { continue };
            let is_won = |stake: &mut Stake| {
                let is_passed = if is_by_groups {
                    stake.group.as_ref().is_some_and(|group| passed.groups.contains(group))
                } else {
                    passed.all
                };
                is_passed && (stake.tests.len() > 1 || constant.as_deref().is_none_or(is_guessable))
            };
            for Stake { group, .. } in Vec::from_iter(stakes.extract_if(.., is_won)) {
                let search = search(harness, judge, pool, &program, group.as_deref(), has_time)?;
                self.record(
                    Cheap { constant: constant.as_deref().map(<[u8]>::to_vec), group },
                    search,
                );
            }
        }
        Ok(())
    }

    fn record(&mut self, cheap: Cheap, search: Search) {
        match search {
            Search::Stopped(witness, judgement) => {
                self.holes.push(Hole {
                    suspect: Suspect::Cheap(cheap),
                    witness: self.witnesses.len(),
                    verdict: judgement.verdict,
                    reason: judgement.reason.unwrap_or_default(),
                });
                self.witnesses.push(witness);
            }
            Search::Passed(ENOUGH_INPUTS..) => {
                self.warn(format!(
                    "{cheap} passes {}, and every input that was tried",
                    cheap.prize()
                ));
            }
            Search::Passed(_) => self.not_told_apart.push(Suspect::Cheap(cheap)),
        }
    }
}

/// Samples are public, so points for them are a gift.
fn stakes<'s>(harness: &Harness, suite: &'s Suite) -> Vec<Stake<'s>> {
    let mut stakes = Vec::new();
    let mut pending = Vec::from_iter(&suite.scoring);
    while let Some(group) = pending.pop() {
        let inner = Vec::from_iter(group.subgroups());
        if inner.is_empty() {
            let tests = group.tests(false).into_iter().map(|index| &suite.tests[index]).collect();
            stakes.push(Stake { group: Some(group.name.clone()), tests });
        }
        pending.extend(inner.into_iter().rev());
    }
    if suite.scoring.is_none() {
        let group = harness.bench.problem().chosen_group.clone();
        stakes.push(Stake { group, tests: suite.tests.iter().collect() });
    }
    stakes.retain(|stake| !stake.tests.iter().all(|test| test.is_sample()));
    stakes
}

/// The first answer of each, and the short ones, which a checker may take on other tests too. `None`
/// stands for the echo.
fn candidates(stakes: &[Stake]) -> Result<Vec<Option<Arc<[u8]>>>, Error> {
    let mut constants = Vec::new();
    let first = stakes.iter().filter_map(|stake| stake.tests.first()?.answer.as_ref());
    let all = stakes.iter().flat_map(|stake| &stake.tests).filter_map(|test| test.answer.as_ref());
    let short = all.filter(|answer| answer.size() <= MAX_WORD_BYTES);
    let guessable = short.filter(|answer| answer.load().is_ok_and(|text| is_guessable(&text)));
    for answer in first.filter(|answer| answer.size() <= MAX_CONSTANT_BYTES).chain(guessable) {
        let constant = Some(answer.load()?.into());
        if constants.len() < MAX_CONSTANTS && !constants.contains(&constant) {
            constants.push(constant);
        }
    }
    constants.push(None);
    Ok(constants)
}

/// One test alone is passed by its own answer, which shows something only if anyone would try that.
fn is_guessable(constant: &[u8]) -> bool {
    let text = constant.trim_ascii();
    matches!(text, b"0" | b"1" | b"-1") || text.iter().all(u8::is_ascii_alphabetic)
}

fn program_of(constant: Option<Arc<[u8]>>) -> Program {
    Program::function("a cheap program", move |_, input| {
        Ok(constant.as_deref().unwrap_or(input).to_vec())
    })
}

struct Passed {
    all: bool,
    /// Those in which it earns all there is.
    groups: HashSet<String>,
}

/// `None` if the checker fails on its output, which the trial of the checker reports.
fn passed_groups(judge: &Judge, program: &Program, suite: &Suite) -> Result<Option<Passed>, Error> {
    let results = match run_until_rejection(judge, program, suite) {
        Err(error) if error.is_jurys() => return Ok(None),
        results => results?,
    };
    let full = results.grade.iter().flat_map(Grade::full_subtasks);
    let groups = full.map(|grade| grade.name.clone()).collect();
    Ok(Some(Passed { all: results.first_rejected.is_none(), groups }))
}

fn search(
    harness: &Harness,
    judge: &Judge,
    pool: &Pool,
    program: &Program,
    group: Option<&str>,
    has_time: &dyn Fn() -> bool,
) -> Result<Search, Error> {
    let rulebook = harness.bench.rulebook();
    let Some(model) = rulebook.model_within(group)? else { return Ok(Search::Passed(0)) };
    let groups = Vec::from_iter(group.map(str::to_owned));
    let spec = harness.bench.problem().spec_within(&groups).ok().flatten();
    let drawn = (0..DRAWS).filter_map(|draw| {
        let scale = Scale::Within { size: 2 + draw, magnitude: u64::MAX };
        spec.as_ref()?.draw_briefly(harness.seed.wrapping_add(draw), scale)
    });
    let of_pool = pool.small.iter().map(|witness| witness.input.clone());

    let mut tried = HashSet::new();
    let mut passed = 0;
    for input in drawn.chain(of_pool) {
        if passed >= DRAWS as usize || (!tried.is_empty() && !has_time()) {
            break;
        }
        if !tried.insert(blake3::hash(&input)) {
            continue;
        }
        let Ok(answer) = harness.answer_if_valid(&input, &model.options)? else { continue };
        let case = Case::new(&input, Some(&answer)).with_options(&model.options);
        if let Some(judgement) = rejection_on(judge, program, &case)? {
            let witness = Witness::new(input, answer, harness.rests_on_guess()?);
            return Ok(Search::Stopped(witness, judgement.into()));
        }
        passed += 1;
    }
    // A spec may allow only a few inputs.
    let is_exhausted = spec.is_some() && passed > 0 && has_time();
    Ok(Search::Passed(if is_exhausted { passed.max(ENOUGH_INPUTS) } else { passed }))
}
