//! Tracing a solution or a reference, to guide a search. A trace decides no verdict.

use std::collections::HashMap;
use std::time::Duration;

use whorl_runner::{Instrumented, Key, Trace, Tracer};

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
