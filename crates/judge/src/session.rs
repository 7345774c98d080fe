//! The calls that every command goes through: validate an input, answer it, and evaluate a program
//! on it.

use std::time::{Duration, Instant};

use whorl_checker::printable;
use whorl_runner::{Executable, Limits, Usage};

use crate::ending::{blame, is_overload};
use crate::evidence::Whole;
use crate::program::Body;
use crate::warm::{Call, Servers};
use crate::{
    Case, Convention, Error, Fault, Judge, Judgement, Passes, Program, Validator, Verdict, hints,
};

/// The least memory that a reference gets, which may need more than a contestant does.
pub const REFERENCE_MEMORY_MIB: u64 = 2048;
/// A fork server that fails on more input than this, or later, may only have run out of patience.
const SMALL_INPUT_BYTES: usize = 1000;
const QUICK_FAILURE: Duration = Duration::from_millis(100);

/// One thread's use of a [`Judge`].
pub struct Session<'j> {
    pub(crate) judge: &'j Judge<'j>,
    servers: Option<Servers>,
}

impl Judge<'_> {
    /// A session in which every run is a fresh process.
    pub fn session(&self) -> Session<'_> {
        Session { judge: self, servers: None }
    }

    /// A session for many small cases. Acceptance may come from a fork server, whose usage figures
    /// are too low; every rejection still comes from a fresh process.
    pub fn warm_session(&self) -> Session<'_> {
        Session { judge: self, servers: Some(Servers::default()) }
    }

    /// Whether a solution needs only its standard streams on a case. A fork server knows nothing else.
    pub fn uses_only_streams(&self, case: &Case) -> bool {
        let rules = self.rules();
        let uses_files = rules.input_file.is_some()
            || rules.output_file.is_some()
            || !case.options().files.is_empty();
        !uses_files && !case.options().is_exercise() && !rules.needs_no_answers()
    }
}

impl Session<'_> {
    /// Runs a solution on a case, and judges it.
    pub fn evaluate(&mut self, program: &Program, case: &Case) -> Result<Judgement, Error> {
        let mut judgement = match &program.body {
            Body::Function(function) => {
                let started = Instant::now();
                let mut run = match function(&[], case.input) {
                    Ok(output) => Judgement { output, ..Judgement::accepted() },
                    Err(reason) => Judgement::new(Verdict::RunTimeError, Some(printable(reason))),
                };
                run.usage.wall = started.elapsed();
                self.judge.check(run, case)?
            }
            Body::Built(executable) => self.evaluate_built(executable, case)?,
        };

        if judgement.verdict.is_accepted() {
            judgement.evidence = None;
        } else {
            judgement.evidence().input = self.judge.presentation().input(case.input);
            judgement.evidence().whole.input = Whole::keep(case.input);
            let printed = Whole::start_of(&judgement.output);
            let whole = &mut judgement.evidence().whole;
            whole.printed = (whole.output.as_ref() != Some(&printed.0)).then_some(printed);
        }
        Ok(judgement)
    }

    /// What an output would get from a run that ended well. A rejection is only a suspicion, until
    /// [`Self::evaluate`] gives it too.
    pub fn assess(&self, output: &[u8], case: &Case) -> Option<Verdict> {
        let run = Judgement { output: output.to_vec(), ..Judgement::accepted() };
        self.check_provisionally(run, case).map(|judgement| judgement.verdict)
    }

    /// Whatever the checkers say but an acceptance, they say again of a fresh process's output.
    fn check_provisionally(&self, run: Judgement, case: &Case) -> Option<Judgement> {
        if case.is_answer_trusted && case.answer == Some(&run.output) {
            return Some(run);
        }
        self.judge.check(run, case).ok()
    }

    /// A solution's output and CPU time from its fork server, if it has one and ends well there.
    pub fn glimpse(
        &mut self,
        program: &Program,
        case: &Case,
    ) -> Result<Option<(Vec<u8>, Duration)>, Error> {
        let Some(program) = program.executable() else { return Ok(None) };
        let limits = self.judge.limits_for(program, case);
        Ok(self.solve_warm(program, case, limits)?.map(|(output, usage)| (output, usage.cpu)))
    }

    /// As [`Self::glimpse`], from the server that [`Self::answer`] uses.
    pub fn glimpse_answer(
        &mut self,
        reference: &Program,
        case: &Case,
    ) -> Result<Option<(Vec<u8>, Duration)>, Error> {
        let Some(program) = reference.executable() else { return Ok(None) };
        let limits = self.limits_for_reference(program, case);
        Ok(self.solve_warm(program, case, limits)?.map(|(output, usage)| (output, usage.cpu)))
    }

    fn limits_for_reference(&self, program: &Executable, case: &Case) -> Limits {
        let limits = self.judge.limits_for(program, case);
        Limits { memory_mib: limits.memory_mib.max(REFERENCE_MEMORY_MIB), ..limits }
    }

    fn evaluate_built(&mut self, program: &Executable, case: &Case) -> Result<Judgement, Error> {
        let judge = self.judge;
        let limits = judge.limits_for(program, case);
        let started = Instant::now();
        if let Some((output, usage)) = self.solve_warm(program, case, limits)? {
            let run = Judgement { output, usage, ..Judgement::accepted() };
            if let Some(judgement) = self.check_provisionally(run, case)
                && judgement.verdict.is_accepted()
            {
                return Ok(judgement);
            }
        }

        let server_failed_outright =
            started.elapsed() < QUICK_FAILURE && case.input.len() < SMALL_INPUT_BYTES;
        let mut judgement = judge.run_passes(program, case, limits)?;
        if !judgement.verdict.is_accepted() && !case.options().has_effects() {
            let hints = hints::for_run(judge.rules(), judge.runner(), program, &judgement);
            judgement.evidence().hints.extend(hints);
        }

        if !judgement.verdict.is_accepted() {
            judgement.evidence().hints.extend(hints::of_start(case.options()));
            let hint = hints::of_call_in_input(program, case, &judgement);
            judgement.evidence().hints.extend(hint);
        }

        if judgement.verdict.is_accepted()
            && server_failed_outright
            && let Some(servers) = &mut self.servers
        {
            servers.note_disagreement(&Call::new(program, &case.options().arguments, limits));
        }
        Ok(judgement)
    }

    /// The answer of a reference solution, which has the case's time limit. Any failure of it is a
    /// [`Fault`]. The case's own answer goes only to an interactor.
    pub fn answer(&mut self, reference: &Program, case: &Case) -> Result<Vec<u8>, Error> {
        Ok(self.timed_answer(reference, case)?.0)
    }

    /// As [`Self::answer`], with the reference's CPU time, which a busy machine does not stretch.
    pub fn timed_answer(
        &mut self,
        reference: &Program,
        case: &Case,
    ) -> Result<(Vec<u8>, Duration), Error> {
        let program = match &reference.body {
            Body::Function(function) => {
                let started = Instant::now();
                let answer =
                    function(&[], case.input).map_err(|reason| blame(reference, reason, b""))?;
                return Ok((answer, started.elapsed()));
            }
            Body::Built(program) => program,
        };

        if let Some(answer) = self.glimpse_answer(reference, case)? {
            return Ok(answer);
        }

        let limits = self.limits_for_reference(program, case);
        let case = Case { is_for_reference: true, ..*case };
        let mut judgement = if self.judge.rules().passes == Passes::One {
            let _shared = self.judge.share_cores();
            self.judge.execute(program, &case, limits, limits)?.0
        } else {
            self.judge.run_passes(program, &case, limits)?
        };

        // The last pass's output is no answer to the first's input.
        if let Passes::OnRequest(_) = self.judge.rules().passes {
            judgement.output = case.answer.unwrap_or_default().to_vec();
        }

        match judgement.verdict {
            Verdict::Accepted => Ok((judgement.output, judgement.usage.cpu)),
            _ => Err(Error::Jury(Fault {
                program: reference.name().to_owned(),
                overloaded: is_overload(&judgement),
                reason: judgement.reason.unwrap_or_default(),
                errors: judgement.evidence.unwrap_or_default().errors,
            })),
        }
    }

    /// What a reference leaves in the files that the case names, in their order.
    pub fn written_by(&self, reference: &Program, case: &Case) -> Result<Vec<Vec<u8>>, Error> {
        let Some(program) = reference.executable() else { return Ok(Vec::new()) };
        let limits = self.limits_for_reference(program, case);
        let _shared = self.judge.share_cores();
        let case = Case { is_for_reference: true, ..*case };
        let written = self.judge.execute(program, &case, limits, limits)?.0.side_effects.written;
        let named = case.options().written.iter().zip(written);
        let lacks =
            |name| blame(reference, format!("it did not write the file {}", printable(name)), b"");
        named.map(|((name, _), bytes)| bytes.ok_or_else(|| lacks(name).into())).collect()
    }

    /// As [`Self::answer`], for an answer that is kept or shown: it is a [`Fault`] too if the
    /// checkers reject it.
    pub fn checked_answer(&mut self, reference: &Program, case: &Case) -> Result<Vec<u8>, Error> {
        let answer = self.answer(reference, case)?;
        self.require_acceptable(reference, case, &answer)?;
        Ok(answer)
    }

    /// Has the checkers judge a reference's answer as an output. Part of the points is enough, since
    /// a reference need not be the best.
    pub fn require_acceptable(
        &self,
        reference: &Program,
        case: &Case,
        answer: &[u8],
    ) -> Result<(), Error> {
        // The checkers have taken part in making it.
        if self.judge.rules().passes != Passes::One {
            return Ok(());
        }
        let checked = self.judge.ask_checkers(&Case { answer: Some(answer), ..*case }, answer)?;
        let has_all_there_is = checked.award.is_some() && case.options().points == Some(0.0);
        if checked.settles_group() && !has_all_there_is {
            let reason = checked.reason.unwrap_or_default();
            let reason = format!("the problem's checker rejects its answer: {reason}");
            return Err(blame(reference, reason, b"").into());
        }
        Ok(())
    }

    /// Why one of the validators rejects a case's input, or `None` if it is valid.
    pub fn objection(
        &mut self,
        validators: &[Validator],
        case: &Case,
    ) -> Result<Option<String>, Error> {
        for (validator, arguments) in calls(validators, case) {
            if self.screen(validator, &arguments, case)? != Some(true)
                && let Some(objection) = self.ask_fresh(validator, &arguments, case)?
            {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }

    /// Whether a made-up input is worth trying. Unlike [`Self::objection`], it takes a fork server's
    /// word for a rejection too: at worst, a valid input is passed over.
    pub fn admits(&mut self, validators: &[Validator], case: &Case) -> Result<bool, Error> {
        for (validator, arguments) in calls(validators, case) {
            let accepts = match self.screen(validator, &arguments, case)? {
                Some(accepts) => accepts,
                None => self.ask_fresh(validator, &arguments, case)?.is_none(),
            };
            if !accepts {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn screen(
        &mut self,
        validator: &Validator,
        arguments: &[String],
        case: &Case,
    ) -> Result<Option<bool>, Error> {
        let (Some(servers), Some(program)) = (&mut self.servers, validator.program.executable())
        else {
            return Ok(None);
        };
        if !case.options().files.is_empty() || validator.convention == Convention::Cms {
            return Ok(None);
        }
        let call = Call::new(program, arguments, self.judge.jury_limits());
        let _shared = self.judge.share_cores();
        Ok(servers
            .screen(self.judge.runner(), &call, case.input, |code| validator.accepts_with(code))?)
    }

    fn ask_fresh(
        &self,
        validator: &Validator,
        arguments: &[String],
        case: &Case,
    ) -> Result<Option<String>, Error> {
        let _shared = self.judge.share_cores();
        self.judge.ask_validator(validator, arguments, case)
    }

    fn solve_warm(
        &mut self,
        program: &Executable,
        case: &Case,
        limits: Limits,
    ) -> Result<Option<(Vec<u8>, Usage)>, Error> {
        if !self.judge.uses_only_streams(case) {
            return Ok(None);
        }
        self.run_warm(&Call::new(program, &case.options().arguments, limits), case.input)
    }

    pub(crate) fn run_warm(
        &mut self,
        call: &Call,
        input: &[u8],
    ) -> Result<Option<(Vec<u8>, Usage)>, Error> {
        let Some(servers) = &mut self.servers else { return Ok(None) };
        let _shared = self.judge.share_cores();
        Ok(servers.run(self.judge.runner(), call, input)?)
    }
}

fn calls<'a>(
    validators: &'a [Validator],
    case: &Case<'a>,
) -> impl Iterator<Item = (&'a Validator, Vec<String>)> + use<'a> {
    let options = case.options();
    validators.iter().flat_map(move |validator| {
        validator.calls(options).into_iter().map(move |arguments| (validator, arguments))
    })
}
