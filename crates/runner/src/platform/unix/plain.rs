//! What stands in for `linux` elsewhere: no guards, and usage that is known only at the end.

use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;

use rustix::process::Pid;

use crate::launch::{Confinement, Launch};
use crate::platform::{Activity, Guard, Sample};

#[derive(Default)]
pub(crate) struct Confiner;

impl Confiner {
    pub(crate) fn spawn(
        &mut self,
        launch: &Launch,
        _: &Confinement,
        descriptors: &[BorrowedFd],
    ) -> io::Result<Pid> {
        super::spawn::spawn(launch, descriptors)
    }
}

pub(crate) fn guards() -> Vec<Guard> {
    Guard::all(false, false)
}

pub(crate) fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub(crate) fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub(crate) fn sample() -> Sample {
    Sample::default()
}

pub(crate) fn activity(_: Pid) -> Activity {
    Activity::WaitingForPeer
}

pub(crate) fn killed_for_memory() -> u64 {
    0
}

pub(crate) fn prefer_huge_pages(_: &mut [MaybeUninit<u8>]) {}

pub(crate) fn orphans() -> Vec<Pid> {
    Vec::new()
}

pub(crate) fn unlinked_bytes(_: Pid) -> u64 {
    0
}

pub(crate) fn adopt_orphans() {}

pub(crate) fn enlarge_pipe(_: BorrowedFd) {}

pub fn keep_on_core(_worker: usize, _workers: usize) {}
