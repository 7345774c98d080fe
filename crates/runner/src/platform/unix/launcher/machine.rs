//! Telling the machine's trouble from a program's own failure.

use std::io::{self, Read};
use std::path::Path;

use bstr::ByteSlice;

use crate::launch::{Launch, Report, Trouble};
use crate::platform::gauge::LEAST_ROOM_BYTES;
use crate::platform::native;
use crate::{Ending, Exceeded};

const MAX_TRIED_BYTES: u64 = 64 << 20;

/// What a helper remembers of the machine from one run to the next.
pub(super) struct Machine {
    killed_for_memory: u64,
}

impl Machine {
    pub(super) fn new() -> Self {
        Self { killed_for_memory: native::killed_for_memory() }
    }

    /// `disk_was_full` tells of a moment during the run.
    pub(super) fn trouble(
        &mut self,
        launch: &Launch,
        report: &Report,
        disk_was_full: bool,
    ) -> Option<Trouble> {
        if matches!(report.ending, Ending::Stopped(Exceeded::Output | Exceeded::Disk)) {
            return None;
        }

        let has_failed = report.ending != Ending::Exited(0);
        let says = |message: &str| has_failed && report.errors.contains_str(message);
        // A compiler deletes what it could not finish, and a quota does not show in the free room.
        // Anyone can print these words, so they are put to the test.
        let complains = says("No space left on device") || says("Disk quota exceeded");
        let ran_out = complains
            && !can_write(&launch.folder, launch.limits.output_bytes.min(MAX_TRIED_BYTES));
        if disk_was_full || ran_out || disk_is_full(&launch.folder) {
            return Some(Trouble::DiskFull(launch.folder.clone().into()));
        }

        // A compiler's driver outlives the part that was killed, and says so.
        if report.ending == Ending::Signalled(libc::SIGKILL) || says("Killed") {
            let before = self.killed_for_memory;
            self.killed_for_memory = native::killed_for_memory();
            if self.killed_for_memory > before {
                return Some(Trouble::OutOfMemory);
            }
        }
        None
    }
}

pub(super) fn disk_is_full(folder: &Path) -> bool {
    room_in(folder) < LEAST_ROOM_BYTES
}

fn can_write(folder: &Path, bytes: u64) -> bool {
    let zeros = &mut io::repeat(0).take(bytes);
    tempfile::tempfile_in(folder).and_then(|mut file| io::copy(zeros, &mut file)).is_ok()
}

/// A file system that keeps no count of its blocks or files reports a total of 0.
fn room_in(folder: &Path) -> u64 {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_files > 0 && disk.f_favail == 0 => 0,
        Ok(disk) if disk.f_blocks > 0 => disk.f_bavail.saturating_mul(disk.f_frsize),
        _ => u64::MAX,
    }
}
