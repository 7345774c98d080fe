//! What each judge needs of an exported package, by its own source or its format's text.

use crate::desk::{ADD, Desk, NUMBER_IN, needs};
use crate::export::{export, sum_with};
use crate::subtasks;

const JAVA: &str =
    "public class Main { public static void main(String[] a) { System.out.println(3); } }";

/// Exports `p` to the folder `out`.
fn unpacked(desk: &Desk, format: &str) {
    let _ = std::fs::remove_dir_all(desk.path("out"));
    desk.run(&format!("export -p p --format {format} --out out")).says(0, &[]);
}

/// All that the files in `out` hold whose paths end so.
fn text_of(desk: &Desk, ending: &str) -> String {
    let files = desk.snapshot("out").into_iter();
    let named = files.filter(|(path, _)| path.to_string_lossy().ends_with(ending));
    named.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn a_hidden_test_is_no_sample_whatever_its_name_starts_with() {
    needs!("gcc");
    let desk = sum_with("");
    desk.write("p/statement.md", "# Sum\n\nAdd.\n");
    desk.write("p/sample1.in", "40 2\n").write("p/sample1.ans", "42\n");
    desk.write("p/sample_hidden1.in", "70 7\n").write("p/sample_hidden1.ans", "77\n");
    unpacked(&desk, "icpc");
    let samples = Vec::from_iter(desk.snapshot("out/data/sample").into_iter().map(|file| file.1));
    assert_eq!(samples, [&b"42\n"[..], b"40 2\n"]);
    unpacked(&desk, "hydro");
    let statement = text_of(&desk, ".md");
    assert!(statement.contains("40 2") && !statement.contains("70 7"), "{statement}");
}

#[test]
fn attachments_translations_links_and_conversations_are_kept() {
    needs!("gcc");
    let desk = sum_with("interactor = 'talk.c'");
    desk.c(
        "p/talk.c",
        r#"long n = 0; puts("1 2"); fflush(stdout); scanf("%ld", &n); return n != 3;"#,
    );
    desk.write("p/sample.in", "\n").write("p/sample.interaction", "<1 2\n>3\n");
    desk.write("p/statement.md", "# Sum\n\nSee [the rules](https://example.org/rules).\n");
    desk.write("p/statement.sv.md", "# Summa\n\nAddera.\n").write("p/attachments/tool.txt", "tool");
    for format in ["icpc", "icpc-2025-09", "hydro"] {
        unpacked(&desk, format);
        let all = text_of(&desk, "");
        for part in ["example.org/rules", "Addera.", "<1 2\n>3"] {
            assert!(all.contains(part), "{format} lacks {part}");
        }
        assert_eq!(text_of(&desk, "tool.txt"), "tool");
    }
}

#[test]
fn a_checker_that_only_prints_its_verdict_is_not_exported() {
    needs!("gcc");
    let desk = sum_with("checker = 'check.c'");
    desk.c_with("p/check.c", NUMBER_IN, r#"puts(number_in(argv[2]) == 3 ? "OK" : "WA");"#);
    desk.run("export -p p --format icpc --out p.zip").says(2, &["would accept everything"]);
}

#[test]
fn hydro_can_build_the_checker_and_gets_none_that_it_would_misread() {
    needs!("gcc", "g++");
    let desk = sum_with("checker = 'check.c'");
    let reading = r#"long n = 0; FILE *file = fopen(argv[2], "r"); return !fscanf(file, "%ld", &n) || n != 3;"#;
    desk.write(
        "p/check.c",
        format!("#include <stdio.h>\nint main(int argc, char **argv) {{ {reading} }}\n"),
    );
    unpacked(&desk, "hydro");
    desk.write("built.c", text_of(&desk, "checker.c"));
    let as_c99 = ["-std=c99", "-Werror=implicit-function-declaration", "built.c"];
    assert!(desk.program("gcc").args(as_c99).status().unwrap().success());

    desk.write("p/whorl.toml", "mode = 'tokens'");
    unpacked(&desk, "hydro");
    assert!(text_of(&desk, "config.yaml").contains("cc.cc20o2"));

    let scored = Desk::new();
    scored.write(
        "problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1}",
    );
    scored.icpc_test("secret/1", "1 2\n", "3\n").c("submissions/accepted/a.c", ADD);
    scored.c(
        "output_validator/v.c",
        r#"chdir(argv[3]); fputs("10", fopen("score.txt", "w")); return 42;"#,
    );
    scored.run("export --format hydro --out ../unwritten.zip").says(2, &["gives scores"]);
}

#[test]
fn domjudge_gets_a_time_limit_and_the_folder_and_start_of_each_submission() {
    needs!("gcc", "python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: Sum").write("p/data/secret/1.in", "1 2\n");
    desk.write("p/data/secret/1.ans", "3\n").write("p/submissions/accepted/two/adding.py", "N = 3");
    desk.write("p/submissions/accepted/two/start.py", "import adding\nprint(adding.N)");
    unpacked(&desk, "icpc");
    assert!(text_of(&desk, "domjudge-problem.ini").contains("timelimit='1'"));
    assert!(text_of(&desk, "submissions.json").contains(r#""entry_point":"main.py""#));
    assert!(text_of(&desk, "two/main.py").starts_with("import adding"));

    let zip = std::fs::File::open(desk.path(&export(&desk, "icpc"))).unwrap();
    let zip = zip::ZipArchive::new(zip).unwrap();
    assert!(zip.file_names().any(|name| name.unwrap() == "submissions/accepted/two/"));
    unpacked(&desk, "icpc-2025-09");
    assert!(text_of(&desk, "submissions.yaml").contains("entrypoint"));
}

#[test]
fn a_java_file_is_named_after_its_class_and_too_small_a_heap_is_named() {
    needs!("gcc", "javac");
    let desk = sum_with("memory_limit = 128");
    desk.write("p/submissions/accepted/quick.java", JAVA);
    desk.run("export -p p --format icpc --out out").says(0, &["leaves Java a heap of 0 MiB"]);
    assert_eq!(desk.read("out/submissions/accepted/quick/Main.java"), JAVA);
}

#[test]
fn the_2025_format_gets_a_resolution_that_fits_and_requires_only_pass_fail_groups() {
    needs!("gcc", "g++");
    let desk = subtasks::problem();
    let settings = subtasks::TOML.replace("points = 40", "points = 40\npartial = true");
    desk.write("p/whorl.toml", format!("time_limit = 1.5\n{settings}"));
    unpacked(&desk, "icpc-2025-09");
    assert!(desk.read("out/problem.yaml").contains("time_resolution: 1.5"));
    assert!(text_of(&desk, "large/test_group.yaml").contains("small-passed"));
    assert!(text_of(&desk, "small-passed/test_group.yaml").contains("pass-fail"));
    assert_eq!(desk.score("-p out p/submissions/partially_accepted/digits.c"), "WA 40/100");
}
