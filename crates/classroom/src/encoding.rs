//! Sources that an editor has saved in a code page, such as GBK or Windows-1252.

use std::cell::OnceCell;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::bytes::Regex;
use whorl_package::Error;
use whorl_runner::Languages;
use whorl_workflow::Workbench;

use crate::kinds::byte_pattern;

/// PEP 263. Python decodes such a file by itself.
static CODING_LINE: LazyLock<Regex> =
    LazyLock::new(|| byte_pattern(r"(?-u)\A(?:[^\n]*\n)?[ \t\f]*#[^\n]*?coding[:=]"));

pub(crate) fn called(label: &str) -> Result<&'static Encoding, Error> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        let known = "such as gbk, big5, shift_jis, euc-kr, cp866 or windows-1252";
        Error::at("--encoding".as_ref())(format!("`{label}` is no encoding, {known}"))
    })
}

/// Whether a source is in an encoding that neither it nor a byte order mark states.
pub(crate) fn is_unstated(path: &Path, text: &[u8]) -> bool {
    let is_python = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"));
    str::from_utf8(text).is_err()
        && Encoding::for_bom(text).is_none()
        && !(is_python && CODING_LINE.is_match(text))
}

pub(crate) struct Recoder<'a> {
    pub encoding: Option<&'static Encoding>,
    look_at_answers: Box<dyn Fn() -> bool + 'a>,
    answers_are_utf8: OnceCell<bool>,
}

impl<'a> Recoder<'a> {
    pub(crate) fn new(encoding: Option<&'static Encoding>, bench: &'a Workbench) -> Self {
        let look_at_answers = Box::new(|| answers_are_utf8(bench));
        Self { encoding, look_at_answers, answers_are_utf8: OnceCell::new() }
    }

    /// Rewrites a copy. Returns whether it stays in an encoding that nobody has named.
    pub(crate) fn recode(&self, copy: &Path, languages: &Languages) -> Result<bool, Error> {
        let bytes = fs::read(copy).map_err(Error::at(copy))?;
        if !is_unstated(copy, &bytes) {
            return Ok(false);
        }
        let Some(encoding) = self.encoding else { return Ok(true) };

        // C prints the bytes of its source, which suits tests that were saved in the same way.
        let language = languages.of_file(copy);
        let prints_bytes = language.map_or(true, |language| language.is_of_c_family());
        if !prints_bytes || *self.answers_are_utf8.get_or_init(&self.look_at_answers) {
            let text = encoding.decode_without_bom_handling(&bytes).0;
            fs::write(copy, text.as_bytes()).map_err(Error::at(copy))?;
        }
        Ok(false)
    }
}

fn answers_are_utf8(bench: &Workbench) -> bool {
    let tests = bench.own_tests().unwrap_or_default();
    let mut answers = tests.iter().filter_map(|test| test.answer.as_ref()?.load().ok());
    answers.all(|answer| str::from_utf8(&answer).is_ok())
}
