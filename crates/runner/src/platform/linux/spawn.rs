//! Starting a confined program.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::process::{Pid, Signal, set_parent_process_death_signal};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::{calls, files, filter};
use crate::launch::{Confinement, Launch};
use crate::platform::unix::spawn;

/// Each run adds a rule for its own `/proc` folder, which dies with it but still takes room.
const MAX_RULESET_USES: u32 = 16;

#[derive(Default)]
pub(crate) struct Confiner {
    /// Holds the running program's `/proc` folder in the kernel's cache. Were it dropped from
    /// there, it would come back as a file that the Landlock rule does not know.
    pinned: Option<File>,
    latest: Option<BuiltRuleset>,
}

/// Building a ruleset opens dozens of paths, and a program's tests all need the same one.
struct BuiltRuleset {
    confinement: Confinement,
    folder: PathBuf,
    /// A cache entry that was evicted and built again has its old path, but a new inode.
    last_inode: Option<u64>,
    ruleset: Option<Arc<OwnedFd>>,
    uses: u32,
}

impl Confiner {
    /// As [`spawn::spawn`], with every guard that the kernel has.
    pub(crate) fn spawn(
        &mut self,
        launch: &Launch,
        confinement: &Confinement,
        descriptors: &[BorrowedFd],
    ) -> io::Result<Pid> {
        let ruleset = self.ruleset(confinement, &launch.folder)?;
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

        let mut command = spawn::command(launch, descriptors);
        // SAFETY: `confine` only makes system calls, which is allowed between fork and exec.
        let pid = Pid::from_child(&unsafe { command.pre_exec(confine) }.spawn()?);
        self.pinned = File::open(format!("/proc/{}", pid.as_raw_pid())).ok();
        Ok(pid)
    }

    fn ruleset(
        &mut self,
        confinement: &Confinement,
        folder: &Path,
    ) -> io::Result<Option<Arc<OwnedFd>>> {
        let last_inode =
            confinement.readable.last().and_then(|path| Some(path.metadata().ok()?.ino()));
        let fits = |built: &BuiltRuleset| {
            built.uses < MAX_RULESET_USES
                && (&built.confinement, &*built.folder, built.last_inode)
                    == (confinement, folder, last_inode)
        };
        let built = match self.latest.take().filter(fits) {
            Some(built) => built,
            None => BuiltRuleset {
                ruleset: files::ruleset(confinement, folder)
                    .map_err(io::Error::other)?
                    .map(Arc::new),
                confinement: confinement.clone(),
                folder: folder.to_owned(),
                last_inode,
                uses: 0,
            },
        };
        Ok(self.latest.insert(BuiltRuleset { uses: built.uses + 1, ..built }).ruleset.clone())
    }
}
