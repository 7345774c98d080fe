//! The invariants of a diff, on generated outputs in every mode.

mod invariants;
#[path = "invariants/outputs.rs"]
mod outputs;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use whorl_checker::{Outcome, View, compare};

#[test]
fn every_diff_tells_the_truth() {
    let mut checked = 0;
    for seed in 0..4000 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (answer, output) = outputs::answer_and_output(&mut rng);
        let view = View { width: rng.random_range(40..=130), ..View::default() };

        for rules in invariants::all_rules() {
            let report = compare(answer.as_bytes(), output.as_bytes(), &rules.comparison());
            let diff = report.diff(&view);
            assert_eq!(diff.is_none(), report.outcome() == Outcome::Same, "seed {seed}");
            let Some(diff) = diff else { continue };

            let text = diff.to_string();
            let rows = Vec::from_iter(text.lines().skip(1).take(diff.rows.len()).map(String::from));
            invariants::check(answer.as_bytes(), output.as_bytes(), rules, &diff.summary, &rows);
            assert!(text.starts_with(&format!("line {}, column {}:", diff.line, diff.column)));
            checked += 1;
        }
    }
    assert!(checked > 30_000, "{checked}");
}
