//! Giving a checker or an interactor outputs that are wrong.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use whorl_judge::{Award, Case, Data, Judge, Passes, Test};
use whorl_package::Error;
use whorl_runner::Speaker;
use whorl_spec::Dice;

use super::spoiling::{
    self, EMPTY_OUTPUT, Gravity, MORE_OUTPUT, NONSENSE, OF_OUTPUTS, WORD_IN_OUTPUT,
};
use super::{JuryFlaw, small_tests, spread};
use crate::builder::once;
use crate::producer::GOLDEN_PATIENCE;
use crate::workbench::Workbench;

/// Of an answer such as `IMPOSSIBLE`.
const MAX_WORD_BYTES: u64 = 20;
const MOST_RANDOM_CHANGES: u64 = 2000;

struct Trial<'w, 'a> {
    bench: &'w Workbench<'a>,
    judge: &'w Judge<'a>,
    /// Such as `the checker check.cpp`.
    program: String,
    tests: Vec<(&'w Test, OnceLock<Option<Sound>>)>,
}

/// A test with an output that the jury's programs accept.
struct Sound {
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
    /// Absent for an interactor that does not take the same words twice.
    output: Option<Vec<u8>>,
    award: Option<Award>,
}

enum Reaction {
    /// Also a lower score.
    Rejects,
    Accepts,
    Fails(JuryFlaw),
}

pub(super) fn try_common_slips(bench: &Workbench) -> Result<Vec<JuryFlaw>, Error> {
    Trial::new(bench, spread)?.map_or(Ok(Vec::new()), |trial| trial.common_slips())
}

impl Workbench<'_> {
    /// Tries what `verify` does, and then small changes of right outputs for as long as there is time.
    pub fn search_checker(
        &self,
        seed: u64,
        has_time: &dyn Fn() -> bool,
    ) -> Result<Vec<JuryFlaw>, Error> {
        let mut flaws = try_common_slips(self)?;
        let Some(trial) = Trial::new(self, <[_]>::to_vec)? else { return Ok(flaws) };
        for round in (0..MOST_RANDOM_CHANGES).take_while(|_| has_time()) {
            let Some(flaw) = trial.random_change(&mut Dice::new(seed, round))? else { continue };
            let is_alike = |known: &JuryFlaw| match &flaw.failure {
                Some(_) => known.failure.is_some(),
                None => known.given == flaw.given,
            };
            if !flaws.iter().any(is_alike) {
                flaws.push(flaw);
            }
        }
        Ok(flaws)
    }
}

impl<'w, 'a> Trial<'w, 'a> {
    /// `None` where there is nothing to try, or one output is not all that is judged.
    fn new(
        bench: &'w Workbench<'a>,
        choose: fn(&[&'w Test]) -> Vec<&'w Test>,
    ) -> Result<Option<Self>, Error> {
        let judge = bench.rulebook().untimed_judge()?;
        let rules = judge.rules();
        let Some(program) = rules.interactor.iter().chain(&rules.checkers).next() else {
            return Ok(None);
        };
        if rules.passes != Passes::One || bench.own_tests()?.is_empty() {
            return Ok(None);
        }

        // A checker is soon done with an answer such as `-1`, so a longer one comes first.
        let mut small = small_tests(bench.own_tests()?);
        let is_rich = |test: &&Test| {
            let answer = test.answer.as_ref().and_then(|answer| answer.load().ok());
            answer.is_some_and(|answer| answer.trim_ascii().iter().any(u8::is_ascii_whitespace))
        };
        let first_rich = small.iter().position(is_rich).unwrap_or(0);
        small[..=first_rich].rotate_right(1);
        let tests = choose(&small).into_iter().map(|test| (test, OnceLock::new())).collect();
        Ok(Some(Self { bench, judge, program: program.name().to_owned(), tests }))
    }

    fn common_slips(&self) -> Result<Vec<JuryFlaw>, Error> {
        // Made now, and not by each of the threads.
        self.sound(0)?;
        let mut flaws = Vec::<JuryFlaw>::new();
        for spoilings in OF_OUTPUTS.chunks(self.bench.builder().jobs) {
            let started = Instant::now();
            let found = self
                .bench
                .builder()
                .in_parallel(spoilings, |one| self.spoilt(one.name, one.gravity, &one.apply));
            flaws.extend(found.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
            // A program that has hung would do so again and again.
            if started.elapsed() >= self.judge.rules().checker_time && !flaws.is_empty() {
                return Ok(flaws);
            }
        }
        // An interactor may stop listening once it has the answer.
        let is_interactive = self.judge.rules().interactor.is_some();
        flaws.retain(|flaw| !is_interactive || flaw.given != MORE_OUTPUT || flaw.failure.is_some());
        flaws.extend(self.others_answers()?);
        flaws.extend(self.denial()?);
        Ok(flaws)
    }

    fn spoilt(
        &self,
        given: &str,
        gravity: Gravity,
        spoil: &dyn Fn(&[u8]) -> Option<Vec<u8>>,
    ) -> Result<Option<JuryFlaw>, Error> {
        let mut first_accepted = None;
        for index in 0..self.tests.len() {
            let Some(sound) = self.sound(index)? else { continue };
            let right = sound.output.as_deref();
            let Some(output) = spoil(right.unwrap_or_default()) else { continue };
            if right.is_some_and(|right| right.trim_ascii() == output.trim_ascii()) {
                continue;
            }
            match self.ask(index, sound, given, &output)? {
                Reaction::Fails(flaw) => return Ok(Some(flaw)),
                Reaction::Accepts if gravity != Gravity::Harmless => {
                    first_accepted.get_or_insert((index, output));
                }
                _ => return Ok(None),
            }
        }
        let is_fault = gravity == Gravity::Fault;
        Ok(first_accepted.map(|(index, output)| self.flaw(index, given, &output, is_fault)))
    }

    /// Some test's answer of one word, such as `NO`, in place of answers that show a way.
    fn denial(&self) -> Result<Option<JuryFlaw>, Error> {
        let answers = self.bench.own_tests()?.iter().filter_map(|test| test.answer.as_ref());
        let mut short =
            answers.filter(|answer| answer.size() <= MAX_WORD_BYTES).flat_map(Data::load);
        let is_denial = |answer: &Vec<u8>| {
            let word = answer.trim_ascii();
            word == b"-1" || (!word.is_empty() && word.iter().all(u8::is_ascii_alphabetic))
        };
        let Some(denial) = short.find(is_denial) else { return Ok(None) };
        let shows_way = |right: &[u8]| {
            spoiling::tokens(right).len() > 1 && !spoiling::numbers(right).is_empty()
        };
        let given = format!(
            "`{}` where the answer is longer",
            String::from_utf8_lossy(denial.trim_ascii())
        );
        self.spoilt(&given, Gravity::Fault, &|right| shows_way(right).then(|| denial.clone()))
    }

    /// Each test gets the answer of the next, since a larger one's may well do for a smaller. Where
    /// nearly any output is right, they all fit one another, so this is never a fault.
    fn others_answers(&self) -> Result<Option<JuryFlaw>, Error> {
        let given = "the answer to another test";
        let mut accepted = Vec::new();
        for index in 0..self.tests.len() {
            let other = self.sound((index + 1) % self.tests.len())?;
            let Some((sound, other)) = self.sound(index)?.zip(other) else { continue };
            let Some(output) = other.output.as_ref().filter(|_| other.output != sound.output)
            else {
                continue;
            };
            match self.ask(index, sound, given, output)? {
                Reaction::Fails(flaw) => return Ok(Some(flaw)),
                Reaction::Accepts => accepted.push((index, output)),
                Reaction::Rejects => return Ok(None),
            }
        }
        Ok(accepted.first().map(|(index, output)| self.flaw(*index, given, output, false)))
    }

    /// A number that is changed may be right too, but hardly nonsense in its place.
    fn random_change(&self, dice: &mut Dice) -> Result<Option<JuryFlaw>, Error> {
        let index = dice.below(self.tests.len());
        let Some(sound) = self.sound(index)? else { return Ok(None) };
        let right = sound.output.as_deref().unwrap_or_default();
        let numbers = spoiling::numbers(right);
        let change = if !numbers.is_empty() && dice.chance(25) {
            let place = &numbers[dice.below(numbers.len())];
            Some((WORD_IN_OUTPUT, spoiling::replaced(right, place, NONSENSE)))
        } else {
            spoiling::at_random(right, dice)
        };
        let Some((given, output)) = change else { return Ok(None) };
        Ok(match self.ask(index, sound, given, &output)? {
            Reaction::Fails(flaw) => Some(flaw),
            Reaction::Accepts if given == WORD_IN_OUTPUT => {
                Some(self.flaw(index, given, &output, false))
            }
            _ => None,
        })
    }

    fn ask(
        &self,
        index: usize,
        sound: &Sound,
        given: &str,
        output: &[u8],
    ) -> Result<Reaction, Error> {
        match self.judge.ask_jury(&self.case(index, sound), output) {
            Ok(judgement) if judgement.verdict.is_accepted() && judgement.award == sound.award => {
                Ok(Reaction::Accepts)
            }
            Ok(_) => Ok(Reaction::Rejects),
            Err(whorl_judge::Error::Jury(fault)) => Ok(Reaction::Fails(JuryFlaw {
                failure: Some(match fault.errors.last() {
                    Some(last) if !fault.reason.contains(last.trim()) => {
                        format!("{}\n{last}", fault.reason)
                    }
                    _ => fault.reason,
                }),
                program: fault.program,
                ..self.flaw(index, given, output, true)
            })),
            Err(error) => Err(error.into()),
        }
    }

    fn flaw(&self, index: usize, given: &str, output: &[u8], is_fault: bool) -> JuryFlaw {
        // A grader writes the output, so a solution can only keep it from that.
        let can_happen = self.bench.problem().jury.graders.is_empty() || given == EMPTY_OUTPUT;
        JuryFlaw::accepting(
            &self.program,
            given,
            Some(self.tests[index].0),
            output,
            is_fault && can_happen,
        )
    }

    fn case<'c>(&'c self, index: usize, sound: &'c Sound) -> Case<'c> {
        Case::new(&sound.input, sound.answer.as_deref()).with_options(&self.tests[index].0.options)
    }

    /// `None` if no right output is known. What is wrong then shows when the solutions are judged.
    fn sound(&self, index: usize) -> Result<Option<&Sound>, Error> {
        let (test, cell) = &self.tests[index];
        let make = || {
            let answer = test.answer.as_ref().map(Data::load).transpose()?;
            let mut sound = Sound { input: test.input.load()?, answer, output: None, award: None };
            let is_interactive = self.judge.rules().interactor.is_some();
            if !is_interactive && self.take_if_right(index, sound.answer.clone(), &mut sound)? {
                return Ok(Some(sound));
            }
            // The answer file need not be an output.
            let said = self.said_by_reference(&self.case(index, &sound))?;
            let is_known = self.take_if_right(index, said, &mut sound)?;
            Ok((is_known || is_interactive).then_some(sound))
        };
        Ok(once(cell, make)?.as_ref())
    }

    fn take_if_right(
        &self,
        index: usize,
        output: Option<Vec<u8>>,
        sound: &mut Sound,
    ) -> Result<bool, Error> {
        let Some(text) = &output else { return Ok(false) };
        match self.judge.ask_jury(&self.case(index, sound), text) {
            Ok(judgement) if judgement.verdict.is_accepted() => {
                sound.output = output;
                sound.award = judgement.award;
                Ok(true)
            }
            Ok(_) | Err(whorl_judge::Error::Jury(_)) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    /// Its output, or its side of the conversation.
    fn said_by_reference(&self, case: &Case) -> Result<Option<Vec<u8>>, Error> {
        let reference = self.bench.rulebook().reference();
        let reference = reference
            .or_else(|error| if error.is_unbuildable() { Ok(None) } else { Err(error) })?;
        let Some(reference) = reference else { return Ok(None) };

        let said = Mutex::new(Vec::new());
        let listener = |speaker: Speaker, words: &[u8]| {
            if speaker == Speaker::Solution {
                said.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(words);
            }
        };
        let mut case = *case;
        case.listener = &listener;
        case.time_limit = Some(GOLDEN_PATIENCE);
        let output = match self.judge.session().answer(reference, &case) {
            Err(whorl_judge::Error::Jury(_)) => return Ok(None),
            output => output?,
        };
        let said = said.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Some(if self.judge.rules().interactor.is_some() { said } else { output }))
    }
}
