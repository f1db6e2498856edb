//! Plants passwords where a project has a stand-in for one, so that its authors choose the forms.

use std::sync::LazyLock;

use dowse_secrets::mask_parsed;
use dowse_syntax::Parser;
use fastrand::Rng;
use regex::Regex;

use crate::forms::{SAFE_SIGNS, password};

/// Words that are hardly ever anything but a password.
static STAND_IN: LazyLock<Regex> = LazyLock::new(|| {
    let with_digits = "hunter2|p[a@4]ssw0rd|p@ssword|s3cr3t|(?:password|pass|secret|admin)123";
    let words = "changeme|changeit|supersecret|topsecret|mysecretpassword|letmein";
    Regex::new(&format!(r"\b(?:(?i:{with_digits})|{words})\d*\b")).expect("a valid pattern")
});
/// A file of tests repeats one form many times.
const MOST_IN_A_FILE: usize = 3;

/// For each line that was given a password, whether it leaks.
pub fn replace(parser: &mut Parser, path: &str, text: &str) -> Vec<bool> {
    if !STAND_IN.is_match(text) {
        return Vec::new();
    }
    let value = password(&mut Rng::with_seed(text.len() as u64), SAFE_SIGNS);
    let text = STAND_IN.replace_all(text, regex::NoExpand(&value));
    let masked = mask_parsed(path, &text, &parser.parse(path, &text).outline.sensitive);
    let lines = text.lines().zip(masked.lines()).filter(|(line, _)| line.contains(&value));
    let leaks = |(_, masked): (&str, &str)| {
        let at = masked.find(&value);
        if let Some(at) = at {
            let shown = &masked[masked.floor_char_boundary(at.saturating_sub(80))..];
            println!("leaked\t{path}\t{:.120}", shown.trim_start());
        }
        at.is_some()
    };
    lines.take(MOST_IN_A_FILE).map(leaks).collect()
}
