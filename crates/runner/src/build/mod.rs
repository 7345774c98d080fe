//! From a source to an [`Executable`], through the cache.

mod compiler;
mod entry;
mod java;
mod shortcuts;
mod sources;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use compiler::Compiler;
use sources::Sources;

use crate::language::{EXECUTABLE, Family};
use crate::template::Placeholders;
use crate::toolchain::Toolchain;
use crate::warm::{SHIM, Server};
use crate::{Error, Executable, Key, Language, Runner};

/// What a compiler's output is called in the build folder.
pub(crate) const PROGRAM: &str = "whorl-program";
/// Present if the program was linked with the shim.
const HAS_SHIM: &str = "whorl-shim";
/// A forked case could start processes where a fresh one cannot, so these run fresh.
const PROCESS_WORDS: [&str; 6] =
    ["fork", "system(", "popen", "spawn", "subprocess", "multiprocessing"];

/// Whose program it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// A solution: compiled and run in the sandbox, with a clean environment.
    Confined,
    /// A tool of the jury, such as a checker: limited and cleaned up after, but not confined.
    Trusted,
}

/// A program to build: one file, or a folder of them.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The file or folder.
    pub path: PathBuf,
    /// Whether it is confined.
    pub trust: Trust,
    /// The id of its language, where the extension is not to decide.
    pub language: Option<String>,
    /// The file in a folder at which it starts, where that is not to be found out.
    pub entry: Option<PathBuf>,
    /// A folder whose files are laid over the program's own.
    pub overlay: Option<PathBuf>,
    /// Where a trusted program's missing headers are looked for.
    pub header_folders: Vec<PathBuf>,
    /// Names and values: `{{name}}` in a source becomes the value.
    pub constants: Vec<(String, String)>,
}

impl Source {
    /// A program whose language and entry point are found out from its files.
    pub fn new(path: impl Into<PathBuf>, trust: Trust) -> Self {
        let path = path.into();
        Self {
            path,
            trust,
            language: None,
            entry: None,
            overlay: None,
            header_folders: Vec::new(),
            constants: Vec::new(),
        }
    }

    fn rejected(&self, message: impl Into<String>) -> Error {
        Error::Compilation { path: self.path.clone(), message: message.into() }
    }

    /// The ICPC format lets a validator's folder bring its own `build` and `run` scripts.
    fn has_scripts(&self) -> bool {
        self.trust == Trust::Trusted
            && ["build", "run"].iter().any(|script| self.path.join(script).is_file())
    }
}

/// All that a build depends on.
struct Plan<'a> {
    language: &'a Language,
    entry: PathBuf,
    toolchain: Arc<Toolchain>,
    sources: Sources,
    flags: Vec<String>,
    confined: bool,
    sanitized: bool,
    shortcuts: bool,
    key: Key,
}

impl Runner {
    /// The language of a source, and the file at which it starts.
    pub fn identify(&self, source: &Source) -> Result<(&Language, PathBuf), Error> {
        let languages = &self.settings.languages;
        let entry = if !fs::metadata(&source.path).map_err(Error::at(&source.path))?.is_dir() {
            source.path.clone()
        } else if source.has_scripts() {
            return Ok((languages.named(EXECUTABLE)?, source.path.join("run")));
        } else if let Some(entry) = &source.entry {
            source.path.join(entry)
        } else {
            let starts = languages.entry_points(&source.path)?;
            match entry::chief(&starts) {
                Some(entry) => entry.clone(),
                None if starts.is_empty() => {
                    return Err(Error::NoProgram { path: source.path.clone() });
                }
                None => {
                    let names: Vec<_> =
                        starts.iter().map(|path| path.display().to_string()).collect();
                    return Err(
                        source.rejected(format!("it holds several programs: {}", names.join(", ")))
                    );
                }
            }
        };
        let language = source
            .language
            .as_ref()
            .map_or_else(|| languages.of_file(&entry), |id| languages.named(id))?;
        Ok((language, entry))
    }

    /// Changes when the program would, without building it.
    pub fn key_of(&self, source: &Source) -> Result<Key, Error> {
        Ok(self.plan(source)?.key)
    }

    fn plan(&self, source: &Source) -> Result<Plan<'_>, Error> {
        let (language, entry) = self.identify(source)?;
        let toolchain = self.toolchain(language)?;
        let confined = self.settings.sandbox && source.trust == Trust::Confined;
        let mut sources =
            Sources::gather(source, &entry, language, &self.settings.languages, !confined)?;
        if language.family == Some(Family::Java) {
            java::name_files_after_classes(&mut sources);
        }
        let sanitized = self.settings.sanitize
            && source.trust == Trust::Confined
            && !language.sanitize.is_empty();
        let flags =
            [&language.flags[..], if sanitized { &language.sanitize } else { &[] }].concat();
        let shortcuts = self.settings.shortcuts && !sanitized;

        let settings =
            (language, &toolchain.stamp, &flags, shortcuts, confined, &sources.entry, SHIM);
        let key =
            sources.files.iter().fold(Key::new("build").with(&settings), |key, (name, bytes)| {
                key.with(name).with_bytes(bytes)
            });
        Ok(Plan { language, entry, toolchain, sources, flags, confined, sanitized, shortcuts, key })
    }

    /// Compiles a program, or finds it in the cache by its content, compiler and flags.
    pub fn build(&self, source: &Source) -> Result<Executable, Error> {
        let Plan {
            language,
            entry,
            toolchain,
            sources,
            flags,
            confined,
            sanitized,
            shortcuts,
            key,
        } = self.plan(source)?;
        let compiler =
            Compiler { runner: self, language, toolchain: &toolchain, trust: source.trust };
        let built = self.cache.entry(key, |folder| {
            sources.write_to(folder)?;
            match compile(&compiler, source, &sources, &flags, shortcuts, folder)? {
                Some(message) => Err(source.rejected(explain(message, &sources))),
                None => Ok(()),
            }
        })?;

        // A trusted script runs where it is, and finds the modules and files beside it.
        let in_place = source.trust == Trust::Trusted
            && language.id != EXECUTABLE
            && source.constants.is_empty();
        let entry =
            if in_place { std::path::absolute(entry)? } else { built.path().join(&sources.entry) };
        let mut placeholders = (toolchain.placeholders.clone().list("flags", flags))
            .path("folder", built.path())
            .path("program", &built.path().join(PROGRAM))
            .path("entry", &entry);
        if language.family == Some(Family::Java) {
            let class = java::main_class(&built.path().join("classes"), &sources.entry);
            placeholders = placeholders.text(
                "class",
                class.ok_or_else(|| source.rejected("no class has a `main` method"))?,
            );
        }
        Ok(Executable {
            server: fork_server(language, &sources, built.path()).filter(|_| shortcuts),
            language: language.clone(),
            source_names: sources.files.into_keys().collect(),
            trust: source.trust,
            toolchain,
            placeholders,
            built,
            key,
            confined,
            sanitized,
        })
    }
}

/// Returns the compiler's messages if it fails.
fn compile(
    compiler: &Compiler,
    source: &Source,
    sources: &Sources,
    flags: &[String],
    shortcuts: bool,
    folder: &Path,
) -> Result<Option<String>, Error> {
    let language = compiler.language;
    if source.has_scripts() && folder.join("build").is_file() {
        let failure =
            compiler.run(vec![folder.join("build").display().to_string()], folder, &[])?;
        return Ok(failure.or_else(|| {
            (!folder.join("run").is_file()).then(|| "`build` made no `run`".to_owned())
        }));
    }
    if language.compile.is_empty() {
        return Ok(None);
    }
    // With `./`, no file name can be taken for an option.
    let argument = |path: &PathBuf| format!("./{}", path.display());
    let command = |extra: &[String]| {
        let headers = (language.family == Some(Family::C)).then(|| vec!["-I.".to_owned()]);
        let libraries = language
            .libraries
            .iter()
            .filter(|_| headers.is_some())
            .map(|library| format!("-I{library}"));
        let all_flags: Vec<_> = flags
            .iter()
            .cloned()
            .chain(libraries)
            .chain(extra.iter().cloned())
            .chain(headers.clone().unwrap_or_default())
            .collect();
        let placeholders: Placeholders =
            compiler.toolchain.placeholders.clone().list("flags", all_flags);
        (placeholders.list("sources", sources.units.iter().map(argument)))
            .text("entry", argument(&sources.entry))
            .text("program", PROGRAM)
            .text("folder", ".")
            .fill_all(&language.compile)
    };
    if shortcuts && language.family == Some(Family::C) {
        let shim = compiler.static_shim()?;
        let header = compiler.precompiled_header(&sources.files[&sources.entry], flags)?;
        let used = || shim.iter().chain(&header);
        let arguments: Vec<_> = used().flat_map(|shortcut| shortcut.arguments.clone()).collect();
        let readable: Vec<_> = used().map(|shortcut| shortcut.files.path().to_owned()).collect();
        match compiler.run(command(&arguments), folder, &readable)? {
            None if shim.is_some() => {
                return Ok(fs::write(folder.join(HAS_SHIM), "").map(|()| None)?);
            }
            // A name may clash, or an array be too large, only in a static program.
            Some(message)
                if ["collect2", "linker", "PCH"].iter().any(|sign| message.contains(sign)) => {}
            outcome => return Ok(outcome),
        }
    }
    compiler.run(command(&[]), folder, &[])
}

fn explain(message: String, sources: &Sources) -> String {
    let withheld = sources.withheld.iter().find(|name| message.contains(name.as_str()));
    let note = withheld.map(|name| {
        format!(
            "note: `{name}` was withheld: a submission may include only headers in its own folder\n"
        )
    });
    note.unwrap_or_default() + &message
}

fn fork_server(language: &Language, sources: &Sources, built: &Path) -> Option<Server> {
    let starts_processes = sources.files.values().any(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        PROCESS_WORDS.iter().any(|word| text.contains(word))
    });
    match language.family.filter(|_| !starts_processes)? {
        Family::C => built.join(HAS_SHIM).exists().then_some(Server::LinkedIn),
        Family::Python => {
            language.run.last().is_some_and(|last| last == "{entry}").then_some(Server::Python)
        }
        Family::Java => None,
    }
}
