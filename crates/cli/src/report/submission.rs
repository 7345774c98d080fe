//! One submission in detail.

use whorl_checker::printable;
use whorl_judge::{Grade, Judge, Judgement, Outcome, Presentation, Results, Suite, Test};

use super::class::print_passed_over;
use super::evidence::{print_block, print_compiler_messages, print_evidence};
use super::score::{Score, VOID, innermost_groups};
use super::streams::{print_output, print_streams};
use super::{Row, Table, is_checked, print_remark};
use crate::terminal::{self, BOLD, counted, mebibytes, milliseconds, paint, say};

const SHOWN_OUTPUTS: usize = 10;

pub(crate) struct Submission<'a> {
    pub row: &'a Row,
    pub outcome: &'a Outcome,
    pub suite: &'a Suite,
    pub judge: &'a Judge<'a>,
    pub notes: &'a [String],
    pub passed_over: &'a [(String, String)],
    pub shrinking_command: Option<String>,
    pub is_verbose: bool,
}

impl Submission<'_> {
    pub(crate) fn print(&self, heading: &str) -> anyhow::Result<()> {
        say!("{}", paint(BOLD, heading));
        if let Some(file) = self.row.file.as_ref().filter(|file| !self.row.name.ends_with(*file)) {
            print_remark("file", &printable(file))?;
        }

        print_passed_over(self.passed_over)?;
        let remarks = self.row.remarks();
        self.notes
            .iter()
            .chain(&remarks)
            .try_for_each(|note| print_remark("note", &printable(note)))?;

        let verdict = terminal::verdict(self.outcome.verdict());
        let name = printable(&self.row.name);
        let results = match self.outcome {
            Outcome::Judged(results) => results,
            Outcome::NotCompiled(messages) => {
                print_compiler_messages(messages)?;
                let cause =
                    self.row.reason.iter().map(|reason| format!(": {reason}")).collect::<String>();
                say!("{verdict} {name}: it does not compile{cause}");
                return Ok(());
            }
        };

        let runs =
            Vec::from_iter(results.judged().map(|(index, run)| (&self.suite.tests[index], run)));
        self.print_runs(&runs)?;
        results.grade.iter().try_for_each(print_groups)?;

        let unchecked =
            Vec::from_iter(runs.iter().filter(|(test, run)| self.is_unchecked(test, run)));
        if !self.is_verbose {
            print_unchecked(&unchecked)?;
        }

        print_first_rejection(results, self.suite, self.judge.presentation())?;
        self.print_notes(results)?;
        let verdict = if unchecked.len() == self.suite.tests.len() { "ran" } else { &verdict };
        say!("{verdict} {name}: {}", self.facts(unchecked.len()).join(", "));
        Ok(())
    }

    fn is_unchecked(&self, test: &Test, run: &Judgement) -> bool {
        run.verdict.is_accepted() && !is_checked(test, self.judge.rules())
    }

    fn print_runs(&self, runs: &[(&Test, &Judgement)]) -> anyhow::Result<()> {
        let mut table = Table::new(&["test", "verdict", ">time", ">memory"]);
        for (test, run) in runs {
            let verdict = if self.is_unchecked(test, run) {
                "ran".to_owned()
            } else {
                terminal::verdict(run.verdict)
            };
            if self.is_verbose {
                print_streams(test, run, &verdict)?;
            }
            table.add(vec![
                printable(&test.name),
                verdict,
                milliseconds(run.usage.cpu),
                mebibytes(run.usage.memory_kib),
            ]);
        }

        table.print()?;
        say!();
        Ok(())
    }

    fn print_notes(&self, results: &Results) -> anyhow::Result<()> {
        if let Some(command) = &self.shrinking_command {
            print_remark("shrink it", &printable(command))?;
        }

        let mut notes = results
            .judged()
            .filter(|(_, judgement)| judgement.verdict.is_accepted())
            .filter_map(|(index, judgement)| Some((index, judgement.reason.as_ref()?)));
        if let Some((index, note)) = notes.next() {
            print_remark(
                "note",
                &format!("on {}, {note}", printable(&self.suite.tests[index].name)),
            )?;
        }

        if self.row.score_is_void {
            print_remark("note", VOID)?;
        }

        let has_unseen_errors = |(index, run): (usize, &Judgement)| {
            let shown =
                if Some(index) == results.first_rejected { run.evidence.as_ref() } else { None };
            let written =
                run.streams.as_ref().map_or(0, |streams| line_count(&streams.errors.bytes));
            written > shown.map_or(0, |evidence| evidence.errors.len())
        };
        if !self.is_verbose && results.judged().any(has_unseen_errors) {
            print_remark("note", "-v shows all that it wrote to stderr")?;
        }
        Ok(())
    }

    fn facts(&self, unchecked: usize) -> Vec<String> {
        let row = self.row;
        let mut facts = vec![format!("{} of {} tests passed", row.passed, row.tests)];
        facts.extend(
            (unchecked > 0).then(|| format!("{unchecked} of them with no answer to check")),
        );
        facts.extend((row.run < row.tests).then(|| format!("{} not run", row.tests - row.run)));
        facts.extend(row.score_text().map(|score| format!("score {score}")));
        facts.extend(row.peak.map(|peak| {
            format!("at most {} and {}", milliseconds(peak.cpu), mebibytes(peak.memory_kib))
        }));
        facts
    }
}

fn line_count(text: &[u8]) -> usize {
    text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').count()
}

fn print_unchecked(runs: &[&(&Test, &Judgement)]) -> anyhow::Result<()> {
    for (test, run) in runs.iter().take(SHOWN_OUTPUTS) {
        let label = format!("output on {}", printable(&test.name));
        run.streams.iter().try_for_each(|streams| print_output(&label, &streams.output))?;
        say!();
    }
    if runs.len() > SHOWN_OUTPUTS {
        print_remark(
            "note",
            &format!("-v shows {} more", counted(runs.len() - SHOWN_OUTPUTS, "output")),
        )?;
    }
    Ok(())
}

fn print_first_rejection(
    results: &Results,
    suite: &Suite,
    mut presentation: Presentation,
) -> anyhow::Result<()> {
    let Some((index, judgement)) = results.first_rejection() else {
        return Ok(());
    };
    let reason = judgement.reason.as_deref().unwrap_or_default();
    say!(
        "{} on {}: {reason}",
        terminal::verdict(judgement.verdict),
        printable(&suite.tests[index].name)
    );

    if let Some(evidence) = &judgement.evidence {
        presentation.width = terminal::width();
        let evidence = evidence.cut_for(&presentation);
        print_evidence(&evidence)?;
        print_block("input", &evidence.input)?;
    }
    say!();
    Ok(())
}

fn print_groups(whole: &Grade) -> anyhow::Result<()> {
    let mut table = Table::new(&["group", "verdict", ">score"]);
    let mut blocked = Vec::new();
    for (grade, blocked_by) in innermost_groups(whole) {
        let note = |required| {
            printable(format!("{} earns nothing, since it requires {required}", grade.name))
        };
        blocked.extend(blocked_by.map(note));
        table.add(vec![
            printable(&grade.name),
            terminal::verdict(grade.verdict),
            Score::of(grade).to_string(),
        ]);
    }

    if !whole.groups.is_empty() {
        table.print()?;
        blocked.iter().try_for_each(|note| print_remark("note", note))?;
        say!();
    }
    Ok(())
}
