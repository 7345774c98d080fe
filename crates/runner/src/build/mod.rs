//! From a source to an [`Executable`], through the cache.

mod all_headers;
mod cargo;
mod companions;
mod compile;
mod compiler;
mod constants;
mod demand;
mod entry;
mod harness;
mod header;
mod java;
mod modules;
mod prefix;
mod shim;
mod shortcuts;
mod sources;
mod standards;

use std::collections::btree_map::Entry;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub(crate) use all_headers::ALL_HEADERS;
pub use cargo::{CargoDependency, CargoPackage};
use companions::Companions;
use compile::HAS_SHIM;
pub(crate) use compile::command_for;
pub(crate) use compiler::Compiler;
pub use constants::fill_constants;
pub use demand::SharedHeader;
pub(crate) use harness::CALLS;
pub use modules::{PythonModule, python_modules};
pub(crate) use shim::SHIM;
use sources::Sources;
pub use sources::is_header;

use crate::executable::{PROGRAM, Recipe};
use crate::language::{EXECUTABLE, Family};
use crate::platform::{HABITS, enlarge_stack};
use crate::server::Server;
use crate::stamp::Unchanged;
use crate::toolchain::Toolchain;
use crate::{Bundle, CacheEntry, Error, Executable, Key, Language, Runner, Source, Trust};

/// A forked case could start processes where a fresh one cannot, so these run fresh.
const PROCESS_WORDS: [&str; 6] =
    ["fork", "system(", "popen", "spawn", "subprocess", "multiprocessing"];
const RUST_PROCESS_WORDS: [&str; 4] = ["fork", "system(", "popen", "Command::"];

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
    links_statically: bool,
    companions: Companions,
    /// That of the cache entry.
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

    /// Changes when the program would. Only Cargo has to build it to tell.
    pub fn key_of(&self, source: &Source) -> Result<Key, Error> {
        if self.cargo_package(source)?.is_some() {
            return Ok(self.build(source)?.key);
        }
        Ok(self.plan(source)?.program_key(source))
    }

    /// The files that a build of it reads, with its headers but without its language's libraries.
    pub fn files_of(&self, source: &Source) -> Result<Vec<PathBuf>, Error> {
        let (language, entry) = self.identify(source)?;
        if let Some(package) = self.cargo_package(source)? {
            return Ok(package.files(&entry));
        }
        Ok(self.gather(source, &entry, language)?.originals)
    }

    /// The file at which a trusted program starts, and the modules that it imports.
    pub fn code_of(&self, source: &Source) -> Result<Vec<PathBuf>, Error> {
        let (language, entry) = self.identify(source)?;
        Ok(Companions::of(&entry, language).code)
    }

    /// What the compiler of a source gets.
    pub fn bundle(&self, source: &Source) -> Result<Bundle, Error> {
        let (language, entry) = self.identify(source)?;
        let companions = Companions::of(&entry, language);
        let home = entry.with_file_name("");
        let Sources { mut files, units, entry, .. } = self.gather(source, &entry, language)?;

        // A script of the jury runs where it is, and finds these beside it.
        if source.trust == Trust::Trusted && language.family == Some(Family::Python) {
            for path in companions.code.iter().chain(&companions.data) {
                if let Ok(name) = path.strip_prefix(&home)
                    && name.components().all(|part| matches!(part, Component::Normal(_)))
                    && let Entry::Vacant(place) = files.entry(entry.with_file_name(name))
                {
                    place.insert(fs::read(path).map_err(Error::at(path))?);
                }
            }
        }
        Ok(Bundle { language: language.id.clone(), files, units, entry })
    }

    fn gather(&self, source: &Source, entry: &Path, language: &Language) -> Result<Sources, Error> {
        Sources::gather(source, entry, language, &self.settings, !self.should_confine(source))
    }

    /// Those of the package and of the user.
    fn stated_flags(&self, language: &Language, source: &Source) -> Vec<String> {
        let mut flags = source.flags.clone();
        if source.trust == Trust::Confined {
            flags.extend(self.settings.flags.get(&language.id).into_iter().flatten().cloned());
        }
        flags
    }

    /// Without the sanitizers'.
    fn plain_flags(&self, language: &Language, source: &Source) -> Vec<String> {
        standards::merged(language, &self.stated_flags(language, source))
    }

    fn plan(&self, source: &Source) -> Result<Plan<'_>, Error> {
        let (language, entry) = self.identify(source)?;
        let toolchain = self.toolchain(language)?;
        let confined = self.confines(source, language)?;
        let mut sources = self.gather(source, &entry, language)?;
        if language.family == Some(Family::Java) {
            java::name_files_after_classes(&mut sources);
        }
        let wants_sanitizers =
            self.settings.sanitize && source.trust == Trust::Confined && language.has_sanitizers();
        let mut flags = self.plain_flags(language, source);
        let has_own_sanitizer = language.is_of_c_family() && names_sanitizer(&flags);
        if wants_sanitizers {
            flags.extend_from_slice(&language.sanitize);
        } else if has_own_sanitizer && HABITS.has_elf {
            flags.push("-no-pie".to_owned());
        }
        let sanitized = wants_sanitizers || has_own_sanitizer;
        let shortcuts = self.settings.shortcuts && !sanitized;
        let runs_seldom =
            source.trust == Trust::Confined && self.expects_few_runs.load(Ordering::Relaxed);
        let links_its_own_way =
            flags.iter().any(|flag| flag.contains("pie") || flag.contains("-static"));
        let links_statically =
            shortcuts && language.is_of_c_family() && !runs_seldom && !links_its_own_way;
        let companions = match source.trust {
            Trust::Trusted => Companions::of(&entry, language).with_data(&source.data_files),
            Trust::Confined => Companions::default(),
        };

        let settings = (
            language,
            &toolchain.stamp,
            &flags,
            shortcuts,
            confined,
            &sources.entry,
            SHIM,
            compile::DOUBT_FLAG,
        );
        let limits = (source.compile_time, source.compile_memory_mib, source.max_code_bytes);
        let other_standards =
            standards::alternatives(language, &self.stated_flags(language, source));
        let mut key = Key::new("program")
            .with(&settings)
            .with(&limits)
            .with(&(other_standards, links_statically));
        for (name, bytes) in &sources.files {
            key = key.with(name).with_bytes(bytes);
        }
        Ok(Plan {
            language,
            entry,
            toolchain,
            sources,
            flags,
            confined,
            sanitized,
            shortcuts,
            links_statically,
            companions,
            key,
        })
    }

    fn compiler<'c>(&'c self, source: &'c Source, plan: &'c Plan) -> Compiler<'c> {
        Compiler { runner: self, language: plan.language, toolchain: &plan.toolchain, source }
    }

    /// From now on solutions are linked dynamically, which is quicker than it makes a few runs slower.
    pub fn expect_few_runs(&self) {
        self.expects_few_runs.store(true, Ordering::Relaxed);
    }

    /// Cargo keeps a cache of its own, so what it has built becomes part of the plan's key.
    fn compiled(&self, source: &Source, plan: &mut Plan) -> Result<CacheEntry, Error> {
        if let Some(limit) = source.max_code_bytes
            && plan.sources.own_bytes > limit
        {
            let sizes = format!("{} bytes; the limit is {limit}", plan.sources.own_bytes);
            return Err(source.rejected(format!("error: the code has {sizes}\n")));
        }

        let mut of_cargo = None;
        if let Some(package) = self.cargo_package(source)? {
            let build = of_cargo.insert(package.build(&self.compiler(source, plan), plan)?);
            plan.key = plan.key.with_bytes(&build.program);
        }

        self.cache.entry(plan.key, |folder| {
            plan.sources.write_to(folder)?;
            if plan.language.is_of_c_family() && !HABITS.has_elf {
                all_headers::supply(&plan.sources, folder).map_err(Error::at(folder))?;
            }
            if let Some(build) = of_cargo {
                build.write_to(folder).map_err(Error::at(folder))?;
            } else if let Some(message) =
                compile::compile(&self.compiler(source, plan), plan, folder)?
            {
                return Err(source.rejected(explain(message, plan)));
            }
            if folder.join(PROGRAM).is_file() {
                enlarge_stack(&folder.join(PROGRAM)).map_err(Error::at(folder))?;
            }
            Ok(())
        })
    }

    /// Compiles a program, or finds it in the cache by its content, compiler and flags.
    pub fn build(&self, source: &Source) -> Result<Executable, Error> {
        let mut plan = self.plan(source)?;
        let built = self.compiled(source, &mut plan)?;
        let Plan { language, sources, .. } = &plan;

        // A trusted script runs where it is, and finds the modules and files beside it.
        let runs_in_place = source.trust == Trust::Trusted
            && language.runs_from_source()
            && source.constants.is_empty();
        let (entry, used_files) = if runs_in_place {
            (std::path::absolute(&plan.entry)?, plan.companions.code.clone())
        } else if source.has_scripts() {
            // Such a script may keep files of its own beside it.
            let script = built.path().join(&sources.entry);
            (script.clone(), vec![script])
        } else {
            let all = built.files.iter().map(|name| built.path().join(name));
            (built.path().join(&sources.entry), all.collect())
        };
        let mut placeholders = (plan.toolchain.placeholders.clone())
            .list("flags", plan.flags.clone())
            .path("folder", built.path())
            .path("program", &built.path().join(PROGRAM))
            .path("entry", &entry);
        if language.family == Some(Family::Java) {
            let entry_stem = sources.entry.file_stem().unwrap_or_default().to_string_lossy();
            let preferred = source.entry_class.as_deref().unwrap_or(&entry_stem);
            let class = java::main_class(&built.path().join("classes"), preferred)
                .ok_or_else(|| source.rejected("no class has a `main` method"))?;
            placeholders = placeholders.text("class", class);
        }
        let files_at_hand = plan.files_at_hand(source, &built.files);
        let server = if files_at_hand.is_empty() { fork_server(&plan) } else { None };
        let is_in_build =
            |server: &Server| *server != Server::LinkedIn || built.path().join(HAS_SHIM).exists();
        let mut plain_flags = self.plain_flags(language, source);
        if let Ok(standard) = fs::read_to_string(built.path().join(standards::CHOSEN)) {
            plain_flags = standards::replaced(&plain_flags, &standard);
        }
        let is_traceable = source.trust == Trust::Confined
            && match language.family {
                Some(Family::C) => HABITS.has_elf,
                Some(Family::Python) => HABITS.can_fork,
                _ => false,
            }
            && !names_sanitizer(&plain_flags);
        let traced_server = if is_traceable { server.clone() } else { None };
        let recipe = traced_server.map(|server| Recipe {
            server,
            source: source.clone(),
            flags: plain_flags,
            units: sources.units.clone(),
        });
        Ok(Executable {
            server: server.filter(|server| plan.shortcuts && is_in_build(server)),
            recipe,
            entry: sources.entry.clone(),
            language: (*language).clone(),
            source_names: sources.files.keys().cloned().collect(),
            trust: source.trust,
            key: plan.program_key(source),
            files: Unchanged::since_now(used_files),
            data: Unchanged::since_now(plan.companions.data.clone()),
            files_at_hand,
            placeholders,
            built: built.into(),
            confined: plan.confined,
            sanitized: plan.sanitized,
            toolchain: plan.toolchain,
        })
    }
}

impl Plan<'_> {
    /// Besides the build, all that changes what the program does.
    fn program_key(&self, source: &Source) -> Key {
        let settings = (&source.entry_class, source.has_files_at_hand, &self.toolchain.environment);
        self.companions.add_to(self.key.with(&settings))
    }

    /// Sources are left out unless a driver may read them: with no file to copy, a run starts sooner.
    fn files_at_hand(&self, source: &Source, built: &[PathBuf]) -> Vec<PathBuf> {
        if !source.has_files_at_hand {
            return Vec::new();
        }
        if source.has_scripts() {
            return built.to_vec();
        }
        let is_code = |name: &PathBuf| self.sources.units.contains(name) || is_header(name);
        let names = self.sources.files.keys();
        names.filter(|name| source.overlay.is_some() || !is_code(name)).cloned().collect()
    }
}

/// One that has a runtime of its own, which the shim and a static link would break.
fn names_sanitizer(flags: &[String]) -> bool {
    let lists = flags.iter().filter_map(|flag| flag.strip_prefix("-fsanitize="));
    lists.flat_map(|list| list.split(',')).any(|name| ["address", "leak", "thread"].contains(&name))
}

fn explain(message: String, plan: &Plan) -> String {
    let withheld = plan.sources.withheld.iter().find(|(name, _)| message.contains(name.as_str()));
    let note = withheld.map(|(name, place)| {
        format!(
            "note: `{name}` was withheld: a submission may include only headers in its own folder\n\
             note: `libraries = [{:?}]` under [languages.{}] in whorl.toml allows it, and so does --no-sandbox\n",
            place.parent().unwrap_or(place),
            plan.language.id
        )
    });
    let lacks_testlib = message.contains("testlib.h: No such file")
        || message.contains("'testlib.h' file not found");
    let note = note.or(lacks_testlib.then(|| {
        "note: put testlib.h beside it, or name its folder as `libraries` under [languages.cpp] in the configuration\n".to_owned()
    }));
    let lacks_crate =
        ["E0432", "E0433", "E0463", "E0583"].iter().any(|code| message.contains(code));
    let note = note.or((lacks_crate && cargo::project_around(&plan.entry).is_some()).then(|| {
        "note: it is built alone; Cargo builds only a binary of the project that you run Whorl in, and none for marks\n".to_owned()
    }));
    note.unwrap_or_default() + &message
}

fn fork_server(plan: &Plan) -> Option<Server> {
    let Plan { language, sources, .. } = plan;
    if language.family.is_none() && language.run == ["{tool}", "{entry}"] && !plan.confined {
        return Server::of_tool(plan.toolchain.tool.as_ref()?);
    }

    let words: &[&str] = match language.family? {
        Family::C | Family::Python => &PROCESS_WORDS,
        Family::Rust => &RUST_PROCESS_WORDS,
        // Its server is confined just as a fresh process is.
        Family::Java => &[],
    };
    let starts_processes = sources.files.values().any(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        words.iter().any(|word| text.contains(word))
    });
    if starts_processes {
        return None;
    }

    match language.family? {
        Family::C | Family::Rust => HABITS.can_fork.then_some(Server::LinkedIn),
        Family::Python => {
            language.run.last().is_some_and(|last| last == "{entry}").then_some(Server::Python)
        }
        Family::Java => Server::of_java(language),
    }
}
