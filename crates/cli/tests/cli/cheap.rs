//! The audit's cheap programs, and its mutants where a grader calls the solution.

use crate::desk::{ADD, Desk, needs};

fn with_group(require: &str) -> Desk {
    let desk = Desk::new();
    desk.c("ref.c", r#"long a, b; scanf("%ld %ld", &a, &b); puts(a < b ? "YES" : "NO");"#);
    desk.write(
        "whorl.toml",
        format!(
            r#"spec = "a b: 1..99"
reference = "ref.c"
groups = [
  {{ name = "small", tests = ["small-*"], points = 30{require} }},
  {{ name = "large", tests = ["large-*"], points = 70 }},
]
tests = [
  {{ name = "small-{{n}}", each = "1..3", input = "{{n}} 4" }},
  {{ name = "large-{{n}}", each = "49..51", input = "{{n}} 50" }},
]
"#
        ),
    );
    desk.run("golden").says(0, &[]);
    desk
}

const HOLE: &str = "always printing `YES` passes every test of group small";

#[test]
fn a_group_that_a_constant_passes_is_a_hole_which_fix_closes() {
    needs!("gcc");
    let desk = with_group(r#", require = "a <= 5, b <= 5""#);
    desk.c("yes.c", "puts(\"YES\");");
    assert_eq!(desk.score("yes.c"), "WA 30/100");
    desk.run("audit --time 3 --fix").says(0, &[HOLE]).lacks("group large");
    assert_eq!(desk.score("yes.c"), "WA 0/100");
}

#[test]
fn a_group_that_says_nothing_of_its_inputs_keeps_its_hole() {
    needs!("gcc");
    with_group("").run("audit --time 3 --fix").says(1, &[HOLE, "`require`"]);
}

#[test]
fn a_constant_that_is_right_for_its_group_is_no_hole() {
    needs!("gcc");
    let report = with_group(r#", require = "a < b""#).run("audit --time 3 --json").json();
    let suspects = ["holes", "not_told_apart"].map(|list| report[list].as_array().unwrap().clone());
    assert!(suspects.concat().iter().all(|suspect| suspect["cheap"].is_null()), "{report}");
}

#[test]
fn an_echo_that_passes_is_a_hole() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c(
        "ref.c",
        &ADD.replace(r#""%ld\n", a + b"#, r#""%ld %ld\n", a < b ? a : b, a < b ? b : a"#),
    );
    desk.write("whorl.toml", "spec = \"a b: 1..99\"\nreference = \"ref.c\"\n");
    desk.write("1.in", "1 2\n")
        .write("1.ans", "1 2\n")
        .write("2.in", "3 9\n")
        .write("2.ans", "3 9\n");
    desk.run("audit --time 3").says(1, &["hole: printing the input passes every test"]);
}

#[test]
fn a_function_that_only_a_grader_calls_has_mutants() {
    needs!("gcc", "python3");
    let c = r#"int larger(int, int); int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\n", larger(a, b)); }"#;
    let python = "import solution\nprint(solution.larger(*map(int, input().split())))\n";
    for (grader, calling, name, function) in [
        (
            "grader.c",
            &*format!("#include <stdio.h>\n{c}"),
            "f.c",
            "int larger(int a, int b) {\nif (a < b) return b;\nreturn a;\n}\n",
        ),
        (
            "grader.py",
            python,
            "solution.py",
            "def larger(a, b):\n    if a < b:\n        return b\n    return a\n",
        ),
    ] {
        let desk = Desk::new();
        desk.write(
            "whorl.toml",
            format!("spec = \"a b: 1..99\"\nreference = \"{name}\"\ngraders = [\"{grader}\"]\n"),
        );
        desk.write(grader, calling)
            .write(name, function)
            .write("1.in", "7 3\n")
            .write("1.ans", "7\n");
        desk.run("audit --time 8").says(1, &["hole: this slip on line", "a < b"]);
    }
}
