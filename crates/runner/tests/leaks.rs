//! Alone in its process, so that it can count what the process holds.
#![cfg(target_os = "linux")]

use std::fs;

use whorl_runner::{Ending, Limits, Run, Runner, Settings, Source, Trust};

/// Processes, descriptors and resident KiB of this process and all below it.
fn held_by(pid: &str) -> [usize; 3] {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let memory = status
        .split("RssAnon:")
        .nth(1)
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap()
        .parse()
        .unwrap();
    let mut held = [1, fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count(), memory];
    for thread in fs::read_dir(format!("/proc/{pid}/task")).unwrap() {
        for child in
            fs::read_to_string(thread.unwrap().path().join("children")).unwrap().split_whitespace()
        {
            held.iter_mut().zip(held_by(child)).for_each(|(sum, more)| *sum += more);
        }
    }
    held
}

#[test]
fn ten_thousand_runs_leak_nothing() {
    let runner = Runner::new(Settings::default()).unwrap();
    let cat = runner.build(&Source::new(which::which("cat").unwrap(), Trust::Confined)).unwrap();
    let run_many = |count: usize| {
        for number in 0..count {
            let input = number.to_string();
            let execution =
                runner.run(&cat, &Run::new(input.as_bytes(), Limits::default())).unwrap();
            assert_eq!(
                (execution.ending, execution.output),
                (Ending::Exited(0), input.into_bytes())
            );
        }
        // The helper closes a run's streams just after it has reported.
        std::thread::sleep(std::time::Duration::from_millis(300));
        held_by("self")
    };
    let (before, after) = (run_many(100), run_many(10_000));
    assert_eq!(before[..2], after[..2]);
    assert!(after[2] < before[2] + 512, "{before:?} grew to {after:?}");
}
