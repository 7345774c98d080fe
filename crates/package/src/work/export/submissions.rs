//! The submissions of a package, each in the folder that its judge will hold it to.

use whorl_judge::{Results, Verdict};
use whorl_runner::Source;

use super::subtasks::Subtask;
use super::{ExportFormat, Exporter, plain_name};
use crate::description::{AC, Filed, RTE, TLE, Tool, WA};
use crate::work::verify::{Checked, Verification};
use crate::{Error, files};

const FOLDERS: [(&str, &[Verdict]); 4] =
    [("accepted", AC), ("wrong_answer", WA), ("time_limit_exceeded", TLE), ("run_time_error", RTE)];
const PARTIAL: &str = "partially_accepted";

impl Exporter<'_, '_> {
    /// Returns how many there are.
    pub(super) fn add_submissions(
        &mut self,
        verification: &Verification,
        subtasks: Option<&[Subtask]>,
    ) -> Result<usize, Error> {
        let (problem, mut count, mut scores) = (self.problem, 0, String::new());
        for filed in &problem.submissions {
            let checked =
                verification.submissions.iter().find(|checked| checked.entry.name == filed.name);
            let folder = match self.folder_for(filed, checked, subtasks) {
                Ok(folder) => folder,
                Err(reason) => {
                    self.lose(format!("{}, since {reason}", filed.name));
                    continue;
                }
            };
            let Some(path) = self.add_submission(folder, &filed.source)? else { continue };
            count += 1;
            let of_whole = filed.expectations.iter().filter(|own| own.scope.is_none());
            if let Some((low, high)) = of_whole.filter_map(|own| own.score).next() {
                scores += &format!("{path}:\n  score: [{low}, {high}]\n");
            }
        }
        if let Some(Tool::Source(reference)) = &problem.reference
            && !problem
                .submissions
                .iter()
                .any(|filed| files::is_same(&filed.source.path, &reference.path))
        {
            count += usize::from(self.add_submission("accepted", reference)?.is_some());
        }
        if self.format == ExportFormat::Icpc2025 && !scores.is_empty() {
            self.contents.add("submissions/submissions.yaml", scores);
        }
        if self.format != ExportFormat::Hydro && !self.contents.has("submissions/accepted") {
            self.lose("an accepted submission, which the format asks for");
        }
        Ok(count)
    }

    /// Returns its path from `submissions/`, unless it is left out.
    fn add_submission(&mut self, folder: &str, source: &Source) -> Result<Option<String>, Error> {
        // What the package gives every submission is not part of one.
        let mut own = self.bench.equipped(source).unwrap_or(source.clone());
        own.overlay = None;
        own.added_files.clone_from(&source.added_files);
        let files = match self.bench.builder().runner.bundle(&own) {
            Ok(bundle) => Vec::from_iter(bundle.files),
            Err(_) if source.path.is_file() => vec![(
                source.path.clone(),
                whorl_judge::Data::File(source.path.clone()).load_raw()?,
            )],
            Err(error) => {
                self.lose(format!("{}, since {error}", files::name_of(&source.path)));
                return Ok(None);
            }
        };
        let is_single = files.len() == 1;
        if !is_single && self.format == ExportFormat::Hydro {
            self.lose(format!("{}, since it has several files", files::name_of(&source.path)));
            return Ok(None);
        }
        let named = if is_single { &files[0].0 } else { &source.path };
        let stem =
            plain_name(&named.file_stem().unwrap_or_default().to_string_lossy().replace('.', "_"));
        let extension = match named.extension().unwrap_or_default().to_string_lossy() {
            _ if !is_single => String::new(),
            own if own == "c++" => ".cpp".to_owned(),
            own => format!(".{}", plain_name(&own)),
        };
        let numbered = (1..).map(|number| {
            format!(
                "{folder}/{stem}{}{extension}",
                if number == 1 { String::new() } else { format!("-{number}") }
            )
        });
        let path = numbered
            .into_iter()
            .find(|path| !self.contents.has(&format!("submissions/{path}")))
            .unwrap_or_default();
        for (name, bytes) in files {
            let within = if is_single { String::new() } else { format!("/{}", name.display()) };
            self.contents.add(format!("submissions/{path}{within}"), bytes);
        }
        Ok(Some(path))
    }

    /// The error is why it has none.
    fn folder_for<'f>(
        &self,
        filed: &'f Filed,
        checked: Option<&Checked>,
        subtasks: Option<&[Subtask]>,
    ) -> Result<&'f str, &'static str> {
        let own_folder = filed.name.split('/').next().unwrap_or_default();
        let is_legacy = self.format == ExportFormat::IcpcLegacy;
        if filed.must_pass() {
            return Ok("accepted");
        }
        let Some(results) =
            checked.filter(|checked| checked.breach.is_none()).and_then(Checked::results)
        else {
            let is_usual = FOLDERS.iter().any(|(name, _)| *name == own_folder)
                || (own_folder == PARTIAL && self.format != ExportFormat::Icpc2025);
            return if is_usual { Ok(own_folder) } else { Err("the format has no folder for it") };
        };
        let folder_of = |verdict: Verdict| {
            FOLDERS
                .iter()
                .find(|(_, verdicts)| verdicts.contains(&verdict))
                .map_or("rejected", |(name, _)| *name)
        };
        let first = folder_of(results.verdict());
        let rejections = results.judged().filter(|(_, judgement)| !judgement.verdict.is_accepted());
        let is_of_one_kind =
            rejections.into_iter().all(|(_, judgement)| folder_of(judgement.verdict) == first);
        let has_best_score = results.grade.as_ref().is_some_and(|grade| grade.is_best());
        match subtasks {
            _ if results.verdict().is_accepted() && (has_best_score || subtasks.is_none()) => {
                Err("it may pass or fail, and the format has no folder for that")
            }
            Some(_) if is_legacy && has_best_score => Err("only tests without points reject it"),
            Some(subtasks)
                if is_legacy
                    && subtasks.iter().any(|subtask| passes(results, subtask, subtasks)) =>
            {
                Ok(PARTIAL)
            }
            Some(_) if self.format == ExportFormat::Hydro && filed.is_partial() => Ok(PARTIAL),
            _ if is_legacy || (is_of_one_kind && !filed.is_partial()) => Ok(first),
            _ => Ok("rejected"),
        }
    }
}

/// Whether the legacy grader accepts it there, and so in all.
fn passes(results: &Results, subtask: &Subtask, all: &[Subtask]) -> bool {
    let is_accepted = |(index, _): &(usize, f64)| {
        results.judgements[*index]
            .as_ref()
            .is_some_and(|own| own.verdict.is_accepted() || own.award.is_some())
    };
    let passes_own = if subtask.is_sum {
        subtask.tests.iter().any(is_accepted)
    } else {
        subtask.tests.iter().all(is_accepted)
    };
    passes_own && subtask.requires.iter().all(|&other| all[other].tests.iter().all(is_accepted))
}
