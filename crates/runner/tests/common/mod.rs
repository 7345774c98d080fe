use std::io::Write;
use std::time::Duration;

use whorl_runner::{Executable, Runner, Settings, Source, Trust};

pub(crate) const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) fn build(tool: &str, name: &str, source: &str) -> Option<(Runner, Executable)> {
    if which::which(tool).is_err() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{tool} is not installed");
        let _ = writeln!(std::io::stderr(), "skipped: {tool} is not installed");
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), source).unwrap();
    let settings = Settings {
        cache_folder: Some(std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")),
        ..Settings::default()
    };
    let runner = Runner::new(settings).unwrap();
    let program = runner.build(&Source::new(folder.path().join(name), Trust::Confined)).unwrap();
    Some((runner, program))
}
