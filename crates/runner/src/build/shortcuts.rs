//! What Whorl adds to a C or C++ build: the shim, and what makes it quick to compile and to start.
//! Each part is left out where it fails.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Plan;
use super::compiler::Compiler;
use crate::runner::lock;
use crate::warm::SHIM;
use crate::{CacheEntry, Error, Key, Source};

const SHIM_OBJECT: &str = "shim.o";
/// Holds the flags for static linking that worked; absent if none did.
const LINK_FLAGS: &str = "flags";
/// A static program must lie where a plain one does, or a pointer cut to 32 bits would work in one
/// and crash in the other. So each way goes with whether the compiler's default is PIE.
const STATIC_WAYS: [(&str, bool); 3] =
    [("-static-pie", true), ("-static -fuse-ld=gold", false), ("-static", false)];
const EMPTY_PROGRAM: &str =
    "#if defined(__PIE__) != IS_PIE\n#error\n#endif\nint main(void) { return 0; }\n";
const HEADER: &str = "bits/stdc++.h";
/// Anything before the include, even a `#define`, could change what the header means.
static STARTS_WITH_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?-u)\A(?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*#\s*include\s*<bits/stdc\+\+\.h>",
    )
    .expect("the pattern is valid")
});

/// Extra compiler arguments, and the cache entries that they name.
#[derive(Default)]
pub(crate) struct Additions {
    pub arguments: Vec<String>,
    pub entries: Vec<CacheEntry>,
    pub has_shim: bool,
}

impl Additions {
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        self.entries.iter().map(|entry| entry.path().to_owned()).collect()
    }
}

impl Compiler<'_> {
    /// What to try before a plain build, the best first. The shim names the causes of crashes, and
    /// so decides verdicts: a build without shortcuts gets it too.
    pub(super) fn additions(&self, plan: &Plan) -> Result<Vec<Additions>, Error> {
        // The shared files are cached for every program, so no program's own limits apply to them.
        let unlimited = Source::new(&self.source.path, self.source.trust);
        let shared = Compiler { source: &unlimited, ..*self };
        let mut attempts = Vec::new();
        if plan.shortcuts {
            let links_its_own_way =
                plan.flags.iter().any(|flag| flag.contains("pie") || flag.contains("-static"));
            let mut quick = self.shim(!links_its_own_way)?;
            match shared.precompiled_header(&plan.sources.files[&plan.sources.entry], &plan.flags) {
                Ok(Some(header)) => {
                    quick.arguments.push(format!("-I{}", header.path().display()));
                    quick.entries.push(header);
                }
                // A disk with no room for the header may have some for the program.
                Ok(None) | Err(Error::DiskFull { .. }) => {}
                Err(other) => return Err(other),
            }
            attempts.push(quick);
        }
        attempts.push(self.shim(false)?);
        attempts.dedup_by(|later, earlier| later.arguments == earlier.arguments);
        attempts.retain(|attempt| !attempt.arguments.is_empty());
        Ok(attempts)
    }

    pub(crate) fn shim(&self, links_statically: bool) -> Result<Additions, Error> {
        let _one_at_a_time = lock(&self.runner.shared_build);
        let unlimited = Source::new(&self.source.path, self.source.trust);
        let shared = Compiler { source: &unlimited, ..*self };
        let key = self.key("shim").with(&(SHIM, STATIC_WAYS));
        let entry = self.runner.cache.entry(key, |folder| shared.build_shim(folder))?;
        let object = entry.path().join(SHIM_OBJECT);
        if !object.exists() {
            return Ok(Additions::default());
        }
        let mut arguments = vec![object.display().to_string()];
        if links_statically && let Ok(flags) = fs::read_to_string(entry.path().join(LINK_FLAGS)) {
            arguments.extend(flags.split(' ').map(str::to_owned));
        }
        Ok(Additions { arguments, entries: vec![entry], has_shim: true })
    }

    fn build_shim(&self, folder: &Path) -> Result<(), Error> {
        let write = |name, text| fs::write(folder.join(name), text).map_err(Error::at(folder));
        write("shim.c", SHIM)?;
        write("empty.c", EMPTY_PROGRAM)?;
        if !self.succeeds(&["-w", "-c", "-x", "c", "shim.c"], &[], folder)? {
            return Ok(());
        }
        for (flags, is_pie) in STATIC_WAYS {
            let default = if is_pie { "-DIS_PIE=1" } else { "-DIS_PIE=0" };
            let words: Vec<_> =
                flags.split(' ').chain([default, SHIM_OBJECT, "empty.c", "-o", "empty"]).collect();
            if self.succeeds(&words, &[], folder)? {
                fs::remove_file(folder.join("empty"))?;
                return write(LINK_FLAGS, flags);
            }
        }
        Ok(())
    }

    /// Uses a precompiled `bits/stdc++.h`. Making it takes as long as several compilations, so the
    /// first source that could use it goes without.
    fn precompiled_header(
        &self,
        source: &[u8],
        flags: &[String],
    ) -> Result<Option<CacheEntry>, Error> {
        if !STARTS_WITH_HEADER.is_match(source) {
            return Ok(None);
        }
        let _one_at_a_time = lock(&self.runner.shared_build);
        let (cache, key) = (&self.runner.cache, self.key("header").with(&flags));
        if cache.get(key).is_none() && cache.note(key.with(&"wanted")).is_none() {
            cache.set_note(key.with(&"wanted"), b"")?;
            return Ok(None);
        }
        let files = cache.entry(key, |folder| {
            fs::create_dir(folder.join("bits"))?;
            fs::write(folder.join("all.h"), format!("#include <{HEADER}>\n"))?;
            let output = format!("{HEADER}.gch");
            self.succeeds(
                &["-pthread", "-x", "c++-header", "all.h", "-o", &output],
                flags,
                folder,
            )?;
            // The compiler reads this where the precompiled file is missing or does not fit.
            fs::write(
                folder.join(HEADER),
                format!("#pragma GCC system_header\n#include_next <{HEADER}>\n"),
            )
            .map_err(Error::System)
        })?;
        Ok(Some(files))
    }

    fn key(&self, kind: &str) -> Key {
        Key::new(kind).with(&self.toolchain.stamp)
    }

    pub(crate) fn succeeds(
        &self,
        arguments: &[&str],
        flags: &[String],
        folder: &Path,
    ) -> Result<bool, Error> {
        let tool = [self.toolchain.placeholders.fill("{tool}"), "-O2".to_owned()];
        let words = tool
            .into_iter()
            .chain(flags.iter().cloned())
            .chain(arguments.iter().map(|&word| word.to_owned()));
        Ok(self.run(words.collect(), folder, &[])?.is_none())
    }
}
