//! The right solution that is mutated, and building its mutants.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use whorl_judge::Program;
use whorl_runner::{Bundle, Source, Trust};
use whorl_spec::Dice;
use whorl_workflow::Workbench;

use crate::turns::taking_turns;
use crate::{Error, Mutant, Mutation, Syntax, mutations};

const MAX_SOURCE_BYTES: usize = 256 << 10;

pub(crate) struct Subject {
    pub name: String,
    pub program: Program,
    flags: Vec<String>,
    bundle: Bundle,
    /// The file of the bundle that is the solution's own, and not a driver.
    file: PathBuf,
    text: String,
    syntax: Syntax,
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
        let file = namesake.unwrap_or(&bundle.entry).clone();
        let text = bundle.files.get(&file).and_then(|bytes| str::from_utf8(bytes).ok());
        let Some(text) = text.filter(|text| text.len() <= MAX_SOURCE_BYTES).map(str::to_owned)
        else {
            return Ok(None);
        };

        let equipped = bench.builder().equipped(source)?;
        // Where this fails, each build goes without the header.
        let _ = bench.builder().runner.precompile_header(&equipped);
        let program = bench.build("solution", source)?;
        let flags = equipped.flags;
        Ok(Some(Self { name: name.to_owned(), program, flags, bundle, file, text, syntax }))
    }

    /// The kinds take turns, each in a random order, so that any first few are a fair sample.
    pub(crate) fn mutations(&self, seed: u64) -> Vec<Mutation> {
        let mut dice = Dice::new(seed, 0);
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for mutation in mutations(&self.text, self.syntax) {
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
        let folder = tempfile::tempdir()?;
        let mutated = mutation.apply(&self.text);
        for (name, bytes) in &self.bundle.files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
            fs::write(path, if *name == self.file { mutated.as_bytes() } else { bytes })?;
        }

        let mut source = Source::new(folder.path(), Trust::Confined);
        source.entry = Some(self.bundle.entry.clone());
        source.language = Some(self.bundle.language.clone());
        source.flags.clone_from(&self.flags);
        match bench.build("mutant", &source) {
            Err(error) if error.compiler_messages().is_some() => Ok(None),
            built => Ok(Some((built?, folder))),
        }
    }
}
