//! What the exit codes of crashes mean. They are NTSTATUS values, which stand in for signals here.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use windows_sys::Win32::Foundation::*;
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use crate::Ending;
use crate::platform::Signal;
use crate::runner::lock;

const CRASHES: [(NTSTATUS, &str, Signal); 15] = [
    (STATUS_ACCESS_VIOLATION, "access violation", Signal::BadAccess),
    (STATUS_IN_PAGE_ERROR, "in-page error", Signal::BadAccess),
    (STATUS_GUARD_PAGE_VIOLATION, "guard page violation", Signal::BadAccess),
    (STATUS_STACK_OVERFLOW, "stack overflow", Signal::StackOverflow),
    (STATUS_INTEGER_DIVIDE_BY_ZERO, "integer division by zero", Signal::Arithmetic),
    (STATUS_INTEGER_OVERFLOW, "integer overflow", Signal::Arithmetic),
    (STATUS_FLOAT_DIVIDE_BY_ZERO, "floating-point division by zero", Signal::Arithmetic),
    (STATUS_ILLEGAL_INSTRUCTION, "illegal instruction", Signal::IllegalInstruction),
    (STATUS_PRIVILEGED_INSTRUCTION, "privileged instruction", Signal::IllegalInstruction),
    (STATUS_BREAKPOINT, "breakpoint", Signal::IllegalInstruction),
    // `abort` ends so in the Universal C Runtime and in Rust.
    (STATUS_STACK_BUFFER_OVERRUN, "fail-fast", Signal::Abort),
    (STATUS_HEAP_CORRUPTION, "heap corruption", Signal::Abort),
    (STATUS_NO_MEMORY, "no memory", Signal::Other),
    (STATUS_CONTROL_C_EXIT, "Ctrl-C", Signal::Termination),
    (DBG_TERMINATE_PROCESS, "ended from outside", Signal::Kill),
];

/// With these, the loader has ended it before any of its own code ran.
const NOT_LOADED: [NTSTATUS; 4] = [
    STATUS_DLL_NOT_FOUND,
    STATUS_ENTRYPOINT_NOT_FOUND,
    STATUS_DLL_INIT_FAILED,
    STATUS_INVALID_IMAGE_FORMAT,
];

static INTERRUPTED: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());

fn crash(code: i32) -> Option<&'static (NTSTATUS, &'static str, Signal)> {
    CRASHES.iter().find(|(known, ..)| *known == code)
}

impl Ending {
    pub fn signal(self) -> Option<Signal> {
        let Self::Signalled(code) = self else { return None };
        Some(crash(code).map_or(Signal::Other, |&(.., signal)| signal))
    }
}

pub fn signal_name(code: i32) -> String {
    crash(code).map_or(format!("{code:#X}"), |(_, name, _)| format!("{name}, {code:#X}"))
}

pub(super) fn ending_of_exit(code: u32) -> io::Result<Ending> {
    let is_system_error = code >> 16 == 0xC000;
    let code = code as i32;
    if NOT_LOADED.contains(&code) {
        return Err(io::Error::other(format!(
            "a DLL that it needs is missing or does not fit ({code:#X})"
        )));
    }
    Ok(if is_system_error || crash(code).is_some() {
        Ending::Signalled(code)
    } else {
        Ending::Exited(code)
    })
}

/// From a status as a server gives it, which has the exit code where Unix's `wait` does.
pub(crate) fn ending_of(status: i32) -> Ending {
    Ending::Exited(status >> 8)
}

/// Has Ctrl-C and Ctrl-Break set a flag. A second one ends the process.
pub(crate) fn set_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    let mut flags = lock(&INTERRUPTED);
    flags.push(Arc::clone(flag));
    if flags.len() > 1 {
        return Ok(());
    }
    // SAFETY: the handler is a function of the documented type, and lives as long as the process.
    super::checked(unsafe { SetConsoleCtrlHandler(Some(on_console_event), TRUE) })
}

/// Runs on a thread of its own. If it returns false, the system ends the process.
extern "system" fn on_console_event(event: u32) -> BOOL {
    if ![CTRL_C_EVENT, CTRL_BREAK_EVENT].contains(&event) {
        return FALSE;
    }
    let mut is_first = false;
    for flag in lock(&INTERRUPTED).iter() {
        is_first |= !flag.swap(true, Ordering::Relaxed);
    }
    is_first.into()
}
