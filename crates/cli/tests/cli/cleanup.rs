//! Nothing is left behind, and the cache can be shared.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::background::eventually;
use crate::desk::{ADD, Desk, Ran, needs};

fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// How many processes have their working folder below `folder`.
fn processes_in(folder: &Path) -> usize {
    let processes = std::fs::read_dir("/proc").unwrap().flatten();
    processes
        .filter(|process| {
            std::fs::read_link(process.path().join("cwd")).is_ok_and(|cwd| cwd.starts_with(folder))
        })
        .count()
}

#[test]
fn a_shell_and_its_sleepers_end_with_the_run_or_the_judge() {
    needs!("setsid");
    let desk = Desk::with_sum();
    desk.write("shell.sh", "#!/bin/sh\nsetsid sleep 60 &\nsleep 60\n").write(".tmp/.keep", "");
    let temporary = desk.path(".tmp");
    let judge = |limit: &str| {
        let mut command =
            desk.command(&format!("judge shell.sh --no-sandbox --time-limit {limit}"));
        command
            .env("TMPDIR", &temporary)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    Ran::from(judge("0.1").wait_with_output().unwrap()).says(1, &["TLE"]);
    assert_eq!(processes_in(&temporary), 0);
    for (sent, code) in [(Signal::INT, 130), (Signal::TERM, 130), (Signal::KILL, -1)] {
        let child = judge("30");
        eventually("the sleepers start", || processes_in(&temporary) >= 2);
        signal(&child, sent);
        Ran::from(child.wait_with_output().unwrap()).says(code, &[]);
        eventually("all is gone", || {
            processes_in(&desk.path("")) == 0 && std::fs::read_dir(&temporary).unwrap().count() == 1
        });
    }
}

#[test]
fn a_killed_compilation_leaves_no_cache_entry() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write(
        "twice.h",
        "#if __INCLUDE_LEVEL__ < 60\n#include \"twice.h\"\n#include \"twice.h\"\n#endif\n",
    )
    .c_with("a.c", "#include \"twice.h\"", "");
    let cache = desk.path(".cache");
    let judge = |name| {
        let mut command = desk.command(&format!("judge {name}"));
        command.env("WHORL_CACHE", &cache).stdout(Stdio::null()).spawn().unwrap()
    };
    // What all C programs share is built first.
    desk.c("b.c", ADD);
    assert!(judge("b.c").wait().unwrap().success());
    let before = desk.snapshot(".cache");
    let mut child = judge("a.c");
    eventually("the compiler starts", || processes_in(&cache) > 0);
    signal(&child, Signal::KILL);
    child.wait().unwrap();
    eventually("only the earlier entries are left", || {
        processes_in(&cache) == 0 && std::fs::read_dir(&cache).unwrap().count() == 2
    });
    assert!(desk.snapshot(".cache") == before);
}

#[test]
fn judges_share_a_cache_that_stays_bounded() {
    needs!("gcc");
    let desk = Desk::with_sum();
    for round in 0..8 {
        desk.c("a.c", &format!("{ADD} /* {round} */"));
        let judge = || {
            desk.command("judge a.c")
                .env("WHORL_CACHE", desk.path(".cache"))
                .env("WHORL_CACHE_LIMIT", "2")
                .stdout(Stdio::piped())
                .spawn()
                .unwrap()
        };
        for child in [judge(), judge(), judge()] {
            Ran::from(child.wait_with_output().unwrap()).says(0, &["AC"]);
        }
    }
    let bytes: usize = desk.snapshot(".cache").iter().map(|(_, content)| content.len()).sum();
    assert!(bytes <= 2 << 20, "{bytes}");
}

#[test]
fn ctrl_c_ends_a_stress_test_with_its_summary() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("a.c", ADD).write(".tmp/.keep", "");
    let mut command = desk.command("stress a.c --brute a.c --spec 'a b: 1..9' --time 60 --json");
    let child = command.env("TMPDIR", desk.path(".tmp")).stdout(Stdio::piped()).spawn().unwrap();
    eventually("cases run", || processes_in(&desk.path(".tmp")) > 0);
    signal(&child, Signal::INT);
    let report = Ran::from(child.wait_with_output().unwrap()).says(130, &[]).json();
    assert!(report["interrupted"] == true && report["failure"].is_null());
    assert_eq!(processes_in(&desk.path("")), 0);
}
