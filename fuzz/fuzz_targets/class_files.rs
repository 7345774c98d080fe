//! Any roster, and a class with any names, is taken in or refused with a message.
#![no_main]

use std::fs;
use std::io::Write;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use whorl_classroom::{Class, Intake};
use whorl_package::Problem;
use whorl_runner::{Runner, Settings};
use whorl_workflow::Workbench;

static RUNNER: LazyLock<Runner> = LazyLock::new(|| Runner::new(Settings::default()).unwrap());

fuzz_target!(|data: &[u8]| {
    let Some((&choice, data)) = data.split_first() else { return };
    let mut parts = data.splitn(2, |&byte| byte == 0);
    let (names, roster) = (parts.next().unwrap_or_default(), parts.next());
    let folder = tempfile::tempdir().unwrap();
    let paths = [folder.path().join("class.zip")];
    let mut zip = zip::ZipWriter::new(fs::File::create(&paths[0]).unwrap());
    for line in String::from_utf8_lossy(names).lines().take(20) {
        let (name, text) = line.split_once('\t').unwrap_or((line, "input()"));
        if zip.start_file(name, zip::write::SimpleFileOptions::default()).is_ok() {
            zip.write_all(text.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
    let intake = Intake {
        encoding: (choice & 2 != 0).then(|| "gbk".to_owned()),
        roster: roster.map(|bytes| {
            let path = folder.path().join("roster.csv");
            fs::write(&path, bytes).unwrap();
            path
        }),
        ..Intake::default()
    };
    let problems = ["coil", "snake"].map(|name| Problem::open(name.as_ref()).unwrap());
    let benches = problems.each_ref().map(|problem| Workbench::new(problem, &RUNNER, 1));
    let count = 1 + usize::from(choice & 1);
    match Class::find(&paths, &benches[..count], &intake) {
        Ok(class) => assert!(class.students.iter().all(|student| student.work.len() == count)),
        // No name may stop a class.
        Err(error) => assert!(error.to_string().contains("roster.csv"), "{error}"),
    }
});
