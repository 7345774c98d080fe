//! The submissions of a package, each in the folder that its judge will hold it to.

use serde_json::json;
use whorl_judge::{Results, Verdict};
use whorl_package::description::{AC, JurySubmission, RTE, TLE, WA};
use whorl_package::{Error, files};
use whorl_runner::Source;
use whorl_workflow::{Checked, Verification};

use crate::program_files::ProgramFiles;
use crate::subtasks::Subtask;
use crate::{ExportFormat, Exporter, plain_name, plain_stem, read_bytes, yaml_line};

const FOLDERS: [(&str, &[Verdict]); 4] =
    [("accepted", AC), ("wrong_answer", WA), ("time_limit_exceeded", TLE), ("run_time_error", RTE)];
const PARTIAL: &str = "partially_accepted";

struct Added {
    /// From `submissions/`.
    path: String,
    /// Only for a folder.
    entry_point: Option<String>,
    score: Option<(f64, f64)>,
}

impl Exporter<'_, '_> {
    /// Returns how many there are.
    pub(crate) fn add_submissions(
        &mut self,
        verification: &Verification,
        subtasks: Option<&[Subtask]>,
    ) -> Result<usize, Error> {
        let problem = self.problem;
        let mut added = Vec::new();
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
            if let Some(submission) = self.add_submission(folder, &filed.source)? {
                added.push(Added { score: filed.score(), ..submission });
            }
        }

        let mut all_filed = problem.submissions.iter();
        if let Some(reference) = problem.jury.reference_source()
            && !all_filed.any(|filed| files::is_same(&filed.source.path, &reference.path))
        {
            added.extend(self.add_submission("accepted", reference)?);
        }

        self.describe_submissions(&added);
        if self.format != ExportFormat::Hydro && !self.contents.has("submissions/accepted") {
            self.lose("an accepted submission, which the format asks for");
        }
        Ok(added.len())
    }

    fn describe_submissions(&mut self, added: &[Added]) {
        let mut yaml = String::new();
        let mut for_domjudge = serde_json::Map::new();
        for Added { path, entry_point, score } in added {
            let mut keys =
                Vec::from_iter(score.map(|(low, high)| format!("score: [{low}, {high}]\n")));
            if let Some(entry_point) = entry_point {
                keys.push(yaml_line("entrypoint", &**entry_point));
                for_domjudge
                    .insert(format!("submissions/{path}/"), json!({"entry_point": entry_point}));
            }
            if !keys.is_empty() {
                yaml += &format!("{path}:\n  {}", keys.join("  "));
            }
        }

        if self.format == ExportFormat::Icpc2025 && !yaml.is_empty() {
            self.contents.add("submissions/submissions.yaml", yaml);
        }
        if self.format != ExportFormat::Hydro && !for_domjudge.is_empty() {
            self.contents.add("submissions.json", json!(for_domjudge).to_string());
        }
    }

    /// `None` if it is left out.
    fn add_submission(&mut self, folder: &str, source: &Source) -> Result<Option<Added>, Error> {
        let name = files::name_of(&source.path);
        // What the package gives every submission is not part of one.
        let mut bare = self.bench.builder().equipped(source).unwrap_or(source.clone());
        bare.overlay = None;
        bare.added_files.clone_from(&source.added_files);
        let program = match self.bench.builder().runner.bundle(&bare) {
            Ok(bundle) => ProgramFiles::of(bundle),
            Err(_) if source.path.is_file() => {
                ProgramFiles::of_file(&source.path, read_bytes(&source.path)?)
            }
            Err(error) => {
                self.lose(format!("{name}, since {error}"));
                return Ok(None);
            }
        };
        let has_several_files = program.files.len() > 1;
        if has_several_files && self.format == ExportFormat::Hydro {
            self.lose(format!("{name}, since it has several files"));
            return Ok(None);
        }

        let stem = plain_stem(&files::stem_of(&source.path));
        let extension = match program.entry.extension().unwrap_or_default().to_string_lossy() {
            extension if extension == "c++" => ".cpp".to_owned(),
            extension => format!(".{}", plain_name(&extension)),
        };
        let as_file = self.free_path(folder, &stem, &extension);
        let may_be_renamed = !program.has_fixed_name()
            || as_file.ends_with(&format!("/{}", files::name_of(&program.entry)));
        if !has_several_files && may_be_renamed {
            let bytes = program.files.into_values().next().unwrap_or_default();
            self.contents.add(format!("submissions/{as_file}"), bytes);
            return Ok(Some(Added { path: as_file, entry_point: None, score: None }));
        }

        if self.format == ExportFormat::IcpcLegacy && !program.is_started_by_kattis() {
            self.lose(format!("where {name} starts, for Kattis; call that file main"));
        }
        if program.files.keys().any(|path| path.components().count() > 1) {
            self.lose(format!("the folders within {name}, which DOMjudge passes over"));
        }
        let path = self.free_path(folder, &stem, "");
        let entry_point = program.entry_point();
        for (within, bytes) in program.files {
            self.contents.add(
                format!(
                    "submissions/{path}/{}",
                    whorl_package::files::with_slashes(within.as_ref())
                ),
                bytes,
            );
        }
        Ok(Some(Added { path, entry_point, score: None }))
    }

    /// From `submissions/`.
    fn free_path(&self, folder: &str, stem: &str, extension: &str) -> String {
        let mut paths = (1..).map(|number| match number {
            1 => format!("{folder}/{stem}{extension}"),
            _ => format!("{folder}/{stem}-{number}{extension}"),
        });
        paths.find(|path| !self.contents.has(&format!("submissions/{path}"))).unwrap_or_default()
    }

    /// The error is why it has none.
    fn folder_for<'f>(
        &self,
        filed: &'f JurySubmission,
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
            let folder = FOLDERS.iter().find(|(_, verdicts)| verdicts.contains(&verdict));
            folder.map_or("rejected", |(name, _)| *name)
        };

        let first = folder_of(results.verdict());
        let mut verdicts = results.judged().map(|(_, judgement)| judgement.verdict);
        let is_of_one_kind =
            verdicts.all(|verdict| verdict.is_accepted() || folder_of(verdict) == first);
        let has_best_score = results.grade.as_ref().is_some_and(|grade| grade.is_best());
        match subtasks {
            _ if results.verdict().is_accepted() && (has_best_score || subtasks.is_none()) => {
                Err("it may pass or fail, and the format has no folder for that")
            }
            Some(_) if is_legacy && has_best_score => Err("only tests without points reject it"),
            Some(all) if is_legacy && all.iter().any(|one| passes(results, one, all)) => {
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
            .is_some_and(|judgement| judgement.verdict.is_accepted() || judgement.award.is_some())
    };
    let passes_own = if subtask.is_sum {
        subtask.tests.iter().any(is_accepted)
    } else {
        subtask.tests.iter().all(is_accepted)
    };
    passes_own && subtask.requires.iter().all(|&other| all[other].tests.iter().all(is_accepted))
}
