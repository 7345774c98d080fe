//! The legacy format's default grader, as groups for the judge.

use whorl_judge::{Aggregate, Group, Member, Policy, ScoreFiles, Test, VerdictRule};

use super::folder::{Folder, Part};
use crate::Error;
use crate::description::IcpcPackage;
use crate::read::yaml::Yaml;

pub(super) fn group(
    folder: &Folder,
    package: &IcpcPackage,
    tests: &mut [Test],
) -> Result<Group, Error> {
    let setting = |key: &str| folder.settings.inherited(&[key]);
    let mut policy = Policy {
        lower_is_better: package.lower_is_better,
        stop_at_rejection: match setting("on_reject") {
            Some(choice) => choice.one_of(&["break", "continue"])? == 0,
            None => true,
        },
        ..Policy::default()
    };
    let ignores_sample = match setting("grader_flags") {
        Some(flags) => read_grader_flags(&flags, &mut policy)?,
        None => false,
    };

    policy.range = setting("range").map(|range| read_range(&range)).transpose()?;
    // An inherited range only bounds a group; it does not say what the group is worth.
    if folder.settings.of_this_folder().get("range").is_some() {
        policy.maximum = policy.range.map(|(_, high)| high).filter(|high| high.is_finite());
    }

    let score = |key: &str, usual: f64| setting(key).map_or(Ok(usual), |score| score.number());
    let accepted = score("accept_score", 1.0)?;
    let rejected = score("reject_score", 0.0)?;
    let mut members = Vec::new();
    for part in &folder.parts {
        members.push(match part {
            Part::Test(index) => {
                let options = &mut tests[*index].options;
                options.points = Some(accepted);
                options.points_if_rejected = rejected;
                if package.validator_scores {
                    options.score_files = ScoreFiles::AnyNumber;
                }
                Member::Test(*index)
            }
            Part::Folder(inner) => {
                let mut group = group(inner, package, tests)?;
                group.policy.ignored = ignores_sample && inner.name == "sample";
                Member::Group(group)
            }
        });
    }
    Ok(Group::new(&folder.name, members, policy))
}

/// Returns whether the sample is ignored.
fn read_grader_flags(flags: &Yaml, policy: &mut Policy) -> Result<bool, Error> {
    let mut ignores_sample = false;
    for flag in flags.words()? {
        match &*flag {
            "worst_error" | "no_errors" => policy.verdict = VerdictRule::WorstError,
            "first_error" => policy.verdict = VerdictRule::FirstError,
            "always_accept" => policy.verdict = VerdictRule::AlwaysAccept,
            "sum" => policy.aggregate = Aggregate::Sum,
            "avg" => policy.aggregate = Aggregate::Average,
            "min" => policy.aggregate = Aggregate::Min,
            "max" => policy.aggregate = Aggregate::Max,
            "accept_if_any_accepted" => policy.accept_if_any = true,
            "ignore_sample" => ignores_sample = true,
            _ => {
                let reason = format!("`{flag}` is not a flag of the default grader");
                return Err(Error::at(flags.file())(reason));
            }
        }
    }
    Ok(ignores_sample)
}

fn read_range(range: &Yaml) -> Result<(f64, f64), Error> {
    let bounds: Result<Vec<f64>, _> = range.words()?.iter().map(|bound| bound.parse()).collect();
    match bounds.as_deref() {
        Ok(&[low, high]) if low <= high => Ok((low, high)),
        _ => Err(range.error("must be two numbers, the lower first, such as `0 100`")),
    }
}
