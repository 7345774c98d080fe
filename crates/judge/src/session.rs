//! The two calls that everything goes through: answer an input, and evaluate a program on one.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use whorl_checker::{View, compare, excerpt};
use whorl_runner::{Argument, Ending, Exceeded, Executable, Limits, Run, Runner};

use crate::ending::{blame, fault, rejection};
use crate::program::Body;
use crate::warm::Servers;
use crate::{Case, Error, Fault, Judgement, Program, Rules, Verdict, crash};

/// A busy neighbouring core can slow a program by nearly this factor, so in a parallel run only
/// one that goes past it has certainly passed the limit.
const CROWDING: u32 = 2;
/// What sanitizers cost at most, so that they alone never break a limit.
const SANITIZED_TIME: u32 = 5;
const SANITIZED_MEMORY: (u64, u64) = (3, 128);
/// A reference may need more than a contestant gets.
const REFERENCE_MEMORY_MIB: u64 = 2048;
const SHOWN_INPUT_LINES: usize = 12;

/// A problem's rules, ready to be applied by any number of threads.
pub struct Judge<'r> {
    runner: &'r Runner,
    rules: Rules,
    jobs: usize,
    /// Every run shares this, except one that is timed alone.
    floor: RwLock<()>,
}

/// One thread's use of a [`Judge`].
pub struct Session<'j> {
    judge: &'j Judge<'j>,
    servers: Option<Servers>,
}

impl<'r> Judge<'r> {
    /// `jobs` is how many programs may run at the same time.
    pub fn new(runner: &'r Runner, rules: Rules, jobs: usize) -> Self {
        Self { runner, rules, jobs: jobs.max(1), floor: RwLock::new(()) }
    }

    /// The runner.
    pub fn runner(&self) -> &'r Runner {
        self.runner
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many programs may run at the same time.
    pub fn jobs(&self) -> usize {
        self.jobs
    }

    /// A session in which every run is a fresh process.
    pub fn session(&self) -> Session<'_> {
        Session { judge: self, servers: None }
    }

    /// A session for many small cases. Acceptance may come from a fork server, whose usage figures
    /// are too low; every rejection still comes from a fresh process.
    pub fn warm_session(&self) -> Session<'_> {
        let rules = &self.rules;
        let is_plain =
            rules.interactor.is_none() && rules.input_file.is_none() && rules.output_file.is_none();
        Session { judge: self, servers: is_plain.then(Servers::default) }
    }

    fn share_floor(&self) -> RwLockReadGuard<'_, ()> {
        self.floor.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn limits_for(&self, program: &Executable, time_limit: Option<Duration>) -> Limits {
        let mut limits =
            time_limit.map_or(self.rules.limits, |time| self.rules.limits.with_time(time));
        if program.is_sanitized() {
            limits = limits.with_time(limits.cpu.saturating_mul(SANITIZED_TIME));
            limits.memory_mib = limits.memory_mib * SANITIZED_MEMORY.0 + SANITIZED_MEMORY.1;
        }
        limits
    }

    /// Runs a solution in a fresh process, and judges all but its output. It is stopped at
    /// `stop_at` and held to `limits`.
    fn execute(
        &self,
        program: &Executable,
        case: &Case,
        limits: Limits,
        stop_at: Limits,
    ) -> Result<(Judgement, Ending), Error> {
        let files = case.options.iter().flat_map(|options| &options.files);
        let files: Vec<_> =
            files.map(|(name, data)| Ok((name, data.load_raw()?))).collect::<Result<_, Error>>()?;
        let mut run = Run::new(case.input, stop_at);
        run.unwanted = case.unwanted;
        run.arguments = case
            .options
            .iter()
            .flat_map(|options| &options.arguments)
            .cloned()
            .map(Argument::Text)
            .collect();
        run.files = files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
        if let Some(interactor) = &self.rules.interactor {
            return self.converse(interactor, (program, &run), limits, case);
        }
        run.files.extend(self.rules.input_file.as_deref().map(|name| (name, case.input)));
        run.collect.extend(self.rules.output_file.as_deref());
        let mut execution = self.runner.run(program, &run)?;
        let mut refusal = rejection(program, &execution, limits);
        match (execution.collected.pop(), &self.rules.output_file) {
            (Some(Some(written)), _) => execution.output = written,
            (_, Some(name)) => {
                refusal = refusal.or(Some((
                    Verdict::WrongAnswer,
                    format!("it did not write the file {}", whorl_checker::printable(name)),
                )))
            }
            _ => {}
        }
        let (verdict, reason) = refusal.unzip();
        let mut judgement = Judgement::new(verdict.unwrap_or(Verdict::Accepted), reason);
        if !execution.errors.is_empty() {
            judgement.evidence().errors = crash::telling_lines(&execution.errors);
        }
        (judgement.usage, judgement.output) = (execution.usage, execution.output);
        Ok((judgement, execution.ending))
    }

    /// As [`Self::execute`], and again alone if other runs may have pushed it past the time limit.
    fn execute_fairly(
        &self,
        program: &Executable,
        case: &Case,
        limits: Limits,
    ) -> Result<Judgement, Error> {
        if self.jobs > 1 {
            let shared = self.share_floor();
            let mut stop_at = limits;
            stop_at.cpu = limits.cpu.saturating_mul(CROWDING);
            let (judgement, ending) = self.execute(program, case, limits, stop_at)?;
            drop(shared);
            let usage = judgement.usage;
            let in_doubt = match ending {
                Ending::Stopped(Exceeded::Cpu) => false,
                Ending::Stopped(Exceeded::Wall) => usage.cpu > limits.cpu / 10,
                _ => usage.cpu > limits.cpu,
            };
            if !in_doubt {
                return Ok(judgement);
            }
        }
        let _alone = self.floor.write().unwrap_or_else(PoisonError::into_inner);
        Ok(self.execute(program, case, limits, limits)?.0)
    }

    /// Judges the output of a run that was otherwise fine.
    fn check(&self, run: Judgement, case: &Case) -> Result<Judgement, Error> {
        let Some(answer) =
            case.answer.filter(|_| run.verdict.is_accepted() && self.rules.interactor.is_none())
        else {
            return Ok(run);
        };
        let mut checked = if self.rules.checkers.is_empty() {
            self.compare(answer, &run.output, case)
        } else {
            let _shared = self.share_floor();
            self.ask_checkers(case, &run.output)?
        };
        if let Some(evidence) = run.evidence {
            checked.evidence().errors = evidence.errors;
        }
        Ok(Judgement { usage: run.usage, output: run.output, ..checked })
    }

    fn compare(&self, answer: &[u8], output: &[u8], case: &Case) -> Judgement {
        let comparison =
            case.options.and_then(|options| options.comparison).unwrap_or(self.rules.comparison);
        let report = compare(answer, output, &comparison);
        let mut judgement = Judgement::new(report.outcome().into(), report.note());
        let mut view = View::default();
        view.width = self.rules.width;
        view.focus =
            self.rules.case_finder.and_then(|find| find(case.input, report.expected_line()?));
        if let Some(diff) = report.diff(&view) {
            judgement.reason = Some(diff.summary.clone());
            judgement.evidence().diff = Some(diff);
        }
        judgement
    }
}

impl Session<'_> {
    /// Runs a solution on a case, and judges it.
    pub fn evaluate(&mut self, program: &Program, case: &Case) -> Result<Judgement, Error> {
        let mut judgement = match &program.body {
            Body::Function(function) => {
                let started = Instant::now();
                let mut run = match function(&[], case.input) {
                    Ok(output) => Judgement { output, ..Judgement::new(Verdict::Accepted, None) },
                    Err(reason) => Judgement::new(
                        Verdict::RunTimeError,
                        Some(whorl_checker::printable(reason)),
                    ),
                };
                run.usage.wall = started.elapsed();
                self.judge.check(run, case)?
            }
            Body::Built(executable) => self.evaluate_built(executable, case)?,
        };
        if judgement.verdict.is_accepted() {
            judgement.evidence = None;
        } else {
            judgement.evidence().input =
                excerpt(case.input, SHOWN_INPUT_LINES, self.judge.rules.width.saturating_sub(4));
        }
        Ok(judgement)
    }

    fn evaluate_built(&mut self, program: &Executable, case: &Case) -> Result<Judgement, Error> {
        let (judge, limits) = (self.judge, self.judge.limits_for(program, case.time_limit));
        let is_plain = case
            .options
            .is_none_or(|options| options.arguments.is_empty() && options.files.is_empty());
        let started = Instant::now();
        if is_plain
            && let Some((output, usage)) = self.run_warm(program, &[], case.input, limits)?
        {
            let judgement = judge.check(
                Judgement { output, usage, ..Judgement::new(Verdict::Accepted, None) },
                case,
            )?;
            if judgement.verdict.is_accepted() {
                return Ok(judgement);
            }
        }
        let failed_quickly = started.elapsed() < Duration::from_millis(100);
        let judgement = judge.check(judge.execute_fairly(program, case, limits)?, case)?;
        if let Some(servers) = self.servers.as_mut().filter(|_| {
            judgement.verdict.is_accepted() && failed_quickly && case.input.len() < 1000
        }) {
            servers.note_disagreement(program, limits);
        }
        Ok(judgement)
    }

    /// The answer of a reference solution, which has the case's time limit. Any failure of it is a
    /// [`Fault`].
    pub fn answer(&mut self, reference: &Program, case: &Case) -> Result<Vec<u8>, Error> {
        let program = match &reference.body {
            Body::Function(function) => {
                return Ok(
                    function(&[], case.input).map_err(|reason| blame(reference, reason, b""))?
                );
            }
            Body::Built(program) => program,
        };
        let mut limits = self.judge.limits_for(program, case.time_limit);
        limits.memory_mib = limits.memory_mib.max(REFERENCE_MEMORY_MIB);
        if case.options.is_none()
            && let Some((output, _)) = self.run_warm(program, &[], case.input, limits)?
        {
            return Ok(output);
        }
        let _shared = self.judge.share_floor();
        let (judgement, _) =
            self.judge.execute(program, &Case { answer: None, ..*case }, limits, limits)?;
        match judgement.verdict {
            Verdict::Accepted => Ok(judgement.output),
            verdict => Err(Error::Jury(Fault {
                program: reference.name().to_owned(),
                reason: judgement.reason.unwrap_or_default(),
                errors: judgement.evidence.unwrap_or_default().errors,
                overloaded: verdict.is_overload(),
            })),
        }
    }

    /// What a generator prints, or else the file that it writes as `file`.
    pub fn generate(
        &mut self,
        generator: &Program,
        arguments: &[String],
        file: Option<&str>,
    ) -> Result<Vec<u8>, Error> {
        let program = match &generator.body {
            Body::Function(function) => {
                return Ok(
                    function(arguments, b"").map_err(|reason| blame(generator, reason, b""))?
                );
            }
            Body::Built(program) => program,
        };
        let limits = Limits::for_tool(self.judge.rules.checker_time.saturating_mul(3));
        if let Some((output, _)) = self.run_warm(program, arguments, b"", limits)? {
            return Ok(output);
        }
        let mut run = Run::new(b"", limits);
        run.arguments = arguments.iter().cloned().map(Argument::Text).collect();
        run.collect.extend(file);
        let _shared = self.judge.share_floor();
        let mut execution = self.judge.runner.run(program, &run)?;
        match fault(generator, &execution, limits) {
            Some(fault) => Err(fault.into()),
            None => Ok(execution.collected.pop().flatten().unwrap_or(execution.output)),
        }
    }

    fn run_warm(
        &mut self,
        program: &Executable,
        arguments: &[String],
        input: &[u8],
        limits: Limits,
    ) -> Result<Option<(Vec<u8>, whorl_runner::Usage)>, Error> {
        let Some(servers) = &mut self.servers else { return Ok(None) };
        let _shared = self.judge.share_floor();
        Ok(servers.run(self.judge.runner, program, arguments, input, limits)?)
    }
}
