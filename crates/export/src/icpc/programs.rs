//! The output and input validators of an ICPC package, made from whatever the problem has.

use std::path::{Path, PathBuf};

use whorl_checker::Mode;
use whorl_judge::{Convention, Test};
use whorl_package::{Error, files};
use whorl_runner::{Bundle, Source};
use whorl_workflow::asks_for_group;

use crate::program_files::{SCORE_FILES, is_flat, mentions_any};
use crate::{Exporter, as_one_word, plain_name, plain_stem, refuse};

const SCRIPT_START: &str = "#!/bin/sh\nhere=$(dirname \"$0\")\n";
const TESTLIB_ADAPTER: &str = include_str!("testlib_adapter.sh");
const SPEC_VALIDATOR: &str = "spec";

#[derive(Default)]
pub(super) struct Jury {
    /// Otherwise the default validator decides.
    pub has_program: bool,
    pub gives_scores: bool,
    /// Those of every test, which the legacy format states in `problem.yaml`: DOMjudge 9 reads no others.
    pub common_flags: Vec<String>,
    wraps_testlib: bool,
    validators: Vec<InputValidator>,
}

struct InputValidator {
    name: String,
    /// The names by which a test's settings address it.
    addresses: Vec<String>,
    takes_group: bool,
}

impl Exporter<'_, '_> {
    pub(super) fn add_jury(&mut self, is_scored: bool) -> Result<Jury, Error> {
        let problem = self.problem;
        let programs = Vec::from_iter(problem.jury.interactor.iter().chain(&problem.jury.checkers));
        let is_legacy = self.is_legacy();
        let folder = |name: &str| {
            if is_legacy {
                format!("output_validators/{name}")
            } else {
                "output_validator".to_owned()
            }
        };
        let wraps_testlib =
            problem.has_checker() && problem.rules.convention == Convention::Testlib;
        let mut jury = Jury { has_program: true, wraps_testlib, ..Jury::default() };

        let bundles = programs.iter().map(|source| self.bench.bundle(source));
        let mut bundles = bundles.collect::<Result<Vec<_>, _>>()?;
        let signs = if wraps_testlib { ["quitp", "points "] } else { SCORE_FILES };
        let mut entries = bundles.iter().filter_map(|bundle| bundle.files.get(&bundle.entry));
        jury.gives_scores = is_scored && entries.any(|text| mentions_any(text, &signs));

        // DOMjudge knows a legacy validator only as `custom` or `custom interactive`, without `score`.
        if jury.gives_scores && self.is_legacy() {
            if problem.jury.interactor.is_none() {
                self.lose("the output validator for DOMjudge, which runs none that gives scores in this format; give it icpc-2025-09");
            } else if wraps_testlib {
                jury.gives_scores = false;
                self.lose("part of a test's points, since DOMjudge would not run an interactor that gives scores; icpc-2025-09 has them");
            } else {
                return refuse(
                    "DOMjudge would not run an interactor that gives scores; use icpc-2025-09",
                );
            }
        }

        let has_flags = |test: &Test| self.comparison_on(test).icpc_flags().is_some();
        let suits_default_validator = self.suite.tests.iter().all(has_flags);
        if wraps_testlib {
            let folder = folder("testlib");
            self.wrap_testlib(&folder, programs.into_iter().zip(bundles).collect())?;
            if jury.gives_scores {
                self.lose("WA for an output that earns part of the points: the format accepts it with its score");
            }
        } else if let (&[source], Some(bundle)) = (&programs[..], bundles.pop()) {
            let folder = folder(&plain_stem(&files::stem_of(&source.path)));
            self.add_program(&folder, source, bundle)?;
        } else if !programs.is_empty() {
            return refuse("it has several output validators, and judges run only one");
        } else if suits_default_validator {
            jury.has_program = false;
        } else {
            let path = format!("{}/compare.cpp", folder("compare"));
            let comparison = self.only_comparison()?;
            self.contents.add(path, comparison.to_checker(true));
            if comparison.mode() == Mode::Lines {
                self.lose("the verdict PE: the right tokens in another layout get WA");
            }
        }

        jury.validators = self.add_input_validators()?;
        if self.is_legacy() && !jury.gives_scores {
            jury.common_flags = self.common_flags(&jury);
        }
        Ok(jury)
    }

    fn common_flags(&mut self, jury: &Jury) -> Vec<String> {
        let tests = self.suite.tests.iter();
        let mut flags =
            Vec::from_iter(tests.map(|test| self.output_validator_arguments(jury, test, 0.0)));
        flags.dedup();
        if flags.len() > 1 {
            self.lose("validator flags for DOMjudge 9, which cannot let them differ between tests");
            return Vec::new();
        }
        flags.pop().unwrap_or_default()
    }

    fn wrap_testlib(
        &mut self,
        folder: &str,
        programs: Vec<(&Source, Bundle)>,
    ) -> Result<(), Error> {
        let mut build = format!("{SCRIPT_START}set -e\n");
        let mut run = SCRIPT_START.to_owned();
        let has_interactor = self.problem.jury.interactor.is_some();
        let has_checker = !self.problem.jury.checkers.is_empty();
        let roles = if has_interactor { &["interactor", "checker"][..] } else { &["checker"] };
        for (role, (source, bundle)) in roles.iter().zip(programs) {
            let (building, command) = commands(role, source, &bundle)?;
            build += &self.add_in_one_folder(folder, role, bundle);
            build += &building;
            run += &format!("{role}() {{ {command} \"$@\"; }}\n");
        }

        self.contents.add(format!("{folder}/build"), build);
        self.contents.add(format!("{folder}/run"), format!("{run}has_interactor={has_interactor}\nhas_checker={has_checker}\n\n{TESTLIB_ADAPTER}"));
        Ok(())
    }

    fn add_input_validators(&mut self) -> Result<Vec<InputValidator>, Error> {
        let problem = self.problem;
        let mut validators = Vec::new();
        if let Some(source) = self.spec_as_validator([42, 43])? {
            self.contents
                .add(format!("input_validators/{SPEC_VALIDATOR}/{SPEC_VALIDATOR}.cpp"), source);
            let takes_group = problem.groups.iter().any(|group| group.spec.is_some());
            let name = SPEC_VALIDATOR.to_owned();
            validators.push(InputValidator { name, addresses: Vec::new(), takes_group });
        }

        for (source, convention) in &problem.jury.validators {
            let file = files::name_of(&source.path);
            let mut name = plain_stem(&files::stem_of(&source.path));
            while validators.iter().any(|other| other.name == name) {
                name.push('2');
            }

            let addresses = vec![String::new(), files::stem_of(&source.path), file.clone()];
            let takes_group =
                !problem.groups.is_empty() && asks_for_group(self.bench.builder(), source);
            let folder = format!("input_validators/{name}");
            if let Some((_, extension @ ("ctd" | "viva"))) = file.rsplit_once('.') {
                let text = files::read_text(&source.path)?;
                let filled = whorl_runner::fill_constants(text.as_bytes(), &source.constants);
                self.contents
                    .add(format!("{folder}.{extension}"), filled.map_err(Error::at(&source.path))?);
                continue;
            }

            let bundle = match self.bench.bundle(source) {
                Ok(bundle) => bundle,
                Err(error) => {
                    self.lose(format!("the input validator {file}, since {error}"));
                    continue;
                }
            };
            if *convention == Convention::Icpc {
                self.add_program(&folder, source, bundle)?;
            } else {
                let mut tests = self.suite.tests.iter();
                let has_arguments = tests.any(|test| !test.options.validator_arguments.is_empty());
                let arguments = if takes_group || has_arguments { " \"$@\"" } else { "" };
                let run = format!("{{}}{arguments} && exit 42\nexit 43\n");
                self.add_with_scripts(&folder, source, bundle, &run)?;
            }
            validators.push(InputValidator { name, addresses, takes_group });
        }

        if !self.contents.has("input_validators") {
            self.lose("an input validator, which Kattis asks for; give the problem a `spec`");
        }
        Ok(validators)
    }

    /// As it is, if a judge can tell where it starts.
    fn add_program(&mut self, folder: &str, source: &Source, bundle: Bundle) -> Result<(), Error> {
        let is_one_unit = ["c", "cpp"].contains(&&*bundle.language) && bundle.units.len() == 1;
        if bundle.files.len() == 1
            || bundle.language == "executable"
            || (is_flat(&bundle) && is_one_unit)
        {
            for (name, bytes) in bundle.files {
                self.contents.add(
                    format!("{folder}/{}", whorl_package::files::with_slashes(name.as_ref())),
                    bytes,
                );
            }
            return Ok(());
        }
        self.add_with_scripts(folder, source, bundle, "exec {} \"$@\"\n")
    }

    /// In `run`, `{}` stands for the program.
    fn add_with_scripts(
        &mut self,
        folder: &str,
        source: &Source,
        bundle: Bundle,
        run: &str,
    ) -> Result<(), Error> {
        let (building, command) = commands("source", source, &bundle)?;
        let copying = self.add_in_one_folder(folder, "source", bundle);
        self.contents
            .add(format!("{folder}/build"), format!("{SCRIPT_START}set -e\n{copying}{building}"));
        self.contents
            .add(format!("{folder}/run"), SCRIPT_START.to_owned() + &run.replace("{}", &command));
        Ok(())
    }

    /// DOMjudge and BAPCtools take no folder within a program's. Returns the lines of a `build`
    /// script that lay the files out again, below `role`.
    fn add_in_one_folder(&mut self, folder: &str, role: &str, bundle: Bundle) -> String {
        let mut lines = String::new();
        for (name, bytes) in bundle.files {
            let mut stored = format!("{role}-{}", plain_name(&name.to_string_lossy()));
            while self.contents.has(&format!("{folder}/{stored}")) {
                stored.insert(role.len(), '-');
            }
            let place = Path::new(role).join(&name);
            let [from, parent, to] =
                [Path::new(&stored), &place.with_file_name(""), &place].map(beside_script);
            lines += &format!("mkdir -p {parent}\ncp {from} {to}\n");
            self.contents.add(format!("{folder}/{stored}"), bytes);
        }
        lines
    }

    /// `points` are those of the test in its subtask.
    pub(super) fn output_validator_arguments(
        &self,
        jury: &Jury,
        test: &Test,
        points: f64,
    ) -> Vec<String> {
        let options = &test.options;
        if !jury.has_program {
            return self.comparison_on(test).icpc_flags().unwrap_or_default();
        }

        if !self.problem.has_checker() {
            return Vec::new();
        }
        if !jury.wraps_testlib {
            return options.checker_arguments.clone();
        }

        let mut arguments = Vec::new();
        if let Some(marks) = options.full_marks.or(options.points)
            && marks != 1.0
        {
            arguments.extend(["full_marks".to_owned(), marks.to_string()]);
        }
        if jury.gives_scores && self.is_legacy() {
            arguments.extend(["points".to_owned(), points.to_string()]);
        } else if jury.gives_scores && points > 0.0 {
            arguments.extend(["shares", "yes"].map(str::to_owned));
        }
        [arguments, options.checker_only_arguments.clone()].concat()
    }
}

impl Jury {
    /// By validator, for those that get any on a test in this subtask.
    pub(super) fn input_validator_arguments(
        &self,
        test: &Test,
        subtask: Option<&str>,
    ) -> Vec<(String, Vec<String>)> {
        let group =
            subtask.filter(|name| test.options.groups.iter().any(|member_of| member_of == name));
        let of_validator = |validator: &InputValidator| {
            let mut all = test.options.validator_arguments.iter();
            let stated = all.find(|(name, _)| validator.addresses.contains(name));
            let mut arguments = stated.map(|(_, stated)| stated.clone()).unwrap_or_default();
            if validator.takes_group
                && let Some(group) = group
            {
                arguments.extend(["--group".to_owned(), as_one_word(group)]);
            }
            (!arguments.is_empty()).then(|| (validator.name.clone(), arguments))
        };
        self.validators.iter().filter_map(of_validator).collect()
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

fn beside_script(path: &Path) -> String {
    format!("\"$here\"/{}", quoted(&whorl_package::files::with_slashes(path)))
}

/// The lines of a `build` script, and the command that runs the program whose files lie in `folder`.
fn commands(folder: &str, source: &Source, bundle: &Bundle) -> Result<(String, String), Error> {
    let place = |name: &PathBuf| beside_script(&Path::new(folder).join(name));
    let units = Vec::from_iter(bundle.units.iter().map(place)).join(" ");
    let flags = String::from_iter(source.flags.iter().map(|flag| format!(" {}", quoted(flag))));
    let entry = place(&bundle.entry);
    let program = format!("\"$here\"/{folder}.bin");
    Ok(match &*bundle.language {
        "cpp" => {
            (format!("g++ -O2 -std=gnu++2a -DONLINE_JUDGE{flags} -o {program} {units}\n"), program)
        }
        "c" => (format!("gcc -O2 -DONLINE_JUDGE{flags} -o {program} {units} -lm\n"), program),
        "rust" => {
            (format!("rustc -O --edition=2021 --crate-name=main -o {program} {entry}\n"), program)
        }
        "python" | "pypy" => (String::new(), format!("python3 -Bu {entry}")),
        _ => {
            let name = files::name_of(&source.path);
            return refuse(format!(
                "{name} needs a script around it, which Whorl writes for C, C++, Rust and Python"
            ));
        }
    })
}
