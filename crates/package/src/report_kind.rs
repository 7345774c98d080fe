//! Knowing Whorl's own reports, which often lie among a problem's files, by how they start.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const EXAMINED_BYTES: u64 = 1024;
const POLICY: &str = "content=\"default-src 'none'; style-src 'unsafe-inline'";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportKind {
    /// From `--csv`.
    Table,
    /// From `--html`.
    TeacherPage,
    /// From `--feedback`.
    StudentPage,
}

impl ReportKind {
    pub fn of(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        let mut start = Vec::new();
        File::open(path).ok()?.take(EXAMINED_BYTES).read_to_end(&mut start).ok()?;
        let start = String::from_utf8_lossy(&start);

        // A spreadsheet may have saved the table again, in its own way.
        let headings = start.replace(['\u{feff}', '"'], "").replace(';', ",");
        if headings.starts_with("submission,verdict,passed,") {
            return Some(Self::Table);
        }
        let after_policy = start.split_once(POLICY)?.1;
        if after_policy.starts_with("\">\n<title>Results of ") {
            return Some(Self::StudentPage);
        }
        after_policy.starts_with("; script-src 'unsafe-inline'").then_some(Self::TeacherPage)
    }
}
