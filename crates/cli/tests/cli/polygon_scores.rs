//! What testlib's checkers say, and what Polygon's points make of it.

use crate::desk::{Desk, needs};

/// Each input is an exit code and a message, which the checker repeats.
fn package(attributes: &str, tests: &[(&str, &str)], groups: &str) -> Desk {
    let desk = Desk::new();
    let listed: String =
        tests.iter().map(|(attributes, _)| format!("<test {attributes}/>")).collect();
    let xml = format!(
        r#"<problem><judging {attributes}><testset name="tests"><time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests>{listed}</tests><groups>{groups}</groups></testset></judging>
        <assets><checker type="testlib"><source path="check.c"/></checker></assets></problem>"#
    );
    let repeat = r#"FILE *in = fopen(argv[1], "r"); int code, byte; fscanf(in, "%d ", &code);
        while ((byte = fgetc(in)) != EOF) fputc(byte, stderr);
        return code;"#;
    desk.write("problem.xml", xml).c("check.c", repeat).c("a.c", "");
    for (number, (_, said)) in (1..).zip(tests) {
        desk.write(&format!("tests/{number}"), said).write(&format!("tests/{number}.a"), "");
    }
    desk
}

#[test]
fn the_verdicts_line_is_read_wherever_it_is() {
    needs!("gcc");
    for (said, score, reason) in [
        ("7 debug\npoints 50 half", "WA 50/100", "points 50 half"),
        ("7 points 3 so far\nno line endpoints 1\npoints 100", "AC 100/100", ""),
        ("7 no line endpoints 20", "WA 20/100", "points 20"),
        ("0 debug\npartially correct (0) m", "WA 0/100", "`_pc`"),
        ("50 debug\npartially correct (50) m", "WA 0/100", "`_pc`"),
        ("3 partially correct (3) m", "WA 0/100", "`_pc`"),
        ("0 ok \"partially correct (0)\"", "AC 100/100", ""),
        ("1 a\nb\nc\nd\nwrong answer 1 is not 2", "WA 0/100", "wrong answer 1 is not 2"),
    ] {
        let desk = package("", &[(r#"points="100""#, said)], "");
        assert_eq!(desk.score("a.c"), score, "{said}");
        desk.expect("a.c", &score[..2], reason);
    }
}

#[test]
fn no_points_on_a_sample_are_no_pass_and_some_add_nothing() {
    needs!("gcc");
    let groups = r#"<group name="0"/><group name="1"><dependencies><dependency group="0"/></dependencies></group>"#;
    for (said, score) in [("7 points 0", "WA 0/10"), ("7 points 10", "AC 10/10")] {
        let desk = package(
            "",
            &[(r#"group="0" points="0""#, said), (r#"group="1" points="10""#, "0")],
            groups,
        );
        assert_eq!(desk.score("a.c"), score);
    }
}

#[test]
fn no_points_on_a_sample_do_not_keep_its_answer_from_being_made() {
    needs!("gcc");
    let desk =
        package("", &[(r#"points="0""#, "7 points 0"), (r#"points="10""#, "7 points 10")], "");
    std::fs::remove_file(desk.path("tests/1.a")).unwrap();
    assert_eq!(desk.write("whorl.toml", "reference = \"a.c\"").score("a.c"), "WA 10/10");
}

#[test]
fn a_complete_group_earns_the_least_share_of_its_tests() {
    needs!("gcc");
    let group = r#"<group name="g" points="30" points-policy="complete-group"/>"#;
    let test = r#"group="g" points="10""#;
    for (middle, last, score) in [
        ("7 points 10", "7 points 10", "AC 30/30"),
        ("7 points 5", "0", "WA 15/30"),
        ("7 points 5", "1", "WA 0/30"),
    ] {
        let desk = package("", &[(test, "7 points 10"), (test, middle), (test, last)], group);
        assert_eq!(desk.score("a.c"), score);
    }
}

#[test]
fn points_may_be_percent() {
    needs!("gcc");
    for (said, score) in [("7 points 20", "WA 4/20"), ("7 points 100", "AC 20/20")] {
        let desk = package(
            r#"treat-points-from-checker-as-percent="true""#,
            &[(r#"points="20""#, said)],
            "",
        );
        assert_eq!(desk.score("a.c"), score);
    }
}

#[test]
fn groups_that_make_no_sense_are_refused() {
    for (group, message) in [
        (r#"<group name="g" points-policy="best"/>"#, "`best` is no points policy"),
        (
            r#"<group name="g"><dependencies><dependency group="h"/></dependencies></group>"#,
            "depends on `h`, which is no group",
        ),
    ] {
        package("", &[(r#"group="g" points="1""#, "0")], group)
            .run("judge a.c")
            .says(2, &[message]);
    }
}
