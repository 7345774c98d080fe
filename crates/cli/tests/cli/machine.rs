//! The machine's trouble is never a submission's verdict, and is never stored.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Child, Stdio};

use crate::desk::{ADD, Desk, NUMBER_IN, Ran, column, needs, skip};

const WHORL: &str = env!("CARGO_BIN_EXE_whorl");

fn with_class() -> Desk {
    let desk = Desk::new();
    desk.write("p/1.in", "1 2\n").write("p/1.ans", "3\n").c("class/a.c", ADD);
    desk
}

/// Runs a script in which `small/` is a disk of 8 MiB, `fill N` leaves N KiB of it, and `$0` is Whorl.
fn on_small_disk(desk: &Desk, script: &str) -> Option<Ran> {
    fs::create_dir_all(desk.path("small")).unwrap();
    let run = |script: &str| {
        let fill = "fill() { head -c 9M /dev/zero > small/filler 2> /dev/null; truncate -s -$1K small/filler; }";
        let script = format!("mount -t tmpfs -o size=8m none small || exit 99; {fill}; {script}");
        Ran::from(
            desk.program("unshare").args(["-rm", "bash", "-c", &script, WHORL]).output().unwrap(),
        )
    };
    (run("true").code == 0 || skip("a file system cannot be mounted")).then(|| run(script))
}

#[test]
fn a_full_cache_or_scratch_folder_gives_no_verdict_and_stores_none() {
    needs!("gcc", "unshare");
    let desk = with_class();
    desk.write("p/whorl.toml", "output_file = \"sum.out\"\n");
    desk.c("class/a.c", &format!("freopen(\"sum.out\", \"w\", stdout); {ADD}"));
    for (variables, room) in [
        ("WHORL_CACHE=small/c", 0),
        ("WHORL_CACHE=small/c", 300),
        ("WHORL_CACHE=.c TMPDIR=small", 4),
    ] {
        let judge = format!("{variables} $0 judge -p p class; echo status $?");
        let Some(ran) =
            on_small_disk(&desk, &format!("fill {room}; {judge}; rm small/filler; {judge}"))
        else {
            return;
        };
        let (full, freed) =
            ran.out.split_once("status 2").unwrap_or_else(|| panic!("{}{}", ran.out, ran.err));
        assert!(full.contains("is full") || full.contains("No space left"), "{full}");
        assert!(
            freed.contains("1 of 1 submission accepted") && !freed.contains("unchanged"),
            "{freed}"
        );
    }
}

#[test]
fn a_full_disk_leaves_no_empty_case_and_keeps_the_old_report() {
    needs!("gcc", "unshare");
    let desk = with_class();
    desk.c("zero.c", "puts(\"0\");");
    let script = "echo old > small/marks.csv; fill 0
        $0 judge -p p class --csv small/marks.csv; echo csv $?
        $0 judge -p p class --html small/report.html; echo html $?
        $0 stress zero.c --brute class/a.c --spec 'a b: 1..9' --out small/found; echo stress $?
        echo left $(find small -type f | sort) $(cat small/marks.csv) only";
    if let Some(ran) = on_small_disk(&desk, script) {
        ran.says(0, &["csv 2", "html 2", "stress 2", "left small/filler small/marks.csv old only"]);
    }
}

#[test]
fn a_full_disk_leaves_a_problem_as_it_was() {
    needs!("gcc", "python3", "unshare");
    let desk = with_class();
    let listed = "spec = 'a b: 1..99'\nreference = 'a.c'\n[[tests]]\nname = 'one'\ninput = '1 2'";
    desk.write("listed/whorl.toml", listed)
        .c("listed/a.c", ADD)
        .run("golden -p listed")
        .says(0, &[]);
    let script = "cp -r p listed small; echo 5 6 > new.txt
        fill 4; $0 add -p small/p new.txt --brute class/a.c; echo add $?
        fill 12; $0 new small/new; echo new $?
        fill 12; $0 audit -p small/listed --fix --time 1; echo audit $?
        diff -r p small/p && diff -r listed small/listed && echo left $(ls small) only";
    if let Some(ran) = on_small_disk(&desk, script) {
        ran.says(0, &["add 2", "new 2", "audit 2", "left filler listed p only"]);
    }
}

#[test]
fn words_about_the_machine_in_a_submission_are_no_excuse() {
    needs!("gcc");
    let desk = Desk::with_sum();
    for words in ["Disk quota exceeded", "No space left on device", "gcc: error: Killed signal"] {
        desk.c("a.c", &format!("fputs({words:?}, stderr); return 1;")).expect("a.c", "RTE", "");
        desk.c("a.c", &format!("oops {words:?};")).expect("a.c", "CE", "");
    }
}

#[test]
fn a_compiler_that_cannot_work_gives_no_verdict() {
    let desk = Desk::with_sum();
    desk.c("a.c", ADD);
    for script in [
        "echo \"gcc: fatal error: cannot execute 'cc1': vfork: Resource temporarily unavailable\" >&2; exit 1",
        "kill -TERM $$",
    ] {
        desk.write(".config.toml", format!("[languages.mock]\nextensions = [\"c\"]\nrun = [\"true\"]\ncompile = [\"sh\", \"-c\", {script:?}]\n"));
        desk.run("judge a.c").says(2, &["cannot start `the mock compiler`"]);
    }
}

/// Busy loops, which end with this value or after 40 s.
struct Load(Vec<Child>);

impl Drop for Load {
    fn drop(&mut self) {
        for child in &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

#[test]
fn a_busy_core_makes_neither_a_thread_nor_a_compiler_too_slow() {
    needs!("gcc", "taskset", "setsid");
    let desk = Desk::with_sum();
    let work =
        "void *work(void *none) { while (clock() < CLOCKS_PER_SEC / 8); puts(\"3\"); return 0; }";
    desk.c_with(
        "a.c",
        work,
        "pthread_t thread; pthread_create(&thread, 0, work, 0); pthread_join(thread, 0);",
    );
    desk.write(".config.toml", "[languages.c]\ncompile_time = 3\n");
    desk.c("b.c", ADD).run_with_own_cache("judge b.c").says(0, &[]);
    desk.c("spin.c", "alarm(40); for (volatile int i;;) i = 0;");
    assert!(desk.program("gcc").args(["spin.c", "-o", ".spin"]).status().unwrap().success());

    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let core = (0..).find(|&core| allowed.is_set(core)).unwrap().to_string();
    let spin =
        |_| desk.program("taskset").args(["-c", &core, "setsid", "./.spin"]).spawn().unwrap();
    let _load = Load((0..20).map(spin).collect());
    let mut judge = desk.program("taskset");
    judge
        .args(["-c", &core, WHORL, "judge", "a.c", "--time-limit", "0.25"])
        .env("WHORL_CACHE", desk.path(".cache"));
    Ran::from(judge.output().unwrap()).says(0, &["AC a.c"]);
}

#[test]
fn a_damaged_cache_is_built_again() {
    needs!("gcc", "python3");
    let desk = with_class();
    desk.write("class/b.py", "print(3)\n");
    let damages: [fn(&std::path::Path, usize); 3] = [
        |path, _| fs::write(path, "").unwrap(),
        |path, length| fs::write(path, vec![0; length]).unwrap(),
        |path, _| fs::remove_file(path).unwrap(),
    ];
    desk.run_with_own_cache("judge -p p class").says(0, &[]);
    for damage in damages {
        for spares_lists in [true, false] {
            for (path, content) in desk.snapshot(".cache") {
                if !(spares_lists && path.ends_with(".whorl-contents")) {
                    damage(&path, content.len());
                }
            }
            desk.run_with_own_cache("judge -p p class").says(0, &["2 of 2"]).lacks("unchanged");
        }
    }
}

#[test]
fn a_mark_is_not_reused_after_a_change_to_what_the_checker_imports_or_reads() {
    needs!("gcc", "python3");
    let desk = with_class();
    desk.write("p/whorl.toml", "checker = \"check.py\"\n");
    desk.write("p/check.py", "import sys, rule\nsys.exit(rule.code())\n");
    desk.write("p/rule.py", "from helpers.stored import code\n");
    let reader =
        "import os\ndef code(): return int(open(os.path.dirname(__file__) + '/code.txt').read())\n";
    desk.write("p/helpers/stored.py", reader).write("p/helpers/code.txt", "1");
    let judge = || desk.run_with_own_cache("judge -p p class");
    judge().says(1, &[]);
    judge().says(1, &["1 unchanged"]);
    desk.write("p/helpers/code.txt", "0");
    judge().says(0, &[]);
    desk.write("p/rule.py", "def code(): return 1\n");
    judge().says(1, &[]).lacks("unchanged");
}

#[test]
fn another_build_of_whorl_judges_again() {
    needs!("gcc");
    let desk = with_class();
    // By another process: a file that this one writes may still be open in one that it is starting.
    assert!(desk.program("cp").args([WHORL, ".whorl"]).status().unwrap().success());
    desk.run_with_own_cache("judge -p p class").says(0, &[]);
    desk.run_with_own_cache("judge -p p class").says(0, &["1 unchanged"]);
    let mut other = desk.program(desk.path(".whorl"));
    other.args(["judge", "-p", "p", "class"]).env("WHORL_CACHE", desk.path(".cache"));
    Ran::from(other.output().unwrap()).says(0, &[]).lacks("unchanged");
}

#[test]
fn a_test_that_changes_during_grading_gives_no_mark() {
    needs!("gcc");
    let desk = with_class();
    desk.write("p/whorl.toml", "checker = \"check.c\"\n")
        .c("class/b.c", &format!("{ADD} /* second */"));
    // The checker stands in for someone who saves another answer while the first student is judged.
    let here = desk.path("").display().to_string();
    let edit =
        format!(r#"if (chdir("{here}") || !unlink(".edit")) fputs("4\n", fopen("p/1.ans", "w"));"#);
    desk.c_with(
        "p/check.c",
        NUMBER_IN,
        &format!("{edit} return number_in(argv[2]) != number_in(argv[3]);"),
    );
    desk.write(".edit", "");
    let report = desk
        .run_with_own_cache("judge -p p class --json")
        .says(2, &["1.ans changed while it was in use"])
        .json();
    assert_eq!(column(&report["not_judged"], "path"), ["class/b.c"]);
    desk.write("p/1.ans", "3\n").run_with_own_cache("judge -p p class").says(0, &["2 of 2"]);
}

#[test]
fn a_checker_that_changes_during_grading_gives_no_mark() {
    needs!("gcc", "python3");
    let desk = with_class();
    desk.write("p/check.py", "open(__file__, 'a').write('# edited\\n')\n");
    desk.run("judge -p p class --checker p/check.py")
        .says(2, &["check.py changed while it was in use"]);
}

#[test]
fn no_mark_is_stored_while_a_checkers_data_changes() {
    needs!("gcc", "python3");
    let desk = with_class();
    let check = "import importlib, os\nopen(os.path.dirname(__file__) + '/data.txt', 'w').write('same')\nexit(importlib.import_module('rule').code)\n";
    desk.write("p/check.py", check).write("p/data.txt", "same").write("p/rule.py", "code = 0\n");
    let judge = || desk.run_with_own_cache("judge -p p class --checker p/check.py");
    for _ in 0..2 {
        judge().says(0, &["no marks are stored", "data.txt changed"]).lacks("unchanged");
    }
    desk.write("p/check.py", check.replace(", 'w').write('same')", ")"));
    judge().says(0, &[]);
    judge().says(0, &["1 unchanged"]);
    desk.write("p/rule.py", "code = 1 # now\n");
    judge().says(1, &[]);
}

#[test]
fn a_file_that_is_truncated_while_it_is_checked_ends_no_process() {
    let desk = Desk::new();
    let text = "1234567\n".repeat(4 << 20);
    desk.write("actual", &text);
    for delay in [2, 5, 10, 20, 40] {
        desk.write("expected", &text);
        let mut command = desk.command("check expected actual");
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(delay));
        desk.write("expected", "");
        let ran = Ran::from(child.wait_with_output().unwrap());
        match ran.code {
            2 => ran.says(2, &["it changed while it was read"]),
            // It was read whole, before or after.
            1 => ran.says(1, &["line 1, column 1"]),
            _ => ran.says(0, &["AC"]),
        };
    }
}

#[test]
fn no_variable_makes_whorl_delete_a_folder() {
    let desk = Desk::new();
    desk.write("mine/work.txt", "kept");
    for variable in ["WHORL_LAUNCHER_SCRATCH", "WHORL_LAUNCHER_SOCKET"] {
        Ran::from(desk.command("--version").env(variable, "mine").output().unwrap())
            .says(0, &["whorl 0."]);
    }
    assert_eq!(desk.read("mine/work.txt"), "kept");
}

#[test]
fn a_crash_under_a_low_hard_limit_on_the_stack_is_no_verdict() {
    needs!("gcc");
    let desk = with_class();
    let descent =
        "long down(long n) { volatile char pad[999] = {0}; return n ? down(n - 1) + pad[0] : 0; }";
    desk.c_with("deep.c", descent, &format!("if (down(20000)) return 1; {ADD}"));
    let run = |source: &str| {
        let script = r#"ulimit -s 8192; exec "$0" judge -p p "$1""#;
        Ran::from(desk.program("bash").args(["-c", script, WHORL, source]).output().unwrap())
    };
    run("class/a.c").says(0, &["AC"]).lacks("stack");
    desk.run("judge -p p deep.c").says(0, &["AC"]);
    run("deep.c").lacks("RTE").says(2, &["limits the stack to 8 MiB"]);
}
