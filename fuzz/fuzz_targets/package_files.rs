//! Any configuration file opens or is refused with a message, and opening writes nothing.
#![no_main]

use std::fs;

use libfuzzer_sys::fuzz_target;
use whorl_package::Problem;
use whorl_runner::{Runner, Settings};
use whorl_workflow::Workbench;

const FILES: [&str; 12] = [
    "whorl.toml",
    "problem.xml",
    "problem.yaml",
    "data/secret/testdata.yaml",
    "data/secret/test_group.yaml",
    "submissions/submissions.yaml",
    "domjudge-problem.ini",
    "generators/generators.yaml",
    "config.yaml",
    "config.yml",
    "info.toml",
    "hash.json",
];

fuzz_target!(|data: &[u8]| {
    let Some((&choice, content)) = data.split_first() else { return };
    let name = FILES[usize::from(choice) % FILES.len()];
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &[u8]| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    };
    let is_polygon = name.ends_with(".xml");
    let is_icpc = FILES[..8].contains(&name) && !is_polygon;
    if is_icpc {
        write(
            "problem.yaml",
            b"problem_format_version: 2025-09\ntype: scoring\nconstants: {k: 7}\n",
        );
        for file in ["data/secret/1.in", "data/secret/1.ans", "submissions/accepted/a.py"] {
            write(file, b"1\n");
        }
    }
    if name.starts_with("config") {
        ["1.in", "1.out"].into_iter().for_each(|file| write(file, b"1\n"));
    } else if ["info.toml", "hash.json"].contains(&name) {
        write("info.toml", b"timelimit = 1.0\n");
        write("sol/correct.cpp", b"");
    }
    write(name, content);
    let entries = || fs::read_dir(folder.path()).unwrap().count();
    let before = entries();
    match Problem::open(folder.path()) {
        Err(error) => assert!(!error.to_string().is_empty()),
        // Such a suite may run the package's generators.
        Ok(problem) if !is_icpc || name.starts_with("generators") => {
            assert!(!problem.rules().limits.cpu.is_zero())
        }
        Ok(problem) => {
            let runner = Runner::new(Settings::default()).unwrap();
            let bench = Workbench::new(&problem, &runner, 1);
            if let Ok(suite) = bench.suite() {
                assert_eq!(suite.tests.len(), 1);
                assert!(!suite.best_score().is_some_and(f64::is_nan));
                // A new input is treated as the only test is, but is in no subtask.
                let mut model = bench.rulebook().model(None).unwrap();
                model.options.groups.clone_from(&suite.tests[0].options.groups);
                assert_eq!(format!("{:?}", model.options), format!("{:?}", suite.tests[0].options));
            }
        }
    }
    assert_eq!(entries(), before);
});
