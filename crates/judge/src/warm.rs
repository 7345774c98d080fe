//! A session's fork servers. They can say that a run went well, or that a made-up input is not worth
//! running; anything else is left to a fresh process.

use std::time::{Duration, Instant};

use whorl_runner::{Ending, Error, Executable, Key, Limits, Runner, Signal, Usage, WarmProcess};

/// Larger inputs and longer runs gain nothing from a fork server.
const MAX_INPUT_BYTES: usize = 256 << 10;
const MAX_PATIENCE: Duration = Duration::from_millis(250);
/// How often a fresh process may contradict a server before that only forks, and before it is given up.
const DISAGREEMENTS_WITH_REUSE: u32 = 2;
const MAX_DISAGREEMENTS: u32 = 7;
const CASES_PER_START: u64 = 10;
const MAX_PAUSE: u32 = 63;
/// Each has processes and a dozen descriptors, and every test may give a validator other arguments.
const MAX_SERVERS: usize = 8;

/// One way to call a program. Each has a server of its own.
pub(crate) struct Call<'a> {
    pub program: &'a Executable,
    pub arguments: &'a [String],
    /// In place of `arguments`, one that changes from case to case.
    pub seed: Option<&'a str>,
    pub limits: Limits,
}

impl<'a> Call<'a> {
    pub(crate) fn new(program: &'a Executable, arguments: &'a [String], limits: Limits) -> Self {
        Self { program, arguments, seed: None, limits }
    }

    fn patience(&self) -> Duration {
        MAX_PATIENCE.min(self.limits.cpu / 2)
    }

    /// With the arguments, it tells which server to use.
    fn manner(&self) -> (Key, bool, u64) {
        (self.program.key(), self.seed.is_some(), self.limits.memory_mib)
    }
}

/// The one that was used last comes last.
#[derive(Default)]
pub(crate) struct Servers(Vec<Server>);

struct Server {
    manner: (Key, bool, u64),
    arguments: Vec<String>,
    process: Option<WarmProcess>,
    disagreements: u32,
    /// It has accepted an input, so it does not just fail on all.
    is_proven: bool,
    timeouts_in_a_row: u32,
    /// So many of the next cases go without it.
    pause: u32,
}

impl Server {
    fn new(call: &Call) -> Self {
        Self {
            manner: call.manner(),
            arguments: call.arguments.to_vec(),
            process: None,
            disagreements: 0,
            is_proven: false,
            timeouts_in_a_row: 0,
            pause: 0,
        }
    }

    fn serves(&self, call: &Call) -> bool {
        self.manner == call.manner() && self.arguments == call.arguments
    }

    fn using<T>(
        &mut self,
        call: &Call,
        run: impl FnOnce(&mut WarmProcess) -> Option<T>,
    ) -> Option<T> {
        let process = self.process.as_mut()?;
        let started = Instant::now();
        if self.disagreements >= DISAGREEMENTS_WITH_REUSE {
            process.stop_reusing();
        }

        let outcome = run(process);
        // One that keeps ending, early or late, costs more to start than it saves.
        if process.is_alive() {
            self.timeouts_in_a_row = 0;
        } else if started.elapsed() >= call.patience() {
            self.pause = (4u32.saturating_pow(self.timeouts_in_a_row) - 1).min(MAX_PAUSE);
            self.timeouts_in_a_row += 1;
        } else if process.reused_cases() < CASES_PER_START {
            self.disagreements += 1;
        }
        self.process.take_if(|process| !process.is_alive());
        outcome
    }
}

impl Servers {
    /// The output of a run that ended well and far from its limits.
    pub(crate) fn run(
        &mut self,
        runner: &Runner,
        call: &Call,
        input: &[u8],
    ) -> Result<Option<(Vec<u8>, Usage)>, Error> {
        let Some(server) = self.started(runner, call, input)? else { return Ok(None) };
        let outcome = server
            .using(call, |process| process.run(call.seed.unwrap_or(""), input, call.patience()));
        Ok(outcome.filter(|(_, usage)| usage.is_far_below(call.limits)))
    }

    /// Whether a validator accepts an input, if its server can tell.
    pub(crate) fn screen(
        &mut self,
        runner: &Runner,
        call: &Call,
        input: &[u8],
        is_accepting: impl Fn(i32) -> bool,
    ) -> Result<Option<bool>, Error> {
        // These arguments may never come again.
        if !self.0.iter().any(|server| server.serves(call)) {
            self.of(call);
            return Ok(None);
        }
        let Some(server) = self.started(runner, call, input)? else { return Ok(None) };
        let Some(ending) = server.using(call, |process| process.ending(input, call.patience()))
        else {
            return Ok(None);
        };
        let accepts = matches!(ending, Ending::Exited(code) if is_accepting(code));
        let has_crashed = ending.signal().is_some_and(|signal| signal != Signal::Abort);
        server.is_proven |= accepts;
        Ok((server.is_proven && !has_crashed).then_some(accepts))
    }

    fn started(
        &mut self,
        runner: &Runner,
        call: &Call,
        input: &[u8],
    ) -> Result<Option<&mut Server>, Error> {
        let Call { program, limits, .. } = *call;
        if !program.has_fork_server() || input.len() > MAX_INPUT_BYTES {
            return Ok(None);
        }

        let server = self.of(call);
        if server.disagreements >= MAX_DISAGREEMENTS {
            server.process = None;
            return Ok(None);
        }

        if server.pause > 0 {
            server.pause -= 1;
            return Ok(None);
        }

        if server.process.is_none() {
            let room = [WarmProcess::ROOM_FOR_ARGUMENT.to_owned()];
            let arguments = if call.seed.is_some() { &room } else { call.arguments };
            server.process = runner.warm(program, limits, arguments)?;
        }
        if server.process.is_none() {
            server.disagreements = MAX_DISAGREEMENTS;
        }
        Ok(Some(server))
    }

    /// A fresh process accepted what a server's run would have rejected.
    pub(crate) fn note_disagreement(&mut self, call: &Call) {
        self.of(call).disagreements += 1;
    }

    fn of(&mut self, call: &Call) -> &mut Server {
        let known = self.0.iter().position(|server| server.serves(call));
        let server = known.map_or_else(|| Server::new(call), |place| self.0.remove(place));
        if self.0.len() == MAX_SERVERS {
            self.0.remove(0);
        }
        let place = self.0.len();
        self.0.push(server);
        &mut self.0[place]
    }
}
