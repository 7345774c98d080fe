//! `judge --feedback`: a page for each student. Of a hidden test it gets the verdict alone, since a
//! program can put the input into its output, its stderr, its exit code, its time or its memory.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::Path;

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};
use whorl_checker::printable;
use whorl_fuzzer::Failure;
use whorl_judge::{Data, Outcome, Verdict};
use whorl_package::Student;

use super::html::{BASE_STYLE, compiler_messages, rejection, whole_text};
use super::score::groups_json;
use super::spool::{Spool, Ticket};
use super::{Column, Gradebook, Marked, Row};
use crate::terminal::counted;

const MAX_TEXT_BYTES: usize = 16 << 10;
const MAX_NAME_CHARACTERS: usize = 60;
/// The message of a fault may quote a test.
const FAULT: &str = "it could not be judged, through no fault of yours";

pub(crate) struct FeedbackPages {
    spool: Spool,
    /// By problem and student.
    parts: HashMap<(usize, usize), Ticket>,
    failing_inputs: usize,
}

impl FeedbackPages {
    pub(crate) fn new() -> anyhow::Result<Self> {
        Ok(Self { spool: Spool::new()?, parts: HashMap::new(), failing_inputs: 0 })
    }

    pub(crate) fn add(&mut self, marked: &Marked, found: Option<&Failure>) -> anyhow::Result<()> {
        let presentation = marked.judge.presentation();
        let results = marked.outcome.and_then(Outcome::results);
        let (mut visible, mut hidden) = (Vec::new(), Vec::new());
        for (index, judgement) in results.iter().flat_map(|results| results.judged()) {
            let test = &marked.suite.tests[index];
            let mut shown = verdict_json(judgement.verdict);
            if !marked.description.shows(test) {
                hidden.push(shown);
                continue;
            }
            shown["name"] = json!(printable(&test.name));
            shown["evidence"] = rejection(judgement, presentation);
            if !judgement.verdict.is_accepted() {
                let text = |data: &Data| anyhow::Ok(whole_text(&data.load()?, MAX_TEXT_BYTES));
                shown["input"] = json!(text(&test.input)?);
                shown["answer"] = json!(test.answer.as_ref().map(text).transpose()?);
            }
            visible.push(shown);
        }
        let example = found.map(|failure| {
            let mut shown = verdict_json(failure.judgement.verdict);
            shown["evidence"] = rejection(&failure.judgement, presentation);
            shown["input"] = json!(whole_text(&failure.input, MAX_TEXT_BYTES));
            shown["answer"] =
                json!(failure.answer.as_ref().map(|own| whole_text(own, MAX_TEXT_BYTES)));
            shown["is_guess"] = json!(failure.rests_on_guess);
            shown
        });
        self.failing_inputs += usize::from(example.is_some());
        let part = json!({
            "visible": visible,
            "hidden": hidden,
            "example": example,
            "groups": groups_json(marked.outcome),
            "messages": compiler_messages(marked.outcome),
        });
        self.parts.insert((marked.problem, marked.student), self.spool.put(&part.to_string())?);
        Ok(())
    }

    /// Returns what to tell the teacher.
    pub(crate) fn write(self, folder: &Path, book: &Gradebook) -> anyhow::Result<String> {
        std::fs::create_dir_all(folder)?;
        let mut templates = Environment::new();
        templates.add_template("page.html", include_str!("page.html"))?;
        let mut taken = HashSet::new();
        for (index, (student, rows)) in book.lines().enumerate() {
            let mut problems = Vec::new();
            for (problem, (row, column)) in rows.iter().zip(&book.columns).enumerate() {
                let part = self.parts.get(&(problem, index)).map(|&ticket| self.spool.get(ticket));
                let part = serde_json::from_str(part.transpose()?.as_deref().unwrap_or("{}"))?;
                problems.push(with_summary(part, row, column));
            }
            let page = templates.get_template("page.html")?.render(Serde(json!({
                "name": printable(&student.name),
                "total": book.total(rows).filter(|_| rows.len() > 1).map(|own| own.to_string()),
                "problems": problems,
                "style": BASE_STYLE,
            })))?;
            let path = folder.join(free_name(student, &mut taken));
            super::file::replace(&path, |file| file.write_all(page.as_bytes()))?;
        }
        let (pages, inputs) =
            (counted(taken.len(), "page"), counted(self.failing_inputs, "small failing input"));
        Ok(format!("wrote {pages} with {inputs} into {}", folder.display()))
    }
}

fn with_summary(mut part: Value, row: &Row, column: &Column) -> Value {
    part["name"] = json!(printable(&column.name));
    part["file"] = json!(row.file.as_ref().map(printable));
    part["guess"] = json!(row.guess.as_ref().map(printable));
    part["score"] = json!(row.score_text());
    part["passed"] = json!(row.passed);
    part["tests"] = json!(row.tests);
    part["verdict"] = json!(row.verdict.map(verdict_json));
    if row.verdict.is_none() {
        part["reason"] = json!(if row.is_fault { Some(FAULT) } else { row.reason.as_deref() });
    }
    part
}

fn verdict_json(verdict: Verdict) -> Value {
    let words = match verdict {
        Verdict::Accepted => "passed",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::PresentationError => "wrong spaces or line breaks",
        Verdict::TimeLimitExceeded => "too slow",
        Verdict::MemoryLimitExceeded => "too much memory",
        Verdict::OutputLimitExceeded => "too much output",
        Verdict::RunTimeError => "ended with an error",
        Verdict::CompileError => "does not compile",
        _ => "rejected",
    };
    json!({"code": verdict.code(), "words": words})
}

/// One that any system takes, and that no other student has in any letter case.
fn free_name(student: &Student, taken: &mut HashSet<String>) -> String {
    let id = student.id.iter().filter(|id| **id != student.name);
    let whole = Vec::from_iter([&student.name].into_iter().chain(id).map(String::as_str)).join("_");
    let plain =
        whole.chars().map(|own| if own.is_alphanumeric() || own == '-' { own } else { '_' });
    let stem = String::from_iter(plain.take(MAX_NAME_CHARACTERS));
    let stem =
        Some(stem.trim_matches(['_', '-'])).filter(|stem| !stem.is_empty()).unwrap_or("student");
    let mut names = (1..).map(|number| match number {
        1 => format!("{stem}.html"),
        _ => format!("{stem}-{number}.html"),
    });
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}
