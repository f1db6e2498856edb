//! Hides secret values in text that leaves the machine. The code around them and the number of
//! every line stay as they were.
//!
//! `shapes` finds the secrets that give themselves away, and `named` those that follow a name such
//! as `password`. What only a syntax tree can connect is judged by [`binding`] while a file is
//! parsed, and kept in its outline. `unnamed` finds what is passed by position. `judge` tells them
//! all a secret from an ordinary value.

pub mod binding;
mod dialect;
mod encoded;
mod judge;
mod literal;
mod masked;
mod named;
mod shapes;
mod unnamed;

use std::ops::Range;

use dowse_types::Sensitive;
pub use masked::{Masked, MaskedLines, MaskedPart};

use crate::{
    dialect::{Dialect, FileKind},
    judge::is_label,
};

/// What stands in a secret's place.
pub const MASK: &str = "[REDACTED]";

/// Hiding one value can change how its neighbour reads, so masking is repeated until it settles.
const MAX_PASSES: usize = 6;

/// Masks keys, tokens and passwords in a question, a note or other text that is no file's.
pub fn mask_secrets(text: &str) -> Masked {
    mask(text, FileKind { dialect: Dialect::Message, ..FileKind::default() }, &Sensitive::default())
}

/// Masks a piece of the file at `path`, whose name tells whether strings need quotes.
pub fn mask_file(path: &str, text: &str) -> Masked {
    mask_parsed(path, text, &Sensitive::default())
}

/// Masks the whole text of a file, with what its syntax tree showed.
pub fn mask_parsed(path: &str, text: &str, parsed: &Sensitive) -> Masked {
    mask(text, FileKind::of(path, text), parsed)
}

fn mask(text: &str, kind: FileKind, parsed: &Sensitive) -> Masked {
    let mut masked = replaced(text, find(text, kind, parsed));
    let mut has_changed = masked != text;
    for _ in 1..MAX_PASSES {
        if !has_changed {
            break;
        }
        let again = replaced(&masked, find(&masked, kind, &Sensitive::default()));
        has_changed = again != masked;
        masked = again;
    }
    Masked(masked)
}

fn find(text: &str, kind: FileKind, parsed: &Sensitive) -> Vec<Range<usize>> {
    let mut secrets = named::find(text, kind.dialect, &parsed.prose);
    secrets.extend(parsed.secrets.iter().map(|span| span.range()));
    if kind.is_translation {
        secrets.retain(|secret| text.get(secret.clone()).is_some_and(|value| !is_label(value)));
    }
    secrets.extend(shapes::find(text));
    secrets.extend(unnamed::repeats(text, &secrets));
    // These are less sure, so they are not looked for again.
    secrets.extend(unnamed::arguments(text, kind));
    encoded::drop_chance_finds(text, &mut secrets);
    secrets
}

/// Takes any ranges, since an imported index may hold any.
fn replaced(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for secret in secrets.into_iter().filter(|secret| text.get(secret.clone()).is_some()) {
        match merged.last_mut() {
            Some(last) if secret.start <= last.end => last.end = last.end.max(secret.end),
            _ => merged.push(secret),
        }
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for line in merged.into_iter().flat_map(|secret| literal::lines(text, secret)) {
        masked.extend([&text[copied..line.start], MASK]);
        copied = line.end;
    }
    masked + &text[copied..]
}

/// Whether `word` is in a list whose words have a space between them.
fn has(list: &str, word: &str) -> bool {
    // The first test is the faster, and few words pass it.
    list.contains(word)
        && list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

/// At most the first `bytes` of `text`.
fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` of `text`.
fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// The length of the start of `text` whose characters pass the test.
fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests;
