//! What scripts and stored problems rely on. Each folder of `tests/released/` was written by the
//! binary of the commit that it is named after, and is never regenerated.

use std::collections::BTreeSet;

use serde_json::Value;
use whorl_spec::{Scale, Spec};

use crate::desk::{Desk, needs, repository};

const FIRST: &str = "7e6a8d9";
const SECOND: &str = "b7a36d7";

fn with_release(commit: &str) -> Desk {
    let desk = Desk::new();
    desk.copy_in(&repository().join("crates/cli/tests/released").join(commit), ".");
    desk
}

fn with_released_problem() -> Desk {
    let desk = with_release(FIRST);
    std::fs::rename(desk.path("problem"), desk.path("p")).unwrap();
    desk
}

/// Deletes the tests that the lock lists, and the lock.
fn delete_golden_data(desk: &Desk, problem: &str) {
    let lock = format!("{problem}/whorl.lock");
    for line in desk.read(&lock).lines().filter(|line| line.contains("  tests/")) {
        std::fs::remove_file(desk.path(problem).join(line.split_once("  ").unwrap().1)).unwrap();
    }
    std::fs::remove_file(desk.path(&lock)).unwrap();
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

    delete_golden_data(&desk, "p");
    desk.run("golden -p p").says(0, &["15 files updated"]);
    assert_eq!(desk.snapshot("p"), stored);
}

#[test]
fn the_later_keys_and_spec_forms_open_whole_and_regenerate_to_the_same_bytes() {
    needs!("gcc");
    let desk = with_release(SECOND);
    let stored = desk.snapshot("problem");
    desk.run("golden -p problem --check --fresh").says(0, &["Pinned rest: 6 tests, up to date"]);
    desk.run("verify problem").says(
        0,
        &["1 s (×2 for C), 256 MiB, mode lines, any letter case", "2 of 2 submissions as expected"],
    );
    assert_eq!(desk.score("-p problem problem/submissions/partially_accepted/five.c"), "WA 30/100");
    desk.run("validate -p problem --group small problem/tests/sized.in").says(1, &["n <= 5"]);

    desk.copy_in(&desk.path("problem/submissions/accepted"), "class/ann");
    desk.write("class/ann/scratch.c", "oops").write("class/ann/other.c", "int main() {}");
    desk.run("judge -p problem class --feedback pages")
        .says(0, &["shows tests/small-1\n"])
        .lacks("guess");

    delete_golden_data(&desk, "problem");
    desk.run("golden -p problem").says(0, &["10 files updated"]);
    assert_eq!(desk.snapshot("problem"), stored);
}

#[test]
fn the_side_files_of_saved_cases_keep_their_meaning() {
    needs!("gcc");
    let desk = with_release(SECOND);
    assert_eq!(desk.tests_run("-p round round/A.c"), "A1 found/001 found/002");
    assert_eq!(desk.tests_run("-p round round/B.c"), "B1");
    desk.run("judge -p round round/A.c").says(1, &["found/002 comes from a guess"]);
    desk.expect("-p checked checked/halves.c", "WA", "the checker rejects it");

    // Its place has a tolerance, and the sample that it is like has none.
    desk.expect("-p package package/rough.c --test 001", "WA", "expected `0.333333`, got `0.3`");
}

/// Each spec has one CRC-32 of seeds 1 to 3 for plain seeds, for `size` 7 and 60, and for `max`.
#[test]
fn every_later_spec_form_keeps_its_seeds() {
    let sized = |size| Scale::Within { size, magnitude: u64::MAX };
    let records = Vec::from_iter(include_str!("../released/b7a36d7/seed-sums.txt").split("@@ "));
    assert_eq!(records.len(), 1 + 46);
    for record in &records[1..] {
        let (stored, text) = record.split_once('\n').unwrap();
        let spec: Spec = text.parse().unwrap();
        let sums = [Scale::Modest, sized(7), sized(60), Scale::Largest].map(|scale| {
            let inputs = (1..=3).flat_map(|seed| spec.generate(seed, scale).unwrap());
            format!("{:08x}", crc32fast::hash(&Vec::from_iter(inputs)))
        });
        assert_eq!(sums.join(" "), stored, "{text}");
    }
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
    assert_fields_are_kept(&desk, 5);

    let desk = with_release(SECOND);
    let five = desk.read("problem/submissions/partially_accepted/five.c");
    desk.write("class/leeann_LATE_101_5001_five.c", five)
        .write("class/parkbo_102_5002_notes.txt", "");
    assert_fields_are_kept(&desk, 6);
    assert_eq!(desk.cells("marks.csv", "student|id|late|file")[0], "leeann|101|yes|five.c");
    let headings = desk.read("marks.csv").replace('"', "");
    assert!(headings.contains("failed_test,reason,student,id,late,file,notes"), "{headings}");
}

fn assert_fields_are_kept(desk: &Desk, commands: usize) {
    let text = desk.read("json-fields.txt");
    let records = Vec::from_iter(text.split("$ ").skip(1));
    assert_eq!(records.len(), commands);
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
    let flags = [FIRST, SECOND].map(|commit| with_release(commit).read("flags.txt")).concat();
    for line in flags.lines() {
        let mut words = line.split(' ');
        let command = words.next().unwrap();
        let ran = desk.run(&format!("{command} --help"));
        let help: BTreeSet<_> = ran.says(0, &[]).out.split([' ', ',', '\n']).collect();
        words.for_each(|flag| assert!(help.contains(flag), "{command} lost {flag}"));
    }
}
