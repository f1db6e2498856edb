//! Secrets that their own shape gives away.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::is_placeholder;
use crate::fixed_regex;

/// How the keys of well-known services start, before at least 16 more characters.
const KEY_PREFIXES: &str = "sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|\
    xox[abeprs]-|xapp-|AIza|GOCSPX-|hf_|npm_|pypi-|gsk_|xai-|pplx-|r8_|dop_v1_|shp(?:at|ca|ss)_|\
    sq0(?:atp|csp)-|lin_api_|dckr_pat_|AGE-SECRET-KEY-";

static KEY: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(&format!(
        r"(?x-u) (?:{KEY_PREFIXES}) [\w-]{{16,}}
        | (?:AKIA|ASIA) [A-Z0-9]{{16}}
        | (?:SG|ya29|hvs) \. [\w-]{{16,}} (?:\.[\w-]+)*
        | eyJ [\w-]{{8,}} \. eyJ [\w-]{{8,}} \. [\w-]*"
    ))
});

/// In each of these, the one group is the secret. A password with a slash does not start as a port.
static IN_CONTEXT: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r#"://[^\s:/@"'`]*:([^\s/"'`]+|(?-u:\d*[A-Za-z+][\w+/=-]*))@"#,
        r"(?:Bearer|Basic) ((?-u:[\w.~+/-]){12,}=*)",
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/((?-u:[\w/-]){16,})",
    ]
    .map(fixed_regex)
});

static PRIVATE_KEY: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"));
static BASE64: LazyLock<Regex> = LazyLock::new(|| fixed_regex(r"\\[nr]|[A-Za-z0-9+/]+=*"));

pub fn find(text: &str) -> Vec<Range<usize>> {
    let keys = KEY.find_iter(text).filter(|key| {
        let before = &text[..key.start()];
        let in_word = before.ends_with(|c: char| c.is_alphanumeric()) && !before.ends_with("\\n");
        // `sk-spinner-double-bounce` and `npm_config_user_agent` are names.
        let is_name = key
            .as_str()
            .split(['-', '_'])
            .all(|word| word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_lowercase()));
        !in_word && !is_name
    });
    let mut secrets: Vec<_> = keys.map(|key| key.range()).collect();

    let [in_url, in_header, in_webhook] = &*IN_CONTEXT;
    let values = |regex: &'static Regex| regex.captures_iter(text).filter_map(|found| found.get(1));
    let is_word =
        |value: &str| value.bytes().skip(1).all(|b| matches!(b, b'a'..=b'z' | b'.' | b'-'));
    secrets.extend(values(in_url).filter(|v| !is_placeholder(v.as_str())).map(|v| v.range()));
    secrets.extend(values(in_header).filter(|v| !is_word(v.as_str())).map(|v| v.range()));
    secrets.extend(values(in_webhook).map(|value| value.range()));

    let mut headers = PRIVATE_KEY.find_iter(text).peekable();
    while let Some(header) = headers.next() {
        let limit = headers.peek().map_or(text.len(), |next| next.start());
        secrets.extend(private_key_body(&text[..limit], header.end()));
    }
    secrets
}

/// The base64 after a private key's header, however it is quoted, joined or cut short.
fn private_key_body(text: &str, start: usize) -> Vec<Range<usize>> {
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
        if is_base64 && (run.len() >= FULL_RUN || (is_last_line && !gap.ends_with('['))) {
            body.push(range);
        }
    }
    body
}
