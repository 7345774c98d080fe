//! Many submissions at once, and the reports.

use crate::desk::{ADD, Desk, Ran, column, needs};

fn class() -> Desk {
    let desk = Desk::new();
    desk.write("p/1.in", "1 2\n")
        .write("p/1.ans", "3\n")
        .write("p/2.in", "2 2\n")
        .write("p/2.ans", "4\n")
        .write("p/whorl.toml", "time_limit = 0.3\noutput_limit = 1");
    desk.c("class/王小明.c", ADD)
        .c("class/=1+1.c", "puts(\"</script><b id=planted>\");")
        .c("class/10-typo.c", "oops");
    desk.c("class/2-hangs.c", "for (volatile int i;;) i = 0;")
        .c("class/floods.c", "for (;;) puts(\"x\");");
    desk.write("class/<i>bo/src/add.c", "long add(long a, long b) { return a + b; }")
        .write("class/<i>bo/notes.pdf", "");
    desk.c_with(
        "class/<i>bo/src/main.c",
        "long add(long, long);",
        &ADD.replace("a + b", "add(a, b)"),
    )
    .c("class/<i>bo/src/old.c", "");
    desk.write("class/.DS_Store", "").write("class/essay.docx", "").write("class/marks.csv", "");
    desk
}

#[test]
fn no_submission_stops_the_others_and_strays_are_listed() {
    needs!("gcc");
    let desk = class();
    let report = desk.run("judge -p p class --json").says(1, &[]).json();
    assert_eq!(column(&report["submissions"], "verdict"), ["TLE", "CE", "AC", "WA", "OLE", "AC"]);
    assert_eq!(
        column(&report["not_judged"], "path"),
        ["class/essay.docx", "class/marks.csv", "class/<i>bo/src/old.c", "class/<i>bo/notes.pdf"]
    );
    desk.run("judge -p p class").says(
        1,
        &[
            "王小明.c    AC",
            "class/marks.csv: not in a known language",
            "essay.docx: no source in a known language",
            "2 of 7 submissions accepted",
        ],
    );
    desk.zip(
        "class.zip",
        &[
            ("week 1/ann.c", &desk.read("class/王小明.c")),
            ("week 1/bob/b.c", &desk.read("class/王小明.c")),
        ],
    );
    assert_eq!(
        column(&desk.run("judge -p p class.zip --json").says(0, &[]).json()["submissions"], "path"),
        ["class.zip/ann.c", "class.zip/bob"]
    );
}

#[test]
fn a_rerun_judges_only_what_changed() {
    needs!("gcc");
    let desk = class();
    let run = |flags: &str| desk.run_with_own_cache(&format!("judge -p p class {flags}"));
    assert!(!run("").out.contains("unchanged"));
    desk.c("class/floods.c", &format!("{ADD} /* corrected */"));
    run("").says(1, &["5 unchanged", "1 judged now", "3 of 7 submissions accepted"]);
    assert!(!run("--fresh").out.contains("unchanged"));
    run("").says(1, &["6 unchanged"]);
    for other_rules in
        ["--memory-limit 99", "--time-limit 0.2", "--output-limit 2", "--mode tokens"]
    {
        run(other_rules).says(1, &["3 of 7"]).lacks("unchanged");
    }
    let mut narrow = desk.command("judge -p p class --html report.html");
    narrow.env("WHORL_CACHE", desk.path(".cache")).env("COLUMNS", "40");
    Ran::from(narrow.output().unwrap()).says(1, &["6 unchanged"]);
    desk.write("p/2.ans", "5\n");
    run("").says(1, &["0 of 7 submissions accepted"]);
}

#[test]
fn the_csv_file_opens_in_a_spreadsheet_as_text() {
    needs!("gcc");
    let desk = class();
    desk.run("judge -p p class --all --csv marks.csv").says(1, &[]);
    let text = desk.read("marks.csv");
    assert!(text.starts_with("\u{feff}\"submission\",\"verdict\",") && text.ends_with("\r\n"));
    let rows: Vec<_> =
        csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 7);
    assert_eq!(rows[3].iter().take(5).collect::<Vec<_>>(), ["'=1+1.c", "WA", "0", "2", "2"]);
    assert_eq!(rows[6].iter().take(3).collect::<Vec<_>>(), ["王小明.c", "AC", "2"]);
    desk.run("judge -p p class --csv nowhere/marks.csv")
        .says(2, &["cannot write nowhere/marks.csv"]);
}

#[test]
fn no_student_is_split_hidden_or_overwritten() {
    needs!("gcc");
    let desk = class();
    let [main, add] = ["main.c", "add.c"].map(|name| desk.read(&format!("class/<i>bo/src/{name}")));
    desk.zip("bo.zip", &[("bo/main.c", &main), ("bo/add.c", &add)]);
    desk.run("judge -p p bo.zip").says(0, &["AC bo.zip"]);
    desk.c("more/#2 bob.c", ADD).c("a.c", ADD).run("judge -p p more").says(0, &["#2 bob.c"]);
    desk.run("judge -p p --csv a.c more").says(2, &["a report would replace a.c"]);
    desk.write("p/a.in", "1 2\n")
        .write("p/a.out", "\x7FELF")
        .run("judge -p p a.c")
        .says(0, &["a has no answer"]);
    desk.c("p/submissions/acepted/a.c", ADD)
        .run("verify p")
        .says(2, &["`acepted/a.c` lies in no folder"]);
}

#[test]
fn the_page_has_its_own_width_also_for_results_from_a_narrow_terminal() {
    needs!("gcc");
    let desk = Desk::new();
    let line = "word ".repeat(12);
    desk.write("p/1.in", format!("{}{line}input\n", "1\n".repeat(30)))
        .write("p/1.ans", format!("{line}right\n"));
    desk.c("class/a.c", &format!("puts(\"{line}wrong\");"));
    for reused in ["0 of 1", "1 unchanged"] {
        let mut narrow = desk.command("judge -p p class --html report.html");
        narrow.env("WHORL_CACHE", desk.path(".cache")).env("COLUMNS", "40");
        Ran::from(narrow.output().unwrap()).says(1, &[reused]);
        let page = desk.read("report.html");
        assert!(page.contains(&format!("{line}input")), "{page}");
        assert!(page.matches(line.trim_end()).count() >= 2, "{page}");
    }
}
