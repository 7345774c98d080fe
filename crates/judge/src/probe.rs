//! Tracing a solution or a reference, to guide a search. A trace decides no verdict.

use std::collections::HashMap;
use std::time::Duration;

use whorl_runner::{Appetite, Argument, Instrumented, Key, Run, Trace, Tracer};

use crate::{Case, Error, Judge, Program, REFERENCE_MEMORY_MIB};

#[derive(Debug)]
pub struct Probe {
    program: Program,
    instrumented: Instrumented,
}

/// One thread's traced programs.
pub struct Tracers<'j> {
    judge: &'j Judge<'j>,
    /// `None` for one that did not start.
    running: HashMap<Key, Option<Tracer>>,
}

impl Judge<'_> {
    /// Whether [`Self::probe`] is worth trying: the program is in C, C++ or Python, starts no
    /// processes, and needs only the standard streams.
    pub fn can_trace(&self, program: &Program, case: &Case) -> bool {
        self.uses_only_streams(case)
            && program.executable().is_some_and(|built| built.can_be_traced())
    }

    /// How much a program reads of an input whose last token is held back at first. `None` where it needs
    /// more than its standard streams.
    pub fn appetite(&self, program: &Program, case: &Case) -> Result<Option<Appetite>, Error> {
        let (Some(built), true) = (program.executable(), self.uses_only_streams(case)) else {
            return Ok(None);
        };
        let mut run = Run::new(case.input, self.limits_for(built, case));
        run.limits.memory_mib = run.limits.memory_mib.max(REFERENCE_MEMORY_MIB);
        run.arguments = case.options().arguments.iter().cloned().map(Argument::Text).collect();
        let last_token = case.input.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace);
        Ok(Some(self.runner().appetite(built, &run, last_token.map_or(0, |blank| blank + 1))?))
    }

    /// For C and C++ this takes as long as a compilation.
    pub fn probe(&self, program: &Program) -> Result<Option<Probe>, Error> {
        let Some(built) = program.executable() else { return Ok(None) };
        let instrumented = self.runner().instrument(built)?;
        Ok(instrumented.map(|instrumented| Probe { program: program.clone(), instrumented }))
    }

    pub fn tracers(&self) -> Tracers<'_> {
        Tracers { judge: self, running: HashMap::new() }
    }
}

impl Tracers<'_> {
    /// Runs a program until it ends, has taken `steps`, or has used `cpu`.
    pub fn trace(
        &mut self,
        probe: &Probe,
        case: &Case,
        steps: u64,
        cpu: Duration,
    ) -> Result<Option<Trace>, Error> {
        let _shared = self.judge.share_cores();
        let Some(tracer) = self.started(probe, case)? else { return Ok(None) };
        let trace = tracer.run(case.input, steps, cpu);
        if trace.is_none() {
            self.running.remove(&probe.program.key());
        }
        Ok(trace)
    }

    /// As [`Tracer::lines`], or `None` if the traced program does not start.
    pub fn lines(
        &mut self,
        probe: &Probe,
        case: &Case,
    ) -> Result<Option<Vec<(usize, u32)>>, Error> {
        Ok(self.started(probe, case)?.map(|tracer| tracer.lines().to_vec()))
    }

    fn started(&mut self, probe: &Probe, case: &Case) -> Result<Option<&mut Tracer>, Error> {
        let Some(program) = probe.program.executable() else { return Ok(None) };
        if !self.running.contains_key(&program.key()) {
            let mut limits = self.judge.rules().limits;
            limits.memory_mib = limits.memory_mib.max(REFERENCE_MEMORY_MIB);
            let runner = self.judge.runner();
            let arguments = &case.options().arguments;
            let tracer = runner.tracer(program, &probe.instrumented, limits, arguments)?;
            self.running.insert(program.key(), tracer);
        }
        Ok(self.running.get_mut(&program.key()).and_then(Option::as_mut))
    }
}
