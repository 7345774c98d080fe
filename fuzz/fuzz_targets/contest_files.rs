//! What the browser sends stays in one new folder, which opens. What an editor saved opens or is
//! refused with a message.
#![no_main]

use std::fs;

use libfuzzer_sys::fuzz_target;
use whorl_package::Problem;
use whorl_workflow::Received;

fn receive(json: &[u8]) {
    let Ok(received) = Received::parse(json) else { return };
    let top = tempfile::tempdir().unwrap();
    let out = top.path().join("out");
    let first = received.save(&out, None).unwrap();
    assert_eq!(first.folder.parent(), Some(&*out));
    Problem::open(&first.folder).unwrap();
    let second = received.save(&out, None).unwrap();
    assert!(second.is_known && second.folder == first.folder);
    for folder in [top.path(), &out] {
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    }
}

fn open_with(name: &str, content: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let solution = folder.path().join("a.c");
    fs::create_dir(folder.path().join(".cph")).unwrap();
    fs::write(&solution, "").unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    match Problem::open_for(folder.path(), Some(&solution)) {
        Ok(problem) => assert!(!problem.rules().limits.cpu.is_zero()),
        Err(error) => assert!(error.to_string().contains(name), "{error}"),
    }
}

fuzz_target!(|data: &[u8]| {
    receive(data);
    open_with(".cph/.a.c_0.prob", data);
    open_with("a.testcases", data);
});
