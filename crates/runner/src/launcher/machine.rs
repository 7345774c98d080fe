//! Telling the machine's trouble from a program's own failure.

use std::path::Path;

use bstr::ByteSlice;

use super::protocol::{Launch, Report, Trouble};
use crate::{Ending, Exceeded, platform};

/// With less room than this, any write may have failed.
const LEAST_ROOM_BYTES: u64 = 64 << 10;

/// What a helper remembers of the machine from one run to the next.
pub(super) struct Machine {
    killed_for_memory: u64,
}

impl Machine {
    pub(super) fn new() -> Self {
        Self { killed_for_memory: platform::killed_for_memory() }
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
        let room = room_in(&launch.folder);
        let has_failed = report.ending != Ending::Exited(0);
        let says = |message: &str| has_failed && report.errors.contains_str(message);
        // A compiler deletes what it could not finish, and so frees the room again.
        let ran_out = says("No space left on device") && room < launch.limits.output_bytes;
        if disk_was_full || room < LEAST_ROOM_BYTES || ran_out || says("Disk quota exceeded") {
            return Some(Trouble::DiskFull(launch.folder.clone().into()));
        }
        // A compiler's driver outlives the part that was killed, and says so.
        if report.ending == Ending::Signalled(libc::SIGKILL) || says("Killed") {
            let before = self.killed_for_memory;
            self.killed_for_memory = platform::killed_for_memory();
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

/// A file system that keeps no count of its blocks or files reports a total of 0.
fn room_in(folder: &Path) -> u64 {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_files > 0 && disk.f_favail == 0 => 0,
        Ok(disk) if disk.f_blocks > 0 => disk.f_bavail.saturating_mul(disk.f_frsize),
        _ => u64::MAX,
    }
}
