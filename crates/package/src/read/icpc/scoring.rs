//! Both formats' scoring rules, as groups for the judge's grader.

use whorl_judge::{Aggregate, Group, Member, Policy, Test, VerdictRule};

use super::data::{Folder, Part};
use crate::Error;

pub(super) fn group(top: &Folder, tests: &mut [Test], is_legacy: bool) -> Result<Group, Error> {
    if is_legacy {
        return legacy(top, tests);
    }
    let mut members = Vec::new();
    for part in &top.parts {
        if let Part::Folder(folder) = part {
            let mut group = modern(folder, tests, true)?;
            group.policy.ignored = folder.name != "secret";
            members.push(Member::Group(group));
        }
    }
    Ok(Group::new("", members, Policy::default()))
}

fn legacy(folder: &Folder, tests: &mut [Test]) -> Result<Group, Error> {
    let setting = |key: &str| folder.settings.setting(&[key]);
    let mut policy = Policy::default();
    policy.stop_at_rejection = setting("on_reject").words_at("on_reject")? != ["continue"];
    let mut ignore_sample = false;
    for flag in setting("grader_flags").words_at("grader_flags")? {
        match &*flag {
            "worst_error" | "no_errors" => policy.verdict = VerdictRule::WorstError,
            "first_error" => policy.verdict = VerdictRule::FirstError,
            "always_accept" => policy.verdict = VerdictRule::AlwaysAccept,
            "sum" => policy.aggregate = Aggregate::Sum,
            "avg" => policy.aggregate = Aggregate::Average,
            "min" => policy.aggregate = Aggregate::Min,
            "max" => policy.aggregate = Aggregate::Max,
            "accept_if_any_accepted" => policy.accept_if_any = true,
            "ignore_sample" => ignore_sample = true,
            _ => {
                return Err(Error::at(setting("grader_flags").file())(format!(
                    "`{flag}` is not a flag of the default grader"
                )));
            }
        }
    }
    // An inherited range only bounds a group; it does not say what the group is worth.
    let range = folder.settings.own().words_at("range")?;
    policy.maximum =
        range.get(1).and_then(|top| top.parse().ok()).filter(|top: &f64| top.is_finite());
    let (accepted, rejected) = (
        setting("accept_score").number_at("accept_score")?,
        setting("reject_score").number_at("reject_score")?,
    );
    let mut members = Vec::new();
    for part in &folder.parts {
        members.push(match part {
            Part::Test(index) => {
                let options = &mut tests[*index].options;
                (options.points, options.points_if_rejected) =
                    (accepted.or(Some(1.0)), rejected.unwrap_or(0.0));
                Member::Test(*index)
            }
            Part::Folder(inner) => {
                let mut group = legacy(inner, tests)?;
                group.policy.ignored = ignore_sample && inner.name == "sample";
                Member::Group(group)
            }
        });
    }
    Ok(Group::new(&folder.name, members, policy))
}

/// `sample`, `secret`, or a group within `secret`.
fn modern(folder: &Folder, tests: &mut [Test], is_top: bool) -> Result<Group, Error> {
    let own = folder.settings.own();
    // Drafts of the format kept these keys under `scoring`.
    let draft = own.get("scoring").unwrap_or_default();
    let (source, key) =
        if own.get("max_score").is_some() { (&own, "max_score") } else { (&draft, "score") };
    let is_unbounded = source.words_at(key)? == ["unbounded"];
    let maximum =
        if is_unbounded { None } else { source.number_at(key)?.or(is_top.then_some(100.0)) };
    let aggregation =
        [own.words_at("score_aggregation")?, draft.words_at("aggregation")?].concat().pop();
    let mut policy = Policy::default();
    match aggregation.as_deref().unwrap_or(if is_top { "sum" } else { "pass-fail" }) {
        "sum" => {}
        "min" | "pass-fail" => {
            (policy.aggregate, policy.stop_at_rejection) = (Aggregate::Min, true)
        }
        other => {
            return Err(Error::at(own.file())(format!(
                "`{other}` is no score aggregation; those are pass-fail, sum and min"
            )));
        }
    }
    policy.requires = [own.words_at("require_pass")?, draft.words_at("require_pass")?].concat();
    policy.accept_if_any = is_top && policy.aggregate == Aggregate::Sum;

    let mut members = Vec::new();
    let mut pending: Vec<_> = folder.parts.iter().rev().collect();
    while let Some(part) = pending.pop() {
        match part {
            Part::Test(index) => members.push(Member::Test(*index)),
            Part::Folder(inner) if is_top && inner.has_own_file => {
                members.push(Member::Group(modern(inner, tests, false)?))
            }
            // Other folders only keep files in order.
            Part::Folder(inner) => pending.extend(inner.parts.iter().rev()),
        }
    }
    let shares = if policy.aggregate == Aggregate::Sum { members.len() } else { 1 };
    for member in &members {
        if let Member::Test(index) = member {
            tests[*index].options.points =
                Some(maximum.map_or(1.0, |maximum| maximum / shares as f64));
        }
    }
    Ok(Group::new(&folder.name, members, policy))
}
