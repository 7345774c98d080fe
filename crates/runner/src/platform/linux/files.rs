//! The files that a confined program may touch, as a Landlock ruleset.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};

use crate::launch::Confinement;

/// Older kernels enforce the part of this version that they know.
const WANTED: ABI = ABI::V6;
const FIRST_WITH_SIGNAL_SCOPE: i64 = 6;

/// Not all of `/usr`: containers keep their users' work in `/usr/src` and `/usr/local/src`.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/share",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];

/// The kernel's Landlock version; not positive without Landlock.
pub(super) fn landlock_version() -> i64 {
    const LANDLOCK_CREATE_RULESET_VERSION: u32 = 1;
    // SAFETY: with this flag the kernel reads no memory and only returns a number.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            LANDLOCK_CREATE_RULESET_VERSION,
        )
    }
}

/// Whether Landlock itself keeps signals within the confined processes.
pub(super) fn scopes_signals() -> bool {
    landlock_version() >= FIRST_WITH_SIGNAL_SCOPE
}

/// `None` without Landlock.
pub(super) fn ruleset(
    confinement: &Confinement,
    scratch: &Path,
) -> Result<Option<OwnedFd>, RulesetError> {
    let read = AccessFs::from_read(WANTED);
    let write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    // A run gets no folders: one without read permission would hide files from the disk limit.
    let mut in_scratch = write | AccessFs::ReadDir | AccessFs::MakeReg | AccessFs::RemoveFile;
    if confinement.is_compiler {
        in_scratch |= AccessFs::MakeDir | AccessFs::RemoveDir | AccessFs::Refer;
    } else if confinement.read_only {
        in_scratch = AccessFs::ReadFile | AccessFs::ReadDir;
    }

    let is_extra = |path: &&PathBuf| !SYSTEM.iter().any(|system| path.as_os_str() == *system);
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM, read))?
        .add_rules(path_beneath_rules(confinement.readable.iter().filter(is_extra), read))?
        .add_rules(path_beneath_rules(["/dev/null"], write))?
        .add_rules(path_beneath_rules([scratch], in_scratch))?;
    Ok(ruleset.into())
}

/// Runs in the new process before `exec`, where `/proc/self` first means the right thing. Java,
/// Rust and the sanitizers read their own memory map there.
pub(super) fn enforce(ruleset: BorrowedFd) -> io::Result<()> {
    /// `struct landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct PathBeneath {
        allowed_access: u64,
        parent_fd: i32,
    }
    const LANDLOCK_RULE_PATH_BENEATH: u32 = 1;

    let proc_entry =
        rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let allowed_access = (AccessFs::ReadFile | AccessFs::ReadDir).bits();
    let rule = PathBeneath { allowed_access, parent_fd: proc_entry.as_raw_fd() };
    let ruleset = ruleset.as_raw_fd();
    // SAFETY: `rule` has the kernel's layout and outlives the call; the rest are plain numbers.
    let failed = unsafe {
        libc::syscall(
            libc::SYS_landlock_add_rule,
            ruleset,
            LANDLOCK_RULE_PATH_BENEATH,
            &raw const rule,
            0,
        ) < 0
            || libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) < 0
    };
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}
