//! Trying a program on the tests, on single inputs and in a search, all by the problem's rulebook.

use std::time::Duration;

use whorl_fuzzer::{Budget, Failure, Inputs, Summary, Tester};
use whorl_infer::{Example, Guess};
use whorl_judge::{
    Case, Coverage, Judge, Judgement, Program, Results, Shard, Suite, Test, TestOptions, Verdict,
};
use whorl_runner::Source;
use whorl_spec::Spec;
use whorl_workflow::Workbench;

use crate::{Error, Witness};

/// A mutant counts as caught once it takes this many times as long as the subject, and a moment.
const SLOWDOWN: u32 = 10;
const MOMENT: Duration = Duration::from_millis(200);
const SHRINKING_TIME: Duration = Duration::from_millis(1500);
const REFERENCE_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Search {
    WithFeedback,
    ForSlowInput,
}

pub(crate) struct Harness<'w, 'a> {
    pub bench: &'w Workbench<'a>,
    /// Without their scores, the smallest first.
    pub tests: Suite,
    /// Present where there is no spec.
    pub guess: Option<Guess>,
    /// The solution that every new input must suit, besides the reference.
    pub subject: Option<&'w Program>,
    pub seed: u64,
    pub options: TestOptions,
    samples: Vec<Example>,
}

impl<'w, 'a> Harness<'w, 'a> {
    pub(crate) fn new(
        bench: &'w Workbench<'a>,
        subject: Option<&'w Program>,
        seed: u64,
    ) -> Result<Self, Error> {
        let rulebook = bench.rulebook();
        let options = rulebook.model(None)?.options;
        let mut tests = Suite { tests: bench.own_tests()?.to_vec(), ..Suite::default() };
        tests.tests.retain(|test| bench.is_in_chosen_group(test));
        tests.tests.sort_by_cached_key(|test| test.input.size());

        let guess = match (rulebook.spec(), rulebook.makes_inputs()) {
            (Some(_), _) => None,
            (None, true) => Some(rulebook.first_guess(None)?),
            (None, false) => Some(rulebook.guess(None, None)?),
        };
        let samples = if guess.is_none() { rulebook.samples()? } else { Vec::new() };
        Ok(Self { bench, tests, guess, subject, seed, options, samples })
    }

    /// A judge for one of several programs that are tried side by side.
    pub(crate) fn lone_judge(&self) -> Result<Judge<'a>, Error> {
        let judge = self.bench.judge()?;
        Ok(Judge::new(judge.runner(), judge.rules().clone(), 1).presenting(judge.presentation()))
    }

    /// The problem's, or a guess that the validators have shaped.
    pub(crate) fn spec(&self) -> Result<Option<&Spec>, Error> {
        let rulebook = self.bench.rulebook();
        if rulebook.makes_inputs() || rulebook.validators()?.is_empty() {
            return Ok(rulebook.spec());
        }
        Ok(self.guess.as_ref().and_then(|guess| guess.spec().ok()))
    }

    /// Whether nothing but a guess can say that a new input is valid.
    pub(crate) fn rests_on_guess(&self) -> Result<bool, Error> {
        let rulebook = self.bench.rulebook();
        Ok(!rulebook.makes_inputs() && rulebook.validators()?.is_empty())
    }

    /// The inner error is a warning.
    pub(crate) fn build(
        &self,
        name: &str,
        source: &Source,
    ) -> Result<Result<Program, String>, Error> {
        match self.bench.build("submission", source) {
            Err(error) if error.is_missing_language() => {
                Ok(Err(format!("{name} is left out, since its language cannot be run here")))
            }
            Err(error) if error.compiler_messages().is_some() => {
                Ok(Err(format!("{name} is left out, since it does not compile")))
            }
            program => Ok(Ok(program?)),
        }
    }

    pub(crate) fn case<'c>(&'c self, input: &'c [u8], answer: &'c [u8]) -> Case<'c> {
        Case::new(input, Some(answer)).with_options(&self.options)
    }

    pub(crate) fn right_solution(&self) -> Result<&Program, Error> {
        Ok(self.subject.map_or_else(|| self.bench.rulebook().required_reference(), Ok)?)
    }

    /// The tests with limits that spare the wait for a mutant that never ends.
    pub(crate) fn tests_for_mutants(&self, name: &str, subject: &Program) -> Result<Suite, Error> {
        let judge = self.bench.judge()?;
        let results = run_until_rejection(judge, subject, &self.tests)?;
        if let Some(index) = results.first_rejected {
            let test = self.tests.tests[index].name.clone();
            let verdict = results.verdict();
            return Err(Error::NotAccepted { name: name.to_owned(), verdict, test });
        }

        let mut suite = self.tests.clone();
        for (index, judgement) in results.judged() {
            let Test { options, .. } = &mut suite.tests[index];
            let limit = options.time_limit.unwrap_or(judge.rules().limits.cpu);
            options.time_limit = Some(limit.min(judgement.usage.cpu * SLOWDOWN + MOMENT));
        }
        Ok(suite)
    }

    /// The inner error is how the jury's programs fail on its output, which shows nothing of the tests.
    pub(crate) fn passes(
        &self,
        judge: &Judge,
        program: &Program,
        tests: &Suite,
    ) -> Result<Result<bool, String>, Error> {
        match run_until_rejection(judge, program, tests) {
            Err(whorl_judge::Error::OnTest { cause, .. })
                if matches!(*cause, whorl_judge::Error::Jury(_)) =>
            {
                Ok(Err(cause.to_string()))
            }
            results => Ok(Ok(results?.first_rejected.is_none())),
        }
    }

    /// The score, if it is above `most`, and the groups that give all their points.
    pub(crate) fn excess_of(
        &self,
        judge: &Judge,
        program: &Program,
        most: f64,
    ) -> Result<Option<(f64, Vec<String>)>, Error> {
        if self.bench.problem().chosen_group.is_some() {
            return Ok(None);
        }

        let results = run_until_rejection(judge, program, self.bench.suite()?)?;
        let Some(whole) = results.grade else { return Ok(None) };
        let is_above = !whole.lower_is_better && whole.score > most + 1e-6;
        if !is_above {
            return Ok(None);
        }

        let passed = whole.full_subtasks().into_iter().map(|grade| grade.name.clone()).collect();
        Ok(Some((whole.score, passed)))
    }

    /// The reference's CPU time. `None` if it fails, as it may on an input that is not valid.
    pub(crate) fn time_on(&self, judge: &Judge, input: &[u8]) -> Result<Option<Duration>, Error> {
        let reference = self.bench.rulebook().required_reference()?;
        let case = Case::new(input, None).with_options(&self.options);
        match judge.session().timed_answer(reference, &case) {
            Err(whorl_judge::Error::Jury(_)) => Ok(None),
            answered => Ok(Some(answered?.1)),
        }
    }

    pub(crate) fn longest_time_on_tests(&self, judge: &Judge) -> Result<Duration, Error> {
        let reference = self.bench.rulebook().required_reference()?;
        let results = run_until_rejection(judge, reference, &self.tests)?;
        Ok(results.judged().map(|(_, judgement)| judgement.usage.cpu).max().unwrap_or_default())
    }

    pub(crate) fn rejection(
        &self,
        judge: &Judge,
        program: &Program,
        witness: &Witness,
    ) -> Result<Option<Judgement>, Error> {
        let judgement = rejection_on(judge, program, &self.case(&witness.input, &witness.answer))?;
        let is_excused =
            |verdict: Verdict| witness.is_too_much_for_subject && verdict.is_overload();
        Ok(judgement.filter(|judgement| !is_excused(judgement.verdict)))
    }

    /// A valid input with its answer. The inner error says why it makes no test: nothing if it is
    /// not valid, and else what a right solution or a validator does on it.
    pub(crate) fn vet(
        &self,
        judge: &Judge,
        input: Vec<u8>,
        rests_on_guess: bool,
    ) -> Result<Result<Witness, Option<String>>, Error> {
        let rulebook = self.bench.rulebook();
        let answer = match self.answer_if_valid(&input, &self.options)? {
            Ok(answer) => answer,
            Err(trouble) => return Ok(Err(trouble)),
        };

        let mut witness = Witness::new(input, answer, rests_on_guess);
        let solution = self.right_solution()?;
        let reference = rulebook.required_reference()?;
        let Some(Judgement { verdict, .. }) = self.rejection(judge, solution, &witness)? else {
            return Ok(Ok(witness));
        };
        // A slow language is no reason to do without large tests; `verify` will name the solution.
        if !verdict.is_overload()
            || solution.key() == reference.key()
            || self.rejection(judge, reference, &witness)?.is_some()
        {
            return Ok(Err(Some(format!("{} gets {verdict}", solution.name()))));
        }
        witness.is_too_much_for_subject = true;
        Ok(Ok(witness))
    }

    /// The inner error is that of [`Self::vet`].
    pub(crate) fn answer_if_valid(
        &self,
        input: &[u8],
        options: &TestOptions,
    ) -> Result<Result<Vec<u8>, Option<String>>, Error> {
        let rulebook = self.bench.rulebook();
        let answered = match rulebook.validators()?.objection(input, options) {
            Ok(None) => rulebook.answer(input, options, None, REFERENCE_PATIENCE),
            Ok(Some(_)) => return Ok(Err(None)),
            Err(error) => Err(error),
        };
        match answered {
            Err(whorl_package::Error::Judge(error)) if error.is_jurys() => {
                Ok(Err(Some(error.to_string())))
            }
            answer => Ok(Ok(answer?)),
        }
    }

    pub(crate) fn search(
        &self,
        judge: &Judge,
        program: &Program,
        search: Search,
        time: Duration,
    ) -> Result<Summary, Error> {
        let (tester, Some(inputs)) = self.tester(judge, program)? else {
            return Ok(Summary::default());
        };
        let budget = Budget { time: Some(time), ..Budget::default() };
        Ok(match search {
            Search::WithFeedback => {
                tester.stress(inputs, self.seed.wrapping_add(1), budget, &|_| {})
            }
            Search::ForSlowInput => tester.slowest(inputs, self.seed, budget, &|_| {}),
        }?)
    }

    pub(crate) fn shrink(
        &self,
        judge: &Judge,
        program: &Program,
        input: &[u8],
    ) -> Result<Option<Failure>, Error> {
        Ok(self.tester(judge, program)?.0.shrink(input, Some(SHRINKING_TIME), &|_| {})?.failure)
    }

    /// With where its inputs come from, if they can come from anywhere.
    pub(crate) fn tester<'t>(
        &'t self,
        judge: &'t Judge,
        program: &'t Program,
    ) -> Result<(Tester<'t>, Option<Inputs<'t>>), Error> {
        let rulebook = self.bench.rulebook();
        rulebook.required_reference()?;
        let tester = rulebook
            .tester(judge, program, &self.options, self.guess.as_ref())?
            .with_samples(&self.samples)
            .briefly(SHRINKING_TIME);
        Ok((tester, rulebook.inputs(self.guess.as_ref())?))
    }
}

/// `None` if the program passes, or the jury fails on its output.
pub(crate) fn rejection_on(
    judge: &Judge,
    program: &Program,
    case: &Case,
) -> Result<Option<Judgement>, Error> {
    match judge.warm_session().evaluate(program, case) {
        Err(whorl_judge::Error::Jury(_)) => Ok(None),
        judgement => Ok(Some(judgement?).filter(|judgement| !judgement.verdict.is_accepted())),
    }
}

pub(crate) fn run_until_rejection(
    judge: &Judge,
    program: &Program,
    tests: &Suite,
) -> Result<Results, whorl_judge::Error> {
    judge.run_suite(program, tests, Coverage::UntilRejection, Shard::default(), &|| {})
}
