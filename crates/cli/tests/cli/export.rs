//! `whorl export`: each package opens with the verdicts of the problem that it was made from.

use crate::desk::{ADD, Desk, NUMBER_IN, needs};
use crate::subtasks;

const FORMATS: [&str; 3] = ["icpc", "icpc-2025-09", "hydro"];

/// Exports `p`, and returns the name of the zip file.
pub(crate) fn export(desk: &Desk, format: &str) -> String {
    desk.run(&format!("export -p p --format {format} --out {format}.zip")).says(0, &["Wrote"]);
    format!("{format}.zip")
}

pub(crate) fn sum_with(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/whorl.toml", settings).write("p/1.in", "1 2\n").write("p/1.ans", "3\n");
    desk.c("p/submissions/accepted/a.c", ADD);
    desk
}

#[test]
fn subtasks_keep_their_scores_and_their_conditions() {
    needs!("gcc", "g++");
    let desk = subtasks::problem();
    desk.c("only_large.c", "puts(\"1500\");");
    for format in FORMATS {
        let zip = export(&desk, format);
        for (source, score) in [
            ("p/submissions/accepted/a.c", "AC 100/100"),
            ("p/submissions/partially_accepted/digits.c", "WA 40/100"),
            ("only_large.c", "WA 0/100"),
        ] {
            assert_eq!(desk.score(&format!("-p {zip} {source}")), score, "{format}");
        }
        desk.pipe("1001 1\n", &format!("validate -p {zip} /dev/stdin")).says(1, &[]);
    }
    for format in &FORMATS[..2] {
        desk.run(&format!("export -p p --format {format} --out {format}")).says(0, &[]);
        desk.run(&format!("verify {format}")).says(0, &["2 of 2 submissions as expected"]);
        desk.write(&format!("{format}/data/secret/1-small/9.in"), "10 1\n");
        desk.write(&format!("{format}/data/secret/1-small/9.ans"), "11\n");
        desk.run(&format!("verify {format}")).says(1, &["1-small/9"]);
    }
}

#[test]
fn the_same_problem_gives_the_same_bytes_and_a_folder_is_not_replaced() {
    needs!("gcc");
    let (one, other) = (sum_with("name = \"sum\"\n"), sum_with("name = \"sum\"\n"));
    for format in FORMATS {
        let bytes = |desk: &Desk| std::fs::read(desk.path(&export(desk, format))).unwrap();
        assert!(bytes(&one) == bytes(&other), "{format}");
    }
    let before = one.snapshot("p");
    one.run("export -p p --format icpc --out p").says(2, &[]);
    one.run("export -p p --format icpc --out p/new/package").says(2, &["within the problem"]);
    assert_eq!(one.snapshot("p"), before);
}

#[test]
fn saved_cases_go_along_and_what_cannot_is_named() {
    needs!("gcc", "g++");
    let desk = sum_with("input_file = \"in.txt\"\n");
    desk.run("export -p p --format icpc --out a.zip").says(0, &["does not hold", "in.txt"]);
    desk.write("p/whorl.toml", "").write("p/found/001.in", "2 2\n").write("p/found/001.ans", "4\n");
    desk.c("three.c", "puts(\"3\");");
    for format in FORMATS {
        desk.expect(&format!("-p {} three.c", export(&desk, format)), "WA", "");
    }
}

#[test]
fn a_testlib_checker_and_an_interactor_are_wrapped() {
    needs!("gcc");
    let desk = sum_with("checker = \"check.c\"\n");
    desk.c_with(
        "p/check.c",
        NUMBER_IN,
        "long n = number_in(argv[2]); return n == 0 ? 3 : n % 3 != 0;",
    );
    desk.c("six.c", "puts(\"6\");").c("four.c", "puts(\"4\");").c("zero.c", "puts(\"0\");");
    let talk = r#"long n = 1; puts("1 2"); fflush(stdout); scanf("%ld", &n); return n == 0 ? 3 : n % 3 != 0;"#;
    for settings in ["checker = \"check.c\"\n", "interactor = \"talk.c\"\n"] {
        desk.write("p/whorl.toml", settings).c("p/talk.c", talk);
        for zip in FORMATS.map(|format| export(&desk, format)) {
            desk.expect(&format!("-p {zip} six.c"), "AC", "");
            desk.expect(&format!("-p {zip} four.c"), "WA", "");
            desk.run(&format!("judge -p {zip} zero.c")).says(2, &[]);
        }
    }
}

#[test]
fn a_comparison_becomes_a_checker_that_accepts_the_same() {
    needs!("gcc", "g++");
    let answer = "Yes 1.5\n100 -0.0\n";
    let outputs = [
        answer,
        "Yes 1.5 \r\n100 -0.0\n\n",
        "Yes 1.5\n100 -0.0",
        "Yes  1.5\n100 -0.0\n",
        "Yes 1.5 100 -0.0\n",
        "\nYes 1.5\n100 -0.0\n",
        "yes 1.5\n100 -0.0\n",
        "Yes 1.51\n100 0\n",
        "Yes 1.52\n100 -0.0\n",
        "Yes 15e-1\n100.5 1e-3\n",
        "Yes 1.5\n101 -0.0\n",
        "Yes nan\n100 -0.0\n",
        "Yes 0x1.8p0\n100 -0.0\n",
        "Yes 1.5\n100\n",
        "Yes 1.5\n100 -0.0\n1\n",
        "",
    ];
    let desk = Desk::new();
    desk.c("echo.c", "for (int next; (next = getchar()) != EOF;) putchar(next == '^' ? '\\r' : next == '$' ? '\\n' : next == '\\n' ? (exit(0), 0) : next);");
    for (number, output) in (10..).zip(outputs) {
        desk.write(&format!("p/{number}.in"), output.replace('\r', "^").replace('\n', "$") + "\n");
        desk.write(&format!("p/{number}.ans"), answer);
    }
    let accepted = |problem: &str| {
        let report = desk.run(&format!("judge --json --all -p {problem} echo.c")).json();
        Vec::from_iter(
            crate::desk::column(&report["submissions"][0]["tests"], "verdict")
                .iter()
                .map(|own| own == "AC"),
        )
    };
    for settings in [
        "mode = \"lines\"",
        "mode = \"exact\"",
        "mode = \"tokens\"",
        "mode = \"grid\"\nignore_case = true",
        "tolerance = 0.01",
        "mode = \"tokens\"\ntolerance = 0.01",
    ] {
        let wanted = {
            desk.write("p/whorl.toml", settings);
            accepted("p")
        };
        assert!(wanted.contains(&true) && wanted.contains(&false));
        for format in ["icpc", "hydro"] {
            assert_eq!(accepted(&export(&desk, format)), wanted, "{settings} as {format}");
        }
    }
}

#[test]
fn a_table_keeps_its_formulas_in_latex() {
    needs!("gcc", "g++");
    let desk = sum_with("");
    desk.write(
        "p/statement.md",
        "# Sum\n\n| group | bound |\n|---|---|\n| 1 | $|a| ≤ 9$ |\n\nAdd \\(a\\).\n",
    );
    desk.run("export -p p --format icpc --out sum").says(0, &["write them within $"]);
    assert!(
        desk.read("sum/problem_statement/problem.en.tex")
            .contains("1 & $\\vert{}a\\vert{} \\le  9$ \\\\")
    );
}

#[test]
fn polygons_latex_is_made_fit_for_other_judges() {
    needs!("gcc");
    let desk = sum_with("");
    desk.write("p/statement-sections/english/name.tex", "Sum").write(
        "p/statement-sections/english/legend.tex",
        "\\t{YES} if $a[bb=1]$ \\includegraphics[bb=0 0 9 9,width=8cm,natwidth=32]{a.png}",
    );
    desk.run("export -p p --format icpc --out sum").says(0, &[]);
    assert_eq!(
        desk.read("sum/problem_statement/problem.en.tex"),
        "\\problemname{Sum}\n\n\\texttt{YES} if $a[bb=1]$ \\includegraphics[width=8cm,]{a.png}\n"
    );
}

#[test]
fn a_package_keeps_its_name_and_what_its_samples_show() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "problem_format_version: 2025-09\nname: Sum\n");
    desk.write("p/statement/problem.en.tex", "\\problemname{}\n");
    desk.write("p/data/sample/a.in", "1 2\n").write("p/data/sample/a.ans", "3\n");
    desk.write("p/data/sample/a.interaction", "<1 2\n>3\n");
    desk.write("p/data/sample/b.in.download", "2 2\n");
    desk.c("p/submissions/accepted/a.c", ADD).write("p/submissions/accepted/b/b.unknown", "");
    desk.write("p/input_validators/old.py.bak", "");
    desk.run("export -p p --format icpc --out old")
        .says(0, &[".in.download files", "b, since", "old.py.bak, since"]);
    assert_eq!(desk.read("old/problem_statement/problem.en.tex"), "\\problemname{Sum}\n");
    assert_eq!(desk.read("old/data/sample/1-sample-a.interaction"), "<1 2\n>3\n");
    desk.run("export -p p --format icpc-2025-09 --out new").says(0, &[]);
    assert_eq!(desk.read("new/data/sample/b.in.download"), "2 2\n");
}

#[test]
fn domjudge_finds_the_flags_the_statement_and_every_file_of_a_checker() {
    needs!("gcc");
    let desk = sum_with("mode = \"tokens\"\n");
    desk.run("export -p p --format icpc --out plain").says(0, &["statement.pdf"]);
    assert!(desk.read("plain/problem.yaml").contains("validator_flags: \"case_sensitive\""));

    desk.write("p/whorl.toml", "checker = \"check.c\"\n").write("p/statement.pdf", "%PDF");
    desk.write("p/lib/a/b.h", NUMBER_IN).write("p/lib/a_b.h", "#define RIGHT 6\n");
    let headers = "#include \"lib/a/b.h\"\n#include \"lib/a_b.h\"\n";
    desk.c_with("p/check.c", headers, "return number_in(argv[2]) != RIGHT;");
    desk.c("p/submissions/accepted/a.c", "puts(\"6\");");
    desk.run("export -p p --format icpc --out checked").says(0, &[]).lacks("statement.pdf");
    assert_eq!(desk.read("checked/problem.pdf"), "%PDF");
    let mut entries = std::fs::read_dir(desk.path("checked/output_validators/testlib")).unwrap();
    assert!(entries.all(|entry| entry.unwrap().path().is_file()));
    desk.c("six.c", "puts(\"6\");").expect("-p checked six.c", "AC", "");
    desk.c("three.c", ADD).expect("-p checked three.c", "WA", "");
}

#[test]
fn each_failure_of_verify_is_named() {
    needs!("gcc", "g++");
    let desk = subtasks::problem();
    desk.c("p/submissions/accepted/x.c", "puts(\"0\");").c("p/submissions/accepted/y.c", "oops");
    desk.run("export -p p --format icpc --out p.zip")
        .says(1, &["`whorl verify`: accepted/x.c", "`whorl verify`: accepted/y.c"]);
}
