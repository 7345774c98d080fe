//! The result aggregation of the 2025-09 format, as groups for the judge.

use whorl_judge::{Aggregate, Group, Member, Policy, ScoreFiles, Test};

use super::folder::{Folder, Part};
use super::settings::MODERN_SCORING_KEYS;
use crate::Error;
use crate::read::yaml::Yaml;

const SECRET: &str = "secret";
const SECRET_MAXIMUM: f64 = 100.0;

pub(super) fn root(
    top: &Folder,
    tests: &mut [Test],
    warnings: &mut Vec<String>,
) -> Result<Group, Error> {
    // Only `secret` is scored.
    tests.iter_mut().for_each(|test| test.options.score_files = ScoreFiles::Ignored);
    let names: Vec<_> = (top.subfolders().flat_map(|folder| folder.subfolders().chain([folder])))
        .filter(|folder| folder.has_own_file() || !folder.name.contains('/'))
        .map(|folder| &*folder.name)
        .chain(["sample"])
        .collect();

    let mut scorer = Scorer { tests, warnings, names: &names };
    let mut members = Vec::new();
    for folder in top.subfolders() {
        members.push(Member::Group(if folder.name == SECRET {
            scorer.secret(folder)?
        } else {
            let policy = Policy { ignored: true, ..Policy::default() };
            Group::new(&folder.name, tests_below(folder), policy)
        }));
    }
    Ok(Group::new("", members, Policy::default()))
}

struct Scorer<'a> {
    tests: &'a mut [Test],
    warnings: &'a mut Vec<String>,
    /// Those that `require_pass` may hold.
    names: &'a [&'a str],
}

impl Scorer<'_> {
    fn secret(&mut self, folder: &Folder) -> Result<Group, Error> {
        let maximum = stated_maximum(folder)?.unwrap_or(SECRET_MAXIMUM);
        let share = self.unstated_share(folder, maximum)?;
        let mut members = Vec::new();
        for part in &folder.parts {
            match part {
                Part::Test(index) => members.push(Member::Test(*index)),
                Part::Folder(inner) if inner.has_own_file() => {
                    let maximum = stated_maximum(inner)?.unwrap_or(share);
                    let group =
                        self.group(inner, tests_below(inner), maximum, Aggregate::AllOrNothing)?;
                    members.push(Member::Group(group));
                }
                // Other folders only keep files in order.
                Part::Folder(inner) => members.extend(tests_below(inner)),
            }
        }

        let mut too_deep = folder.subfolders().flat_map(Folder::subfolders);
        if let Some(key) = too_deep.find_map(|inner| inner.first_use_of(MODERN_SCORING_KEYS)) {
            self.warnings.push(format!("{key} is not read, since groups cannot lie within groups"));
        }

        let mut secret = self.group(folder, members, maximum, Aggregate::Sum)?;
        secret.policy.accept_if_any = secret.policy.aggregate == Aggregate::Sum;
        Ok(secret)
    }

    /// What a group without `max_score` is worth. Under a bounded `secret` the format wants it
    /// stated, and its drafts shared out the rest.
    fn unstated_share(&mut self, secret: &Folder, maximum: f64) -> Result<f64, Error> {
        let mut rest = maximum;
        let mut unstated = Vec::new();
        for group in secret.subfolders().filter(|inner| inner.has_own_file()) {
            match stated_maximum(group)? {
                Some(stated) if stated.is_finite() => rest -= stated,
                Some(_) => {}
                None => unstated.push(&*group.name),
            }
        }

        let share = rest.max(0.0) / unstated.len().max(1) as f64;
        if maximum.is_finite() && !unstated.is_empty() {
            self.warnings.push(format!(
                "no `max_score` is stated for {}; as a guess, the points that are left are shared out evenly",
                unstated.join(", ")
            ));
        }
        Ok(share)
    }

    fn group(
        &mut self,
        folder: &Folder,
        members: Vec<Member>,
        maximum: f64,
        usual: Aggregate,
    ) -> Result<Group, Error> {
        let mut policy = Policy::default();
        let aggregates = [Aggregate::AllOrNothing, Aggregate::Sum, Aggregate::Min];
        policy.aggregate = match setting(folder, "score_aggregation", "aggregation") {
            Some(choice) => aggregates[choice.one_of(&["pass-fail", "sum", "min"])?],
            None => usual,
        };
        if policy.aggregate == Aggregate::AllOrNothing && maximum.is_infinite() {
            return Err(Error::at(folder.settings.of_this_folder().file())(
                "a group that only passes or fails needs a bounded `max_score`",
            ));
        }

        // A rejected test scores 0, but a rejected group may score more than a later one.
        let has_only_tests = members.iter().all(|member| matches!(member, Member::Test(_)));
        policy.stop_at_rejection = has_only_tests && policy.aggregate != Aggregate::Sum;
        policy.maximum = Some(maximum);
        policy.range = Some((0.0, maximum));
        if let Some(required) = setting(folder, "require_pass", "require_pass") {
            policy.requires = required.words()?;
            if let Some(unknown) =
                policy.requires.iter().find(|name| !self.names.contains(&name.as_str()))
            {
                return Err(required.error(&format!(
                    "names `{unknown}`, which is no group; a name is such as secret/easy"
                )));
            }
        }

        // The static validator is not run, so its points stay out of reach.
        let static_points =
            folder.settings.of_this_folder().number_at("static_validation_score").unwrap_or(None);
        let points = match policy.aggregate {
            Aggregate::Sum => {
                (maximum - static_points.unwrap_or(0.0)).max(0.0) / members.len() as f64
            }
            _ => maximum,
        };
        for member in &members {
            if let Member::Test(index) = member {
                let options = &mut self.tests[*index].options;
                options.points = points.is_finite().then_some(points);
                options.score_files = match policy.aggregate {
                    Aggregate::AllOrNothing => ScoreFiles::Forbidden,
                    _ if maximum.is_infinite() => ScoreFiles::Unbounded,
                    _ => ScoreFiles::UpToPointsIfAccepted,
                };
            }
        }
        Ok(Group::new(&folder.name, members, policy))
    }
}

/// Drafts of the format kept these keys under `scoring`, some by another name.
fn setting(folder: &Folder, key: &str, in_drafts: &str) -> Option<Yaml> {
    let settings = folder.settings.of_this_folder();
    settings.get(key).or_else(|| settings.get("scoring")?.get(in_drafts))
}

/// Infinite for `unbounded`.
fn stated_maximum(folder: &Folder) -> Result<Option<f64>, Error> {
    let Some(stated) = setting(folder, "max_score", "score") else { return Ok(None) };
    if stated.one_of(&["unbounded"]).is_ok() {
        return Ok(Some(f64::INFINITY));
    }
    match stated.number()? {
        maximum if maximum < 0.0 => Err(stated.error("must not be negative")),
        maximum => Ok(Some(maximum)),
    }
}

fn tests_below(folder: &Folder) -> Vec<Member> {
    let of_part = |part: &Part| match part {
        Part::Test(index) => vec![Member::Test(*index)],
        Part::Folder(inner) => tests_below(inner),
    };
    folder.parts.iter().flat_map(of_part).collect()
}
