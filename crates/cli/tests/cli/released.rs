//! What scripts and stored problems rely on. The files in `tests/released/` were written by the
//! binary of 7e6a8d9, and are never regenerated.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::desk::{Desk, needs, repository};

fn with_released_problem() -> Desk {
    let desk = Desk::new();
    desk.copy_in(&repository().join("crates/cli/tests/released/problem"), "p");
    desk
}

#[test]
fn a_released_problem_opens_whole_and_regenerates_to_the_same_bytes() {
    needs!("gcc");
    let desk = with_released_problem();
    let stored = desk.snapshot("p");
    desk.run("golden -p p --check").says(0, &["Pinned sum: 9 tests, up to date"]);
    desk.run("judge -p p p/submissions/wrong_answer/narrow.c --all").says(
        1,
        &["1.5 s, 128 MiB, mode tokens, tolerance 1e-6", "7 of 9 tests passed, score 85/100"],
    );
    desk.run("verify p").says(0, &["all inputs valid, 2 of 2 submissions as expected"]);

    for line in desk.read("p/whorl.lock").lines().filter(|line| line.contains("  tests/")) {
        std::fs::remove_file(desk.path("p").join(line.split_once("  ").unwrap().1)).unwrap();
    }
    std::fs::remove_file(desk.path("p/whorl.lock")).unwrap();
    desk.run("golden -p p").says(0, &["15 files updated"]);
    assert_eq!(desk.snapshot("p"), stored);
}

#[test]
fn gen_makes_what_it_made_of_a_seed() {
    needs!("gcc");
    let desk = with_released_problem();
    for (flags, input) in [
        ("-p p", "2\n8 1\n"),
        ("-p p --spec p/input.spec", "12\n20 97 66 21 61 1 2 1 101 99 1 15\n"),
        ("-p p --max", &desk.read("p/tests/largest.in")),
        ("-p gstar", "4\n1 0 1\n10 16759 28474\n4 5 56\n2 6 3\n"),
        ("-p coil", "12\n23\n35\n1\n1\n1\n36\n8\n2\n1\n19\n12\n36\n"),
    ] {
        assert_eq!(desk.run(&format!("gen --seed 7 {flags}")).out, input, "{flags}");
    }
}

/// Each value's path and type, such as `.tests[].cpu_ms: number`.
fn fields(path: &str, value: &Value) -> BTreeSet<String> {
    let typed = |kind| BTreeSet::from([format!("{path}: {kind}")]);
    match value {
        Value::Null => BTreeSet::new(),
        Value::Bool(_) => typed("bool"),
        Value::Number(_) => typed("number"),
        Value::String(_) => typed("text"),
        Value::Array(items) => {
            items.iter().flat_map(|item| fields(&format!("{path}[]"), item)).collect()
        }
        Value::Object(map) => {
            map.iter().flat_map(|(key, item)| fields(&format!("{path}.{key}"), item)).collect()
        }
    }
}

#[test]
fn every_json_field_and_exit_status_is_kept() {
    needs!("gcc");
    let desk = with_released_problem();
    desk.copy_in(&desk.path("p"), "q")
        .write("q/tests/hand.in", "1\n0\n")
        .write("q/submissions/accepted/a.xyz", "");
    desk.write("class/narrow.c", desk.read("p/submissions/wrong_answer/narrow.c"))
        .write("class/typo.c", "oops")
        .write("class/notes.txt", "");
    desk.write("e", "a b\n").write("a", "A B\n");
    let records: Vec<_> = include_str!("../released/json-fields.txt").split("$ ").skip(1).collect();
    assert_eq!(records.len(), 5);
    for record in records {
        let mut lines = record.lines();
        let command = lines.next().unwrap();
        let ran = desk.run(command);
        let mut present = fields("", &ran.json());
        present.insert(format!("exit {}", ran.code));
        let missing: Vec<_> = lines.filter(|line| !present.contains(*line)).collect();
        assert!(missing.is_empty(), "{command}: {missing:?}\n{}", ran.err);
    }
}

#[test]
fn the_csv_columns_keep_their_order() {
    needs!("gcc");
    let desk = with_released_problem();
    desk.run("judge -p p p/submissions/wrong_answer --all --csv marks.csv").says(1, &[]);
    let text = desk.read("marks.csv").replace('"', "");
    let lines: Vec<_> = text.lines().collect();
    let released = "\u{feff}submission,verdict,passed,run,tests,score,max_score,cpu_ms,memory_kib,failed_test,reason";
    assert!(lines[0].starts_with(released), "{text}");
    assert!(lines[1].starts_with("narrow.c,WA,7,9,9,85,100,"), "{text}");
}

#[test]
fn every_command_keeps_its_flags() {
    let desk = Desk::new();
    for line in include_str!("../released/flags.txt").lines() {
        let mut words = line.split(' ');
        let command = words.next().unwrap();
        let ran = desk.run(&format!("{command} --help"));
        let help: BTreeSet<_> = ran.says(0, &[]).out.split([' ', ',', '\n']).collect();
        words.for_each(|flag| assert!(help.contains(flag), "{command} lost {flag}"));
    }
}
