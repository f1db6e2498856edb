//! Hides secret values in text that leaves the machine. The code around them and the number of
//! every line stay as they were.

mod assigned;
mod extent;
mod masked;
mod shapes;

use std::ops::Range;

pub use masked::{Masked, MaskedLines, MaskedPart};

/// What stands in a secret's place.
pub const MASK: &str = "[REDACTED]";

/// Masks keys, tokens and passwords in code or prose.
pub fn mask_secrets(text: &str) -> Masked {
    mask(text, Dialect::Code)
}

/// Masks text from the file at `path`, whose name tells whether strings need quotes.
pub fn mask_file(path: &str, text: &str) -> Masked {
    mask(text, Dialect::of(path))
}

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// A word without quotes is a name: `password = given`.
    Code,
    /// A word without quotes is a value: `password: hunter2`.
    Settings,
}

impl Dialect {
    fn of(path: &str) -> Self {
        const MARKS: &[&str] = &[
            "yml",
            "yaml",
            "ini",
            "cfg",
            "cnf",
            "conf",
            "config",
            "properties",
            "env",
            "envrc",
            "toml",
            "txt",
            "sh",
            "bash",
            "zsh",
            "bat",
            "cmd",
            "service",
            "dockerfile",
            "makefile",
        ];
        const TEMPLATES: &[&str] = &["example", "sample", "template", "dist", "local", "j2", "in"];
        let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
        let ending = name.rsplit('.').find(|piece| !TEMPLATES.contains(piece));
        if ending.is_some_and(|ending| MARKS.contains(&ending)) {
            Self::Settings
        } else {
            Self::Code
        }
    }
}

fn mask(text: &str, dialect: Dialect) -> Masked {
    let mut secrets: Vec<Range<usize>> = shapes::find(text);
    secrets.extend(assigned::find(text, dialect));
    secrets.sort_by_key(|secret| secret.start);
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        if secret.start >= copied {
            masked.push_str(&text[copied..secret.start]);
            masked.push_str(MASK);
        }
        copied = copied.max(secret.end);
    }
    masked.push_str(&text[copied..]);
    Masked(masked)
}

/// Whether `value` only stands for a secret that is kept elsewhere.
fn is_placeholder(value: &str) -> bool {
    let wrapped = |open, close| value.starts_with(open) && value.ends_with(close);
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.chars().all(|c| c.is_ascii_alphabetic() || c == '_') || name.len() == 1
    });
    is_variable
        || ["${", "$(", "{{", "#{", "%(", MASK].iter().any(|open| value.starts_with(open))
        || [('{', '}'), ('<', '>'), ('%', '%')].iter().any(|&(open, close)| wrapped(open, close))
        || matches!(value, "%s" | "%v")
        || !value.chars().any(char::is_alphanumeric)
}

fn fixed_regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("the crate's own patterns are valid")
}

#[cfg(test)]
mod tests;
