//! The text as the grammar sees it. Every byte and line keeps its place.

mod c_macros;
pub(super) mod comment_runs;
mod conditions;
mod heads;
mod rust_macros;
mod tokens;

use std::borrow::Cow;

use dowse_types::Source;

use self::tokens::Tokens;
use crate::language::{Language, Macros};

const CONFLICT_MARKERS: [&[u8]; 4] = [b"<<<<<<< ", b"||||||| ", b"=======", b">>>>>>> "];

/// The source after its language's rewrites, if any applies. Only lines keep their place.
pub(super) fn rewritten(language: &Language, source: &Source) -> Option<Source> {
    let mut rewritten: Option<String> = None;
    for rewrite in &language.rewrites {
        let text = rewritten.as_deref().unwrap_or(source.text());
        let matches = rewrite.pattern.regex().captures_iter(text.as_bytes());
        let (mut new, mut from) = (String::new(), 0);
        for old in matches.filter_map(|groups| groups.get(1)) {
            new.extend([&text[from..old.start()], &rewrite.with]);
            from = old.end();
        }
        if from > 0 {
            rewritten = Some(new + &text[from..]);
        }
    }
    rewritten.map(Source::new)
}

pub(super) fn disguised<'a>(language: &Language, text: &'a str) -> Cow<'a, [u8]> {
    let mut seen = Cow::Borrowed(text.as_bytes());
    // Some grammars take a form feed for an error, or for indentation.
    for (at, _) in text.match_indices('\x0c') {
        seen.to_mut()[at] = b' ';
    }
    // Both sides of an unfinished merge are read as code.
    if text.contains("\n>>>>>>> ") {
        let is_marker = |line: &&mut [u8]| CONFLICT_MARKERS.iter().any(|m| line.starts_with(m));
        seen.to_mut().split_mut(|&byte| byte == b'\n').filter(is_marker).for_each(blank);
    }
    for disguise in &language.disguises {
        let matches = disguise.pattern.regex().captures_iter(text.as_bytes());
        for hidden in matches.filter_map(|groups| groups.get(1)) {
            if hidden.len() >= disguise.with.len() {
                overwrite(&mut seen.to_mut()[hidden.range()], &disguise.with);
            }
        }
    }
    if language.macros.is_some() {
        hide_macros(language, seen.to_mut());
    }
    seen
}

pub(super) fn hide_macros(language: &Language, text: &mut [u8]) {
    match language.macros {
        Some(Macros::C) => {
            let mut tokens = Tokens::new(text, Macros::C);
            conditions::disguise(&mut tokens);
            tokens.pair_brackets();
            c_macros::disguise(&mut tokens);
        }
        Some(Macros::Rust) if rust_macros::may_have_any(text) => {
            let mut tokens = Tokens::new(text, Macros::Rust);
            tokens.pair_brackets();
            rust_macros::disguise(&mut tokens);
        }
        _ => {}
    }
}

pub(super) fn blank(bytes: &mut [u8]) {
    overwrite(bytes, "");
}

/// Fills up with spaces, and keeps the ends of lines.
fn overwrite(bytes: &mut [u8], with: &str) {
    let mut with = with.bytes();
    let bytes = bytes.iter_mut().filter(|byte| **byte != b'\n');
    bytes.for_each(|byte| *byte = with.next().unwrap_or(b' '));
}
