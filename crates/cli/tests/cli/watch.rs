//! `judge --watch`.

use std::fs;

use crate::background::{Background, eventually};
use crate::desk::{ADD, Desk, needs};

const WAITING: &str = "Watching for a save";

/// Waits for the end of a report with this text.
#[track_caller]
fn expect(whorl: &mut Background, text: &str) {
    whorl.until(text);
    whorl.until(WAITING);
}

#[test]
fn every_way_of_saving_judges_again() {
    needs!("gcc");
    let desk = Desk::with_sum();
    let write = |name, number: &str| {
        desk.c_with(name, "#include \"lib/n.h\"", &format!(r#"printf("%d\n", {number});"#))
    };
    let rename = |from, to| fs::rename(desk.path(from), desk.path(to)).unwrap();
    write("a.c", "N").write("lib/n.h", "#define N 3\n");
    let whorl = &mut Background::start(desk.command("judge a.c --watch"));
    expect(whorl, "AC a.c");
    write("a.c", "11");
    expect(whorl, "got `11`");
    write(".a.c.new", "12");
    rename(".a.c.new", "a.c");
    expect(whorl, "got `12`");
    rename("a.c", "a.c~");
    write("a.c", "N + 10");
    expect(whorl, "got `13`");
    desk.write("lib/n.h", "#define N 4\n");
    expect(whorl, "got `14`");
    desk.write("1.ans", "14\n");
    expect(whorl, "AC a.c");
    desk.write("more/2.in", "").write("more/2.ans", "15\n");
    expect(whorl, "expected `15`");
    desk.write("more/2.ans", "14\n");
    expect(whorl, "2 of 2 tests passed");
    desk.write("whorl.toml", "timelimit = 1\n");
    expect(whorl, "unknown key");
    desk.write("whorl.toml", "time_limit = 7\n");
    expect(whorl, "2 tests, 7 s");
    write("a.c", "+");
    expect(whorl, "CE a.c");
    assert_eq!(whorl.interrupt(), Some(130));
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    needs!("gcc");
    let desk = Desk::with_sum();
    let started = desk.path("started");
    desk.c("a.c", &format!(r#"mkfifo("{}", 0600); sleep(600);"#, started.display()));
    let mut whorl = Background::start(desk.command("judge a.c -w --no-sandbox --time-limit 600"));
    eventually("the first version runs", || started.exists());
    desk.c("a.c", ADD);
    let before = whorl.until("AC a.c");
    assert!(!before.contains("error") && !before.contains(WAITING), "{before}");
}

#[test]
fn other_files_and_its_own_reports_start_no_run() {
    needs!("gcc");
    let desk = Desk::with_sum();
    let whorl = &mut Background::start(desk.c("a.c", ADD).command("judge a.c -w --csv out.txt"));
    expect(whorl, "AC a.c");
    whorl.until("\n");
    desk.write("b.c", "").write(".a.c.swp", "").write("notes.md", "").read("a.c");
    assert_eq!(whorl.rest(), "");
    desk.run("judge absent.c -w").says(2, &["absent.c"]);
}
