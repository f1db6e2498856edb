//! The tokens of C, C++ and Rust, as far as finding their macros needs them.

use super::overwrite;
use crate::language::Macros;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    Literal,
    Mark(u8),
    /// `::`
    Scope,
    /// A whole line for the preprocessor.
    Directive,
    Hidden,
}

#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    start: u32,
    end: u32,
    /// For an opening bracket, where the token that closes it stands; else 0.
    closer: u32,
}

/// A text, and its tokens by number. Comments are none.
pub(super) struct Tokens<'a> {
    text: &'a mut [u8],
    tokens: Vec<Token>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a mut [u8], dialect: Macros) -> Self {
        let (mut tokens, mut start) = (Vec::new(), 0);
        while start < text.len() {
            let (kind, length) = token(&text[start..], dialect);
            let end = (start + length).min(text.len());
            tokens.extend(kind.map(|kind| Token {
                kind,
                start: start as u32,
                end: end as u32,
                closer: 0,
            }));
            start = end;
        }
        Self { text, tokens }
    }

    /// Drops the hidden tokens, which renumbers the rest, and finds each bracket's closer.
    pub fn pair_brackets(&mut self) {
        self.tokens.retain(|token| token.kind != Kind::Hidden);
        let mut open: Vec<(usize, u8)> = Vec::new();
        for at in 0..self.tokens.len() {
            match self.tokens[at].kind {
                Kind::Mark(b'(') => open.push((at, b')')),
                Kind::Mark(b'[') => open.push((at, b']')),
                Kind::Mark(b'{') => open.push((at, b'}')),
                Kind::Mark(mark @ (b')' | b']' | b'}')) => {
                    // A brace also ends what was left open inside it.
                    while mark == b'}' && open.pop_if(|last| last.1 != mark).is_some() {}
                    if let Some((opener, _)) = open.pop_if(|last| last.1 == mark) {
                        self.tokens[opener].closer = at as u32;
                    }
                }
                _ => {}
            }
        }
    }

    pub fn count(&self) -> usize {
        self.tokens.len()
    }

    /// `None` past the end.
    pub fn kind(&self, at: usize) -> Option<Kind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    pub fn is_mark(&self, at: usize, marks: &str) -> bool {
        matches!(self.kind(at), Some(Kind::Mark(mark)) if marks.as_bytes().contains(&mark))
    }

    pub fn text(&self, at: usize) -> &[u8] {
        self.tokens
            .get(at)
            .map_or(&[], |token| &self.text[token.start as usize..token.end as usize])
    }

    pub fn closer(&self, at: usize) -> Option<usize> {
        self.tokens.get(at).map(|token| token.closer as usize).filter(|&closer| closer > 0)
    }

    /// The token after this one, or after its closer if it has one.
    pub fn after(&self, at: usize) -> usize {
        self.closer(at).unwrap_or(at) + 1
    }

    pub fn hide(&mut self, tokens: std::ops::Range<usize>) {
        for token in &mut self.tokens[tokens] {
            overwrite(&mut self.text[token.start as usize..token.end as usize], "");
            token.kind = Kind::Hidden;
        }
    }

    /// The grammar takes a comment in a directive for the directive's end.
    pub fn hide_inner_comments(&mut self, at: usize) {
        let Token { start, end, .. } = self.tokens[at];
        let mut rest = &mut self.text[start as usize + 1..end as usize];
        while !rest.is_empty() {
            let (first, later) = rest.split_at_mut(token(rest, Macros::Rust).1.min(rest.len()));
            if first.starts_with(b"/*") && !later.trim_ascii().is_empty() {
                first.split_mut(|&byte| byte == b'\\').for_each(|part| overwrite(part, ""));
            }
            rest = later;
        }
    }

    /// Shows the grammar `with` in place of these tokens and what is between them.
    pub fn replace(&mut self, tokens: std::ops::Range<usize>, with: &str) {
        let (start, end) = (self.tokens[tokens.start].start, self.tokens[tokens.end - 1].end);
        overwrite(&mut self.text[start as usize..end as usize], with);
    }
}

/// The kind and length of what `rest` starts with. White space and comments have no kind.
fn token(rest: &[u8], dialect: Macros) -> (Option<Kind>, usize) {
    let run = |test: fn(u8) -> bool| rest.iter().take_while(|&&byte| test(byte)).count();
    match rest {
        [b' ' | b'\t' | b'\n' | b'\r' | b'\\', ..] => {
            (None, run(|b| b.is_ascii_whitespace()).max(1))
        }
        [b'/', b'/', ..] => (None, run(|byte| byte != b'\n')),
        [b'/', b'*', ..] => (None, through(rest, 2, b"*/")),
        [b':', b':', ..] => (Some(Kind::Scope), 2),
        [b'#', ..] if dialect == Macros::C => (Some(Kind::Directive), directive(rest)),
        [b'"', ..] => (Some(Kind::Literal), quoted(rest, dialect)),
        // A lifetime.
        [b'\'', first, second, ..]
            if dialect == Macros::Rust
                && first.is_ascii()
                && *first != b'\\'
                && *second != b'\'' =>
        {
            (Some(Kind::Mark(b'\'')), 1)
        }
        [b'\'', ..] => (Some(Kind::Literal), quoted(rest, Macros::C)),
        [b'0'..=b'9', ..] => (Some(Kind::Literal), run(|byte| is_in_word(byte) || byte == b'\'')),
        [first, ..] if is_in_word(*first) => {
            let length = run(is_in_word);
            raw_string(rest, length, dialect)
                .map_or((Some(Kind::Word), length), |length| (Some(Kind::Literal), length))
        }
        _ => (Some(Kind::Mark(rest[0])), 1),
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The length up to the end of the first `end` at or after `from`, or of all.
fn through(rest: &[u8], from: usize, end: &[u8]) -> usize {
    let found = rest[from..].windows(end.len()).position(|window| window == end);
    found.map_or(rest.len(), |at| from + at + end.len())
}

fn quoted(rest: &[u8], dialect: Macros) -> usize {
    let mut at = 1;
    while let Some(&byte) = rest.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == rest[0] || (byte == b'\n' && dialect == Macros::C) {
            break;
        }
    }
    at
}

/// `R"x(…)x"` or `r#"…"#`, if the word of `prefix` bytes starts one.
fn raw_string(rest: &[u8], prefix: usize, dialect: Macros) -> Option<usize> {
    let (word, after) = rest.split_at(prefix);
    let end = match (dialect, word) {
        (Macros::C, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
            let after = after.strip_prefix(b"\"")?;
            [b")", &after[..after.iter().take(17).position(|&byte| byte == b'(')?], b"\""].concat()
        }
        (Macros::Rust, b"r" | b"br" | b"cr") => {
            let hashes = after.iter().take(256).position(|&byte| byte != b'#')?;
            [after.get(hashes..=hashes).filter(|quote| quote == b"\"")?, &after[..hashes]].concat()
        }
        _ => return None,
    };
    Some(through(rest, prefix + end.len(), &end))
}

fn directive(rest: &[u8]) -> usize {
    let mut at = 1;
    loop {
        at += match rest.get(at..).unwrap_or_default() {
            [] | [b'\n', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            line @ [b'/', b'/', ..] => line.iter().take_while(|&&byte| byte != b'\n').count(),
            comment @ [b'/', b'*', ..] => through(comment, 2, b"*/"),
            string @ [b'"', ..] => match quoted(string, Macros::C) {
                length if string.get(length - 1) == Some(&b'"') => length,
                _ => 1,
            },
            _ => 1,
        };
    }
}
