//! Secrets that are known by the name that they are given, in any text.

mod columns;
mod forms;
mod line;
mod nested;
mod value;

use std::{cell::Cell, ops::Range};

use dowse_types::{Span, words::is_identifier_char};

use self::line::Line;
use crate::{
    dialect::Dialect,
    head,
    judge::{Look, Suspect, hints},
    run, tail,
};

const LONGEST_NAME: usize = 80;
/// How far beyond a name the text is always read.
const NEAR: usize = 600;
/// How many times over the text may be read further than that. It keeps the cost linear.
const REREADINGS: usize = 16;

type Secrets = Vec<Range<usize>>;

/// `prose` has the long comments and strings of a file of code, ascending.
pub fn find(text: &str, dialect: Dialect, prose: &[Span]) -> Secrets {
    let reader = Reader { text, allowance: Cell::new(text.len().saturating_mul(REREADINGS)) };
    let mut secrets = nested::in_kubernetes_secrets(&reader);
    let mut hidden = 0..0;
    for name in names(text) {
        let Some(suspect) = Suspect::of(&text[name.clone()]) else { continue };
        if hidden.contains(&name.start) {
            continue;
        }
        let line = Line::before(text, name.start);
        let around = prose.partition_point(|span| span.range().end <= name.start);
        let is_prose = prose.get(around).is_some_and(|span| span.range().start <= name.start);
        let dialect = match dialect {
            Dialect::Code if is_prose || line.is_comment => Dialect::Prose,
            dialect => dialect,
        };
        let found = Site { reader: &reader, name, suspect, line, dialect }.secrets();
        hidden = found.first().cloned().unwrap_or(hidden);
        secrets.extend(found);
    }
    secrets
}

/// Whether a secret is named on a line that does not show by itself that it is a comment.
pub fn has_unmarked_name(prose: &str) -> bool {
    names(prose).any(|name| {
        !Line::before(prose, name.start).is_comment && crate::binding::names_secret(&prose[name])
    })
}

/// The names that have a hint in them, with their dots and dashes.
fn names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let in_name = |c: char| is_identifier_char(c) || c == '-' || c == '.';
    let mut done = 0;
    hints(text).filter_map(move |hint| {
        (hint.start >= done).then_some(())?;
        let before = tail(&text[..hint.start], LONGEST_NAME);
        let start = hint.start - (before.len() - before.trim_end_matches(in_name).len());
        let after = head(&text[hint.end..], LONGEST_NAME);
        let after = &after[..run(after, in_name)];
        done = hint.end + after.len();
        Some(start..hint.end + after.trim_end_matches(['-', '.']).len())
    })
}

struct Reader<'a> {
    text: &'a str,
    allowance: Cell<usize>,
}

impl<'a> Reader<'a> {
    fn near(&self, at: usize) -> &'a str {
        head(&self.text[at..], NEAR)
    }

    /// Whoever reads far into this must `spend` that much.
    fn far(&self, at: usize) -> &'a str {
        head(&self.text[at..], self.allowance.get().max(NEAR))
    }

    fn spend(&self, bytes: usize) {
        self.allowance.set(self.allowance.get().saturating_sub(bytes));
    }

    /// Where the next character after `at` stands that is no space or tab.
    fn past_spaces(&self, at: usize) -> usize {
        at + run(self.near(at), |c| c == ' ' || c == '\t')
    }
}

/// One place where a suspect name stands.
#[derive(Clone)]
struct Site<'a> {
    reader: &'a Reader<'a>,
    name: Range<usize>,
    suspect: Suspect<'a>,
    line: Line<'a>,
    dialect: Dialect,
}

impl<'a> Site<'a> {
    fn name(&self) -> &'a str {
        &self.reader.text[self.name.clone()]
    }

    fn at_least(&self, look: Look) -> Self {
        Self { suspect: self.suspect.at_least(look), ..self.clone() }
    }

    fn judged(&self, piece: Range<usize>) -> Secrets {
        self.suspect.secrets(self.reader.text, &[piece])
    }
}
