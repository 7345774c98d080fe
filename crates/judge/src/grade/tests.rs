use super::*;
use crate::Data;

/// `results` has a word for each test: `AC`, `WA`, `TLE`, `RTE`, `-` for not run, or a verdict with
/// a checker's points, as in `WA=3`. Each test is worth 10.
fn graded_with(root: &Group, results: &str, rule: ScoreFiles) -> Result<Grade, Error> {
    let judgement = |word: &str| {
        let (code, points) = word.split_once('=').unzip();
        let verdict = match code.unwrap_or(word) {
            "AC" => Verdict::Accepted,
            "WA" => Verdict::WrongAnswer,
            "TLE" => Verdict::TimeLimitExceeded,
            "RTE" => Verdict::RunTimeError,
            _ => return None,
        };
        let award = points.map(|points| Award::Points(points.parse().unwrap()));
        Some(Judgement { award, ..Judgement::new(verdict, None) })
    };

    let judgements: Vec<_> = results.split(' ').map(judgement).collect();
    let mut test = Test::new("", Data::Bytes([].into()), None);
    test.options.points = Some(10.0);
    test.options.score_files = rule;

    let tests = vec![test; judgements.len()];
    let grade = Grader { root, tests: &tests, judgements: &judgements }.grade()?;
    assert_eq!(grade.maximum, root.best_score(&tests));
    Ok(grade)
}

fn graded(root: &Group, results: &str) -> String {
    let grade = graded_with(root, results, ScoreFiles::default()).unwrap();
    format!("{} {}/{}", grade.verdict, grade.score, grade.maximum)
}

fn of_tests(name: &str, tests: std::ops::Range<usize>, policy: Policy) -> Group {
    Group::new(name, tests.map(Member::Test).collect(), policy)
}

fn of_groups<const N: usize>(groups: [Group; N], policy: Policy) -> Group {
    Group::new("", groups.map(Member::Group).into(), policy)
}

fn by(aggregate: Aggregate) -> Policy {
    Policy { aggregate, ..Policy::default() }
}

#[test]
fn each_aggregate_combines_its_members() {
    for (aggregate, results, wanted) in [
        (Aggregate::Sum, "AC WA AC=4", "WA 14/30"),
        (Aggregate::Average, "AC WA AC=5", "WA 5/10"),
        (Aggregate::Min, "AC AC=3 AC=7", "AC 3/10"),
        (Aggregate::Max, "WA AC=3 AC=7", "WA 7/10"),
        (Aggregate::AllOrNothing, "AC AC AC", "AC 30/30"),
        (Aggregate::AllOrNothing, "AC AC WA=9", "WA 0/30"),
    ] {
        assert_eq!(graded(&of_tests("", 0..3, by(aggregate)), results), wanted, "{aggregate:?}");
    }
}

#[test]
fn each_verdict_rule_picks_its_verdict() {
    for (verdict, accept_if_any, results, wanted) in [
        (VerdictRule::WorstError, false, "WA RTE TLE", "RTE 0/30"),
        (VerdictRule::FirstError, false, "AC WA RTE", "WA 10/30"),
        (VerdictRule::AlwaysAccept, false, "WA WA WA", "AC 0/30"),
        (VerdictRule::FirstError, true, "WA AC TLE", "AC 10/30"),
        (VerdictRule::FirstError, true, "TLE WA WA", "TLE 0/30"),
    ] {
        let policy = Policy { verdict, accept_if_any, ..Policy::default() };
        assert_eq!(graded(&of_tests("", 0..3, policy), results), wanted);
    }
}

#[test]
fn a_group_that_stops_scores_the_same_whether_or_not_the_rest_was_run() {
    let group = of_tests("", 0..3, Policy { stop_at_rejection: true, ..Policy::default() });
    assert_eq!(graded(&group, "AC WA AC"), "WA 10/30");
    assert_eq!(graded(&group, "AC WA -"), "WA 10/30");
    assert_eq!(graded(&group, "AC WA=4 AC"), "WA 24/30");
}

#[test]
fn requirements_are_transitive_and_reach_ignored_groups() {
    let requiring = |name: &str| Policy { requires: vec![name.to_owned()], ..Policy::default() };
    let sample = of_tests("sample", 0..1, Policy { ignored: true, ..Policy::default() });
    let [first, second] = [("a", 1..2, "sample"), ("b", 2..3, "a")]
        .map(|(name, tests, required)| of_tests(name, tests, requiring(required)));
    let root = of_groups([sample, first, second], Policy::default());
    assert_eq!(graded(&root, "AC AC AC"), "AC 20/20");
    assert_eq!(graded(&root, "AC AC WA"), "WA 10/20");
    assert_eq!(graded(&root, "AC WA AC"), "WA 0/20");
    assert_eq!(graded(&root, "WA AC AC"), "AC 0/20");
}

#[test]
fn a_worth_scales_the_score_and_thirds_add_up() {
    let third = |name, index| {
        of_tests(name, index..index + 1, Policy { worth: Some(100.0 / 3.0), ..Policy::default() })
    };
    let root = of_groups([third("a", 0), third("b", 1), third("c", 2)], Policy::default());
    assert_eq!(graded(&root, "AC AC AC"), "AC 100/100");
    let half = of_tests("", 0..2, Policy { worth: Some(7.0), ..by(Aggregate::Average) });
    assert_eq!(graded(&half, "AC WA"), "WA 3.5/7");
}

#[test]
fn all_or_nothing_over_groups_gives_its_own_maximum() {
    let part = |name, index, maximum| {
        of_tests(
            name,
            index..index + 1,
            Policy { maximum: Some(maximum), ..by(Aggregate::AllOrNothing) },
        )
    };
    let whole = Policy { maximum: Some(100.0), ..by(Aggregate::AllOrNothing) };
    let root = of_groups([part("a", 0, 30.0), part("b", 1, 70.0)], whole);
    assert_eq!(graded(&root, "AC AC"), "AC 100/100");
    assert_eq!(graded(&root, "WA AC"), "WA 0/100");
}

#[test]
fn a_rejection_can_void_the_score() {
    let root = of_tests("", 0..2, Policy { rejection_voids_score: true, ..Policy::default() });
    assert_eq!(graded(&root, "AC WA"), "WA 0/20");
    assert_eq!(graded(&root, "AC AC=5"), "AC 15/20");
}

#[test]
fn a_checkers_free_score_has_only_the_range_as_its_bound() {
    let grade = |range, lower_is_better, results| {
        let root = of_tests("", 0..2, Policy { range, lower_is_better, ..Policy::default() });
        let grade = graded_with(&root, results, ScoreFiles::AnyNumber);
        grade
            .map(|grade| (grade.score, grade.maximum, grade.is_best()))
            .map_err(|error| error.to_string())
    };
    let range = Some((0.0, 100.0));
    assert_eq!(grade(None, false, "AC=75 AC=75"), Ok((150.0, f64::INFINITY, false)));
    assert_eq!(grade(range, false, "AC=50 AC=50"), Ok((100.0, 100.0, true)));
    assert_eq!(grade(range, true, "AC=50 AC=50"), Ok((100.0, 0.0, false)));
    assert_eq!(grade(range, true, "AC=0 AC=0"), Ok((0.0, 0.0, true)));
    let fault = "the submission scores 150, but the problem allows only 0 to 100";
    assert_eq!(grade(range, false, "AC=75 AC=75"), Err(fault.to_owned()));
}

#[test]
fn scaled_shares_add_up_to_the_whole_and_nothing_is_divided_by_zero() {
    let worth = |worth| Policy { worth: Some(worth), ..by(Aggregate::Sum) };
    let mut test = Test::new("", Data::Bytes([].into()), None);
    test.options.points = Some(10.0);
    let tenths = of_groups(
        [of_tests("a", 0..1, worth(0.1)), of_tests("b", 1..2, worth(0.2))],
        by(Aggregate::Sum),
    );
    let grade = Grader {
        root: &tenths,
        tests: &[test.clone(), test],
        judgements: &[Some(Judgement::accepted()), Some(Judgement::accepted())],
    }
    .grade()
    .unwrap();
    assert_eq!((grade.score, grade.maximum), (0.3, 0.3));

    let empty = of_groups(
        [of_tests("a", 0..1, by(Aggregate::Sum)), of_tests("b", 0..0, worth(5.0))],
        by(Aggregate::Sum),
    );
    assert_eq!(graded(&empty, "AC"), "AC 10/10");
    assert_eq!(Aggregate::Average.of(&[]), 0.0);
}

#[test]
fn a_checkers_share_is_a_share_of_the_tests_points() {
    let mut test = Test::new("", Data::Bytes([].into()), None);
    test.options.points = Some(10.0);
    let judgement = Judgement { award: Some(Award::Share(0.25)), ..Judgement::accepted() };
    let root = of_tests("", 0..1, by(Aggregate::Sum));
    assert_eq!(
        Grader { root: &root, tests: &[test], judgements: &[Some(judgement)] }
            .grade()
            .unwrap()
            .score,
        2.5
    );
}

#[test]
fn only_an_accepted_group_must_score_within_its_range() {
    let root = of_tests("", 0..2, Policy { range: Some((15.0, 20.0)), ..by(Aggregate::Sum) });
    let outcome =
        |results| graded_with(&root, results, ScoreFiles::default()).map(|grade| grade.score).ok();
    assert_eq!(outcome("AC WA"), Some(10.0));
    assert_eq!(outcome("- -"), Some(0.0));
    assert_eq!(outcome("AC AC=5"), Some(15.0));
    assert_eq!(outcome("AC AC=4"), None);
}

#[test]
fn a_score_is_void_only_where_a_rejection_takes_points_away() {
    let root = of_tests("", 0..2, Policy { rejection_voids_score: true, ..by(Aggregate::Sum) });
    let is_void = |results| graded_with(&root, results, ScoreFiles::default()).unwrap().is_void;
    assert_eq!(["AC WA", "WA WA", "AC AC"].map(is_void), [true, false, false]);
}
