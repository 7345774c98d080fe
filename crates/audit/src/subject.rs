//! The right solution that is mutated, and building its mutants.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use whorl_judge::Program;
use whorl_runner::{Bundle, Source, Trust, is_header};
use whorl_spec::Dice;
use whorl_workflow::Workbench;

use crate::mutation::schema;
use crate::turns::taking_turns;
use crate::{Error, Mutant, Mutation, Syntax, mutations};

const MAX_SOURCE_BYTES: usize = 256 << 10;
/// After each, the mutants that the compiler has named are left out.
const MAX_ATTEMPTS: usize = 8;

/// Several mutants as one program, each by its number.
#[derive(Default)]
pub(crate) struct Schema {
    /// As it is, it does what the solution does.
    pub program: Option<Program>,
    members: Vec<usize>,
    pub not_compiled: Vec<usize>,
}

impl Schema {
    pub(crate) fn mutant(&self, number: usize) -> Option<Program> {
        let program = self.program.as_ref().filter(|_| self.members.contains(&number))?;
        let chosen = program.executable()?.with_variable(schema::VARIABLE, number.to_string());
        Some(Program::built(program.name(), chosen))
    }
}

pub(crate) struct Subject {
    pub name: String,
    pub program: Program,
    flags: Vec<String>,
    bundle: Bundle,
    /// The file of the bundle that is the solution's own, and not a driver.
    file: PathBuf,
    text: String,
    syntax: Syntax,
    /// The program's other files, and the tests that call its functions.
    callers: String,
}

impl Subject {
    /// The one that is named, or else the first of the problem's that can be mutated here.
    pub(crate) fn choose(bench: &Workbench, named: Option<&Source>) -> Result<Option<Self>, Error> {
        if let Some(source) = named {
            let name = source.path.display().to_string();
            return Self::of(bench, &name, source)?.map(Some).ok_or(Error::NotMutable(name));
        }
        for (name, source) in bench.right_solutions() {
            match Self::of(bench, &name, &source) {
                Err(Error::Package(error)) if error.is_missing_language() => {}
                Ok(None) => {}
                chosen => return chosen,
            }
        }
        Ok(None)
    }

    fn of(bench: &Workbench, name: &str, source: &Source) -> Result<Option<Self>, Error> {
        let bundle = bench.bundle(source)?;
        let syntax = match &*bundle.language {
            "c" | "cpp" => Syntax::Cpp,
            "python" | "pypy" => Syntax::Python,
            _ => return Ok(None),
        };
        let namesake = bundle.units.iter().find(|unit| unit.file_stem() == source.path.file_stem());
        // A grader may know it by another name.
        let saved = fs::read(&source.path).unwrap_or_default();
        let copy =
            bundle.files.iter().find(|(_, bytes)| !saved.is_empty() && bytes.ends_with(&saved));
        let file = copy.map(|(name, _)| name).or(namesake).unwrap_or(&bundle.entry).clone();
        let text = bundle.files.get(&file).and_then(|bytes| str::from_utf8(bytes).ok());
        let Some(text) = text.filter(|text| text.len() <= MAX_SOURCE_BYTES).map(str::to_owned)
        else {
            return Ok(None);
        };

        let mut callers = String::new();
        for (_, bytes) in bundle.files.iter().filter(|(name, _)| **name != file && !is_header(name))
        {
            callers += &String::from_utf8_lossy(bytes);
        }
        for test in bench.own_tests()?.iter().filter(|test| test.options.is_of_calls) {
            callers += &String::from_utf8_lossy(&test.input.load()?);
        }

        let equipped = bench.builder().equipped(source)?;
        // Where this fails, each build goes without the header.
        let _ = bench.builder().runner.precompile_header(&equipped);
        let program = bench.build("solution", source)?;
        let flags = equipped.flags;
        Ok(Some(Self {
            name: name.to_owned(),
            program,
            flags,
            bundle,
            file,
            text,
            syntax,
            callers,
        }))
    }

    /// The kinds take turns, each in a random order, so that any first few are a fair sample.
    pub(crate) fn mutations(&self, seed: u64) -> Vec<Mutation> {
        let mut dice = Dice::new(seed, 0);
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for mutation in mutations(&self.text, self.syntax, &self.callers) {
            by_kind.entry(mutation.kind).or_default().push((dice.word(), mutation));
        }
        for of_kind in by_kind.values_mut() {
            of_kind.sort_by_key(|(lot, _)| *lot);
        }
        taking_turns(by_kind.into_values()).map(|(_, mutation)| mutation).collect()
    }

    pub(crate) fn describe(&self, mutation: &Mutation) -> Mutant {
        let line_of =
            |text: &str| text.lines().nth(mutation.line - 1).unwrap_or_default().trim().to_owned();
        Mutant {
            mutation: mutation.clone(),
            line_before: line_of(&self.text),
            line_after: line_of(&mutation.apply(&self.text)),
        }
    }

    /// `None` if it does not compile. A later build for feedback reads the folder again.
    pub(crate) fn build(
        &self,
        bench: &Workbench,
        mutation: &Mutation,
    ) -> Result<Option<(Program, TempDir)>, Error> {
        Ok(self.build_text(bench, &mutation.apply(&self.text), None)?.ok())
    }

    /// Those of the `mutations` that can be, as one program. They are numbered from 1.
    pub(crate) fn build_together(
        &self,
        bench: &Workbench,
        mutations: &[Mutation],
    ) -> Result<Schema, Error> {
        let mut members =
            Vec::from_iter((1..).zip(mutations).filter(|(_, one)| one.bytes_in_schema().is_some()));
        let mut not_compiled = Vec::new();
        for _ in 0..MAX_ATTEMPTS {
            if members.len() < 2 || !bench.builder().runner.settings().shortcuts {
                break;
            }
            let messages = match self.build_text(
                bench,
                &schema::schema(&self.text, &members),
                Some(schema::CHOOSER),
            )? {
                Ok((program, _)) => {
                    let members = members.iter().map(|(number, _)| *number).collect();
                    return Ok(Schema { program: Some(program), members, not_compiled });
                }
                Err(messages) => messages,
            };

            let blamed = schema::blamed(&messages);
            if blamed.is_empty() {
                break;
            }
            members.retain(|(number, _)| !blamed.contains(number));
            not_compiled.extend(blamed);
        }
        // The schema itself may be at fault.
        Ok(Schema::default())
    }

    /// With `text` in place of the solution's own. The inner error has the compiler's messages.
    fn build_text(
        &self,
        bench: &Workbench,
        text: &str,
        further_unit: Option<&str>,
    ) -> Result<Result<(Program, TempDir), String>, Error> {
        let folder = tempfile::tempdir()?;
        if let Some(unit) = further_unit {
            fs::write(
                folder
                    .path()
                    .join("whorl-chooser")
                    .with_extension(self.file.extension().unwrap_or_default()),
                unit,
            )?;
        }
        for (name, bytes) in &self.bundle.files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
            fs::write(path, if *name == self.file { text.as_bytes() } else { bytes })?;
        }

        let mut source = Source::new(folder.path(), Trust::Confined);
        source.entry = Some(self.bundle.entry.clone());
        source.language = Some(self.bundle.language.clone());
        source.flags.clone_from(&self.flags);
        match bench.build("mutant", &source) {
            Ok(program) => Ok(Ok((program, folder))),
            Err(error) => match error.compiler_messages() {
                Some(messages) => Ok(Err(messages.to_owned())),
                None => Err(error.into()),
            },
        }
    }
}
