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
        program: &Executable,
        arguments: &[String],
        input: &[u8],
        limits: Limits,
    ) -> Result<Option<(Vec<u8>, Usage)>, Error> {
        if !program.has_fork_server() || input.len() > MAX_INPUT_BYTES || arguments.len() > 1 {
            return Ok(None);
        }
        let server =
            self.0.entry(program.key().with(&(arguments.len(), limits.memory_mib))).or_default();
        if server.disagreements >= MAX_DISAGREEMENTS {
            server.process = None;
            return Ok(None);
        }
        if server.process.is_none() {
            server.process = runner.warm(program, limits, !arguments.is_empty())?;
        }
        let Some(process) = &mut server.process else {
            server.disagreements = MAX_DISAGREEMENTS;
            return Ok(None);
        };
        let outcome = process.run(
            arguments.first().map_or("", String::as_str),
            input,
            MAX_PATIENCE.min(limits.cpu / 2),
        );
        if !process.is_alive() {
            server.process = None;
        }
        // A forked case is charged neither its start nor the pages that it shares.
        Ok(outcome.filter(|(_, usage)| {
            usage.cpu < limits.cpu / 2 && usage.memory_kib < limits.memory_kib() / 2
        }))
    }

    /// A fresh process accepted what a server's run would have rejected.
    pub(crate) fn note_disagreement(&mut self, program: &Executable, limits: Limits) {
        if let Some(server) = self.0.get_mut(&program.key().with(&(0, limits.memory_mib))) {
            server.disagreements += 1;
        }
    }
}
