//! Polygon packages.

use crate::desk::{ADD, Desk, needs};

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>500</time-limit><memory-limit>67108864</memory-limit><test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="1" points="40"/>
        <test method="generated" cmd="gen 2 1" group="2" points="30"/>
        <test method="generated" cmd="gen 5 5" group="2" points="30"/>
      </tests>
      <groups>
        <group name="1" points-policy="each-test"/>
        <group name="2" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.c" type="c.gcc"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="check.c" type="c.gcc"/><testset><tests><test verdict="ok"/></tests></testset></checker>
    <validators><validator><source path="files/val.c" type="c.gcc"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/three.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn package() -> Desk {
    let desk = Desk::new();
    desk.write("problem.xml", XML.replace('\n', "\r\n")).write("tests/01", "1 2\r\n");
    desk.write(
        "files/lib.h",
        "int number(char *name) { int n = -1; fscanf(fopen(name, \"r\"), \"%d\", &n); return n; }",
    );
    desk.c_with("check.c", "#include \"lib.h\"", "return number(argv[2]) != number(argv[3]);");
    desk.c("files/gen.c", r#"printf("%s %s\n", argv[1], argv[2]);"#).c(
        "files/val.c",
        r#"return strcmp(argv[3], "--group") || scanf("%d", &argc) != 1 ? 3 : 0;"#,
    );
    desk.c("solutions/main.c", ADD).c("solutions/three.c", "puts(\"3\");");
    desk
}

#[test]
fn missing_tests_are_generated_without_touching_the_package() {
    needs!("gcc");
    let desk = package();
    let before = desk.snapshot("");
    desk.run("judge solutions/three.c")
        .says(1, &["0.5 s, 64 MiB, the checker check.c", "WA on tests/03", "score 40/100"]);
    desk.run("verify").says(0, &["all inputs valid, 2 of 2 submissions as expected"]);
    assert_eq!(desk.snapshot(""), before);
    desk.run("golden").says(0, &["5 files updated"]);
    assert_eq!([desk.read("tests/03"), desk.read("tests/03.a")], ["5 5\n", "10\n"]);
}

#[test]
fn the_checker_judges_what_the_interactor_wrote() {
    needs!("gcc");
    let desk = package();
    desk.write(
        "problem.xml",
        XML.replace(
            "<validators>",
            "<interactor><source path=\"files/talk.c\"/></interactor><validators>",
        ),
    );
    desk.c("files/talk.c", r#"char line[99]; fputs(fgets(line, 99, fopen(argv[1], "r")), stdout); fflush(stdout); if (!fgets(line, 99, stdin)) return 1; fputs(line, fopen(argv[2], "w"));"#);
    desk.run("verify").says(0, &["the interactor talk.c", "2 of 2 submissions as expected"]);
    desk.write("problem.xml", XML.replace("input-file=\"\"", "run-count=\"2\""))
        .run("verify")
        .says(2, &["multi-pass"]);
    desk.write("problem.xml", XML.replace("tests/%02d.a", "../%02d"))
        .run("golden")
        .says(2, &["not a path within the folder"]);
}

#[test]
fn a_checker_gets_the_group_if_its_testlib_takes_one_and_an_interactor_never() {
    needs!("gcc");
    let desk = package();
    desk.c_with("check.c", "#include \"testlib.h\"", "return argc != ARGUMENTS;");
    desk.write("files/testlib.h", "#define ARGUMENTS 4\n").expect("solutions/main.c", "AC", "");
    desk.write("files/testlib.h", "#define ARGUMENTS 8 // checker.setGroup\n").expect(
        "solutions/main.c",
        "AC",
        "",
    );
    desk.c("own.c", "return argc != 4;").expect("solutions/main.c --checker own.c", "AC", "");
    let interactor = "<interactor><source path=\"files/talk.c\"/></interactor><validators>";
    desk.write("problem.xml", XML.replace("<validators>", interactor));
    desk.c("files/talk.c", "puts(\"1 2\"); return argc == 4 ? 0 : 3;").expect(
        "solutions/main.c",
        "AC",
        "",
    );
}

#[test]
fn a_source_is_built_to_its_stated_standard_by_every_command() {
    needs!("gcc", "g++");
    let desk = package();
    let solution = |kind| {
        format!(
            r#"<solution tag="accepted"><source path="solutions/{kind}.cpp" type="{kind}"/></solution>"#
        )
    };
    let kinds = ["cpp.g++17", "cpp.gcc14-64-msys2-g++23"];
    desk.write(
        "problem.xml",
        XML.replace("</solutions>", &(kinds.map(solution).concat() + "</solutions>")),
    );
    for (kind, holds) in kinds.into_iter().zip(["== 201703", "> 202002"]) {
        let source = format!("solutions/{kind}.cpp");
        desk.write(
            &source,
            format!(
                "#include <cstdio>\nstatic_assert(__cplusplus {holds});\nint main() {{ {ADD} }}"
            ),
        );
        desk.expect(&source, "AC", "");
    }
    desk.run("verify").says(0, &["4 of 4"]);
}

#[test]
fn a_generator_that_writes_no_file_is_at_fault_and_another_testset_is_named() {
    needs!("gcc");
    let desk = package();
    desk.write("problem.xml", XML.replace("cmd=\"gen 5 5\"", "cmd=\"gen 5 5\" from-file=\"3\""));
    for command in ["golden", "judge solutions/main.c"] {
        desk.run(command).says(2, &["the generator gen.c failed: it did not write the file 3"]);
    }
    let (_, from_testset) = XML.split_once("<testset name=\"tests\">").unwrap();
    let (testset, _) = from_testset.split_once("</testset>").unwrap();
    desk.write(
        "problem.xml",
        XML.replace(
            "</judging>",
            &format!("<testset name=\"pretests\">{testset}</testset></judging>"),
        ),
    );
    desk.run("judge solutions/main.c").says(0, &["the testset `pretests` is not judged"]);
}

#[test]
fn a_grader_is_compiled_with_the_solutions() {
    needs!("gcc");
    let desk = package();
    let resources = r#"<files><resources><file path="files/grader.c" type="c.gcc" for-types="c.*">
        <stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file></resources>"#;
    desk.write("problem.xml", XML.replace("<files>", resources));
    desk.c_with(
        "files/grader.c",
        "int add(int, int);",
        r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b));"#,
    );
    desk.write("solutions/main.c", "int add(int a, int b) { return a + b; }");
    desk.write("solutions/three.c", "int add(int a, int b) { return 3; }");
    desk.run("verify").says(0, &["2 of 2 submissions as expected"]);
    desk.c("own_main.c", ADD).expect("own_main.c", "CE", "");
}

#[test]
fn the_second_run_reads_what_the_interactor_wrote_in_the_first() {
    needs!("gcc");
    let desk = package();
    let interactor =
        r#"<assets><interactor><source path="files/talk.c" type="c.gcc"/></interactor>"#;
    desk.write(
        "problem.xml",
        XML.replace("input-file=\"\"", "run-count=\"2\"").replace("<assets>", interactor),
    );
    desk.c("files/talk.c", r#"char line[99]; long said; fputs(fgets(line, 99, fopen(argv[1], "r")), stdout); fflush(stdout);
        scanf("%ld", &said); fprintf(fopen(argv[2], "w"), "%ld 100\n", said);"#);
    desk.run("verify").says(0, &["guess", "2 of 2 submissions as expected"]);
    desk.c("twice.c", "puts(\"103\");").run("judge twice.c --test 1").says(0, &["AC"]);
}
