//! What the teacher's page and a student's both show, as data. All text in it is printable.

use serde_json::{Value, json};
use whorl_checker::{Hint, Span, excerpt};
use whorl_judge::{Evidence, Judgement, Outcome, Presentation};

use crate::report::evidence::conversation;

/// In columns, whatever the terminal's.
pub(crate) const PAGE_WIDTH: usize = 120;
const OUTPUT_LINES: usize = 1000;

pub(crate) fn whole_text(text: &[u8], max_bytes: usize) -> String {
    let mut lines = excerpt(&text[..text.len().min(max_bytes)], usize::MAX, usize::MAX);
    if text.len() > max_bytes {
        lines.push(format!("… {} more bytes", text.len() - max_bytes));
    }
    lines.join("\n")
}

pub(crate) fn compiler_messages(outcome: Option<&Outcome>) -> String {
    let Some(Outcome::NotCompiled(messages)) = outcome else { return String::new() };
    excerpt(messages, 200, 400).join("\n")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    Teacher,
    /// Gets no advice on settings.
    Student,
}

/// All but the input and the answer.
pub(crate) fn rejection(
    judgement: &Judgement,
    mut presentation: Presentation,
    reader: Reader,
) -> Value {
    presentation.width = PAGE_WIDTH;
    presentation.output_lines = OUTPUT_LINES;
    let evidence = judgement.evidence.as_ref().map(|evidence| evidence.cut_for(&presentation));
    let evidence = evidence.unwrap_or_default();
    let Evidence { diff, output, errors, transcript, .. } = &evidence;
    let spans =
        |row: &Vec<Span>| Vec::from_iter(row.iter().map(|span| json!([span.role, span.text])));
    let hint = |hint: &Hint| match reader {
        Reader::Teacher => Some(hint.to_string()),
        Reader::Student => hint.cause.clone(),
    };

    // What is said of a pass is that a stricter judge might differ.
    let is_for_teacher = judgement.verdict.is_accepted() && judgement.slips.is_empty();
    let reason =
        if is_for_teacher && reader == Reader::Student { &None } else { &judgement.reason };
    json!({
        "reason": reason,
        "diff": Vec::from_iter(diff.iter().flat_map(|diff| &diff.rows).map(spans)),
        "hints": Vec::from_iter(evidence.all_hints().filter_map(hint)),
        "output": output.join("\n"),
        "conversation": Vec::from_iter(transcript.iter().flat_map(conversation)).join("\n"),
        "stderr": errors.join("\n"),
    })
}
