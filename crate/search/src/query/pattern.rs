//! Exact text and regular expressions, matched within lines as ripgrep matches them.

use std::ops::Range;

use dowse_index::Gram;
use regex::Regex;
use regex_syntax::{
    ParserBuilder,
    hir::{
        Capture, Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind,
        Look, Repetition,
    },
};

use super::required::Required;
use crate::{Error, Result};

/// The most characters that a pattern can have, once its repetitions are written out. At worst,
/// the cost of each byte searched follows this.
const MAX_POSITIONS: usize = 1_000;

/// The letters after a pattern's closing quote or slash.
#[derive(Clone, Copy, Debug, Default)]
pub struct Switches {
    /// `i`
    pub ignore_case: bool,
    /// `w`: no match starts or ends inside a word.
    pub whole_word: bool,
}

impl Switches {
    /// Splits the switches off the end of `text`.
    pub fn after(text: &str) -> (&str, Self) {
        let rest = ["iw", "wi", "i", "w"].iter().find_map(|end| text.strip_suffix(end));
        let (rest, letters) = text.split_at(rest.unwrap_or(text).len());
        (rest, Self { ignore_case: letters.contains('i'), whole_word: letters.contains('w') })
    }
}

#[derive(Clone, Debug)]
pub struct Pattern {
    regex: Regex,
    required: Required,
}

impl Pattern {
    pub fn exact(text: &str, switches: Switches) -> Result<Self> {
        if text.chars().count() > MAX_POSITIONS {
            return Err(Error::BadQuery(format!(
                "Exact text can have at most {MAX_POSITIONS} characters. Search for a part of it."
            )));
        }
        Self::regex(&regex::escape(text), switches)
    }

    pub fn regex(pattern: &str, switches: Switches) -> Result<Self> {
        let too_large = || {
            Error::BadQuery(
                "The regular expression is too large. Shorten it, or lower its {n} repetitions."
                    .into(),
            )
        };
        if pattern.len() > 4 * MAX_POSITIONS {
            return Err(too_large());
        }
        let mut parser = ParserBuilder::new();
        parser.case_insensitive(switches.ignore_case).nest_limit(64);
        let parsed = parser.build().parse(pattern).map_err(|error| explain(pattern, &error))?;
        if positions(&parsed) > MAX_POSITIONS {
            return Err(too_large());
        }
        let parsed = within_line(parsed)?;
        // Unlike `\b`, this also holds between two signs, so `$scope` and `send(` are whole words.
        let edge = if switches.whole_word { r"(?:\b{start-half}|\b{end-half})" } else { "" };
        let regex = Regex::new(&format!("{edge}(?:{parsed}){edge}")).map_err(|_| too_large())?;
        Ok(Self { regex, required: Required::by(&parsed) })
    }

    /// False only if it matches in no text whose grams all pass `may_have`.
    pub fn may_match(&self, mut may_have: impl FnMut(Gram) -> bool) -> bool {
        self.required.is_met(&mut may_have)
    }

    /// Where the first match at or after `from` starts. No match holds a line end.
    pub fn next_match(&self, text: &str, from: usize) -> Option<usize> {
        self.regex.find_at(text, from).map(|found| found.start())
    }

    pub fn matches(&self, line: &str) -> impl Iterator<Item = Range<usize>> {
        self.regex.find_iter(line).map(|found| found.range())
    }
}

fn explain(pattern: &str, error: &regex_syntax::Error) -> Error {
    let (problem, offset) = match error {
        regex_syntax::Error::Parse(error) => (error.kind().to_string(), error.span().start.offset),
        regex_syntax::Error::Translate(error) => {
            (error.kind().to_string(), error.span().start.offset)
        }
        other => (other.to_string(), 0),
    };
    let position = pattern[..offset].chars().count() + 1;
    Error::BadQuery(format!(
        "The regular expression is not valid at character {position}: {problem}. \
         To search for the text as it stands, put it in double quotes."
    ))
}

fn positions(hir: &Hir) -> usize {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().count(),
        HirKind::Repetition(repetition) => {
            let times = repetition.max.unwrap_or(repetition.min).max(1);
            positions(&repetition.sub).saturating_mul(times as usize)
        }
        HirKind::Empty | HirKind::Class(_) | HirKind::Look(_) => 1,
        other => other.subs().iter().map(positions).fold(0, usize::saturating_add),
    }
}

/// The same pattern, with each line as a text of its own.
fn within_line(hir: Hir) -> Result<Hir> {
    let each = |subs: Vec<Hir>| subs.into_iter().map(within_line).collect::<Result<Vec<_>>>();
    Ok(match hir.into_kind() {
        HirKind::Empty => Hir::empty(),
        HirKind::Literal(literal) if literal.0.contains(&b'\n') => {
            return Err(Error::BadQuery(
                "Exact text and regular expressions match within one line. Search for one of the \
                 lines, or for all of them without quotes."
                    .into(),
            ));
        }
        HirKind::Literal(literal) => Hir::literal(literal.0),
        HirKind::Class(Class::Unicode(mut class)) => {
            class.difference(&ClassUnicode::new([ClassUnicodeRange::new('\n', '\n')]));
            Hir::class(Class::Unicode(class))
        }
        HirKind::Class(Class::Bytes(mut class)) => {
            class.difference(&ClassBytes::new([ClassBytesRange::new(b'\n', b'\n')]));
            Hir::class(Class::Bytes(class))
        }
        HirKind::Look(Look::Start) => Hir::look(Look::StartLF),
        HirKind::Look(Look::End) => Hir::look(Look::EndLF),
        HirKind::Look(look) => Hir::look(look),
        HirKind::Repetition(repetition) => {
            // Printed without a group, `(?:a+)?` would read as the lazy `a+?`.
            let sub = Box::new(within_line(*repetition.sub)?);
            let sub = Box::new(Hir::capture(Capture { index: 1, name: None, sub }));
            Hir::repetition(Repetition { sub, ..repetition })
        }
        HirKind::Capture(capture) => within_line(*capture.sub)?,
        HirKind::Concat(subs) => Hir::concat(each(subs)?),
        HirKind::Alternation(subs) => Hir::alternation(each(subs)?),
    })
}
