//! An ICPC package: `problem.yaml`, the statement, and what is taken over as it is.

mod data;
mod programs;

use serde_json::{Value, json};
use whorl_judge::Passes;
use whorl_package::description::Format;
use whorl_package::read::Yaml;
use whorl_package::{Error, files};
use whorl_runner::fill_constants;
use whorl_workflow::Verification;

use crate::statement::{Markup, Statement};
use crate::subtasks::Subtask;
use crate::{
    ExportFormat, Exporter, files_within, latex, read_bytes, refuse, yaml_line, yaml_number,
};

const SHARED_KEYS: [&str; 3] = ["uuid", "license", "rights_owner"];
const LEGACY_KEYS: [&str; 4] = ["author", "source", "source_url", "keywords"];
const MODERN_KEYS: [&str; 6] =
    ["version", "credits", "source", "keywords", "embargo_until", "languages"];
/// In 2025-09 it stands for the name in `problem.yaml`.
const NAMELESS: &str = "\\problemname{}";
const PRINTED_STATEMENTS: [&str; 5] = [
    "statement.pdf",
    "problem.pdf",
    "problem_statement/problem.pdf",
    "statement/problem.en.pdf",
    "statements/.pdf/english/problem.pdf",
];
const VALIDATOR_TESTS: [&str; 3] =
    ["data/invalid_input", "data/invalid_output", "data/valid_output"];

impl Exporter<'_, '_> {
    fn is_legacy(&self) -> bool {
        self.format == ExportFormat::IcpcLegacy
    }

    pub(crate) fn icpc(&mut self, subtasks: Option<&[Subtask]>) -> Result<(), Error> {
        match self.problem.rules.passes {
            Passes::One => {}
            Passes::OnRequest(_) if !self.is_legacy() => {}
            Passes::OnRequest(_) => {
                return refuse("only the 2025-09 format has multi-pass problems");
            }
            _ => {
                return refuse(
                    "Polygon's two runs need a validator that is written for the ICPC's passes",
                );
            }
        }

        let jury = self.add_jury(subtasks.is_some())?;
        self.add_data(subtasks, &jury)?;
        let statement = Statement::of(self.problem, &mut self.losses)?;
        self.add_statement(&statement);
        if self.is_legacy() {
            self.add_for_domjudge(subtasks.is_some())?;
        }

        self.add_folders()?;
        let yaml = self.metadata(&statement)?
            + &self.kind(subtasks.is_some(), &jury)
            + &self.limits(&statement.title)?;
        self.contents.add("problem.yaml", yaml);

        let rules = &self.problem.rules;
        if let Some(name) = rules.input_file.as_ref().or(rules.output_file.as_ref()) {
            self.lose(format!(
                "the file {name}: solutions must use the standard streams, or they fail"
            ));
        }

        self.lose_if_any_test(
            |test| test.options.time_limit.is_some() || test.options.memory_mib.is_some(),
            "a test's own limits",
        );
        Ok(())
    }

    fn add_statement(&mut self, statement: &Statement) {
        let folder = if self.is_legacy() { "problem_statement" } else { "statement" };
        // The 2025-09 format allows Markdown, but BAPCtools does not read it.
        let keeps_markdown = !self.is_legacy() && self.problem.icpc().is_some();
        let heading = format!("\\problemname{{{}}}", latex::escaped(&statement.title));
        for (language, (markup, bytes)) in &statement.texts {
            let mut markup = *markup;
            let mut bytes = bytes.clone();
            let text = String::from_utf8_lossy(&bytes).into_owned();
            if markup == Markup::Markdown && !keeps_markdown {
                let title = statement.titles.get(language).unwrap_or(&statement.title);
                let (converted, losses) = latex::from_markdown(title, &text);
                markup = Markup::Latex;
                bytes = converted.into_bytes();
                for loss in losses {
                    self.lose(loss);
                }
            } else if markup == Markup::Latex && !text.contains("\\problemname") {
                bytes = format!("{heading}\n\n{text}").into_bytes();
            } else if markup == Markup::Latex && self.is_legacy() && text.contains(NAMELESS) {
                bytes = text.replace(NAMELESS, &heading).into_bytes();
            } else if markup == Markup::Pdf && self.is_legacy() {
                // Where DOMjudge looks for it.
                self.contents.add("problem.pdf", bytes.clone());
                self.lose("a statement in LaTeX, which Kattis asks for; DOMjudge takes the PDF");
            }
            self.contents.add(format!("{folder}/problem.{language}.{}", markup.extension()), bytes);
        }

        for (name, bytes) in &statement.files {
            self.contents.add(format!("{folder}/{name}"), bytes.clone());
        }
    }

    fn add_for_domjudge(&mut self, is_scored: bool) -> Result<(), Error> {
        let mut paths = PRINTED_STATEMENTS.iter().map(|name| self.problem.root.join(name));
        let has_folder = !self.problem.is_builtin();
        if let Some(path) = paths.find(|path| has_folder && path.is_file()) {
            self.contents.add("problem.pdf", read_bytes(&path)?);
        } else if !self.contents.has("problem.pdf") {
            self.lose("the statement as a PDF, which DOMjudge shows; save one as statement.pdf");
        }
        if is_scored {
            self.lose("points for DOMjudge 9, which only accepts or rejects");
        }
        Ok(())
    }

    fn add_folders(&mut self) -> Result<(), Error> {
        let problem = self.problem;
        for grader in &problem.jury.graders {
            for language in &grader.languages {
                let path = format!("include/{language}/{}", files::name_of(&grader.path));
                self.contents.add(path, read_bytes(&grader.path)?);
            }
        }

        for (name, bytes) in self.attachments()? {
            self.contents.add(format!("attachments/{name}"), bytes);
        }

        let Format::Icpc(package) = &problem.format else { return Ok(()) };
        for folder in ["include", "solution"].into_iter().chain(VALIDATOR_TESTS) {
            let held = files_within(&problem.root.join(folder))?;
            if self.is_legacy() && !held.is_empty() && folder != "include" {
                self.lose(format!("{folder}/, which only the 2025-09 format has"));
                continue;
            }
            for (name, mut bytes) in held {
                if folder == "include" || name.ends_with(".yaml") {
                    bytes = fill_constants(&bytes, &package.constants)
                        .map_err(Error::at(&problem.root))?;
                }
                self.contents.add(format!("{folder}/{name}"), bytes);
            }
        }
        Ok(())
    }

    /// The name, and what a package that it comes from says of its authors.
    fn metadata(&mut self, statement: &Statement) -> Result<String, Error> {
        let package = self.problem.icpc();
        let original = match package {
            Some(_) => Yaml::read(&self.problem.root.join("problem.yaml"), &[])?,
            None => Yaml::default(),
        };

        let mut yaml = String::new();
        if self.is_legacy() {
            // The key means the English name.
            if statement.texts.contains_key("en") {
                yaml += &yaml_line("name", &*statement.title);
            }
        } else {
            let name_in = |language: &str| {
                original
                    .get("name")
                    .and_then(|names| names.text_at(language))
                    .or_else(|| statement.title_in_latex(language))
                    .or_else(|| statement.titles.get(language).cloned())
                    .unwrap_or(statement.title.clone())
            };
            yaml += "problem_format_version: 2025-09\n";
            let names = statement.texts.keys().map(|language| (language, name_in(language)));
            yaml += &yaml_line("name", Value::from_iter(names));
        }

        let (own_keys, other_keys): (&[_], &[_]) = if self.is_legacy() {
            (&LEGACY_KEYS, &MODERN_KEYS)
        } else {
            (&MODERN_KEYS, &LEGACY_KEYS)
        };
        let has_same_keys = package.is_some_and(|package| package.is_modern != self.is_legacy());
        let kept =
            if has_same_keys { [&SHARED_KEYS, own_keys].concat() } else { SHARED_KEYS.to_vec() };
        yaml.extend(
            kept.into_iter().filter_map(|key| Some(yaml_line(key, original.get(key)?.to_json()))),
        );
        for &key in other_keys.iter().filter(|key| !has_same_keys && original.get(key).is_some()) {
            match (key, original.text_at(key)) {
                ("author", Some(text)) => yaml += &yaml_line("credits", text),
                ("credits", Some(text)) => yaml += &yaml_line("author", text),
                ("source", Some(text)) => yaml += &yaml_line(key, text),
                _ => self.lose(format!("`{key}` of problem.yaml, which the two versions of the format write differently")),
            }
        }

        if original.get("uuid").is_none() {
            yaml += &yaml_line("uuid", uuid_of(&self.problem.name, statement));
        }
        Ok(yaml)
    }

    fn kind(&self, is_scored: bool, jury: &programs::Jury) -> String {
        let is_interactive = self.problem.jury.interactor.is_some();
        let rules = &self.problem.rules;
        if self.is_legacy() {
            let mut words = vec![if jury.has_program { "custom" } else { "default" }];
            if is_interactive {
                words.push("interactive");
            }
            if jury.gives_scores {
                words.push("score");
            }
            let kind = if is_scored {
                "type: scoring\ngrading:\n  show_test_data_groups: true\n"
            } else {
                "type: pass-fail\n"
            };
            let mut yaml = format!("{kind}validation: {}\n", words.join(" "));
            if !jury.common_flags.is_empty() {
                yaml += &yaml_line("validator_flags", jury.common_flags.join(" "));
            }
            return yaml;
        }

        let mut words = vec![if is_scored { "scoring" } else { "pass-fail" }];
        if is_interactive {
            words.push("interactive");
        }
        if rules.passes != Passes::One {
            words.push("multi-pass");
        }
        yaml_line("type", words) + &yaml_line("allow_file_writing", !rules.limits.read_only)
    }

    /// DOMjudge takes this much of the limit for Java's stack and for its runtime.
    pub(crate) fn name_lack_of_java_heap(&mut self, verification: &Verification) {
        const RESERVED_MIB: u64 = 128;
        let heap_mib = self.problem.rules.limits.memory_mib.saturating_sub(RESERVED_MIB);
        let runner = self.bench.builder().runner;
        for checked in &verification.submissions {
            let Some(results) = checked.results().filter(|results| results.verdict().is_accepted())
            else {
                continue;
            };
            let language =
                runner.identify(&checked.entry.source).map(|(language, _)| language.id());
            let used_mib = results.peak().memory_kib.div_ceil(1024);
            if matches!(language, Ok("java" | "kotlin")) && used_mib > heap_mib {
                self.lose(format!(
                    "memory for {} on DOMjudge, which leaves Java a heap of {heap_mib} MiB; --memory-limit {} is enough",
                    checked.entry.name,
                    (used_mib + RESERVED_MIB).next_multiple_of(64)
                ));
            }
        }
    }

    fn limits(&mut self, title: &str) -> Result<String, Error> {
        let problem = self.problem;
        let rules = self.bench.judge()?.rules();
        let mut yaml = "limits:\n".to_owned();
        let mut add = |key, value: Value| yaml += &format!("  {}", yaml_line(key, value));
        add("memory", rules.limits.memory_mib.into());
        add("output", rules.limits.output_bytes.div_ceil(1 << 20).into());

        let above = yaml_number(problem.margins.above_accepted);
        let below = yaml_number(problem.margins.below_too_slow);
        let seconds = rules.limits.cpu.as_secs_f64();
        if self.is_legacy() {
            add("time_multiplier", above.clone());
            add("time_safety_margin", below);
            // DOMjudge derives no limit, and without one takes 10 s.
            let name = title.replace(['\'', '"', '\n', '\r'], "");
            self.contents
                .add("domjudge-problem.ini", format!("name='{name}'\ntimelimit='{seconds}'\n"));
            if problem.derivation.is_none() {
                self.lose(format!("a fixed time limit for Kattis, which takes {above} times the slowest accepted run; DOMjudge gets {seconds} s"));
            }
        } else {
            add("time_multipliers", json!({"ac_to_time_limit": above, "time_limit_to_tle": below}));
            // The limit must be a multiple of the resolution.
            let usual = if seconds.fract() == 0.0 { 1.0 } else { seconds };
            let resolution =
                problem.derivation.map_or(usual, |derivation| derivation.resolution.as_secs_f64());
            add("time_limit", seconds.into());
            add("time_resolution", resolution.into());
        }

        if let Passes::OnRequest(most) = rules.passes {
            add("validation_passes", most.into());
        }
        if let Some(bytes) = problem.icpc().and_then(|package| package.max_code_bytes) {
            add("code", bytes.div_ceil(1024).into());
        }
        Ok(yaml)
    }
}

/// One of version 8, which stays the same while the name and the statement do.
fn uuid_of(name: &str, statement: &Statement) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(name.as_bytes());
    statement.texts.values().for_each(|(_, bytes)| _ = hasher.update(bytes));
    let hex = hasher.finalize().to_hex();
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
