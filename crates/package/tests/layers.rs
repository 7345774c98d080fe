//! Imports go one way: from the workflows to the readers to the description.

use std::path::Path;

#[test]
fn no_reader_or_description_names_a_later_layer() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let of_workflows = ["work::", "Workbench", "Rulebook", "Runner", "Judge::"];
    for (folder, also) in
        [("read", None), ("description", Some("read::")), ("builtin", Some("read::"))]
    {
        let files = walkdir::WalkDir::new(source.join(folder)).into_iter().map(Result::unwrap);
        for file in files.filter(|file| file.path().extension().is_some_and(|own| own == "rs")) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                let named = of_workflows.into_iter().chain(also).find(|name| line.contains(name));
                assert_eq!(named, None, "{}: {line}", file.path().display());
            }
        }
    }
}
