//! A scratch folder to run `whorl` in.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// Ends the test if a tool is missing: as skipped, or in CI as failed.
macro_rules! needs {
    ($($tool:expr),+) => {
        if !$crate::desk::has_tools(&[$($tool),+]) {
            return;
        }
    };
}
pub(crate) use needs;

pub(crate) fn has_tools(tools: &[&str]) -> bool {
    tools.iter().all(|tool| which::which(tool).is_ok() || skip(&format!("{tool} is not installed")))
}

pub(crate) fn skip(reason: &str) -> bool {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{reason}");
    // Past the test runner's capture, which would hide it.
    let _ =
        writeln!(std::io::stderr(), "skipped {}: {reason}", std::thread::current().name().unwrap());
    false
}

/// With Python's own folder first: a version manager's shim takes longer to start than most tests.
static SEARCH_PATH: LazyLock<OsString> = LazyLock::new(|| {
    let mut folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    if let Ok(python) =
        Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output()
        && python.status.success()
    {
        folders.insert(
            0,
            Path::new(String::from_utf8(python.stdout).unwrap().trim()).with_file_name(""),
        );
    }
    std::env::join_paths(folders).unwrap()
});

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

/// Reads two numbers and prints their sum.
pub(crate) const ADD: &str = r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b);"#;

/// For a checker's globals: the first number in a file, or -1.
pub(crate) const NUMBER_IN: &str = "long number_in(char *name) { long n = -1; fscanf(fopen(name, \"r\"), \"%ld\", &n); return n; }";

/// The start of a `problem.yaml` in the 2025-09 format.
pub(crate) const MODERN: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 0.3\n";

pub(crate) struct Desk(TempDir);

pub(crate) struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With one test: `1 2` gives `3`.
    pub(crate) fn with_sum() -> Self {
        let desk = Self::new();
        desk.write("1.in", "1 2\n").write("1.ans", "3\n");
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// A C program with this as the body of `main`.
    pub(crate) fn c(&self, name: &str, body: &str) -> &Self {
        self.c_with(name, "", body)
    }

    pub(crate) fn c_with(&self, name: &str, globals: &str, body: &str) -> &Self {
        let headers =
            "assert fcntl pthread signal stdio stdlib string sys/stat time unistd".split(' ');
        let includes: String = headers.map(|header| format!("#include <{header}.h>\n")).collect();
        self.write(name, format!("#define _GNU_SOURCE\n{includes}{globals}\nint main(int argc, char **argv) {{ {body} return 0; }}\n"))
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file below a folder, with its content.
    pub(crate) fn snapshot(&self, folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let files =
            walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        files
            .filter(|file| file.file_type().is_file())
            .map(|file| (file.path().to_owned(), fs::read(file.path()).unwrap()))
            .collect()
    }

    pub(crate) fn copy_in(&self, folder: &Path, name: &str) -> &Self {
        for (path, content) in self.snapshot(folder.to_str().unwrap()) {
            self.write(
                &format!("{name}/{}", path.strip_prefix(folder).unwrap().display()),
                content,
            );
        }
        self
    }

    pub(crate) fn zip(&self, name: &str, files: &[(&str, &str)]) {
        let mut zip = zip::ZipWriter::new(fs::File::create(self.path(name)).unwrap());
        for (name, content) in files {
            let options = zip::write::SimpleFileOptions::default();
            match content.strip_prefix("-> ") {
                Some(target) => zip.add_symlink(name, target, options).unwrap(),
                None => {
                    zip.start_file(name, options).unwrap();
                    zip.write_all(content.as_bytes()).unwrap();
                }
            }
        }
        zip.finish().unwrap();
    }

    /// The rows of a CSV file in these columns, each as one line with `|` between the cells.
    pub(crate) fn cells(&self, name: &str, headings: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let all = reader.headers().unwrap().clone();
        let place = |heading| all.iter().position(|own| own == heading).expect(heading);
        let places = Vec::from_iter(headings.split('|').map(place));
        let line =
            |row: csv::StringRecord| Vec::from_iter(places.iter().map(|&at| &row[at])).join("|");
        reader.into_records().map(|row| line(row.unwrap())).collect()
    }

    pub(crate) fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .env_remove("COLUMNS")
            .env_remove("CLICOLOR_FORCE");
        command
            .env("WHORL_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("XDG_DATA_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("data"))
            .env("WHORL_CONFIG", self.path(".config.toml"))
            .env("PATH", &*SEARCH_PATH);
        command
    }

    /// `line` is split as a shell would split it.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_whorl"));
        command.args(shlex::split(line).unwrap());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// As [`Self::run`], with `input` on a pipe.
    pub(crate) fn pipe(&self, input: &str, line: &str) -> Ran {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(input.as_bytes()).unwrap();
        drop(writer);
        self.command(line).stdin(reader).output().unwrap().into()
    }

    /// The names of the tests that one submission is run on.
    #[track_caller]
    pub(crate) fn tests_run(&self, line: &str) -> String {
        let report = self.run(&format!("judge --json --all {line}")).json();
        column(&report["submissions"][0]["tests"], "name").join(" ")
    }

    /// The verdict and the reason of one submission.
    #[track_caller]
    pub(crate) fn verdict(&self, line: &str) -> (String, String) {
        let submission = &self.run(&format!("judge --json {line}")).json()["submissions"][0];
        (text(&submission["verdict"]), text(&submission["reason"]))
    }

    /// The verdict and the score of one submission, such as `WA 30/100`.
    #[track_caller]
    pub(crate) fn score(&self, line: &str) -> String {
        let submission = &self.run(&format!("judge --json {line}")).json()["submissions"][0];
        let number = |field: &str| {
            submission[field].as_f64().map_or("-".to_owned(), |number| number.to_string())
        };
        format!("{} {}/{}", text(&submission["verdict"]), number("score"), number("max_score"))
    }

    /// A test of an ICPC package, such as `secret/1`.
    pub(crate) fn icpc_test(&self, name: &str, input: &str, answer: &str) -> &Self {
        self.write(&format!("data/{name}.in"), input).write(&format!("data/{name}.ans"), answer)
    }

    /// As [`Self::run`], with a cache that no other test uses.
    pub(crate) fn run_with_own_cache(&self, line: &str) -> Ran {
        self.command(line).env("WHORL_CACHE", self.path(".cache")).output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn expect(&self, line: &str, verdict: &str, reason: &str) {
        let got = self.verdict(line);
        assert!(
            got.0 == verdict && got.1.contains(reason),
            "{line}: wanted {verdict} with {reason:?}, got {got:?}"
        );
    }
}

pub(crate) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// One field of each element of an array.
pub(crate) fn column(array: &Value, field: &str) -> Vec<String> {
    array.as_array().unwrap().iter().map(|element| text(&element[field])).collect()
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked at crates"), "{err}");
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("not JSON:\n{}\n{}", self.out, self.err))
    }

    /// Asserts the exit status, and that each part is on one of the streams.
    #[track_caller]
    pub(crate) fn says(&self, code: i32, parts: &[&str]) -> &Self {
        let all = format!("{}{}", self.out, self.err);
        assert_eq!(self.code, code, "{all}");
        for part in parts {
            assert!(all.contains(part), "{part:?} is missing from:\n{all}");
        }
        self
    }

    #[track_caller]
    pub(crate) fn lacks(&self, part: &str) -> &Self {
        assert!(
            !self.out.contains(part) && !self.err.contains(part),
            "{part:?} is in:\n{}{}",
            self.out,
            self.err
        );
        self
    }
}
