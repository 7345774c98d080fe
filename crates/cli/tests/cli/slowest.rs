//! `stress --slowest`. No test here depends on how fast the machine is.

use crate::desk::{Desk, column, needs, text};
use crate::stress::{SPEC, failing_input, sum};

/// It never ends on a long rising array, and is quick on any other.
fn slow_when_rising() -> String {
    sum("for (volatile long spins = 0; rises > 20000 && rises == n;) spins++;")
        .replace("long n,", "long rises = 0, last = 0, n,")
        .replace("sum += value", "rises += value > last, last = value")
}

#[test]
fn an_input_that_is_slow_by_design_gets_tle_and_a_command_that_repeats_it() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("sol.c", &slow_when_rising());
    let ran = desk
        .run(&format!("stress sol.c {SPEC} --slowest --time 120 --time-limit 0.3 --seed 1 --json"));
    let input = failing_input(&desk, &ran, "TLE");
    assert!(
        input.split_whitespace().skip(1).map(|value| value.parse::<u64>().unwrap()).is_sorted()
    );
    let report = ran.json();
    assert!(
        report["slowest"]["cpu_ms"].is_null() && report["slowest"]["limit_ms"] == 300.0,
        "{report}"
    );
    let command = text(&report["failure"]["command"]);
    desk.run(command.strip_prefix("whorl ").unwrap()).says(1, &["\"TLE\""]);
}

#[test]
fn the_slowest_input_is_saved_though_it_passes_and_is_no_test() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("sol.c", &sum("")).write("1.in", "1\n5\n").write("1.ans", "5\n");
    let line = format!("stress sol.c {SPEC} --slowest --cases 12 --time-limit 10");
    desk.run(&line).says(
        0,
        &[
            "of the 10 s limit",
            "growth:",
            "outputs were not checked",
            "saved: found/slowest-001.txt",
        ],
    );
    desk.run(&format!("validate found/slowest-001.txt {SPEC}")).says(0, &[]);
    desk.run("judge sol.c").says(0, &["1 of 1 tests passed"]);
    let slowest = &desk.run(&format!("{line} --json")).json()["slowest"];
    assert_eq!(slowest["input_path"], "found/slowest-002.txt");
    assert_eq!(column(&slowest["growth"], "name"), ["n"; 5]);
}

#[test]
fn a_crash_on_the_way_is_shrunk_as_any_failure() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("sol.c", &sum("assert(n < 300);"));
    let ran = desk.run(&format!("stress sol.c {SPEC} --slowest --cases 50 --json"));
    assert!(failing_input(&desk, &ran, "RTE").starts_with("300\n1 1 "));
}

#[test]
fn a_shape_is_named_only_if_a_run_without_it_is_faster() {
    needs!("gcc");
    let desk = Desk::new();
    let shape_of = |program: &str| {
        let line = format!("stress sol.c {SPEC} --slowest --time 120 --time-limit 0.3 --seed 1");
        desk.c("sol.c", program).run(&format!("{line} --json")).json()["slowest"]["shape"]
            .to_string()
    };
    assert!(shape_of(&slow_when_rising()).contains("rising"));
    assert_eq!(shape_of(&sum("for (volatile long spins = 0; n > 20000;) spins++;")), "[]");
}
