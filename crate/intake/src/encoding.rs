//! Bytes as people really save them, to text with `\n` line ends.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;

/// How much of a file's start is looked at to tell text from binary data.
const SAMPLE_BYTES: usize = 8192;

pub(crate) const NOT_TEXT: &str = "binary file, or text in an encoding that is not supported, such \
    as UTF-32 or UTF-16 without a byte order mark";

/// The text in `bytes`: UTF-8, UTF-16 with a byte order mark, or a legacy encoding.
pub fn text_of(bytes: &[u8]) -> String {
    // The detector would say the same of valid UTF-8, only far more slowly.
    with_plain_line_ends(&str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow).decode(bytes).0
    }))
}

/// Source code may have some control characters, even NULs, in its strings. Of random bytes, one in
/// eleven is one.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    let (sample, _, is_malformed) = UTF_8.decode(&bytes[..bytes.len().min(SAMPLE_BYTES)]);
    let controls = sample.bytes().filter(|&byte| is_foreign_to_text(byte)).count();
    controls * if is_malformed { 20 } else { 4 } > sample.chars().count()
}

fn is_foreign_to_text(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, 0x07..=0x0d | 0x1a | 0x1b)
}

/// Line numbers must agree with `grep -n`, so a stray `\r` starts no line, unless the file has no
/// other line ends.
pub(crate) fn with_plain_line_ends(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if !text.contains('\r') && !text.contains('\0') {
        return text.to_owned();
    }
    if !text.contains('\n') {
        return text.replace('\r', "\n").replace('\0', " ");
    }
    let lines: Vec<&str> = text.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    lines.join("\n").replace(['\r', '\0'], " ")
}
