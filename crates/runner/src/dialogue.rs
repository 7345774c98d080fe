//! Two programs that talk to each other through the runner.
//!
//! The runner relays every byte. So it knows what was said, neither side can block the other by
//! not reading, and neither sees the other's end before that end has been recorded.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use serde::{Deserialize, Serialize};

use crate::launcher::{ATTENTION, Launcher, Report, wait_for};
use crate::{Ending, Error, Exceeded, Executable, Execution, Run, Runner};

const KEPT_LINES: usize = 14;
const KEPT_LINE_BYTES: usize = 200;

/// A side of a [`Dialogue`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    /// The program under test.
    Solution,
    /// The jury's program.
    Interactor,
}

/// The end of a conversation.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transcript {
    /// The last lines, each cut to 200 bytes.
    pub lines: VecDeque<(Speaker, Vec<u8>)>,
    /// How many lines came before them.
    pub earlier: u64,
    line_is_open: bool,
}

impl Transcript {
    fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.line_is_open || self.lines.back().is_none_or(|(last, _)| *last != speaker) {
                self.lines.push_back((speaker, Vec::new()));
            }
            if self.lines.len() > KEPT_LINES {
                self.lines.pop_front();
                self.earlier += 1;
            }
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            self.line_is_open = text.len() == piece.len();
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(text.iter().take(KEPT_LINE_BYTES - line.len()));
            }
        }
    }
}

/// A finished conversation.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Dialogue {
    /// The solution's run, without output.
    pub solution: Execution,
    /// The interactor's run, without output.
    pub interactor: Execution,
    /// Who ended first.
    pub first_to_end: Speaker,
    /// What was said last.
    pub transcript: Transcript,
}

struct Party {
    speaker: Speaker,
    launcher: Launcher,
    /// Its standard output, until that ends.
    mouth: Option<PipeReader>,
    /// Its standard input, until the other side has ended and all is delivered.
    ear: Option<PipeWriter>,
    /// What it has said that the other side has not taken.
    undelivered: VecDeque<u8>,
    report: Option<Report>,
    stopped_for: Option<Ending>,
}

impl Party {
    fn start(
        runner: &Runner,
        speaker: Speaker,
        program: &Executable,
        run: &Run,
        wall: Duration,
    ) -> Result<Self, Error> {
        let mut launcher = runner.take_launcher()?;
        let mut launch = run.prepare(program, &launcher)?;
        launch.limits.wall = wall;
        let ((input, ear), (mouth, output)) = (io::pipe()?, io::pipe()?);
        for own_end in [ear.as_fd(), mouth.as_fd()] {
            rustix::io::ioctl_fionbio(own_end, true).map_err(io::Error::from)?;
        }
        launcher.launch(launch, &[input.as_fd(), output.as_fd()])?;
        let undelivered = VecDeque::new();
        Ok(Self {
            speaker,
            launcher,
            mouth: Some(mouth),
            ear: Some(ear),
            undelivered,
            report: None,
            stopped_for: None,
        })
    }

    fn stop(&mut self, reason: Ending) -> io::Result<()> {
        if self.report.is_some() || self.stopped_for.is_some() {
            return Ok(());
        }
        self.stopped_for = Some(reason);
        self.launcher.stop()
    }

    fn relay_to(&mut self, other: &mut Self, limit: usize, transcript: &mut Transcript) {
        let mut chunk = [0; 16 << 10];
        match self
            .mouth
            .as_mut()
            .filter(|_| self.undelivered.len() <= limit)
            .map(|mouth| mouth.read(&mut chunk))
        {
            Some(Ok(0)) => self.mouth = None,
            Some(Ok(length)) => {
                transcript.record(self.speaker, &chunk[..length]);
                self.undelivered.extend(&chunk[..length]);
            }
            _ => {}
        }
        if let Some(ear) = other.ear.as_mut().filter(|_| !self.undelivered.is_empty()) {
            match ear.write(self.undelivered.as_slices().0) {
                Ok(length) => drop(self.undelivered.drain(..length)),
                Err(error) if error.kind() == ErrorKind::BrokenPipe => other.ear = None,
                Err(_) => {}
            }
        }
        if self.report.is_some() && self.mouth.is_none() && self.undelivered.is_empty() {
            other.ear = None;
        }
    }
}

impl Runner {
    /// Runs a solution against an interactor, each reading what the other writes.
    ///
    /// The interactor's wall-clock limit counts from the solution's end. If the interactor ends
    /// first and `is_final` says so of its ending, the solution is dismissed.
    pub fn converse(
        &self,
        (solution, solution_run): (&Executable, &Run),
        (interactor, interactor_run): (&Executable, &Run),
        is_final: impl Fn(Ending) -> bool,
    ) -> Result<Dialogue, Error> {
        let mut jury =
            Party::start(self, Speaker::Interactor, interactor, interactor_run, Duration::MAX)?;
        let mut tested = Party::start(
            self,
            Speaker::Solution,
            solution,
            solution_run,
            solution_run.limits.wall,
        )?;
        let limit = solution_run.limits.output_bytes as usize;
        let (mut transcript, mut first_to_end, mut solution_ended) =
            (Transcript::default(), None, None);
        while tested.report.is_none() || jury.report.is_none() {
            let ended = wait([&jury, &tested], limit)?;
            if self.settings.cancel.is_set() || (solution_run.unwanted)() {
                return Err(Error::Cancelled);
            }
            for (party, _) in
                [&mut jury, &mut tested].into_iter().zip(ended).filter(|(_, ended)| *ended)
            {
                let mut report = party.launcher.report()?;
                report.ending = party
                    .stopped_for
                    .filter(|_| report.ending == Ending::Dismissed)
                    .unwrap_or(report.ending);
                party.report = Some(report);
                first_to_end.get_or_insert(party.speaker);
            }
            tested.relay_to(&mut jury, limit, &mut transcript);
            jury.relay_to(&mut tested, limit, &mut transcript);
            if tested.undelivered.len() > limit {
                tested.stop(Ending::Stopped(Exceeded::Output))?;
            }
            if jury.report.as_ref().is_some_and(|report| is_final(report.ending)) {
                tested.stop(Ending::Dismissed)?;
            }
            if tested.report.is_some()
                && solution_ended.get_or_insert_with(Instant::now).elapsed()
                    > interactor_run.limits.wall
            {
                jury.stop(Ending::Stopped(Exceeded::Wall))?;
            }
        }
        let conclude = |party: Party, program, run: &Run| {
            let report = party.report.expect("the loop ends when both have reported");
            let execution = run.conclude(program, &party.launcher, report, Vec::new());
            self.keep_launcher(party.launcher);
            execution
        };
        Ok(Dialogue {
            solution: conclude(tested, solution, solution_run),
            interactor: conclude(jury, interactor, interactor_run),
            first_to_end: first_to_end.unwrap_or(Speaker::Solution),
            transcript,
        })
    }
}

/// Waits until there is something to do, and says whose report has come.
fn wait(parties: [&Party; 2], limit: usize) -> io::Result<[bool; 2]> {
    let mut events = parties.map(|party| PollFd::new(&party.launcher, PollFlags::IN)).to_vec();
    for (party, other) in [(parties[0], parties[1]), (parties[1], parties[0])] {
        let mouth = party.mouth.as_ref().filter(|_| party.undelivered.len() <= limit);
        events.extend(mouth.map(|mouth| PollFd::new(mouth, PollFlags::IN)));
        let ear = other.ear.as_ref().filter(|_| !party.undelivered.is_empty());
        events.extend(ear.map(|ear| PollFd::new(ear, PollFlags::OUT)));
    }
    wait_for(&mut events, ATTENTION)?;
    Ok([0, 1].map(|index| !events[index].revents().is_empty()))
}
