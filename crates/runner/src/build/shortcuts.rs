//! What makes C and C++ quick to compile and to start. Each part is left out where it fails.

use std::fs;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::compiler::Compiler;
use crate::runner::lock;
use crate::warm::SHIM;
use crate::{CacheEntry, Error, Key};

const SHIM_OBJECT: &str = "shim.o";
/// Holds the link flags that worked; absent if none did.
const LINK_FLAGS: &str = "flags";
const HEADER: &str = "bits/stdc++.h";
/// Anything before the include, even a `#define`, could change what the header means.
static STARTS_WITH_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?-u)\A(?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*#\s*include\s*<bits/stdc\+\+\.h>",
    )
    .expect("the pattern is valid")
});

/// Extra compiler arguments, and the cached files that they name.
pub(super) struct Shortcut {
    pub arguments: Vec<String>,
    pub files: CacheEntry,
}

impl Compiler<'_> {
    /// Links statically, with the shim that holds the fork server.
    pub(super) fn static_shim(&self) -> Result<Option<Shortcut>, Error> {
        let _one_at_a_time = lock(&self.runner.shared_build);
        let files = self.runner.cache.entry(self.key("shim").with(&SHIM), |folder| {
            fs::write(folder.join("shim.c"), SHIM)?;
            fs::write(folder.join("empty.c"), "int main(void) { return 0; }\n")?;
            if !self.succeeds(&["-w", "-c", "-x", "c", "shim.c"], &[], folder)? {
                return Ok(());
            }
            // gold links a static C++ program in half the time.
            for flags in ["-static -fuse-ld=gold", "-static"] {
                let words: Vec<_> =
                    flags.split(' ').chain([SHIM_OBJECT, "empty.c", "-o", "empty"]).collect();
                if self.succeeds(&words, &[], folder)? {
                    fs::remove_file(folder.join("empty"))?;
                    return fs::write(folder.join(LINK_FLAGS), flags).map_err(Error::System);
                }
            }
            Ok(())
        })?;
        let Ok(flags) = fs::read_to_string(files.path().join(LINK_FLAGS)) else { return Ok(None) };
        let object = files.path().join(SHIM_OBJECT).display().to_string();
        Ok(Some(Shortcut {
            arguments: flags.split(' ').map(str::to_owned).chain([object]).collect(),
            files,
        }))
    }

    /// Uses a precompiled `bits/stdc++.h`. Making it takes as long as several compilations, so the
    /// first source that could use it goes without.
    pub(super) fn precompiled_header(
        &self,
        source: &[u8],
        flags: &[String],
    ) -> Result<Option<Shortcut>, Error> {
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
        Ok(Some(Shortcut { arguments: vec![format!("-I{}", files.path().display())], files }))
    }

    fn key(&self, kind: &str) -> Key {
        Key::new(kind).with(&self.toolchain.stamp)
    }

    fn succeeds(
        &self,
        arguments: &[&str],
        flags: &[String],
        folder: &std::path::Path,
    ) -> Result<bool, Error> {
        let tool = [self.toolchain.placeholders.fill("{tool}"), "-O2".to_owned()];
        let words = tool
            .into_iter()
            .chain(flags.iter().cloned())
            .chain(arguments.iter().map(|&word| word.to_owned()));
        Ok(self.run(words.collect(), folder, &[])?.is_none())
    }
}
