//! Plain folders, `whorl.toml` and zip files.

use crate::desk::{ADD, Desk, column, needs};

#[test]
fn tests_are_found_in_any_naming_in_natural_order() {
    needs!("gcc");
    let desk = Desk::new();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    desk.c("a.c", r#"char line[99]; puts(strcmp(fgets(line, 99, stdin), "1 2\n") ? "0" : "3");"#)
        .write("a.out", "binary");
    desk.write("10.in", "1 2\r\n")
        .write("10.OUT", "3\r\n")
        .write("2.IN", "\u{feff}1 2\n")
        .write("2.ans", "\u{feff}3\n");
    desk.write("in/x.txt", utf16("\u{feff}1 2\r\n"))
        .write("out/X.txt", utf16("\u{feff}3\r\n"))
        .write("03", "1 2\n")
        .write("03.a", "3\n");
    desk.write("lone.in", "1 2\n")
        .write("orphan.out", "")
        .write(".hidden.in", "")
        .write("2.in~", "");
    let ran = desk.run("judge a.c --mode exact --json");
    assert_eq!(
        column(
            &ran.says(0, &["lone has no answer", "orphan.out has no input"]).json()["submissions"]
                [0]["tests"],
            "name"
        ),
        ["03", "2", "10", "lone", "x"]
    );
    assert_eq!(ran.err.lines().count(), 2, "{}", ran.err);
    Desk::new().c("a.c", "").run("judge a.c").says(2, &["the current folder has no tests"]);
}

#[test]
fn the_configuration_sets_limits_files_and_comparison() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write("1.ans", "3.0\n").write("whorl.toml", "\u{feff}time_limit = 0.5\r\nmode = \"Tokens\"\r\n\r\ntolerance = 0.1\r\ninput_file = \"sum.in\"\r\noutput_file = \"sum.out\"\r\n");
    desk.c(
        "files.c",
        &format!(r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout); {ADD}"#),
    );
    desk.run("judge files.c").says(0, &["0.5 s, 256 MiB, mode tokens, tolerance 1e-1"]);
    desk.c("streams.c", ADD).expect("streams.c", "WA", "did not write the file sum.out");
    for (config, message) in [
        ("\ntimelimit = 1", "line 2: unknown key `timelimit`; did you mean `time_limit`?"),
        ("[[groups]]\nname = \"a\"\ntests = []\npoint = 1", "did you mean `points`?"),
        ("time_limit = -1", "`time_limit` is -1 s"),
        ("checker = \"absent.cpp\"", "`absent.cpp`, which does not exist"),
        ("output_file = \"../x\"", "plain file name"),
        ("[[groups]]\nname = \"a\"\ntests = [\"z*\"]\npoints = 1", "`z*` matches no test"),
    ] {
        desk.write("whorl.toml", config).run("judge files.c").says(2, &["whorl.toml", message]);
    }
}

#[test]
fn groups_score_wholly_or_in_part() {
    needs!("gcc");
    let desk = Desk::new();
    for (name, answer) in
        [("a1", 3), ("a2", 3), ("b1", 0), ("b2", 3), ("c1", 0), ("c2", 3), ("c3", 3), ("d1", 3)]
    {
        desk.write(&format!("tests/{name}.in"), "1 2\n")
            .write(&format!("tests/{name}.ans"), answer.to_string());
    }
    let group = |name: &str, points, more: &str| {
        format!("[[groups]]\nname = \"{name}\"\ntests = [\"{name}*\"]\npoints = {points}\n{more}\n")
    };
    desk.write(
        "whorl.toml",
        [
            group("a", 10, ""),
            group("b", 20, ""),
            group("c", 30, "partial = true"),
            group("d", 40, "requires = [\"b\"]"),
        ]
        .concat(),
    );
    desk.c("a.c", ADD);
    for (flags, run) in [("", 7), ("--all", 8)] {
        let submission =
            &desk.run(&format!("judge a.c --json {flags}")).says(1, &[]).json()["submissions"][0];
        assert_eq!(
            (submission["score"].as_f64(), submission["max_score"].as_f64()),
            (Some(30.0), Some(100.0))
        );
        assert_eq!(column(&submission["tests"], "name").len(), run);
    }
}

#[test]
fn a_zip_is_a_folder_and_stays_inside_its_own() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("a.c", ADD).write("secret", "3\n");
    desk.zip(
        "p.zip",
        &[
            ("p/1.in", "1 2\n"),
            ("p/1.out", "3\n"),
            ("p\\2.in", "2 1\n"),
            ("p/2.out", "-> 1.out"),
            ("__MACOSX/p/._1.in", ""),
        ],
    );
    desk.run("judge -p p.zip a.c").says(0, &["2 of 2 tests passed"]);
    let outside = desk.path("escaped").display().to_string();
    let link = format!("-> {}", desk.path("secret").display());
    let folder_link = format!("-> {}", desk.path("").display());
    for files in [
        &[("../escaped", "")][..],
        &[(&outside, "")],
        &[("1.in", ""), ("1.out", &link)],
        &[("dir", &folder_link), ("dir/escaped", "")],
    ] {
        desk.zip("bad.zip", files);
        desk.run("judge -p bad.zip a.c").says(2, &["bad.zip"]);
        assert!(!desk.path("escaped").exists());
    }
    // The central directory claims 3 GiB for its one file.
    desk.zip("huge.zip", &[("1.in", "0")]);
    let mut bytes = std::fs::read(desk.path("huge.zip")).unwrap();
    let header = bytes.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    bytes[header + 24..header + 28].copy_from_slice(&(3u32 << 30).to_le_bytes());
    desk.write("huge.zip", bytes).run("judge -p huge.zip a.c").says(2, &["limit of 2 GiB"]);
}

#[test]
fn a_case_found_for_a_zip_is_saved_beside_the_user() {
    needs!("gcc");
    let desk = Desk::new();
    desk.zip(
        "sum.zip",
        &[("1.in", "1 2\n"), ("1.out", "3\n"), ("whorl.toml", "spec = \"a b: 1..9\"")],
    );
    desk.c("right.c", ADD).c("three.c", "puts(\"3\");");
    desk.run("stress -p sum.zip three.c --brute right.c").says(1, &["found-sum/001.in"]);
    desk.run("judge -p sum.zip three.c").says(1, &["WA on found-sum/001"]);
}
