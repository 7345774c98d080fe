//! What every diff must hold to. It reads the diff as a person does, from its text, and compares
//! with slow and plain code that shares nothing with the checker's.

use bstr::ByteSlice;
use whorl_checker::{Comparison, Mode, printable};

/// Every way to compare, as a reader of the docs understands it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules {
    pub mode: Mode,
    pub any_case: bool,
    /// 0.01, which the generated numbers never come near the edge of.
    pub tolerance: bool,
    /// The ICPC validator's `space_change_sensitive`.
    pub same_spacing: bool,
}

pub(crate) fn all_rules() -> Vec<Rules> {
    let plain = |mode| Rules { mode, any_case: false, tolerance: false, same_spacing: false };
    let mut all = vec![plain(Mode::Exact), Rules { same_spacing: true, ..plain(Mode::Tokens) }];
    for mode in [Mode::Lines, Mode::Grid, Mode::Tokens] {
        all.push(plain(mode));
        all.push(Rules { any_case: true, ..plain(mode) });
        all.push(Rules { tolerance: true, ..plain(mode) });
    }
    all
}

impl Rules {
    pub(crate) fn comparison(self) -> Comparison {
        if self.same_spacing {
            return Comparison::icpc(&["case_sensitive", "space_change_sensitive"]).unwrap();
        }
        let comparison = Comparison::new(self.mode).ignoring_case(self.any_case).unwrap();
        if self.tolerance { comparison.with_tolerance(0.01).unwrap() } else { comparison }
    }

    fn is_exact(self) -> bool {
        self.mode == Mode::Exact || self.same_spacing
    }

    fn ignores_layout(self) -> bool {
        self.mode == Mode::Tokens && !self.same_spacing
    }

    fn runs_agree(self, wanted: &[u8], got: &[u8]) -> bool {
        if wanted == got || (self.any_case && wanted.eq_ignore_ascii_case(got)) {
            return true;
        }
        // Whether two numbers are close is the subject of other tests.
        let is_number = |run: &[u8]| run.iter().all(|byte| b"0123456789.eE+-".contains(byte));
        let are_close = || {
            whorl_checker::compare(wanted, got, &self.comparison()).outcome()
                == whorl_checker::Outcome::Same
        };
        self.tolerance && is_number(wanted) && is_number(got) && are_close()
    }

    /// The runs of blanks and of other bytes that count, each with its offset.
    fn runs(self, text: &[u8]) -> Vec<(usize, &[u8])> {
        let text = if self.is_exact() { text } else { trim_end(text) };
        let mut runs = Vec::new();
        let mut offset = 0;
        for run in text.chunk_by(|left, right| is_space(left) == is_space(right)) {
            if !(self.ignores_layout() && is_space(&run[0])) {
                runs.push((offset, run));
            }
            offset += run.len();
        }
        runs
    }

    /// The stretch of `got` from the end of its last right run to the end of its first wrong token.
    fn first_wrong(self, wanted: &[u8], got: &[u8]) -> Option<(usize, usize)> {
        let wanted = self.runs(wanted);
        let runs = self.runs(got);
        let right = wanted.iter().zip(&runs).take_while(|(a, b)| self.runs_agree(a.1, b.1)).count();
        if right == wanted.len().max(runs.len()) {
            return None;
        }
        let end = |(offset, run): &(usize, &[u8])| offset + run.len();
        let next_token = runs[right..].iter().find(|(_, run)| !is_space(&run[0]));
        Some((runs[..right].last().map_or(0, end), next_token.map_or(usize::MAX, end)))
    }

    fn agree(self, wanted: &[u8], got: &[u8]) -> bool {
        self.first_wrong(wanted, got).is_none()
    }
}

fn is_space(byte: &u8) -> bool {
    b" \t\n\x0b\x0c\r".contains(byte)
}

fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.len() - text.iter().rev().take_while(|byte| is_space(byte)).count()]
}

struct Outputs<'a> {
    lines: [Vec<&'a [u8]>; 2],
    rules: Rules,
}

const EXPECTED: usize = 0;
const ACTUAL: usize = 1;

impl Outputs<'_> {
    fn line(&self, side: usize, number: usize) -> &[u8] {
        self.lines[side].get(number - 1).copied().unwrap_or_default()
    }

    fn agree(&self, expected: usize, actual: usize) -> bool {
        self.rules.agree(self.line(EXPECTED, expected), self.line(ACTUAL, actual))
    }
}

/// Panics unless the summary and the rows of a diff tell the truth about the two outputs.
pub(crate) fn check(expected: &[u8], actual: &[u8], rules: Rules, summary: &str, rows: &[String]) {
    let lines = [expected, actual].map(|text| text.lines_with_terminator().collect());
    let outputs = Outputs { lines, rules };
    let checked = check_place(expected, actual, &outputs, summary).and_then(|line| {
        if rows[0] == "- expected, + actual" {
            check_lines(&outputs, line, &rows[1..])
        } else {
            check_table(&outputs, line, &rows[1..])
        }
    });
    if let Err(broken) = checked {
        let picture = rows.join("\n");
        let (expected, actual) = (expected.as_bstr(), actual.as_bstr());
        panic!("{broken}\n{rules:?}\n{expected:?}\n{actual:?}\n{summary}\n{picture}");
    }
}

fn require(holds: bool, broken: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(broken.to_owned()) }
}

/// Returns the line that the summary names.
fn check_place(
    expected: &[u8],
    actual: &[u8],
    outputs: &Outputs,
    summary: &str,
) -> Result<usize, String> {
    let (place, description) = summary.split_once(": expected ").unwrap();
    let mut numbers = place.split([' ', ',']).filter_map(|word| word.parse::<usize>().ok());
    let line = numbers.next().unwrap();
    let column = numbers.next().unwrap();
    let half = (description.len() - ", got ".len()) / 2;
    let reads_the_same = description
        .get(..half)
        .is_some_and(|wanted| description == format!("{wanted}, got {wanted}"));
    require(!reads_the_same, "expected X, got X")?;

    let text = outputs.line(ACTUAL, line);
    let starts = text.char_indices().map(|(start, ..)| start);
    let offset = starts.into_iter().nth(column - 1).unwrap_or(text.len());
    let rules = outputs.rules;
    if rules.ignores_layout() {
        let before: usize =
            outputs.lines[ACTUAL].iter().take(line - 1).map(|line| line.len()).sum();
        let (from, to) = rules.first_wrong(expected, actual).ok_or("the outputs agree")?;
        require((from..=to).contains(&(before + offset)), "not the first wrong token")?;
        return Ok(line);
    }

    require((1..line).all(|number| outputs.agree(number, number)), "an earlier line differs")?;
    let wanted = outputs.line(EXPECTED, line);
    let (from, to) = rules.first_wrong(wanted, text).ok_or("the line agrees")?;
    require((from..=to).contains(&offset), "not the first difference in its line")?;
    Ok(line)
}

/// Whether a row shows this line, or the part of it that `…` marks as one.
fn shows(shown: &str, line: &[u8], keeps_its_end: bool) -> bool {
    let drawn = |text: &[u8]| {
        let unescaped = printable(text).replace('·', r"\u{b7}");
        let escape = |character: char| {
            let is_hidden = unicode_width::UnicodeWidthChar::width(character).unwrap_or(0) == 0;
            if character != ' ' && (is_hidden || character.is_whitespace()) {
                return character.escape_unicode().to_string();
            }
            character.to_string()
        };
        unescaped.chars().map(escape).collect::<String>()
    };
    let whole = drawn(if keeps_its_end { line } else { trim_end(line) });
    let shown = shown.replace('·', " ");
    if shown == whole || (shown == "(empty line)" && whole.is_empty()) {
        return true;
    }

    let after_cut = shown.strip_prefix('…');
    let between_cuts = after_cut.and_then(|rest| rest.strip_suffix('…'));
    shown.strip_suffix('…').is_some_and(|start| whole.starts_with(start))
        || after_cut.is_some_and(|end| whole.ends_with(end))
        || between_cuts.is_some_and(|middle| whole.contains(middle))
}

fn check_lines(outputs: &Outputs, named: usize, rows: &[String]) -> Result<(), String> {
    let mut last_shown: [Option<usize>; 2] = [None; 2];
    let mut shown_as_wrong = [Vec::new(), Vec::new()];
    let mut is_shifted = false;
    for row in rows {
        if row.trim() == "…" {
            last_shown = [None; 2];
            continue;
        }
        let (gutter, text) = row.split_once('│').ok_or("a row has no rule")?;
        let text = text.strip_prefix(' ').unwrap_or(text);
        let numbers = Vec::from_iter(gutter[1..].split_whitespace().flat_map(str::parse::<usize>));
        let (Some(&first), Some(&last)) = (numbers.first(), numbers.last()) else {
            require(text.trim_matches([' ', '^']).is_empty(), "a line has no number")?;
            require(text.contains('^'), "a wrong line has no mark")?;
            let pair = shown_as_wrong.each_ref().map(|numbers| numbers[numbers.len() - 1]);
            let is_excused = outputs.rules.ignores_layout() && rows.len() == 3;
            require(is_excused || !outputs.agree(pair[0], pair[1]), "agreeing lines are blamed")?;
            continue;
        };

        let sides = match &gutter[..1] {
            "-" => vec![(EXPECTED, first)],
            "+" => vec![(ACTUAL, last)],
            _ => vec![(EXPECTED, first), (ACTUAL, last)],
        };
        if let [(side, number)] = sides[..] {
            let line = outputs.line(side, number);
            require(shows(text, line, outputs.rules.is_exact()), "another line's text")?;
            shown_as_wrong[side].push(number);
        } else {
            require(shows(text, outputs.line(ACTUAL, last), false), "another line's text")?;
            require(outputs.agree(first, last), "a wrong line is shown as agreeing")?;
            is_shifted |= first != last;
        }
        for (side, number) in sides {
            let previous = last_shown[side].replace(number);
            require(previous.is_none_or(|previous| previous + 1 == number), "a line is left out")?;
        }
    }

    let length = |side: usize| {
        let is_empty = |line: &&&[u8]| !outputs.rules.is_exact() && trim_end(line).is_empty();
        outputs.lines[side].len() - outputs.lines[side].iter().rev().take_while(is_empty).count()
    };
    require(!is_shifted || length(EXPECTED) != length(ACTUAL), "equal lengths are realigned")?;
    let first_wrong = shown_as_wrong.each_ref().map(|numbers| numbers.first());
    require(first_wrong.contains(&Some(&named)), "the named line is not the first one marked")
}

fn check_table(outputs: &Outputs, named: usize, rows: &[String]) -> Result<(), String> {
    let lines = rows.iter().take_while(|row| row.contains(" │")).count();
    let footer = &rows[lines];
    let first_cell = footer
        .split_once("; ")
        .map_or(1, |(_, window)| window.split(' ').nth(1).unwrap().parse().unwrap());

    let mut previous = None;
    let mut shows_the_named_line = false;
    for row in &rows[..lines] {
        let panes = Vec::from_iter(row.split(" │"));
        let number: usize = panes[0][1..].trim().parse().unwrap();
        let is_next = previous.replace(number).is_none_or(|previous| previous + 1 == number);
        require(is_next, "a line is left out")?;
        require(row.starts_with('>') == (number == named), "another line is pointed to")?;
        shows_the_named_line |= number == named;

        // A cell can hold the table's own signs, and then the row cannot be read back.
        let both = [outputs.line(EXPECTED, number), outputs.line(ACTUAL, number)].concat();
        if ["│", "[", "]", "…", "(no line)"].iter().any(|sign| both.contains_str(sign)) {
            continue;
        }
        let is_of_characters = panes.len() == 4;
        let has_marked_cell =
            if is_of_characters { panes[3].contains('x') } else { row.contains('[') };
        let is_marked = has_marked_cell || row.starts_with('!');
        require(is_marked != outputs.agree(number, number), "a line's mark is false")?;
        for side in [EXPECTED, ACTUAL] {
            let pane = panes[side + 1].trim();
            let line = outputs.line(side, number);
            let holds = if pane == "(no line)" {
                line.is_empty()
            } else if is_of_characters {
                shows_characters(pane, line, first_cell)
            } else {
                shows_numbers(pane, line, first_cell)
            };
            require(holds, "another line's cells")?;
        }
    }
    require(shows_the_named_line, "the named line is not shown")
}

fn shows_characters(pane: &str, line: &[u8], first_cell: usize) -> bool {
    let start = line.char_indices().nth(first_cell - 1).map_or(line.len(), |(start, ..)| start);
    let rest = &line[start..];
    shows(&format!("{}…", pane.replace(' ', "")), rest, true)
        && (!pane.is_empty() || trim_end(rest).is_empty())
}

fn shows_numbers(pane: &str, line: &[u8], first_cell: usize) -> bool {
    let shown = Vec::from_iter(pane.split([' ', '[', ']']).filter(|cell| !cell.is_empty()));
    let tokens = line.split(is_space).filter(|token| !token.is_empty());
    let tokens = Vec::from_iter(tokens.skip(first_cell - 1));
    shown.len() <= tokens.len()
        && shown.is_empty() == tokens.is_empty()
        && shown.iter().zip(tokens).all(|(cell, token)| shows(cell, token, false))
}
