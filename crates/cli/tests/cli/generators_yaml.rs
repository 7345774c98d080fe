//! BAPCtools' `generators.yaml`, and the folders that test the validators.

use crate::desk::{ADD, Desk, MODERN, needs};

const YAML: &str = "solution: /submissions/accepted/a.c
data:
  sample:
    data:
      - one: {in: 1 2}
  secret:
    include: [sample]
    data:
      - pair: {generate: 'gen.c {count} 5', count: 2}
      - seeded: gen.c {seed} 0
";

fn package(yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problem.yaml", MODERN).write("generators/generators.yaml", yaml);
    desk.c("generators/gen.c", r#"printf("%s %s\n", argv[1], argv[2]);"#);
    desk.c("submissions/accepted/a.c", ADD);
    desk
}

#[test]
fn tests_are_numbered_counted_seeded_and_included() {
    needs!("gcc");
    let desk = package(YAML);
    desk.run("golden").says(0, &["5 tests"]);
    for (name, content) in [
        ("sample/1-one.in", "1 2\n"),
        ("secret/1-one.ans", "3\n"),
        ("secret/3-pair-2.in", "2 5\n"),
        ("secret/3-pair-2.ans", "7\n"),
        // The command's SHA-512, modulo 2^31.
        ("secret/4-seeded.in", "1410110314 0\n"),
    ] {
        assert_eq!(desk.read(&format!("data/{name}")), content);
    }
    desk.run("golden --check").says(0, &["up to date"]);
}

#[test]
fn a_rerun_makes_only_what_has_changed() {
    needs!("gcc");
    let desk = package(YAML);
    desk.run_with_own_cache("golden").says(0, &[]).lacks("not made again");
    desk.write("generators/generators.yaml", YAML.replace("{seed} 0", "4 4"));
    desk.run_with_own_cache("golden").says(0, &["4 tests unchanged"]);
    assert_eq!(desk.read("data/secret/4-seeded.ans"), "8\n");
    desk.c("generators/gen.c", r#"printf("%s 1%s\n", argv[1], argv[2]);"#);
    desk.run_with_own_cache("golden").says(0, &["2 tests unchanged"]);
    assert_eq!(desk.read("data/secret/4-seeded.ans"), "18\n");
    desk.c("submissions/accepted/a.c", "puts(\"0\");");
    desk.run_with_own_cache("golden").says(0, &[]).lacks("not made again");
    desk.run_with_own_cache("golden --fresh").says(0, &[]).lacks("not made again");
}

#[test]
fn a_key_that_is_not_supported_is_named() {
    needs!("gcc");
    package(&YAML.replace("count: 2", "match: x").replace("{count}", "1"))
        .run("golden")
        .says(0, &["`match`"]);
    package(&YAML.replace("count: 2", "colour: x").replace("{count}", "1"))
        .run("golden")
        .says(0, &["`colour`"]);
    package(&YAML.replace("[sample]", "[simple]")).run("golden").says(2, &["simple"]);
}

#[test]
fn the_validators_are_held_to_their_own_tests() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("problem.yaml", MODERN).icpc_test("secret/1", "1 2\n", "3\n");
    desk.c("submissions/accepted/a.c", ADD)
        .c("input_validators/v.c", "return getchar() == '1' ? 42 : 43;");
    desk.write("data/invalid_input/minus.in", "-1 2\n");
    desk.icpc_test("invalid_output/four", "1 2\n", "3\n").icpc_test(
        "valid_output/blank",
        "1 2\n",
        "3\n",
    );
    desk.write("data/invalid_output/four.out", "4\n").write("data/valid_output/blank.out", " 3\n");
    desk.run("verify").says(0, &["1 test,"]);
    for (name, content) in [
        ("invalid_input/minus.in", "1 2\n"),
        ("invalid_output/four.out", "3\n"),
        ("valid_output/blank.out", "4\n"),
    ] {
        desk.write(&format!("data/{name}"), content)
            .run("verify")
            .says(1, &[name.split('.').next().unwrap()]);
    }
}

#[test]
fn the_older_name_of_a_groups_settings_keeps_its_tolerance() {
    needs!("gcc");
    let desk = Desk::new();
    let yaml = "solution: /submissions/accepted/a.c\ntestdata.yaml: {output_validator_flags: float_tolerance 0.1}
data: {secret: {data: {one: {in: '1'}}}}";
    desk.write("problem.yaml", "name: Half").write("generators/generators.yaml", yaml);
    desk.c("submissions/accepted/a.c", "puts(\"0.5\");").run("golden").says(0, &[]);
    desk.c("near.c", "puts(\"0.51\");").expect("near.c", "AC", "");
}
