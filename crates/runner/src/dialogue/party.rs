//! One side of a conversation.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use super::Speaker;
use crate::launch::Report;
use crate::platform::{Activity, Incoming, Launcher, NamedPipes, Outgoing, files, handle};
use crate::run::read_from_start;
use crate::text_mode::piece_without_text_mode;
use crate::{Ending, Error, Exceeded, Executable, Run, Runner};

pub(super) struct Party {
    pub speaker: Speaker,
    pub launcher: Launcher,
    /// Its standard output, until that ends.
    pub output: Option<Incoming>,
    /// Its standard input, until the other side has ended and all is delivered.
    pub input: Option<Outgoing>,
    /// What it has said that the other side has not taken.
    pub undelivered: VecDeque<u8>,
    /// Where it talks through those, with the file that its standard output then is.
    named_pipes: Option<(NamedPipes, File)>,
    pub report: Option<Report>,
    stopped_for: Option<Ending>,
    /// How much longer it may keep the other side waiting.
    pub idle_allowance: Duration,
}

impl Party {
    pub(super) fn start(
        runner: &Runner,
        speaker: Speaker,
        program: &Executable,
        run: &Run,
    ) -> Result<Self, Error> {
        let mut launcher = runner.take_launcher()?;
        let mut launch = run.prepare(program, &launcher)?;
        // Its helper cannot know whom it waits for.
        launch.limits.wall = Duration::MAX;
        if speaker == Speaker::Interactor {
            // Otherwise a missing flush would work or not by the user's own environment.
            launch.environment.push(("PYTHONUNBUFFERED".into(), "1".into()));
        }

        let (input, output, named_pipes) = if let Some(names) = run.named_pipes {
            let [read, written] = names.map(|name| launcher.scratch().join(name));
            let (pipes, output) = NamedPipes::make(&read, &written)?;
            launch.placed_files += names.len();
            let given = runner.stream_file()?;
            let printed = runner.stream_file()?;
            files::write_all_at(&given, run.input, 0)?;
            launcher.launch(launch, &[handle(&given), handle(&printed)])?;
            (None, output, Some((pipes, printed)))
        } else {
            let (input, far_input) = Outgoing::pipe()?;
            let (output, far_output) = Incoming::pipe()?;
            launcher.launch(launch, &[handle(&far_input), handle(&far_output)])?;
            (Some(input), output, None)
        };
        Ok(Self {
            speaker,
            launcher,
            output: Some(output),
            input,
            named_pipes,
            undelivered: VecDeque::new(),
            report: None,
            stopped_for: None,
            idle_allowance: run.limits.wall,
        })
    }

    /// Returns whether it has yet to open the pipe that it reads, for which nothing can be waited.
    pub(super) fn connect(&mut self) -> bool {
        let Some((pipes, _)) = &mut self.named_pipes else { return false };
        if let Some(input) = pipes.connect() {
            self.input = Some(input);
        }
        !pipes.is_connected() && self.report.is_none()
    }

    /// What it has printed beside the conversation.
    pub(super) fn printed(&self, limit: u64) -> io::Result<Vec<u8>> {
        self.named_pipes.as_ref().map_or(Ok(Vec::new()), |(_, file)| read_from_start(file, limit))
    }

    fn release_output(&mut self) {
        if let Some((pipes, _)) = &mut self.named_pipes {
            pipes.release();
        }
    }

    /// `None` once it has ended.
    pub(super) fn activity(&self) -> Option<Activity> {
        self.report.is_none().then(|| self.launcher.activity())
    }

    pub(super) fn charge(&mut self, idle: Duration) -> io::Result<()> {
        self.idle_allowance = self.idle_allowance.saturating_sub(idle);
        if self.idle_allowance.is_zero() && !idle.is_zero() {
            self.stop(Ending::Stopped(Exceeded::Wall))?;
        }
        Ok(())
    }

    pub(super) fn stop(&mut self, reason: Ending) -> io::Result<()> {
        if self.report.is_some() || self.stopped_for.is_some() {
            return Ok(());
        }
        self.stopped_for = Some(reason);
        self.launcher.stop()
    }

    pub(super) fn take_report(&mut self) -> Result<(), Error> {
        let mut report = self.launcher.report()?;
        if let (Ending::Dismissed, Some(reason)) = (report.ending, self.stopped_for) {
            report.ending = reason;
        }
        self.report = Some(report);
        self.release_output();
        Ok(())
    }

    /// Holds back at most about `limit` bytes. Returns whether any were read or written.
    pub(super) fn relay_to(
        &mut self,
        other: &mut Self,
        limit: usize,
        record: &mut impl FnMut(Speaker, &[u8]),
    ) -> bool {
        let mut has_moved = false;
        if let Some(output) = &mut self.output
            && self.undelivered.len() <= limit
        {
            let mut chunk = [0; 16 << 10];
            match output.read(&mut chunk) {
                Ok(0) => self.output = None,
                Ok(length) => {
                    let said = piece_without_text_mode(&chunk[..length]);
                    // What is flushed after the other side was stopped for waiting was never heard.
                    if other.stopped_for != Some(Ending::Stopped(Exceeded::Wall)) {
                        record(self.speaker, &said);
                    }
                    self.undelivered.extend(&*said);
                    self.release_output();
                    has_moved = true;
                }
                Err(_) => {}
            }
        }

        if let Some(input) = &mut other.input
            && !self.undelivered.is_empty()
        {
            match input.write(self.undelivered.as_slices().0) {
                Ok(length) => {
                    self.undelivered.drain(..length);
                    has_moved = true;
                }
                Err(error) if error.kind() == ErrorKind::BrokenPipe => other.input = None,
                Err(_) => {}
            }
        }

        // A manager may close its pipe to say that nothing follows, and then wait for the answer.
        let has_finished = self.report.is_some()
            || (self.speaker == Speaker::Interactor && self.named_pipes.is_some());
        if has_finished && self.output.is_none() && self.undelivered.is_empty() {
            other.input = None;
        }
        has_moved
    }
}
