//! `judge --feedback`: a page for each student. Of a hidden test it gets the verdict alone, since a
//! program can put the input into its output, its stderr, its exit code, its time or its memory.

mod folder;

use std::collections::HashMap;
use std::path::Path;

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};
use whorl_checker::printable;
use whorl_classroom::{Column, Gradebook, Marked, Row};
use whorl_fuzzer::Failure;
use whorl_judge::{Data, Outcome, Verdict};
use whorl_workflow::{Spool, Ticket};

use self::folder::PageFolder;
use super::html::{BASE_STYLE, Reader, compiler_messages, rejection, whole_text};
use super::score::{groups_json, score_text};
use crate::terminal::counted;

const MAX_TEXT_BYTES: usize = 16 << 10;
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
        let outcome = marked.outcome.as_ref();
        let results = outcome.and_then(Outcome::results);
        let mut visible = Vec::new();
        let mut hidden = Vec::new();
        for (index, judgement) in results.iter().flat_map(|results| results.judged()) {
            let test = &marked.suite.tests[index];
            let mut shown = verdict_json(judgement.verdict);
            if !marked.description.shows(test) {
                hidden.push(shown);
                continue;
            }
            shown["name"] = json!(printable(&test.name));
            shown["evidence"] = rejection(judgement, presentation, Reader::Student);
            if !judgement.verdict.is_accepted() {
                let text = |data: &Data| anyhow::Ok(whole_text(&data.load()?, MAX_TEXT_BYTES));
                shown["input"] = json!(text(&test.input)?);
                shown["answer"] = json!(test.answer.as_ref().map(text).transpose()?);
            }
            visible.push(shown);
        }
        let example = found.map(|failure| {
            let mut shown = verdict_json(failure.judgement.verdict);
            shown["evidence"] = rejection(&failure.judgement, presentation, Reader::Student);
            shown["input"] = json!(whole_text(&failure.input, MAX_TEXT_BYTES));
            shown["answer"] =
                json!(failure.answer.as_ref().map(|answer| whole_text(answer, MAX_TEXT_BYTES)));
            shown["is_guess"] = json!(failure.rests_on_guess);
            shown
        });
        self.failing_inputs += usize::from(example.is_some());

        // The headline explains only what the page can show.
        let is_failed = |test: &&Value| test["code"] != Verdict::Accepted.code();
        let headline = match marked.row.verdict {
            Some(verdict @ (Verdict::Accepted | Verdict::CompileError)) => {
                Some(verdict_json(verdict))
            }
            _ => visible
                .iter()
                .find(is_failed)
                .map(|test| json!({"code": test["code"], "words": test["words"]})),
        };
        let part = json!({
            "headline": headline,
            "visible": visible,
            "hidden": hidden,
            "example": example,
            "groups": groups_json(outcome),
            "messages": compiler_messages(outcome),
        });
        self.parts.insert((marked.problem, marked.student), self.spool.put(part.to_string())?);
        Ok(())
    }

    /// Returns what to tell the teacher.
    pub(crate) fn write(self, path: &Path, book: &Gradebook) -> anyhow::Result<String> {
        let mut templates = Environment::new();
        templates.add_template("page.html", include_str!("page.html"))?;
        let mut folder = PageFolder::open(path)?;
        let mut withheld = 0;
        for (index, (student, rows)) in book.lines().enumerate() {
            if student.is_owner_unsettled || rows.iter().any(|row| row.is_unsettled) {
                withheld += 1;
                continue;
            }
            let mut problems = Vec::new();
            for (problem, (row, column)) in rows.iter().zip(&book.columns).enumerate() {
                let part = self.parts.get(&(problem, index)).map(|&ticket| self.spool.text(ticket));
                let part = serde_json::from_str(part.transpose()?.as_deref().unwrap_or("{}"))?;
                problems.push(with_summary(part, row, column));
            }

            let total = if rows.len() > 1 { book.total(rows) } else { None };
            let page = templates.get_template("page.html")?.render(Serde(json!({
                "name": printable(&student.name),
                "total": total.map(score_text),
                "problems": problems,
                "style": BASE_STYLE,
            })))?;
            folder.write(student, &page)?;
        }

        let pages = counted(folder.written(), "page");
        let inputs = counted(self.failing_inputs, "small failing input");
        let mut message = format!("wrote {pages} with {inputs} into {}", path.display());
        if withheld > 0 {
            message += &format!(", and none for {} that are not settled", counted(withheld, "row"));
        }
        // Judging one student again leaves the others' pages as they are.
        let removed = if book.class.has_folders { folder.remove_earlier_pages()? } else { 0 };
        if removed > 0 {
            message += &format!("; removed {} of an earlier run", counted(removed, "page"));
        }
        Ok(message)
    }
}

fn with_summary(mut part: Value, row: &Row, column: &Column) -> Value {
    part["name"] = json!(printable(&column.name));
    part["file"] = json!(row.file.as_ref().map(printable));
    part["guess"] = json!(row.guess.as_ref().map(printable));
    part["score"] = json!(row.score.map(score_text));
    part["passed"] = json!(row.passed);
    part["tests"] = json!(row.tests);
    part["is_judged"] = json!(row.verdict.is_some());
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
    };
    json!({"code": verdict.code(), "words": words})
}
