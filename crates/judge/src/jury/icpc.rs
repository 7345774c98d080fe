//! The verdict of an ICPC output validator, from its exit code and its feedback files.

use whorl_runner::Execution;

use super::{exceeds, number, one_line};
use crate::rules::Handover;
use crate::{Award, Judgement, Passes, ScoreFiles, TestOptions, Verdict};

pub(super) const ACCEPTS: i32 = 42;
pub(super) const REJECTS: i32 = 43;
pub(super) const FEEDBACK: &str = "feedback/";
pub(super) const FEEDBACK_FILES: [&str; 5] = [
    "feedback/judgemessage.txt",
    "feedback/teammessage.txt",
    "feedback/score.txt",
    "feedback/score_multiplier.txt",
    NEXT_PASS,
];
const NEXT_PASS: &str = "feedback/nextpass.in";

/// The error is why the validator has failed.
pub(super) fn decision(
    code: i32,
    execution: &Execution,
    options: &TestOptions,
    passes: Passes,
) -> Result<Judgement, String> {
    let [for_jury, for_team, points, share, next_pass] =
        std::array::from_fn(|index| execution.collected.get(index)?.as_deref());
    if let Some(input) = next_pass {
        if passes == Passes::One {
            return Err("it asks for another pass, but the problem is not multi-pass".to_owned());
        }
        if code != ACCEPTS {
            return Err(format!("it writes nextpass.in, and yet exits with {code}"));
        }
        let feedback = execution.folder.iter().filter(|(name, _)| name != NEXT_PASS);
        let handover = Handover { input: input.to_vec(), feedback: feedback.cloned().collect() };
        return Ok(Judgement { handover: Some(handover.into()), ..Judgement::accepted() });
    }

    match code {
        ACCEPTS => Ok(Judgement { award: award(points, share, options)?, ..Judgement::accepted() }),
        REJECTS => {
            use ScoreFiles::{Forbidden, Unbounded, UpToPointsIfAccepted};
            let is_strict =
                matches!(options.score_files, UpToPointsIfAccepted | Unbounded | Forbidden);
            if is_strict && points.or(share).is_some() {
                return Err("it rejects the output, and yet writes a score".to_owned());
            }
            let mut messages = [for_jury, for_team, Some(&execution.errors)].into_iter().flatten();
            let reason =
                messages.find_map(one_line).unwrap_or("the validator rejects it".to_owned());
            Ok(Judgement::new(Verdict::WrongAnswer, Some(reason)))
        }
        _ => Err(format!("exit code {code} is not a verdict; 42 accepts and 43 rejects")),
    }
}

/// From the contents of `score.txt` and `score_multiplier.txt` after an acceptance.
fn award(
    points: Option<&[u8]>,
    share: Option<&[u8]>,
    options: &TestOptions,
) -> Result<Option<Award>, String> {
    use ScoreFiles::{AnyNumber, Forbidden, Ignored, Unbounded};
    let read = |text| number(text).ok_or("its score file does not hold a number");
    let refuse = |reason: &str| Err(reason.to_owned());
    match (options.score_files, points, share) {
        (Ignored, ..) => Ok(None),
        (Unbounded, None, _) => refuse("it writes no score.txt, which an unbounded score needs"),
        (_, None, None) => Ok(None),
        (Forbidden, ..) => refuse("it writes a score in a group that only passes or fails"),
        (_, Some(_), Some(_)) => refuse("it writes both score.txt and score_multiplier.txt"),
        (_, None, Some(share)) => {
            let share = read(share)?;
            if share < 0.0 || exceeds(share, 1.0) {
                return Err(format!("its score multiplier is {share}, but must be from 0 to 1"));
            }
            Ok(Some(Award::Share(share.min(1.0))))
        }
        (AnyNumber, Some(given), None) => Ok(Some(Award::Points(read(given)?))),
        (rule, Some(given), None) => {
            let given = read(given)?;
            let worth =
                if rule == Unbounded { None } else { options.full_marks.or(options.points) };
            match worth {
                _ if given < 0.0 => Err(format!("it gives {given} points, which is below 0")),
                Some(worth) if exceeds(given, worth) => {
                    Err(format!("it gives {given} points, but the test is worth {worth}"))
                }
                Some(worth) if worth > 0.0 && options.full_marks.is_some() => {
                    Ok(Some(Award::Share((given / worth).min(1.0))))
                }
                _ => Ok(Some(Award::Points(given.min(worth.unwrap_or(given))))),
            }
        }
    }
}
