//! Two programs that talk to each other through the runner.
//!
//! The runner relays every byte. So it knows what was said, neither side can block the other by
//! not reading, and neither sees the other's end before that end has been recorded.

mod idleness;
mod party;
mod transcript;

use std::io;
use std::time::{Duration, Instant};

use idleness::Idleness;
use party::Party;
pub use transcript::{Listener, Speaker, Transcript};

use crate::launch::{ATTENTION, MAX_WALL_STRETCH};
use crate::platform::ready_among;
use crate::{Ending, Error, Exceeded, Executable, Execution, Run, Runner};

/// How often it is tried whether a program has opened its named pipe.
const CONNECTION_POLL: Duration = Duration::from_millis(1);

#[derive(Debug, Clone)]
pub struct Dialogue {
    /// Its output is only what it has printed beside named pipes.
    pub solution: Execution,
    pub interactor: Execution,
    pub first_to_end: Speaker,
    pub transcript: Transcript,
}

impl Runner {
    /// Runs a solution against an interactor, each reading what the other writes.
    ///
    /// Waiting for the other side to work counts against neither wall-clock limit; when each waits
    /// for the other, it counts against the solution's, and ends that after `longest_standstill`. If the
    /// interactor ends first and `is_final` says so of its ending, the solution is dismissed.
    pub fn converse(
        &self,
        (solution, solution_run): (&Executable, &Run),
        (interactor, interactor_run): (&Executable, &Run),
        longest_standstill: Duration,
        is_final: impl Fn(Ending) -> bool,
    ) -> Result<Dialogue, Error> {
        let mut jury = Party::start(self, Speaker::Interactor, interactor, interactor_run)?;
        let mut tested = Party::start(self, Speaker::Solution, solution, solution_run)?;
        let both_walls = solution_run.limits.wall.saturating_add(interactor_run.limits.wall);
        let limit = solution_run.limits.output_bytes as usize;
        let mut transcript = Transcript::default();
        let mut record = |speaker, said: &[u8]| {
            transcript.record(speaker, said, solution_run.kept_bytes);
            (solution_run.listener)(speaker, said);
        };
        let mut first_to_end = None;
        let started = Instant::now();

        let mut idleness = Idleness::new(longest_standstill);
        while tested.report.is_none() || jury.report.is_none() {
            let is_connecting = [jury.connect(), tested.connect()].contains(&true);
            let timeout = if is_connecting { CONNECTION_POLL } else { ATTENTION };
            let ended = wait([&jury, &tested], limit, timeout)?;
            if self.settings.cancel.is_set() || (solution_run.unwanted)() {
                return Err(Error::Cancelled);
            }
            if started.elapsed() / MAX_WALL_STRETCH > both_walls {
                return Err(Error::TooBusy);
            }

            for (party, has_ended) in [&mut jury, &mut tested].into_iter().zip(ended) {
                if has_ended {
                    party.take_report()?;
                    first_to_end.get_or_insert(party.speaker);
                }
            }

            if tested.relay_to(&mut jury, limit, &mut record) {
                idleness.heard(&mut tested)?;
            }
            if jury.relay_to(&mut tested, limit, &mut record) {
                idleness.heard(&mut jury)?;
            }
            if tested.undelivered.len() > limit {
                tested.stop(Ending::Stopped(Exceeded::Output))?;
            }

            if jury.report.as_ref().is_some_and(|report| is_final(report.ending)) {
                tested.stop(Ending::Dismissed)?;
            }

            idleness.look(&mut tested, &mut jury)?;
        }

        let conclude = |party: Party, program, run: &Run| {
            let printed = party.printed(run.limits.output_bytes)?;
            let report = party.report.expect("the loop ends when both have reported");
            let execution = run.conclude(program, &party.launcher, report, printed);
            self.keep_launcher(party.launcher);
            execution
        };
        Ok(Dialogue {
            solution: conclude(tested, solution, solution_run)?,
            interactor: conclude(jury, interactor, interactor_run)?,
            first_to_end: first_to_end.unwrap_or(Speaker::Solution),
            transcript,
        })
    }
}

/// Waits until there is something to do, and says whose report has come.
fn wait(parties: [&Party; 2], limit: usize, timeout: Duration) -> io::Result<[bool; 2]> {
    let mut events = parties.map(|party| party.launcher.readiness()).to_vec();
    for (party, other) in [(parties[0], parties[1]), (parties[1], parties[0])] {
        if let Some(output) = &party.output
            && party.undelivered.len() <= limit
        {
            events.push(output.readiness());
        }
        if let Some(input) = &other.input
            && !party.undelivered.is_empty()
        {
            events.push(input.readiness());
        }
    }
    let ready = ready_among(&events, timeout)?;
    Ok([ready[0], ready[1]])
}
