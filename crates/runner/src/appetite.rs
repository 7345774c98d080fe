//! Finding out how much of an input a program reads, by holding back its end.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::platform::{Activity, Launcher, Outgoing, handle, is_ready};
use crate::{Ending, Error, Executable, Run, Runner};

const GLANCE: Duration = Duration::from_micros(500);
/// A program that is seen waiting once may only not have woken yet.
const GLANCES_TO_BE_SURE: u32 = 3;

/// What a program does with an input that comes in two parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Appetite {
    pub ends_before_second: bool,
    /// It waits for more after both, as one that reads to the end of its input always does.
    pub wants_more: bool,
    pub ends_well: bool,
}

impl Runner {
    /// The second part starts at `cut`. The input must fit into a pipe, which holds at least 4 KiB.
    pub fn appetite(&self, program: &Executable, run: &Run, cut: usize) -> Result<Appetite, Error> {
        let mut launcher = self.take_launcher()?;
        let launch = run.prepare(program, &launcher)?;
        let (mut input, far_input) = Outgoing::pipe()?;
        let output = self.stream_file()?;
        launcher.launch(launch, &[handle(&far_input), handle(&output)])?;

        let deadline = Instant::now() + run.limits.wall;
        input.write_all(&run.input[..cut])?;
        let ends_before_second = !comes_to_wait(&launcher, deadline)?;
        input.write_all(&run.input[cut..])?;
        let wants_more = comes_to_wait(&launcher, deadline)?;
        drop(input);

        let report = launcher.wait(|| self.settings.cancel.is_set())?;
        self.keep_launcher(launcher);
        Ok(Appetite {
            ends_before_second,
            wants_more,
            ends_well: report.ending == Ending::Exited(0),
        })
    }
}

/// Whether the program waits for input before it ends.
fn comes_to_wait(launcher: &Launcher, deadline: Instant) -> io::Result<bool> {
    let mut glances = 0;
    while glances < GLANCES_TO_BE_SURE {
        if is_ready(launcher.readiness(), GLANCE)? || Instant::now() > deadline {
            return Ok(false);
        }
        glances = if launcher.activity() == Activity::WaitingForPeer { glances + 1 } else { 0 };
    }
    Ok(true)
}
