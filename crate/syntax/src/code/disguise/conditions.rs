//! `#if` where the grammar cannot read it: within a statement, or around half a pair of brackets.
//!
//! There the directives are hidden and one branch is read whole. Of the others, all is read but
//! what would repeat its half of a signature or bracket.

use std::ops::Range;

use super::tokens::{Kind, Tokens};

/// Conditions within more than these are left as they are.
const MAX_NESTING: usize = 32;

pub(super) fn disguise(tokens: &mut Tokens) {
    // For each open condition, the token before it and its directives.
    let mut open: Vec<(Option<usize>, Vec<usize>)> = Vec::new();
    let mut last_code = None;
    for at in 0..tokens.count() {
        if tokens.kind(at) != Some(Kind::Directive) {
            last_code = Some(at);
            continue;
        }
        tokens.hide_inner_comments(at);
        simplify(tokens, at);
        match directive(tokens, at) {
            [b'i', b'f', ..] => open.push((last_code, vec![at])),
            [b'e', b'l', ..] => {
                if let Some((before, directives)) = open.last_mut() {
                    directives.push(at);
                    last_code = *before;
                }
            }
            [b'e', b'n', b'd', b'i', b'f', ..] => {
                if let Some((before, mut directives)) =
                    open.pop().filter(|_| open.len() < MAX_NESTING)
                {
                    directives.push(at);
                    disguise_condition(tokens, before, &directives);
                }
            }
            // Such as `#include` in a table.
            _ if last_code.is_some_and(|last| tokens.is_mark(last, ",(=")) => {
                tokens.hide(at..at + 1)
            }
            _ => {}
        }
    }
}

/// The grammar cannot read every condition, such as `__has_include(<span>)`.
fn simplify(tokens: &mut Tokens, at: usize) {
    let text = directive(tokens, at);
    let is_odd = text.windows(2).any(|pair| matches!(pair, b"(<" | b"(\"" | b"::" | b"? "));
    match text {
        [b'i', b'f', b' ' | b'(', ..] if is_odd => tokens.replace(at..at + 1, "#if 1"),
        [b'e', b'l', b'i', b'f', b' ' | b'(', ..] if is_odd => {
            tokens.replace(at..at + 1, "#elif 1")
        }
        _ => {}
    }
}

/// What follows the `#`.
fn directive<'t>(tokens: &'t Tokens, at: usize) -> &'t [u8] {
    tokens.text(at)[1..].trim_ascii()
}

fn disguise_condition(tokens: &mut Tokens, before: Option<usize>, directives: &[usize]) {
    let branches = directives.windows(2).map(|pair| Branch::new(tokens, pair[0] + 1..pair[1]));
    let mut branches: Vec<Branch> = branches.collect();
    let ends_statement = |at: Option<usize>| at.is_none_or(|at| tokens.is_mark(at, ";{}:"));
    let is_else = |at: usize| matches!(tokens.text(at), b"else" | b"catch");
    let holds_statements = |branch: &Branch| {
        branch.unpaired() == 0 && ends_statement(branch.last) && !branch.first.is_some_and(is_else)
    };
    if ends_statement(before)
        && branches.iter().all(holds_statements)
        && !is_else(directives[directives.len() - 1] + 1)
    {
        return;
    }
    if directive(tokens, directives[0]).starts_with(b"if 0") {
        tokens.hide(branches.remove(0).tokens);
    }
    directives.iter().for_each(|&at| tokens.hide(at..at + 1));
    // A bracket that only one branch opens is closed in a like branch further down.
    let whole = (0..branches.len())
        .rev()
        .max_by_key(|&at| (branches[at].unpaired(), branches[at].first.is_some()));
    for (_, branch) in branches.iter().enumerate().filter(|&(at, _)| Some(at) != whole) {
        branch.hide_halves(tokens);
    }
}

#[derive(Default)]
struct Branch {
    tokens: Range<usize>,
    first: Option<usize>,
    last: Option<usize>,
    /// The brackets that it leaves open, and those that it closes without having opened them.
    openers: Vec<usize>,
    closers: Vec<usize>,
    /// Where the statement starts that it leaves unfinished.
    unfinished: Option<usize>,
}

impl Branch {
    fn new(tokens: &Tokens, range: Range<usize>) -> Self {
        let mut branch = Self { tokens: range.clone(), ..Self::default() };
        let is_code =
            |&at: &usize| !matches!(tokens.kind(at), Some(Kind::Hidden | Kind::Directive));
        for at in range.filter(is_code) {
            branch.first.get_or_insert(at);
            branch.unfinished.get_or_insert(at);
            branch.last = Some(at);
            if tokens.is_mark(at, "([{") {
                branch.openers.push(at);
            } else if tokens.is_mark(at, ")]}") && branch.openers.pop().is_none() {
                branch.closers.push(at);
            }
            if branch.openers.is_empty() && tokens.is_mark(at, ";}") {
                branch.unfinished = None;
            }
        }
        // Elements of a list, or a label, need no more.
        if branch.openers.is_empty()
            && branch.last.is_some_and(|last| tokens.is_mark(last, ",:"))
            && !branch.first.is_some_and(|first| tokens.is_mark(first, ":"))
        {
            branch.unfinished = None;
        }
        branch
    }

    fn unpaired(&self) -> usize {
        self.openers.len() + self.closers.len()
    }

    fn hide_halves(&self, tokens: &mut Tokens) {
        if let Some(&closer) = self.closers.last() {
            tokens.hide(self.tokens.start..closer + 1);
        }
        let Some(start) = self.unfinished else { return };
        // These can stand before the statement that follows, or after an operand, and keep their calls.
        let may_repeat = matches!(tokens.text(start), b"if" | b"while" | b"for" | b"switch")
            || tokens.is_mark(start, "&|+<");
        match self.openers[..] {
            [] if may_repeat => {}
            [brace] if may_repeat && tokens.is_mark(brace, "{") => tokens.hide(brace..brace + 1),
            [.., last] if tokens.is_mark(last, "{") => tokens.hide(start..last + 1),
            _ => tokens.hide(start..self.tokens.end),
        }
    }
}
