//! Giving each of the compiler's coverage calls in a program's own code a function of its own.
//!
//! The assembly says which line a call is on, so no debugging information has to be read, and only
//! names change, so no architecture has to be known.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// Beyond this many of a kind, code counts as the library's.
const MAX_SITES: usize = 4000;
static FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*\.file\s+(\d+)\s+(?:"(?:[^"\\]|\\.)*"\s+)?"((?:[^"\\]|\\.)*)""#)
        .expect("the pattern is valid")
});
static CALLEE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^\s+(?:callq?|bl|jmp|b)\s+(__sanitizer_cov_trace_(?:const_)?(\w+)|memcmp|strcmp)\b",
    )
    .expect("the pattern is valid")
});

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Entry,
    OwnFile,
    Library,
}

/// The places in all units of a program.
#[derive(Default)]
pub(super) struct Sites {
    blocks: usize,
    /// The runtime's macro for each, and the type that is compared.
    comparisons: Vec<(&'static str, &'static str)>,
    /// A block, and a line of the entry file that it has code from.
    lines: BTreeSet<(usize, u32)>,
}

impl Sites {
    pub(super) fn rewrite(&mut self, assembly: &str, entry: &Path) -> String {
        let entry = as_assembler_writes(entry);
        let mut origins = HashMap::new();
        let mut origin = Origin::Library;
        let mut block = None;

        // A `.loc` comes before the call that starts its block.
        let mut new_line = None;
        let mut rewritten = String::with_capacity(assembly.len());
        for text in assembly.lines() {
            let mut words = text.split_whitespace();
            let first = words.next().unwrap_or(".");
            let is_instruction = !first.starts_with(['.', '#', '/']) && !first.ends_with(':');
            let mut kept = Some(text.to_owned());
            if first == ".loc" {
                origin = words
                    .next()
                    .and_then(|file| origins.get(file))
                    .map_or(Origin::Library, |known| *known);
                let line = words.next().and_then(|line| line.parse().ok());
                new_line = if origin == Origin::Entry { line } else { None };
            } else if first == ".cfi_startproc" {
                block = None;
            } else if let Some(file) = FILE.captures(text) {
                origins.insert(file[1].to_owned(), origin_of(&file[2], &entry));
            } else if let Some(callee) = CALLEE.captures(text) {
                let kind = callee.get(2).map_or(&callee[1], |kind| kind.as_str());
                let is_own = origin != Origin::Library;
                if kind == "pc" {
                    block = (is_own && self.blocks < MAX_SITES).then_some(self.blocks);
                    self.blocks += usize::from(block.is_some());
                }
                let name = match (kind, block) {
                    ("pc", Some(block)) => Some(format!("__whorl_block_{block}")),
                    ("pc", None) => Some(callee[1].to_owned()),
                    ("memcmp" | "strcmp", _) => Some(format!("__whorl_{kind}")),
                    _ if is_own => self.comparison(kind),
                    _ => None,
                };
                // A tail call cannot be left out, but an unoptimised build has none.
                kept = name.map(|name| text.replacen(&callee[1], &name, 1));
            }

            if is_instruction {
                self.lines.extend(block.zip(new_line.take()));
            }
            rewritten.extend(kept.map(|text| text + "\n"));
        }
        rewritten
    }

    fn comparison(&mut self, kind: &str) -> Option<String> {
        let stub = match kind {
            _ if self.comparisons.len() == MAX_SITES => return None,
            "cmp1" => ("INTEGERS", "int8_t"),
            "cmp2" => ("INTEGERS", "int16_t"),
            "cmp4" => ("INTEGERS", "int32_t"),
            "cmp8" => ("INTEGERS", "int64_t"),
            "cmpf" => ("REALS", "float"),
            "cmpd" => ("REALS", "double"),
            _ => return None,
        };
        self.comparisons.push(stub);
        Some(format!("__whorl_comparison_{}", self.comparisons.len() - 1))
    }

    /// What `runtime.c` includes.
    pub(super) fn header(&self) -> String {
        let blocks = self.blocks;
        let comparisons = self.comparisons.len();
        let mut header =
            format!("#define BLOCKS {blocks}\n#define COMPARISONS {comparisons}\n#define LINES");
        for (block, line) in &self.lines {
            let _ = write!(header, " {block}, {line},");
        }

        header += "\n#define SITES";
        for block in 0..blocks {
            let _ = write!(header, " BLOCK({block})");
        }

        for (site, (stub, compared)) in self.comparisons.iter().enumerate() {
            let _ = write!(header, " {stub}({site}, {compared})");
        }
        header + "\n"
    }
}

/// A program's own files are compiled by relative paths.
fn origin_of(file: &str, entry: &str) -> Origin {
    match file.trim_start_matches("./") {
        name if name == entry => Origin::Entry,
        name if name.starts_with('/') => Origin::Library,
        _ => Origin::OwnFile,
    }
}

fn as_assembler_writes(path: &Path) -> String {
    let escaped = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    path.as_os_str().as_encoded_bytes().iter().map(escaped).collect()
}
