//! Bytes as people really save them, to text with `\n` line ends.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// How much of a file's start is looked at to tell text from binary data.
const SAMPLE_BYTES: usize = 8192;
/// How much, from the first byte that is not ASCII, is looked at to guess a legacy encoding.
const GUESS_BYTES: usize = 1 << 16;

/// The text in `bytes`, whatever its encoding and line ends.
pub fn text_of(bytes: &[u8]) -> String {
    with_plain_line_ends(&match wide_text(bytes) {
        Some(text) => Cow::Owned(text),
        None => narrow_encoding(bytes).decode_with_bom_removal(bytes).0,
    })
}

pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let wide = wide_text(sample);
    let sample = wide.as_ref().map_or(sample, |text| text.as_bytes());
    let controls = sample.iter().filter(|&&byte| is_foreign_to_text(byte)).count();
    let is_utf8 = !str::from_utf8(sample).is_err_and(|error| error.error_len().is_some());
    // Source code may have the odd control character, even a NUL, in a string.
    match (sample.contains(&0), is_utf8) {
        (true, false) => true,
        (true, true) => controls * 100 > sample.len(),
        (false, false) => controls * 20 > sample.len(),
        (false, true) => controls * 4 > sample.len(),
    }
}

fn is_foreign_to_text(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, 0x07..=0x0d | 0x1a | 0x1b)
}

/// The text, if it is UTF-16 or UTF-32.
fn wide_text(bytes: &[u8]) -> Option<String> {
    let utf32 = |units: &[u8], number: fn([u8; 4]) -> u32| {
        let numbers = units.as_chunks().0.iter().map(|&unit| number(unit));
        numbers.map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let encoding = match bytes {
        [0xff, 0xfe, 0, 0, units @ ..] => return Some(utf32(units, u32::from_le_bytes)),
        [0, 0, 0xfe, 0xff, units @ ..] => return Some(utf32(units, u32::from_be_bytes)),
        [0xff, 0xfe, ..] => UTF_16LE,
        [0xfe, 0xff, ..] => UTF_16BE,
        _ => unmarked_utf16(bytes)?,
    };
    Some(encoding.decode_with_bom_removal(bytes).0.into_owned())
}

/// Without a byte order mark, UTF-16 shows by ASCII characters that are each padded with a zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (units, []) = bytes[..bytes.len().min(SAMPLE_BYTES)].as_chunks::<2>() else { return None };
    let is_ascii = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let padded_at = |zero: usize| {
        let count = units.iter().filter(|unit| unit[zero] == 0 && is_ascii(unit[1 - zero])).count();
        count * 2 > units.len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(zero, _)| padded_at(zero)).map(|pair| pair.1)
}

fn narrow_encoding(bytes: &[u8]) -> &'static Encoding {
    if bytes.starts_with(b"\xef\xbb\xbf") || is_mostly_utf8(bytes) {
        return UTF_8;
    }
    declared_encoding(bytes).unwrap_or_else(|| {
        let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + GUESS_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..end], end == bytes.len());
        detector.guess(None, Utf8Detection::Deny)
    })
}

/// One pasted Latin-1 byte must not garble every other accent in a UTF-8 file.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    if str::from_utf8(bytes).is_ok() {
        return true;
    }
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid >= 3 * invalid
}

/// What `# coding: gbk` or `<?xml encoding="Shift_JIS"?>` says in the first two lines, if true.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    let (_, rest) = head.lines().take(2).find_map(|line| line.split_once("coding"))?;
    let label = rest.strip_prefix([':', '='])?.trim_start_matches([' ', '"', '\'']);
    let label = label.split([' ', '"', '\'', ';']).next()?;
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())
        .or_else(|| Encoding::for_label_no_replacement(label.replace('-', "").as_bytes()))?;
    let fits = encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some();
    (fits && encoding.is_ascii_compatible()).then_some(encoding)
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
