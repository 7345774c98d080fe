//! A case in a reused process behaves as in a fresh one, or goes to a fork. Each program in `reused/`
//! does what its argument names, and prints what earlier cases could have left behind.
#![cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]

mod common;

use std::time::Duration;

use common::{PATIENCE, build};
use whorl_runner::{Argument, Ending, Executable, Limits, Run, Runner, WarmProcess};

/// Enough for the kept pages to be learned.
const REPETITIONS: u64 = 4;

struct Subject(Runner, Executable);

impl Subject {
    fn new(tool: &str, name: &str, source: &str) -> Option<Self> {
        build(tool, name, source).map(|(runner, program)| Self(runner, program))
    }

    fn limits() -> Limits {
        let mut limits = Limits::new(PATIENCE, 256);
        limits.output_bytes = 4 << 20;
        limits
    }

    fn warm(&self) -> Option<WarmProcess> {
        self.0.warm(&self.1, Self::limits(), &[WarmProcess::ROOM_FOR_ARGUMENT.into()]).unwrap()
    }

    fn fresh(&self, behaviour: &str, input: &[u8]) -> Option<String> {
        let mut run = Run::new(input, Self::limits());
        run.arguments = vec![Argument::Text(behaviour.to_owned())];
        let ran = self.0.run(&self.1, &run).unwrap();
        (ran.ending == Ending::Exited(0)).then(|| String::from_utf8(ran.output).unwrap())
    }

    /// Returns whether the program passes, and how many of its cases ran in a reused process.
    fn compare(&self, warm: &mut WarmProcess, behaviour: &str) -> (bool, u64) {
        let (long, before) = (format!("first\n{}", "unread\n".repeat(15_000)), warm.reused_cases());
        let inputs = [long.as_bytes(), b"second\n"];
        let wanted = inputs.map(|input| self.fresh(behaviour, input));
        for (input, wanted) in inputs.iter().zip(&wanted).cycle().take(REPETITIONS as usize) {
            let got = warm.run(behaviour, input, PATIENCE);
            assert!(
                got.map(|(output, _)| String::from_utf8(output).unwrap()) == *wanted,
                "{behaviour}"
            );
        }
        (wanted[0].is_some(), warm.reused_cases() - before)
    }

    /// All of these run one after another in one process, and then again.
    fn reuses(&self, behaviours: &str) {
        let mut warm = self.warm().expect("it has a server");
        for behaviour in behaviours.split(' ').chain(["plain"]) {
            let passes = behaviour != "fail";
            assert_eq!(self.compare(&mut warm, behaviour), (passes, REPETITIONS), "{behaviour}");
        }
        let mut seeded = || warm.run("seeded", b"\n", PATIENCE).unwrap().0;
        assert_ne!(seeded(), seeded());
        assert!(warm.run("hang", b"\n", Duration::from_millis(50)).is_none() && !warm.is_alive());
    }

    fn gives_up(&self, behaviours: &str, passes: bool) {
        for behaviour in behaviours.split(' ') {
            let mut warm = self.warm().expect("it has a server");
            assert_eq!(self.compare(&mut warm, behaviour), (passes, 0), "{behaviour}");
            assert!(!warm.is_alive() || self.compare(&mut warm, "plain").0, "after {behaviour}");
        }
    }

    /// The peak is that of the process so far.
    fn keeps_its_size(&self, behaviour: &str, cases: u64, slack_kib: u64) {
        let mut warm = self.warm().unwrap();
        let mut peak_after = |cases| {
            let peaks =
                (0..cases).map(|_| warm.run(behaviour, b"\n", PATIENCE).unwrap().1.memory_kib);
            peaks.max().unwrap()
        };
        let (early, late) = (peak_after(cases / 10), peak_after(cases));
        assert!(late <= early + slack_kib, "{early} KiB grew to {late}");
        assert_eq!(warm.reused_cases(), cases + cases / 10);
    }
}

#[test]
fn cpp() {
    let Some(program) = Subject::new("g++", "a.cpp", include_str!("reused/a.cpp")) else { return };
    program.reuses("globals heap mapping stack unsynced stdio raw exit _exit fail throw rounding cpu signal missing");
    program.gives_up("thread file close reopen mapped-input raise long", true);
    program.gives_up("abort segfault flood", false);
    program.keeps_its_size("leak", 3000, 256);
}

#[test]
fn rust() {
    let Some(program) = Subject::new("rustc", "a.rs", include_str!("reused/a.rs")) else { return };
    program.reuses("heap exit fail");
    program.gives_up("thread", true);
    program.gives_up("abort", false);
}

#[test]
fn python() {
    let Some(program) = Subject::new("python3", "a.py", include_str!("reused/a.py")) else {
        return;
    };
    program.reuses("settings seed streams descriptors file exit quit fail");
    program.gives_up("module class field context environment long", true);
    program.gives_up("flood", false);
    program.keeps_its_size("plain", 1000, 1024);
}

#[test]
fn python_that_can_reach_hidden_state_is_only_forked() {
    let sources = [
        "import threading",
        "import sys; print(len(sys.modules) > 0)",
        "import time; print(time.process_time() < 9)",
        "import random; print(random._os.getpid() > 0)",
        "from os import *; umask",
        "import math; setattr(math, 'n', getattr(math, 'n', 0) + 1); print(math.n)",
        "print(eval('1'))",
    ];
    for source in sources {
        let Some(program) = Subject::new("python3", "a.py", source) else { return };
        assert_eq!(program.compare(&mut program.warm().unwrap(), "plain"), (true, 0), "{source}");
    }
}

#[test]
fn java() {
    let source = include_str!("reused/Main.java");
    let Some(program) = Subject::new("javac", "Main.java", source) else { return };
    program.reuses("thread locale streams raw exit finally unflushed fail");
    // With no fork to go to, the case is left to a fresh process.
    for behaviour in ["daemon", "close", "flood"] {
        let mut warm = program.warm().unwrap();
        assert!(warm.run(behaviour, b"\n", PATIENCE).is_none(), "{behaviour}");
    }
    let remembers =
        "class A { public static void main(String[] a) { System.setProperty(\"a\", \"b\"); } }";
    assert!(Subject::new("javac", "A.java", remembers).unwrap().warm().is_none());
}
