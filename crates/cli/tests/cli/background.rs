//! A `whorl` that keeps running while a test acts on it.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
pub(crate) fn eventually(what: &str, condition: impl Fn() -> bool) {
    assert!(
        (0..3000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(10)), false).1),
        "never happened: {what}"
    );
}

pub(crate) struct Background {
    child: Child,
    keyboard: File,
    pieces: Receiver<Vec<u8>>,
    unread: String,
}

impl Background {
    /// With one pipe for its input, and one for both of its outputs.
    pub(crate) fn start(command: Command) -> Self {
        let (input, keyboard) = std::io::pipe().unwrap();
        let (screen, output) = std::io::pipe().unwrap();
        Self::with(command, [input.into(), output.into()], [keyboard.into(), screen.into()])
    }

    pub(crate) fn in_terminal(mut command: Command) -> Self {
        let near = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        fcntl_setfd(&near, FdFlags::CLOEXEC).unwrap();
        grantpt(&near).and_then(|()| unlockpt(&near)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let far = rustix::fs::open(ptsname(&near, []).unwrap(), flags, Mode::empty()).unwrap();
        command.env("NO_COLOR", "1");
        Self::with(command, [far.try_clone().unwrap(), far], [near.try_clone().unwrap(), near])
    }

    fn with(mut command: Command, [input, output]: [OwnedFd; 2], own: [OwnedFd; 2]) -> Self {
        command.stdin(input).stdout(output.try_clone().unwrap()).stderr(output);
        let [keyboard, mut screen] = own.map(File::from);
        let (sender, pieces) = mpsc::channel();
        std::thread::spawn(move || {
            let mut piece = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut piece)
                && sender.send(piece[..length].to_vec()).is_ok()
            {}
        });
        Self { child: command.spawn().unwrap(), keyboard, pieces, unread: String::new() }
    }

    pub(crate) fn types(&mut self, text: &str) -> &mut Self {
        self.keyboard.write_all(text.as_bytes()).unwrap();
        self
    }

    /// Waits for a text, and returns what was printed before it since the last call.
    #[track_caller]
    pub(crate) fn until(&mut self, wanted: &str) -> String {
        loop {
            if let Some((before, rest)) = self.unread.split_once(wanted) {
                let before = before.to_owned();
                self.unread = rest.to_owned();
                return before;
            }
            let Ok(piece) = self.pieces.recv_timeout(PATIENCE) else {
                panic!("{wanted:?} never came after:\n{}", self.unread)
            };
            self.unread += &String::from_utf8_lossy(&piece).replace('\r', "");
        }
    }

    /// What it prints until it has been silent for a while.
    pub(crate) fn rest(&mut self) -> String {
        for _ in 0..1000 {
            let Ok(piece) = self.pieces.recv_timeout(Duration::from_millis(700)) else { break };
            self.unread += &String::from_utf8_lossy(&piece);
        }
        std::mem::take(&mut self.unread)
    }

    pub(crate) fn status(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    pub(crate) fn interrupt(&mut self) -> Option<i32> {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        self.status()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
