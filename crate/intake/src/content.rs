//! What a file's content says about whether to index it.

use std::fmt::Display;

use dowse_languages::Language;
use dowse_types::{FileEntry, SkipCause, Skipped};

use crate::{
    encoding::{NOT_TEXT, is_binary, text_of},
    names::{FileName, SkipReason},
    notebook,
};

/// A line this long was not written by a person.
const LONG_LINE_BYTES: usize = 1000;
/// How many lines from the top a generator's mark may stand.
const HEADER_LINES: usize = 15;
const COMMENT_OPENERS: &[&str] = &["//", "/*", "*", "#", "--", ";", "<!--", "(*", "{-", "%"];

/// The text of a listed file, with `\n` line ends, or why it is not indexed after all.
pub fn decode(entry: &FileEntry, bytes: &[u8]) -> Result<String, Skipped> {
    let name = FileName::of(&entry.path);
    let skip = |reason: SkipReason| Err(reason.on_file(&entry.path));
    if let Some(reason) = name.size_skip_reason(bytes.len() as u64, entry.forced) {
        return skip(reason);
    }
    if name.ending() == "ipynb" {
        match notebook::script_of(text_of(bytes)) {
            Ok(script) => return Ok(script),
            Err(_) if entry.forced => {}
            Err(fault) => return skip(SkipReason::unreadable(format!("not a notebook: {fault}"))),
        }
    }
    if entry.forced {
        return Ok(text_of(bytes));
    }
    if is_binary(bytes) {
        return skip(SkipReason::new(SkipCause::Binary, NOT_TEXT));
    }
    let text = text_of(bytes);
    match secret(&name, &text)
        .or_else(|| minified(&name, &text))
        .or_else(|| generated(&name, &text))
    {
        Some(reason) => skip(reason),
        None => Ok(text),
    }
}

/// The account of a listed file that the host could not read.
pub fn unreadable(path: &str, cause: impl Display) -> Skipped {
    SkipReason::unreadable(cause).on_file(path)
}

/// Why a file counts as a secret one, if it does, whichever rule has left it out.
pub fn secret_in(path: &str, bytes: &[u8]) -> Option<String> {
    let name = FileName::of(path);
    let by_name = name.skip_reason().filter(|_| name.is_secret());
    by_name.or_else(|| secret(&name, &text_of(bytes))).map(|reason| reason.on_file(path).reason)
}

/// A file that is a key. Code that merely has a key in it is indexed, and masked when handed out.
fn secret(name: &FileName, text: &str) -> Option<SkipReason> {
    let what = if is_private_key(name, text) {
        "a private key"
    } else if matches!(name.whole(), ".npmrc" | ".yarnrc.yml") && text.lines().any(sets_a_token) {
        "a registry token"
    } else {
        return None;
    };
    Some(SkipReason::new(SkipCause::Secret, format!("secret file: it holds {what}")))
}

fn is_private_key(name: &FileName, text: &str) -> bool {
    if !text.contains("PRIVATE KEY") {
        return text.starts_with("PuTTY-User-Key-File-")
            || text.starts_with("AGE-SECRET-KEY-1")
            || text.contains("\nAGE-SECRET-KEY-1");
    }
    let opens_key = |line: &str| line.starts_with("-----BEGIN ") && line.contains("PRIVATE KEY");
    let is_armoured = text.trim_start().starts_with("-----BEGIN ")
        || matches!(name.ending(), "" | "pem" | "crt" | "cer" | "asc" | "priv");
    let is_service_account = name.ending() == "json" && text.contains("\"private_key\"");
    is_service_account || (is_armoured && text.lines().map(str::trim_start).any(opens_key))
}

fn sets_a_token(line: &str) -> bool {
    let Some((key, value)) = line.split_once('=').or_else(|| line.split_once(": ")) else {
        return false;
    };
    let key = key.trim().to_ascii_lowercase();
    ["authtoken", "_auth", "_password"].iter().any(|end| key.ends_with(end))
        && !value.contains("${")
}

/// Nearly all of it is long lines, dense with statements. One long string or array is not that.
fn minified(name: &FileName, text: &str) -> Option<SkipReason> {
    if !matches!(name.ending(), "js" | "mjs" | "cjs" | "css" | "json") {
        return None;
    }
    let long_lines = || text.lines().filter(|line| line.len() > LONG_LINE_BYTES);
    let bytes: usize = long_lines().map(str::len).sum();
    let marks = long_lines().flat_map(str::bytes).filter(|byte| b";=:".contains(byte)).count();
    let longest = long_lines().map(str::len).max()?;
    (bytes * 10 > text.len() * 8 && marks * 200 > bytes).then(|| {
        SkipReason::new(SkipCause::Minified, format!("minified: it has a line of {longest} bytes"))
    })
}

/// A comment at the top says that a tool wrote the file and will write it again.
fn generated(name: &FileName, text: &str) -> Option<SkipReason> {
    let is_markdown = Language::by_ending(name.ending()).is_some_and(|it| it.name == "markdown");
    let openers = if is_markdown { &["<!--"] } else { COMMENT_OPENERS };
    let mut generated_at = None;
    for (number, line) in (1usize..).zip(text.lines().take(HEADER_LINES)) {
        let line = line.trim_start();
        if line.len() > LONG_LINE_BYTES || !openers.iter().any(|o| line.starts_with(o)) {
            continue;
        }
        let comment = line.trim_start_matches(|c: char| "/*#-;<!({% \t".contains(c)).to_lowercase();
        // Quotation marks show a comment that speaks about such marks.
        if comment.contains("\"code generated") || comment.contains("`code generated") {
            continue;
        }
        if comment.contains("generated") {
            generated_at = Some(number);
        }
        let is_marked = comment.starts_with("@generated")
            || comment.starts_with("auto-generated>")
            || comment.starts_with("auto-generated />")
            || comment.contains("automatically @generated");
        let forbids_edits = ["do not edit", "don't edit", "do not modify", "not need to edit"]
            .iter()
            .any(|warning| comment.contains(warning));
        if let Some(at) = generated_at
            && (is_marked || (forbids_edits && number <= at + 1))
        {
            return Some(SkipReason::new(
                SkipCause::Generated,
                format!("generated: line {at} says so"),
            ));
        }
    }
    None
}
