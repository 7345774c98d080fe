//! Starting a confined program without copying the launcher's memory.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::{CString, c_char, c_int, c_void};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::{io, ptr};

use rustix::process::{Pid, Resource, Rlimit, Signal};
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccompiler::BpfProgram;

use super::calls::{self, Needs};
use super::files;
use crate::launcher::{Confinement, Launch};
use crate::platform::unix;

const CHILD_STACK_BYTES: usize = 64 << 10;

/// Starts confined programs, and keeps the filters that it has compiled.
#[derive(Default)]
pub(crate) struct Confiner {
    filters: BTreeMap<Needs, Option<BpfProgram>>,
    /// Holds the running program's `/proc` folder in the kernel's cache. Were it dropped from
    /// there, it would come back as a file that the Landlock rule does not know.
    pinned: Option<std::fs::File>,
}

/// All that the new process needs, made beforehand since it must not allocate.
struct Child {
    command: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: CString,
    descriptors: Vec<RawFd>,
    limits: Vec<(Resource, Rlimit)>,
    ruleset: Option<OwnedFd>,
    filter: Option<BpfProgram>,
    failure: Option<io::Error>,
}

impl Confiner {
    /// As [`unix::spawn`], with every guard that the kernel has.
    pub(crate) fn spawn(
        &mut self,
        launch: &Launch,
        confinement: &Confinement,
        descriptors: &[BorrowedFd],
    ) -> io::Result<Pid> {
        let command: Vec<_> = launch
            .command
            .iter()
            .map(|part| CString::new(part.as_bytes()))
            .collect::<Result<_, _>>()?;
        let environment: Vec<_> = launch
            .environment
            .iter()
            .map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()))
            .collect::<Result<_, _>>()?;
        let pointers = |strings: &[CString]| {
            strings.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect()
        };
        let mut child = Child {
            command: pointers(&command),
            environment: pointers(&environment),
            folder: CString::new(launch.folder.as_os_str().as_bytes())?,
            descriptors: descriptors.iter().map(AsRawFd::as_raw_fd).collect(),
            limits: unix::resource_limits(launch),
            ruleset: files::ruleset(confinement, &launch.folder).map_err(io::Error::other)?,
            filter: self.filter(confinement)?,
            failure: None,
        };
        let mut stack = Vec::<u128>::with_capacity(CHILD_STACK_BYTES / size_of::<u128>());
        let top = stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the launcher has one thread, and CLONE_VFORK suspends it until the child has
        // called `execve` or ended. So the child alone uses `stack` and `child`, which outlive that.
        let pid =
            unsafe { libc::clone(become_program, top.cast(), flags, (&raw mut child).cast()) };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        if let Some(failure) = child.failure {
            unix::reap(pid)?;
            return Err(failure);
        }
        self.pinned = std::fs::File::open(format!("/proc/{}", pid.as_raw_pid())).ok();
        Ok(pid)
    }

    fn filter(&mut self, confinement: &Confinement) -> io::Result<Option<BpfProgram>> {
        let needs =
            Needs { processes: confinement.processes, is_compiler: confinement.is_compiler };
        Ok(match self.filters.entry(needs) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => {
                let filter = calls::is_available().then(|| calls::filter(needs)).transpose();
                place.insert(filter.map_err(io::Error::other)?).clone()
            }
        })
    }
}

extern "C" fn become_program(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own `Child` and is suspended while this runs.
    let child = unsafe { &mut *child.cast::<Child>() };
    child.failure = child.confine_and_execute().err();
    127
}

impl Child {
    fn confine_and_execute(&mut self) -> io::Result<()> {
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        rustix::process::chdir(&self.folder)?;
        // Without new privileges, `execve` does not give root its capabilities back.
        rustix::thread::set_no_new_privs(true)?;
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        if let Some(ruleset) = &self.ruleset {
            files::enforce(ruleset.as_fd())?;
        }
        unix::prepare_child(&self.descriptors, &self.limits)?;
        if let Some(filter) = &mut self.filter {
            calls::enforce(filter)?;
        }
        // SAFETY: both lists end in a null pointer, and point into strings that `spawn` keeps.
        unsafe { libc::execve(self.command[0], self.command.as_ptr(), self.environment.as_ptr()) };
        Err(io::Error::last_os_error())
    }
}
