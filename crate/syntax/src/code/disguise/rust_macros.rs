//! Opens the macros of Rust that hold items. To the grammar, a macro holds only tokens.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::tokens::{Kind, Tokens};

/// How many macros may stand directly in one another around the first item.
const MAX_NESTING: u32 = 4;

/// Spares most files the search for their tokens.
pub(super) fn may_have_any(text: &[u8]) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"! ?(?:\{|\(\s*(?:#|//|(?:pub|static|struct|enum|fn|impl|const)\b))";
        RegexBuilder::new(pattern).unicode(false).build().expect("a valid pattern")
    });
    OPENING.is_match(text)
}

pub(super) fn disguise(tokens: &mut Tokens) {
    let (mut at, mut starts_statement) = (0, true);
    while at < tokens.count() {
        let next = match invocation(tokens, at) {
            Some(open) if starts_statement && holds_items(tokens, open, MAX_NESTING) => {
                unwrap(tokens, at, open);
                open + 1
            }
            Some(open) => tokens.after(open),
            None if tokens.text(at) == b"macro_rules" => tokens.after(at + 3),
            None => at + 1,
        };
        starts_statement =
            tokens.kind(next - 1) == Some(Kind::Hidden) || tokens.is_mark(next - 1, ";{}]");
        at = next;
    }
}

/// The opening bracket of `path::name! { … }`, if that starts at `at`.
fn invocation(tokens: &Tokens, at: usize) -> Option<usize> {
    let is_in_path = |at: usize| matches!(tokens.kind(at), Some(Kind::Word | Kind::Scope));
    let mut path = (at..at + 8).take_while(|&at| is_in_path(at));
    let mut name = path.next()?;
    while let Some(next) = path.next().filter(|&next| tokens.kind(next) != tokens.kind(name)) {
        name = next;
    }
    let is_keyword = matches!(tokens.text(name), b"if" | b"while" | b"return" | b"match");
    let is_macro =
        !is_keyword && tokens.is_mark(name + 1, "!") && tokens.closer(name + 2).is_some();
    is_macro.then_some(name + 2)
}

fn holds_items(tokens: &Tokens, open: usize, nesting: u32) -> bool {
    // These make tokens or text of the code in them.
    let name = tokens.text(open - 2);
    if name.windows(5).any(|part| part == b"quote") || name == b"stringify" {
        return false;
    }
    let at = after_modifiers(tokens, open + 1);
    match tokens.text(at) {
        b"fn" | b"struct" | b"enum" | b"union" | b"trait" | b"mod" | b"use" | b"type"
        | b"static" | b"const" | b"crate" => tokens.kind(at + 1) == Some(Kind::Word),
        b"impl" | b"macro_rules" => true,
        _ if has_branches(tokens, open) => true,
        _ => {
            nesting > 0
                && invocation(tokens, at)
                    .is_some_and(|inner| holds_items(tokens, inner, nesting - 1))
        }
    }
}

/// Passes over attributes and words such as `pub(crate)`.
fn after_modifiers(tokens: &Tokens, mut at: usize) -> usize {
    loop {
        at = match (tokens.text(at), tokens.text(at + 1)) {
            (b"#", b"[") | (b"pub", b"(") => tokens.after(at + 1),
            (b"#", b"!") => tokens.after(at + 2),
            (b"extern", [b'"', ..]) => at + 2,
            (b"pub" | b"async" | b"unsafe" | b"default" | b"extern", _) => at + 1,
            _ => return at,
        };
    }
}

/// `cfg_if! { if #[cfg(a)] { … } else { … } }`, or `cfg_select! { a => { … } _ => { … } }`.
fn has_branches(tokens: &Tokens, open: usize) -> bool {
    (tokens.text(open + 1) == b"if" && tokens.is_mark(open + 2, "#"))
        || tokens.text(open - 2) == b"cfg_select"
}

/// Leaves the items where they stand, between two empty statements.
fn unwrap(tokens: &mut Tokens, start: usize, open: usize) {
    let close = tokens.after(open) - 1;
    if has_branches(tokens, open) {
        unwrap_branches(tokens, open + 1, close);
    } else {
        hide_flags(tokens, open + 1, close);
    }
    tokens.hide(start..open + 1);
    tokens.replace(open..open + 1, ";");
    tokens.replace(close..close + 1, ";");
}

fn unwrap_branches(tokens: &mut Tokens, mut at: usize, end: usize) {
    while at < end {
        let next = tokens.after(at);
        if tokens.is_mark(at, "{") {
            tokens.hide(at..at + 1);
            tokens.replace(next - 1..next, ";");
        } else {
            tokens.hide(at..next);
        }
        at = next;
    }
}

/// `struct Flags: u32 { const A = 1; }`, as in `bitflags!`, is shown as `struct Flags { }`.
fn hide_flags(tokens: &mut Tokens, start: usize, end: usize) {
    let mut at = start;
    while at < end {
        if tokens.text(at) == b"struct" && tokens.is_mark(at + 2, ":") {
            let Some(body) = (at + 2..end).find(|&at| tokens.is_mark(at, "{")) else { return };
            let close = tokens.after(body) - 1;
            tokens.hide(at + 2..body);
            tokens.hide(body + 1..close.max(body + 1));
            at = body;
        }
        at = tokens.after(at);
    }
}
