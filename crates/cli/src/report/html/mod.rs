//! `judge --html`: one page that needs nothing else. Users' text reaches it only through the
//! template engine's escaping, and the script only ever sets it as text.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::time::Duration;

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};
use whorl_checker::{excerpt, printable};
use whorl_judge::{Evidence, Judge, Judgement, Outcome, Presentation, Suite};

use super::Row;
use super::evidence::conversation;
use crate::terminal::{mebibytes, milliseconds};

/// Where the rows go. Escaped text cannot hold this.
const ROWS_MARK: &str = "<!-- rows -->";

pub(crate) struct HtmlReport {
    templates: Environment<'static>,
    /// Rows wait on disk, so that memory does not grow with the class.
    rows: File,
    /// The start of each input that someone failed on, by the test's index.
    inputs: serde_json::Map<String, Value>,
    presentation: Presentation,
    /// Before a language's factor.
    time_limit: Duration,
}

impl HtmlReport {
    /// The page has its own room, whatever the terminal's that the judge cuts evidence for.
    pub(crate) fn new(judge: &Judge) -> anyhow::Result<Self> {
        let mut presentation = judge.presentation();
        presentation.width = 120;
        presentation.input_lines = 100;
        presentation.output_lines = 30;
        let mut templates = Environment::new();
        templates.add_template("page.html", include_str!("page.html"))?;
        templates.add_template("row.html", include_str!("row.html"))?;
        Ok(Self {
            templates,
            rows: tempfile::tempfile()?,
            inputs: serde_json::Map::new(),
            presentation,
            time_limit: judge.rules().limits.cpu,
        })
    }

    pub(crate) fn add(
        &mut self,
        row: &Row,
        outcome: Option<&Outcome>,
        suite: &Suite,
    ) -> anyhow::Result<()> {
        let none = vec![None; suite.tests.len()];
        let judgements =
            outcome.and_then(Outcome::results).map_or(&none, |results| &results.judgements);
        let mut tests = Vec::new();
        for (index, judgement) in judgements.iter().enumerate() {
            let evidence = judgement.as_ref().and_then(|judgement| judgement.evidence.as_ref());
            let evidence = evidence.map(|evidence| evidence.cut_for(&self.presentation));
            if let Some(evidence) = &evidence {
                self.inputs.entry(index.to_string()).or_insert_with(|| json!(evidence.input));
            }
            tests.push(judgement.as_ref().map(|judgement| details(judgement, evidence)));
        }
        let messages = if let Some(Outcome::NotCompiled(messages)) = outcome {
            excerpt(messages, 200, 400)
        } else {
            Vec::new()
        };
        let limit = outcome
            .and_then(Outcome::results)
            .map_or(self.time_limit, |results| results.time_limit);
        let context = json!({
            "name": printable(&row.name),
            "verdict": row.verdict.map_or("none", |verdict| verdict.code()),
            "passed": format!("{}/{}", row.passed, row.tests),
            "score": row.score_text(),
            "slowest": row.peak.map(|peak| milliseconds(peak.cpu)),
            "memory": row.peak.map(|peak| mebibytes(peak.memory_kib)),
            "is_scored": suite.scoring.is_some(),
            "cells": judgements.iter().map(|judgement| Some(judgement.as_ref()?.verdict.code())).collect::<Vec<_>>(),
            "details": {"reason": row.reason, "messages": messages, "tests": tests, "limit": limit.as_millis() as u64},
        });
        Ok(writeln!(
            self.rows,
            "{}",
            self.templates.get_template("row.html")?.render(Serde(context))?
        )?)
    }

    pub(crate) fn write(
        mut self,
        path: &Path,
        heading: &str,
        suite: &Suite,
        passed_over: &[(String, String)],
    ) -> anyhow::Result<()> {
        let page = self.templates.get_template("page.html")?.render(Serde(json!({
            "heading": heading,
            "tests": suite.tests.iter().map(|test| printable(&test.name)).collect::<Vec<_>>(),
            "is_scored": suite.scoring.is_some(),
            "passed_over": passed_over.iter().map(|(path, reason)| printable(format!("{path}: {reason}"))).collect::<Vec<_>>(),
            "shared": {"inputs": self.inputs},
            "style": include_str!("page.css"),
            "script": include_str!("page.js"),
        })))?;
        let (before, after) = page.split_once(ROWS_MARK).unwrap_or((&page, ""));
        Ok(super::file::replace(path, |file| {
            file.write_all(before.as_bytes())?;
            self.rows.rewind()?;
            io::copy(&mut self.rows, file)?;
            file.write_all(after.as_bytes())
        })?)
    }
}

/// Milliseconds, KiB, and for a rejection what there is to see.
fn details(judgement: &Judgement, evidence: Option<Evidence>) -> Value {
    let (cpu, memory) =
        (judgement.usage.cpu.as_micros().div_ceil(1000) as u64, judgement.usage.memory_kib);
    if judgement.reason.is_none() {
        return json!([cpu, memory]);
    }
    let evidence = evidence.unwrap_or_default();
    let Evidence { diff, output, errors, transcript, .. } = &evidence;
    let spans = |row: &Vec<whorl_checker::Span>| {
        row.iter().map(|span| json!([span.role, span.text])).collect::<Vec<_>>()
    };
    json!([cpu, memory, {
        "reason": judgement.reason,
        "diff": diff.iter().flat_map(|diff| &diff.rows).map(spans).collect::<Vec<_>>(),
        "hints": Vec::from_iter(evidence.all_hints()),
        "output": output,
        "conversation": transcript.iter().flat_map(conversation).collect::<Vec<_>>(),
        "stderr": errors,
    }])
}
