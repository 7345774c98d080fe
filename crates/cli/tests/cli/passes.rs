//! Problems that run a solution more than once on a test.

use crate::desk::{Desk, NUMBER_IN, needs};

/// `1 n` must give a code, and `2 code` must give n again.
const CODEC: &str =
    r#"long pass, n; scanf("%ld %ld", &pass, &n); printf("%ld\n", pass == 1 ? n + 5 : n - 5);"#;
const FORGETS: &str =
    r#"long pass, n; scanf("%ld %ld", &pass, &n); printf("%ld\n", pass == 1 ? 0 : n);"#;

fn package(kinds: &str, before_reading: &str, is_last: &str) -> Desk {
    let desk = Desk::new();
    let yaml = "problem_format_version: 2025-09\nallow_file_writing: true\nlimits: {time_limit: 1}";
    desk.write("p/problem.yaml", format!("{yaml}\ntype: [{kinds}]\n"));
    desk.write("p/data/secret/1.in", "1 7\n").write("p/data/secret/1.ans", "7\n");
    let validator = format!(
        r#"long pass, n, said; char path[999];
        fscanf(fopen(argv[1], "r"), "%ld %ld", &pass, &n);
        {before_reading}
        if (scanf("%ld", &said) != 1) return 43;
        if ({is_last}) return said == number_in(argv[2]) ? 42 : 43;
        sprintf(path, "%s/nextpass.in", argv[3]);
        fprintf(fopen(path, "w"), "2 %ld\n", said);
        return 42;"#
    );
    desk.c_with("p/output_validator/v.c", NUMBER_IN, &validator);
    desk.c("p/submissions/accepted/codec.c", CODEC).c("forgets.c", FORGETS);
    desk
}

#[test]
fn the_validator_makes_the_next_input() {
    needs!("gcc");
    let talking = r#"printf("%ld %ld\n", pass, n); fflush(stdout);"#;
    for (kinds, before_reading) in [("multi-pass", ""), ("multi-pass, interactive", talking)] {
        let desk = package(kinds, before_reading, "pass == 2");
        desk.run("verify p").says(0, &["1 of 1"]);
        desk.expect("-p p forgets.c", "WA", "in pass 2");
        desk.c("late.c", &format!("{CODEC} return pass == 2;"));
        desk.expect("-p p late.c", "RTE", "in pass 2");
        let by_file = r#"long pass, n; scanf("%ld %ld", &pass, &n); FILE *file = fopen("note", pass == 1 ? "w" : "r");
            if (file) pass == 1 ? fprintf(file, "%ld", n) : fscanf(file, "%ld", &n); printf("%ld\n", pass == 1 ? 0 : n);"#;
        desk.c("by_file.c", by_file).expect("-p p by_file.c", "WA", "in pass 2");
        desk.run("export -p p --format icpc --out a.zip").says(2, &["2025-09"]);
        desk.run("export -p p --format icpc-2025-09 --out a.zip").says(0, &[]);
        desk.expect("-p a.zip forgets.c", "WA", "in pass 2");
    }
}

#[test]
fn too_many_passes_are_the_fault_of_the_jury() {
    needs!("gcc");
    package("multi-pass", "", "0").run("judge -p p forgets.c").says(2, &["more than the 2 passes"]);
}
