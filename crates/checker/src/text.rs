//! Text files as editors save them.

use std::borrow::Cow;
use std::io::Read;

use bstr::ByteSlice;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) fn has_bom(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some()
}

/// Drops a byte order mark and turns the UTF-16 that it may announce into UTF-8. Other bytes,
/// valid or not, pass through uncopied.
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    if !has_bom(bytes) {
        return Cow::Borrowed(bytes);
    }
    let mut decoded = Vec::new();
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
        .read_to_end(&mut decoded)
        .expect("reading from memory cannot fail");
    Cow::Owned(decoded)
}

/// [`decode`], and CRLF as LF: a file saved on Windows becomes the clean one.
///
/// ```
/// assert_eq!(whorl_checker::normalise(b"\xFF\xFE3\0\r\0\n\0".to_vec()), b"3\n");
/// assert_eq!(whorl_checker::normalise(b"\r\n\0\0".to_vec()), b"\r\n\0\0");
/// ```
pub fn normalise(bytes: Vec<u8>) -> Vec<u8> {
    let decoded = decode(&bytes);
    if has_windows_lines(&decoded) {
        decoded.replace("\r\n", "\n")
    } else if let Cow::Owned(decoded) = decoded {
        decoded
    } else {
        bytes
    }
}

/// Whether [`normalise`] would leave the text as it is.
pub fn is_plain(text: &[u8]) -> bool {
    !has_bom(text) && !has_windows_lines(text)
}

/// In binary data, which has zero bytes, those two bytes are no line end.
fn has_windows_lines(bytes: &[u8]) -> bool {
    bytes.contains_str("\r\n") && !bytes.contains(&0)
}

pub(crate) fn is_space(byte: u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}

pub(crate) fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

pub(crate) fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

/// The bytes of each character; an invalid sequence counts as one.
pub(crate) fn characters(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.char_indices().map(|(start, end, _)| &text[start..end])
}

pub(crate) fn count_characters(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

pub(crate) fn character_start(text: &[u8], offset: usize) -> usize {
    (offset.saturating_sub(3)..offset)
        .find(|&start| {
            let (character, length) = bstr::decode_utf8(&text[start..]);
            character.is_some() && start + length > offset
        })
        .unwrap_or(offset)
}

pub(crate) fn line_start(text: &[u8], offset: usize) -> usize {
    memchr::memrchr(b'\n', &text[..offset]).map_or(0, |end| end + 1)
}

pub(crate) fn count_newlines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}
