//! A forked case behaves as a fresh process does, and a traced one shows what it did.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod common;

use std::time::Duration;
use whorl_runner::WarmProcess;

use common::{PATIENCE, build};
use whorl_runner::{Argument, Ending, Executable, Limits, Run, Runner, Trace};

/// The program does what its argument names. `clock` must differ each time, and the rest agree.
fn compare_paths(runner: &Runner, program: &Executable, behaviours: &[&str]) {
    let mut warm = runner
        .warm(program, Limits::default(), &[WarmProcess::ROOM_FOR_ARGUMENT.into()])
        .unwrap()
        .expect("it has a fork server");
    warm.stop_reusing();
    let long_input = format!("first\n{}", "unread\n".repeat(5000));
    for behaviour in behaviours {
        for input in [long_input.as_bytes(), b"second\n"] {
            let mut run = Run::new(input, Limits::default());
            run.arguments = vec![Argument::Text((*behaviour).to_owned())];
            let fresh = runner.run(program, &run).unwrap();
            let fresh = (fresh.ending == Ending::Exited(0)).then_some(fresh.output);
            assert_eq!(fresh.is_some(), !["crash", "fail"].contains(behaviour), "{behaviour}");
            assert_eq!(
                warm.run(behaviour, input, PATIENCE).map(|(output, _)| output),
                fresh,
                "{behaviour}"
            );
        }
    }
    assert_ne!(
        warm.run("clock", b"\n", PATIENCE).unwrap().0,
        warm.run("clock", b"\n", PATIENCE).unwrap().0
    );
    assert!(warm.run("hang", b"\n", Duration::from_millis(50)).is_none() && !warm.is_alive());
}

#[test]
fn cpp_cases_behave_the_same_on_both_paths() {
    let source = r#"
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <thread>
int counter;
auto seed = std::chrono::steady_clock::now().time_since_epoch().count();
struct Early { Early() { std::getline(std::cin, line); } ~Early() { std::cout << "destroyed\n"; } std::string line; };
Early early __attribute__((init_priority(101)));
int main(int, char **arguments) {
    std::string what = arguments[1];
    std::cout << ++counter << early.line << !std::getenv("WHORL_FORK_SERVER") << std::ifstream("left").good() << '\n';
    std::ofstream("left") << 1;
    if (what == "clock") std::cout << seed;
    if (what == "exit") std::exit(0);
    if (what == "fail") return 1;
    if (what == "crash") std::abort();
    if (what == "thread") std::thread([] { std::cout << "threaded\n"; }).join();
    while (what == "hang") std::this_thread::yield();
}"#;
    let source = source.replace("struct Early {", "struct Early { std::ios_base::Init streams;");
    if let Some((runner, program)) = build("g++", "a.cpp", &source) {
        compare_paths(&runner, &program, &["plain", "exit", "fail", "crash", "thread", "plain"]);
    }
}

#[test]
fn python_cases_behave_the_same_on_both_paths() {
    let source = r#"
import atexit, math, os, random, sys, threading, time
what = sys.argv[1]
math.counter = getattr(math, "counter", 0) + 1
print(math.counter, input(), __name__, os.path.exists("left"), list({"a", "b", "c"}), len(sys.argv))
open("left", "w").close()
atexit.register(print, "at exit")
if what == "clock": print(random.random())
if what == "exit": sys.exit()
if what == "fail": sys.exit("message")
if what == "crash": [][0]
if what == "thread": threading.Thread(target=lambda: (time.sleep(0.02), print("threaded"))).start()
if what == "unflushed":
    own = open(1, "w", closefd=False)
    own.write("buffered\n")
while what == "hang": pass
"#;
    if let Some((runner, program)) = build("python3", "a.py", source) {
        compare_paths(
            &runner,
            &program,
            &["plain", "exit", "fail", "crash", "thread", "unflushed", "plain"],
        );
    }
}

#[test]
fn a_program_that_starts_processes_always_runs_fresh() {
    if let Some((_, program)) =
        build("gcc", "a.c", "#include <unistd.h>\nint main(void) { return fork() < 0; }")
    {
        assert!(!program.has_fork_server());
    }
}

/// The program hangs on 0, has `rare` on line 5 for 123456789, and prints its input's double.
fn check_traces(runner: &Runner, program: &Executable) {
    let instrumented = runner.instrument(program).unwrap().expect("it can be traced");
    let mut tracer =
        runner.tracer(program, &instrumented, Limits::default(), &[]).unwrap().unwrap();
    let lines = tracer.lines().to_vec();
    let mut trace = |input: &str| tracer.run(input.as_bytes(), 50_000, PATIENCE).unwrap();
    let reaches_rare =
        |trace: &Trace| lines.iter().any(|&(block, line)| line == 5 && trace.blocks[block] > 0);

    let (usual, rare, endless) = (trace("21\n"), trace("123456789\n"), trace("0\n"));
    assert_eq!(usual.output.as_deref(), Some(&b"42\n"[..]));
    assert_eq!((reaches_rare(&usual), reaches_rare(&rare)), (false, true));
    let mut sides = usual.comparisons.iter().filter_map(|comparison| comparison.closest);
    assert!(
        sides.any(|(left, right)| (left.min(right), left.max(right)) == (21, 123_456_789)),
        "{usual:?}"
    );
    assert_eq!((endless.output, endless.steps), (None, 50_000));
    let again = trace("21\n");
    assert_eq!(
        (again.steps, again.blocks, again.comparisons),
        (usual.steps, usual.blocks, usual.comparisons)
    );
}

#[test]
fn a_cpp_trace_has_the_lines_and_the_compared_values() {
    let source = r#"#include <cstdio>
int main() {
    long n; std::scanf("%ld", &n);
    if (n == 123456789)
        std::puts("rare");
    while (n == 0) std::fflush(stdout);
    std::printf("%ld\n", 2 * n);
}"#;
    if let Some((runner, program)) = build("g++", "a é.cpp", source) {
        check_traces(&runner, &program);
    }
}

#[test]
fn a_python_trace_has_the_lines_and_the_compared_values() {
    let source = r#""""A docstring."""
from __future__ import annotations
n = int(input())
if -1 < n == 123456789:
    print("rare")
while n in (0, -1): pass
class Doubler:
    __double = staticmethod(lambda x: sum([x for _ in "ab"]) if x or x is None else 0)
    def of(self, x): return self.__double(x)
print(Doubler().of(n))
"#;
    if let Some((runner, program)) = build("python3", "a.py", source) {
        check_traces(&runner, &program);
    }
}
