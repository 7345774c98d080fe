//! Fork servers: a program is started and confined once, and forked for each case.
//!
//! The server has a socket as descriptor 3. It writes three 64-bit numbers when it is ready and
//! after each case: wait status, CPU microseconds and peak KiB. It reads 16 bytes to start a case:
//! the first argument, padded with zeros, or all zeros to leave the arguments as they are.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use crate::launcher::{ATTENTION, Launch, Launcher, wait_for};
use crate::run::read_from_start;
use crate::{Cancel, Error, Executable, Limits, Runner, Usage};

pub(crate) const SHIM: &str = include_str!("shim.c");
const PYTHON_SERVER: &str = include_str!("server.py");
const ARGUMENT_BYTES: usize = 16;
const MAX_SHEBANG_BYTES: u64 = 256;
const START_TIME: Duration = Duration::from_secs(5);

/// Where a program's fork server comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Server {
    LinkedIn,
    Python,
    /// The language's tool is itself a Python script, which this interpreter runs.
    PythonTool(PathBuf),
}

impl Server {
    /// For a tool as `pip` installs it, whose first line names its interpreter.
    pub(crate) fn of_tool(tool: &Path) -> Option<Self> {
        let mut line = String::new();
        BufReader::new(File::open(tool).ok()?.take(MAX_SHEBANG_BYTES)).read_line(&mut line).ok()?;
        let interpreter = Path::new(line.strip_prefix("#!")?.trim());
        let is_python = interpreter.file_name()?.to_str()?.starts_with("python3");
        (is_python && interpreter.is_file()).then(|| Self::PythonTool(interpreter.to_owned()))
    }
}

/// A running fork server.
///
/// It answers only for runs that end well. A fresh process must decide everything else, and give
/// every figure that is reported.
pub struct Warm {
    launcher: Launcher,
    socket: UnixStream,
    input: File,
    output: File,
    output_limit: u64,
    cancel: Cancel,
    alive: bool,
}

impl Runner {
    /// Starts a program's fork server, or returns `None` if it has none that works.
    pub fn warm(
        &self,
        program: &Executable,
        limits: Limits,
        takes_argument: bool,
    ) -> Result<Option<Warm>, Error> {
        let room = Vec::from_iter(takes_argument.then(|| "0".repeat(ARGUMENT_BYTES - 1)));
        self.warm_with_arguments(program, limits, &room)
    }

    /// As [`Self::warm`], for a program whose arguments are the same in every case. Its cases are
    /// run with an empty `argument`.
    pub fn warm_with_arguments(
        &self,
        program: &Executable,
        limits: Limits,
        arguments: &[String],
    ) -> Result<Option<Warm>, Error> {
        let Some(server) = &program.server else { return Ok(None) };
        self.serve(program, server, limits, arguments, None, |_| {})
    }

    pub(crate) fn serve(
        &self,
        program: &Executable,
        server: &Server,
        limits: Limits,
        arguments: &[String],
        trace_file: Option<BorrowedFd>,
        adjust: impl FnOnce(&mut Launch),
    ) -> Result<Option<Warm>, Error> {
        // A launcher of its own inherits the core that this thread is kept on.
        let mut launcher = Launcher::start()?;
        let mut launch = program.launch(limits, launcher.scratch())?;
        // Time is limited for each case, by the caller.
        launch.limits.cpu = Duration::MAX;
        launch.limits.wall = Duration::MAX;
        launch.is_server = true;
        launch.environment.push(("WHORL_FORK_SERVER".into(), "1".into()));
        if let Some(confinement) = &mut launch.confinement {
            confinement.processes = true;
        }
        let serve = ["-c".into(), PYTHON_SERVER.into()];
        match server {
            Server::LinkedIn => {}
            Server::Python => {
                let script = launch.command.len() - 1;
                launch.command.splice(script..script, serve);
            }
            Server::PythonTool(interpreter) => {
                launch.command.splice(0..0, [interpreter.into()].into_iter().chain(serve));
            }
        }
        launch.command.extend(arguments.iter().map(Into::into));
        let (input, output) = (self.stream_file()?, self.stream_file()?);
        let (socket, far_end) = UnixStream::pair()?;
        adjust(&mut launch);
        let streams = [input.as_fd(), output.as_fd(), far_end.as_fd()];
        launcher.launch(launch, &Vec::from_iter(streams.into_iter().chain(trace_file)))?;
        drop(far_end);
        let cancel = self.settings.cancel.clone();
        let mut warm = Warm {
            launcher,
            socket,
            input,
            output,
            output_limit: limits.output_bytes,
            cancel,
            alive: true,
        };
        Ok(warm.reply(START_TIME).map(|_| warm))
    }
}

impl Warm {
    /// Runs one case, and returns its output and usage if it exits with 0 within `patience`.
    ///
    /// `argument` is at most 15 bytes long.
    pub fn run(
        &mut self,
        argument: &str,
        input: &[u8],
        patience: Duration,
    ) -> Option<(Vec<u8>, Usage)> {
        self.run_expecting(0, argument, input, patience)
    }

    /// As [`Self::run`], for a program that tells of success by another exit code.
    pub fn run_expecting(
        &mut self,
        exit_code: i32,
        argument: &str,
        input: &[u8],
        patience: Duration,
    ) -> Option<(Vec<u8>, Usage)> {
        let (status, usage) = self.exchange(argument, input, patience)?;
        if status.code() != Some(exit_code) {
            return None;
        }
        Some((self.output()?, usage))
    }

    /// That of the last case, if it is within the limit.
    pub(crate) fn output(&self) -> Option<Vec<u8>> {
        let output = read_from_start(&self.output, self.output_limit.saturating_add(1)).ok()?;
        (output.len() as u64 <= self.output_limit).then_some(output)
    }

    /// Runs one case only to see how it ends, if it does within `patience`.
    pub fn status(&mut self, input: &[u8], patience: Duration) -> Option<ExitStatus> {
        self.exchange("", input, patience).map(|(status, _)| status)
    }

    pub(crate) fn exchange(
        &mut self,
        argument: &str,
        input: &[u8],
        patience: Duration,
    ) -> Option<(ExitStatus, Usage)> {
        let started = Instant::now();
        let mut request = [0; ARGUMENT_BYTES];
        request[..ARGUMENT_BYTES - 1]
            .get_mut(..argument.len())?
            .copy_from_slice(argument.as_bytes());
        self.alive = self.alive && self.start(&request, input).is_ok();
        let reply = self.alive.then(|| self.reply(patience)).flatten();
        self.alive = reply.is_some() && self.launcher.clear_scratch();
        let [status, cpu_microseconds, memory_kib] = reply?;
        let usage = Usage {
            cpu: Duration::from_micros(cpu_microseconds),
            wall: started.elapsed(),
            memory_kib,
        };
        Some((ExitStatus::from_raw(status as i32), usage))
    }

    /// Whether it can take another case. One that cannot should be dropped, which ends it.
    pub fn is_alive(&self) -> bool {
        self.alive
    }

    fn start(&mut self, request: &[u8], input: &[u8]) -> io::Result<()> {
        // The server shares these files' positions.
        self.input.write_all_at(input, 0)?;
        self.input.set_len(input.len() as u64)?;
        self.input.rewind()?;
        self.output.set_len(0)?;
        self.output.rewind()?;
        self.socket.write_all(request)
    }

    fn reply(&mut self, patience: Duration) -> Option<[u64; 3]> {
        let started = Instant::now();
        while !wait_for(&mut [PollFd::new(&self.socket, PollFlags::IN)], ATTENTION).ok()? {
            if started.elapsed() > patience || self.cancel.is_set() {
                return None;
            }
        }
        // One read: a server that sends less must not be waited for.
        let mut reply = [[0; 8]; 3];
        let length = self.socket.read(reply.as_flattened_mut()).ok()?;
        (length == size_of_val(&reply)).then(|| reply.map(u64::from_ne_bytes))
    }
}
