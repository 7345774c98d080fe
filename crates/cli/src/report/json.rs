//! `judge --json`.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use whorl_judge::{Grade, Outcome, Suite};

use super::Row;

/// Submissions are kept as text, which takes a tenth of the memory of a tree.
#[derive(Default, Serialize)]
pub(crate) struct JsonReport {
    submissions: Vec<Box<RawValue>>,
    not_judged: Vec<Value>,
}

impl JsonReport {
    pub(crate) fn add(
        &mut self,
        row: &Row,
        outcome: Option<&Outcome>,
        suite: &Suite,
    ) -> serde_json::Result<()> {
        let Some(outcome) = outcome else {
            self.not_judged.push(json!({"path": row.path, "reason": row.reason}));
            return Ok(());
        };
        let tests = outcome.results().into_iter().flat_map(|results| results.judged()).map(
            |(index, judgement)| {
                json!({
                    "name": suite.tests[index].name,
                    "verdict": judgement.verdict.code(),
                    "cpu_ms": judgement.usage.cpu.as_millis() as u64,
                    "wall_ms": judgement.usage.wall.as_millis() as u64,
                    "memory_kib": judgement.usage.memory_kib,
                    "reason": judgement.reason,
                })
            },
        );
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
            "tests": tests.collect::<Vec<_>>(),
        }))?);
        Ok(())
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
