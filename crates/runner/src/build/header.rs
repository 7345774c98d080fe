//! A precompiled `bits/stdc++.h`. Making it takes as long as several compilations, so it waits for
//! a sign that it will pay: an earlier run that wanted it too, or enough sources that are about to be built.

use std::collections::HashMap;
use std::fs;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Plan;
use super::compiler::Compiler;
use crate::language::Family;
use crate::runner::lock;
use crate::{CacheEntry, Error, Key, Runner, Source};

pub(super) const HEADER: &str = "bits/stdc++.h";
/// Anything before the include, even a `#define`, could change what the header means.
static STARTS_WITH_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?-u)\A(?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*#\s*include\s*<bits/stdc\+\+\.h>",
    )
    .expect("the pattern is valid")
});

impl Runner {
    /// Of sources that are about to be built, `jobs` at a time, the indices of those that would gain from
    /// [`Self::precompile_header`] on any one of them.
    pub fn sharing_a_header(&self, sources: &[Source], jobs: usize) -> Vec<usize> {
        // While one core makes the header, each of the others could compile two sources without it.
        let enough = 2 * jobs + 2;
        if sources.len() < enough {
            return Vec::new();
        }

        let mut sharers = HashMap::<Key, Vec<usize>>::new();
        for (index, source) in sources.iter().enumerate() {
            if let Ok(plan) = self.plan(source)
                && let Some(key) = plan.header_key()
                && self.cache.get(plan.key).is_none()
            {
                sharers.entry(key).or_default().push(index);
            }
        }
        let most = sharers.into_values().max_by_key(Vec::len);
        most.filter(|indices| indices.len() >= enough).unwrap_or_default()
    }

    /// Makes the header that a source starts with, so that its build and those of its like are quick.
    pub fn precompile_header(&self, source: &Source) -> Result<(), Error> {
        let plan = self.plan(source)?;
        let Some(key) = plan.header_key() else { return Ok(()) };
        let _one_at_a_time = lock(&self.header_demand);
        let compiler =
            Compiler { runner: self, language: plan.language, toolchain: &plan.toolchain, source };
        compiler.make_header(key, &plan.flags).map(drop)
    }
}

impl Plan<'_> {
    fn header_key(&self) -> Option<Key> {
        let can_use = self.shortcuts
            && self.language.family == Some(Family::C)
            && STARTS_WITH_HEADER.is_match(&self.sources.files[&self.sources.entry]);
        can_use.then(|| Key::new("header").with(&(&self.toolchain.stamp, &self.flags)))
    }
}

impl Compiler<'_> {
    pub(super) fn precompiled_header(&self, plan: &Plan) -> Result<Option<CacheEntry>, Error> {
        let (cache, Some(key)) = (&self.runner.cache, plan.header_key()) else { return Ok(None) };
        let mut demand = lock(&self.runner.header_demand);
        let wanted = key.with(&"wanted");
        let was_wanted_earlier = !demand.contains(&key) && cache.note(wanted).is_some();
        if was_wanted_earlier || cache.get(key).is_some() {
            return self.make_header(key, &plan.flags).map(Some);
        }
        demand.insert(key);
        cache.set_note(wanted, b"").map(|()| None)
    }

    fn make_header(&self, key: Key, flags: &[String]) -> Result<CacheEntry, Error> {
        self.runner.cache.entry(key, |folder| {
            fs::create_dir(folder.join("bits"))?;
            fs::write(folder.join("all.h"), format!("#include <{HEADER}>\n"))?;
            let output = format!("{HEADER}.gch");
            let arguments = ["-pthread", "-x", "c++-header", "all.h", "-o", &output];
            self.for_all_programs(|shared| shared.succeeds(&arguments, flags, folder))?;
            // The compiler reads this where the precompiled file is missing or does not fit.
            let plain = format!("#pragma GCC system_header\n#include_next <{HEADER}>\n");
            fs::write(folder.join(HEADER), plain).map_err(Error::System)
        })
    }
}
