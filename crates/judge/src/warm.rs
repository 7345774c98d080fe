//! A session's fork servers. They can say that a run went well; anything else is left to a fresh
//! process.

use std::collections::HashMap;
use std::time::Duration;

use whorl_runner::{Error, Executable, Key, Limits, Runner, Usage, Warm};

/// Larger inputs and longer runs gain nothing from a fork server.
const MAX_INPUT_BYTES: usize = 256 << 10;
const MAX_PATIENCE: Duration = Duration::from_millis(250);
/// How often a fresh process may contradict a server before the server is given up.
const MAX_DISAGREEMENTS: u32 = 5;

/// One way to call a program. Each has a server of its own.
pub(crate) struct Call<'a> {
    pub program: &'a Executable,
    pub arguments: &'a [String],
    /// In place of `arguments`, one that changes from case to case.
    pub seed: Option<&'a str>,
    pub limits: Limits,
    /// That of a run which went well.
    pub exit_code: i32,
}

impl<'a> Call<'a> {
    pub(crate) fn new(program: &'a Executable, arguments: &'a [String], limits: Limits) -> Self {
        Self { program, arguments, seed: None, limits, exit_code: 0 }
    }

    fn key(&self) -> Key {
        self.program.key().with(&(self.arguments, self.seed.is_some(), self.limits.memory_mib))
    }
}

#[derive(Default)]
pub(crate) struct Servers(HashMap<Key, Server>);

#[derive(Default)]
struct Server {
    process: Option<Warm>,
    disagreements: u32,
}

impl Servers {
    /// The output of a run that ended well and far from its limits.
    pub(crate) fn run(
        &mut self,
        runner: &Runner,
        call: &Call,
        input: &[u8],
    ) -> Result<Option<(Vec<u8>, Usage)>, Error> {
        let Call { program, limits, .. } = *call;
        if !program.has_fork_server() || input.len() > MAX_INPUT_BYTES {
            return Ok(None);
        }
        let server = self.0.entry(call.key()).or_default();
        if server.disagreements >= MAX_DISAGREEMENTS {
            server.process = None;
            return Ok(None);
        }
        if server.process.is_none() {
            server.process = match call.seed {
                Some(_) => runner.warm(program, limits, true)?,
                None => runner.warm_with_arguments(program, limits, call.arguments)?,
            };
        }
        let Some(process) = &mut server.process else {
            server.disagreements = MAX_DISAGREEMENTS;
            return Ok(None);
        };
        let patience = MAX_PATIENCE.min(limits.cpu / 2);
        let outcome =
            process.run_expecting(call.exit_code, call.seed.unwrap_or(""), input, patience);
        if !process.is_alive() {
            server.process = None;
        }
        // A forked case is charged neither its start nor the pages that it shares.
        Ok(outcome.filter(|(_, usage)| {
            usage.cpu < limits.cpu / 2 && usage.memory_kib < limits.memory_kib() / 2
        }))
    }

    /// A fresh process accepted what a server's run would have rejected.
    pub(crate) fn note_disagreement(&mut self, call: &Call) {
        if let Some(server) = self.0.get_mut(&call.key()) {
            server.disagreements += 1;
        }
    }
}
