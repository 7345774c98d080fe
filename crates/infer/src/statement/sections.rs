//! A statement's sentences, each with the section that it stands in.

use std::sync::LazyLock;

use regex::Regex;

use crate::rewrite::pattern;

/// A longer sentence is cut, which keeps the work on each in bounds.
const MAX_SENTENCE_BYTES: usize = 1500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    /// The story and the output, where only a guarantee bounds the input.
    Story,
    Input,
    Constraints,
}

#[derive(Debug, Clone)]
pub(crate) struct Sentence {
    pub text: String,
    pub section: Section,
}

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(input|constraints?|limits|output|problem statement|description)s?(?: format| specification| data)?|notes?|examples?|explanation|scoring|subtasks?|partial scores?|(?:sample|example) ?(?:input|output|tests?|explanation)? ?#?\d*)$",
    )
});
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[^.\s]\s?[.!?] +()[A-Z]"#));
static PROSE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[a-z]{2,} [a-z]{2,}\b"));

/// A text with no heading is taken for the constraints, or in whole sentences for the input's section.
pub(super) fn sentences(text: &str) -> Vec<Sentence> {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let has_input = lines
        .iter()
        .any(|line| matches!(heading(line), Some(Some(Section::Input | Section::Constraints))));
    let mut section = match (has_input, text.contains(" line")) {
        (true, _) => Some(Section::Story),
        (false, true) => Some(Section::Input),
        (false, false) => Some(Section::Constraints),
    };

    let mut paragraphs = Vec::<Sentence>::new();
    let mut is_open = false;
    for (place, line) in lines.iter().enumerate() {
        if let Some(new) = heading(line) {
            // Codeforces names the streams under these headings, and each sample's parts too.
            let names_stream = || {
                lines[place + 1..].iter().find(|line| !line.is_empty()).is_some_and(|next| {
                    next.starts_with("standard ")
                        || next.starts_with("std")
                        || next.ends_with(".txt")
                })
            };
            let is_of_sample = new == Some(Section::Input)
                && paragraphs.iter().any(|known| Some(known.section) == new);
            if is_of_sample {
                section = None;
            } else if !names_stream() && (section.is_some() || new != Some(Section::Story)) {
                section = new;
            }
            is_open = false;
            continue;
        }

        let Some(section) = section else { continue };
        let item = line.strip_prefix("- ").or(line.strip_prefix("* ")).or(line.strip_prefix("• "));
        match paragraphs.last_mut() {
            _ if line.is_empty() => {}
            Some(last) if is_open && item.is_none() => last.text += &format!(" {line}"),
            _ => paragraphs.push(Sentence { text: item.unwrap_or(line).to_owned(), section }),
        }
        is_open =
            section != Section::Constraints && PROSE.is_match(line) && !line.ends_with(['.', ':']);
    }
    paragraphs.iter().flat_map(split).collect()
}

/// The inner `None` is for a section that says nothing about the input's bounds.
fn heading(line: &str) -> Option<Option<Section>> {
    let title = line.trim_matches(['#', '*', ':', ' ', '=']).to_lowercase();
    let found = HEADING.captures(title.trim_end_matches("copy").trim_end())?;
    Some(found.get(1).map(|name| match name.as_str() {
        "input" => Section::Input,
        "constraint" | "constraints" | "limits" => Section::Constraints,
        _ => Section::Story,
    }))
}

fn split(paragraph: &Sentence) -> Vec<Sentence> {
    let text = &paragraph.text;
    let starts = SENTENCE_END.captures_iter(text).filter_map(|end| Some(end.get(1)?.start()));
    let cuts = Vec::from_iter([0].into_iter().chain(starts).chain([text.len()]));
    let sentence = |cut: &[usize]| {
        let text = text[cut[0]..cut[1]].trim();
        Sentence {
            text: text[..text.floor_char_boundary(MAX_SENTENCE_BYTES)].to_owned(),
            section: paragraph.section,
        }
    };
    cuts.windows(2).map(sentence).collect()
}

pub(super) fn has_samples(text: &str) -> bool {
    let is_heading = |line: &&str| {
        let title = line.to_lowercase();
        heading(line.trim()) == Some(None)
            && (title.contains("sample") || title.contains("example"))
    };
    text.lines()
        .skip_while(|line| !is_heading(line))
        .skip(1)
        .filter(|line| !line.is_empty())
        .nth(1)
        .is_some()
}
