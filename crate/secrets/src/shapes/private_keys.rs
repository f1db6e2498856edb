//! The bodies of private keys.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

static HEADER: LazyLock<Regex> = LazyLock::new(|| {
    let header = "BEGIN (?:[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1) ?-{4,5}";
    Regex::new(header).expect("a valid pattern")
});
static BASE64: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\[nr]|[A-Za-z0-9+/]+=*").expect("a valid pattern"));

pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let mut headers = HEADER.find_iter(text).peekable();
    while let Some(header) = headers.next() {
        let limit = headers.peek().map_or(text.len(), |next| next.start());
        secrets.extend(body(&text[..limit], header.end()));
    }
    secrets
}

/// The base64 after a private key's header, however it is quoted, joined or cut short.
fn body(text: &str, start: usize) -> Vec<Range<usize>> {
    /// Room for the headers of an encrypted key. Code that only mentions the header has no body.
    const MAX_GAP: usize = 160;
    const FULL_RUN: usize = 20;
    let end = text[start..].find("-----END").map_or(text.len(), |length| start + length);
    let mut body: Vec<Range<usize>> = Vec::new();
    for run in BASE64.find_iter(&text[start..end]) {
        let range = start + run.start()..start + run.end();
        let gap = &text[body.last().map_or(start, |last| last.end)..range.start];
        if gap.len() > MAX_GAP {
            break;
        }
        let only_quoting =
            !gap.replace("\\n", "").replace("\\r", "").contains(char::is_alphanumeric);
        let is_last_line = only_quoting && end < text.len() && end - range.end < FULL_RUN * 2;
        let is_base64 =
            run.as_str().contains(char::is_alphanumeric) && !run.as_str().contains('\\');
        if is_base64 && (run.len() >= FULL_RUN || (is_last_line && run.as_str() != "REDACTED")) {
            body.push(range);
        }
    }
    body
}
