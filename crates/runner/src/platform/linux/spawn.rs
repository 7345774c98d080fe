//! Starting a confined program.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, set_parent_process_death_signal};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::{calls, files, filter};
use crate::launcher::{Confinement, Launch};
use crate::platform::unix;

/// Starts confined programs.
#[derive(Default)]
pub(crate) struct Confiner {
    /// Holds the running program's `/proc` folder in the kernel's cache. Were it dropped from
    /// there, it would come back as a file that the Landlock rule does not know.
    pinned: Option<File>,
}

impl Confiner {
    /// As [`unix::spawn`], with every guard that the kernel has.
    pub(crate) fn spawn(
        &mut self,
        launch: &Launch,
        confinement: &Confinement,
        descriptors: &[BorrowedFd],
    ) -> io::Result<Pid> {
        let ruleset = files::ruleset(confinement, &launch.folder).map_err(io::Error::other)?;
        let mut filter = filter::is_available().then(|| calls::filter(confinement));
        let confine = move || {
            set_parent_process_death_signal(Some(Signal::KILL))?;
            // Without new privileges, `execve` does not give root its capabilities back.
            set_no_new_privs(true)?;
            let none = CapabilitySet::empty();
            set_capabilities(
                None,
                CapabilitySets { effective: none, permitted: none, inheritable: none },
            )?;
            ruleset.iter().try_for_each(|ruleset| files::enforce(ruleset.as_fd()))?;
            filter.iter_mut().try_for_each(filter::Filter::enforce)
        };
        let mut command = unix::command(launch, descriptors);
        // SAFETY: `confine` only makes system calls, which is allowed between fork and exec.
        let pid = Pid::from_child(&unsafe { command.pre_exec(confine) }.spawn()?);
        self.pinned = File::open(format!("/proc/{}", pid.as_raw_pid())).ok();
        Ok(pid)
    }
}
