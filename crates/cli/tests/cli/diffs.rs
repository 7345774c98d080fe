//! The invariants of a diff, wherever it is shown: the terminal, JSON and both pages.

#[path = "../../../checker/tests/invariants/mod.rs"]
mod invariants;
#[path = "../../../checker/tests/invariants/outputs.rs"]
mod outputs;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::desk::{Desk, needs, text};

const TESTS: usize = 12;

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

fn without_markup(html: &str) -> String {
    let text = regex::Regex::new("<[^>]*>").unwrap().replace_all(html, "");
    text.replace("&gt;", ">").replace("&lt;", "<").replace("&#x2f;", "/").replace("&#x27;", "'")
}

fn rows_of(picture: &str) -> Vec<String> {
    let rows = picture.lines().filter(|row| !row.is_empty() && !row.starts_with("hint: "));
    rows.map(String::from).collect()
}

fn rows_in_data(evidence: &Value) -> Vec<String> {
    let row = |spans: &Value| spans.as_array().unwrap().iter().map(|span| text(&span[1])).collect();
    evidence["diff"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn the_terminal_json_and_both_pages_show_true_diffs() {
    needs!("gcc");
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut checked = 0;
    for rules in invariants::all_rules().into_iter().filter(|rules| !rules.same_spacing) {
        let desk = Desk::new();
        desk.c("class/echo.c", "for (int c; (c = getchar()) != EOF;) putchar(c);");
        let mut cases = Vec::new();
        for number in 0..TESTS {
            // Test files are read without CRLF.
            let (answer, output) = outputs::answer_and_output(&mut rng);
            let [answer, output] = [answer, output].map(|text| text.replace('\r', "\t"));
            desk.write(&format!("p/sample{number}.in"), &output);
            desk.write(&format!("p/sample{number}.ans"), &answer);
            cases.push((answer, output));
        }

        let mut flags = format!("--mode {}", rules.mode.name());
        flags += if rules.any_case { " --ignore-case" } else { "" };
        flags += if rules.tolerance { " --tolerance 0.01" } else { "" };
        let judge =
            format!("judge -p p class --all --json --html all.html --feedback pages {flags}");
        let report = desk.run(&judge).json();
        let teachers_page = desk.read("all.html");
        let details: Value =
            serde_json::from_str(between(&teachers_page, r#"id="details-0-0">"#, "<")).unwrap();
        let students_page = desk.read("pages/echo.html");

        for (number, (answer, output)) in cases.iter().enumerate() {
            let test = &report["submissions"][0]["tests"][number];
            if test["verdict"] == "AC" {
                continue;
            }
            let check = |summary: &str, rows: Vec<String>| {
                assert!(
                    summary
                        .starts_with(&format!("line {}, column {}:", test["line"], test["column"]))
                );
                invariants::check(answer.as_bytes(), output.as_bytes(), rules, summary, &rows);
            };

            let terminal =
                desk.run(&format!("check p/sample{number}.ans p/sample{number}.in {flags}"));
            let (heading, picture) = terminal.out.split_once('\n').unwrap();
            check(heading.split_once(" at ").unwrap().1, rows_of(picture));

            let evidence = &details["evidence"][number];
            assert_eq!(evidence["reason"], test["reason"]);
            check(&text(&evidence["reason"]), rows_in_data(evidence));

            let part = students_page.split_once(&format!("Test sample{number}:")).unwrap().1;
            let picture = without_markup(between(part, "Difference</h4>", "</pre>"));
            check(&without_markup(between(part, "<p>", "</p>")), rows_of(&picture));
            checked += 1;
        }
    }
    assert!(checked > 80, "{checked}");
}
