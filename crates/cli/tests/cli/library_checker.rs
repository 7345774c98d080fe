//! A problem as Library Checker lays one out.

use crate::desk::{ADD, Desk, needs};

const INFO: &str = "title = 'Sum'\ntimelimit = 2.0\n
[[tests]]\nname = 'example.in'\nnumber = 1\n
[[tests]]\nname = 'pair.cpp'\nnumber = 2\n
[[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\n
[params]\nMOST = 7\n";
/// From `sha256sum`.
const HASHES: &str = r#"{
  "example_00.in": "f251ddc12234e0da8d3b778bd0f7463fb477f16f47757f5617dc8b4ff4d4f14a",
  "example_00.out": "1121cfccd5913f0a63fec40a6ffd44ea64f9dc135c66634ba001d10bcf4302a2",
  "pair_00.in": "0e4e7e29b59587ca9e5f63caa49528eab661ae25cbdf4258266f77fb626e7f74",
  "pair_00.out": "aa67a169b0bba217aa0aa88a65346920c84c42447c36ba5f7ea65f422c1fe5d8",
  "pair_01.in": "bf56b58a8681a01cbbe5e3bc3187648fce0cb6a22b16be6d7fff4ef40cbf1e5d",
  "pair_01.out": "2e6d31a5983a91251bfae5aefa1c0a19d8ba3cf601d0e8a706b4cfa9661a6b8a"
}"#;

#[test]
fn tests_are_made_and_held_to_their_hashes() {
    needs!("g++");
    let desk = Desk::new();
    desk.write("common/testlib.h", "#define SECOND 1\n").write("math/p/info.toml", INFO);
    desk.write("math/p/gen/example_00.in", "1 2\n").c("math/p/sol/correct.cpp", ADD);
    let includes = "#include \"testlib.h\"\n#include \"../params.h\"";
    desk.c_with(
        "math/p/gen/pair.cpp",
        includes,
        r#"printf("%lld %d\n", MOST + atoi(argv[1]), SECOND);"#,
    );
    desk.c("math/p/sol/wa.cpp", "puts(\"3\");")
        .c("math/p/verifier.cpp", "return getchar() == '?';");
    desk.c(
        "math/p/checker.cpp",
        r#"return fgetc(fopen(argv[2], "r")) != fgetc(fopen(argv[3], "r"));"#,
    );
    desk.run("golden -p math/p").says(0, &["3 tests"]);
    assert_eq!(
        [desk.read("math/p/in/pair_01.in"), desk.read("math/p/out/pair_01.out")],
        ["8 1\n", "9\n"]
    );
    desk.run("verify math/p").says(0, &["2 of 2 submissions as expected"]);

    // As in a fresh clone, which has only the hashes.
    for folder in ["in", "out"] {
        std::fs::remove_dir_all(desk.path("math/p").join(folder)).unwrap();
    }
    desk.write("math/p/hash.json", HASHES);
    desk.run("golden -p math/p --check").says(0, &["hash.json"]);
    desk.write("math/p/hash.json", HASHES.replace("f251ddc1", "00000000"));
    desk.run("golden -p math/p --check").says(1, &["example_00.in"]);
}
