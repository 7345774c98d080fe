//! `judge --json`.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use whorl_judge::{Grade, Judgement, Outcome, Rules, Suite, Test};

use super::streams::{MAX_JSON_TEXT_BYTES, streams_json};
use super::{Row, is_checked};

/// Submissions are kept as text, which takes a tenth of the memory of a tree.
#[derive(Serialize)]
pub(crate) struct JsonReport {
    submissions: Vec<Box<RawValue>>,
    not_judged: Vec<Value>,
    #[serde(skip)]
    is_verbose: bool,
    #[serde(skip)]
    room_for_texts: usize,
}

impl JsonReport {
    pub(crate) fn new(is_verbose: bool) -> Self {
        Self {
            submissions: Vec::new(),
            not_judged: Vec::new(),
            is_verbose,
            room_for_texts: MAX_JSON_TEXT_BYTES,
        }
    }

    pub(crate) fn add_not_judged(&mut self, row: &Row) {
        self.not_judged.push(json!({"path": row.path, "reason": row.reason}));
    }

    pub(crate) fn add(
        &mut self,
        row: &Row,
        outcome: Option<&Outcome>,
        suite: &Suite,
        rules: &Rules,
    ) -> anyhow::Result<()> {
        let Some(outcome) = outcome else {
            self.add_not_judged(row);
            return Ok(());
        };
        let judged = outcome.results().into_iter().flat_map(|results| results.judged());
        let tests =
            judged.map(|(index, judgement)| self.test(&suite.tests[index], judgement, rules));
        let tests = tests.collect::<anyhow::Result<Vec<_>>>()?;
        self.submissions.push(to_raw_value(&json!({
            "path": row.path,
            "verdict": outcome.verdict().code(),
            "reason": row.reason,
            "score": row.score.and_then(|score| score.earned),
            "max_score": row.score.and_then(|score| score.best),
            "lower_is_better": row.score.is_some_and(|score| score.lower_is_better),
            "groups": outcome.results().and_then(|results| results.grade.as_ref()).map(groups).unwrap_or_default(),
            "compiler_messages": if let Outcome::NotCompiled(messages) = outcome { Some(messages) } else { None },
            "reused": row.reused,
            "tests": tests,
        }))?);
        Ok(())
    }

    fn test(&mut self, test: &Test, judgement: &Judgement, rules: &Rules) -> anyhow::Result<Value> {
        let (evidence, is_checked) = (judgement.evidence.as_deref(), is_checked(test, rules));
        let diff = evidence.and_then(|evidence| evidence.diff.as_ref());
        let mut fields = json!({
            "name": test.name,
            "verdict": judgement.verdict.code(),
            "cpu_ms": judgement.usage.cpu.as_millis() as u64,
            "wall_ms": judgement.usage.wall.as_millis() as u64,
            "memory_kib": judgement.usage.memory_kib,
            "reason": judgement.reason,
            "checked": is_checked,
            "line": diff.map(|diff| diff.line),
            "column": diff.map(|diff| diff.column),
            "hints": Vec::from_iter(evidence.into_iter().flat_map(|evidence| evidence.all_hints())),
        });
        if let (Some(fields), true) = (fields.as_object_mut(), self.is_verbose || !is_checked) {
            fields.extend(streams_json(
                test,
                judgement,
                self.is_verbose,
                &mut self.room_for_texts,
            )?);
        }
        Ok(fields)
    }

    pub(crate) fn print(mut self, passed_over: &[(String, String)]) -> anyhow::Result<()> {
        self.not_judged.extend(
            passed_over.iter().map(|(path, reason)| json!({"path": path, "reason": reason})),
        );
        crate::terminal::print_json(&self)
    }
}

fn groups(whole: &Grade) -> Vec<Value> {
    let group = |grade: &Grade| json!({"name": grade.name, "verdict": grade.verdict.code(), "score": grade.score, "max_score": grade.maximum, "groups": groups(grade)});
    whole.groups.iter().map(group).collect()
}
