//! Keeps a syntax error from costing more than the definition that holds it.
//!
//! An unclosed bracket, or syntax that the grammar lacks, can make a parser misread all that
//! follows. Indentation still shows where each definition ends. So the smallest stretches that do
//! not parse are hidden, the rest is parsed again, and each hidden stretch is read on its own.

mod comparison;
mod errors;
mod graft;
mod search;

use dowse_types::Source;
use tree_sitter::{Range, Tree};

use self::{
    comparison::{definitions, is_better, may_hide_a_name},
    errors::Error,
    search::{Broken, Search},
};
use super::{
    CodeReader,
    disguise::{blank, hide_macros},
    stretches::{Rows, Stretches, bytes_of, lines_of},
    walk,
};
use crate::{language::Macros, layout::Sketch, limits::Budget};

/// A file's tree, and what was read from it.
pub(super) struct Reading {
    pub tree: Tree,
    pub sketch: Sketch,
}

/// A reading, with the stretches that were hidden from its tree.
struct Repaired {
    reading: Reading,
    hidden: Vec<Rows>,
}

struct Repair<'a> {
    reader: &'a mut CodeReader,
    source: &'a Source,
    seen: &'a [u8],
    ranges: &'a [Range],
}

/// The best reading of a text whose `first` has errors.
pub(super) fn repair(
    reader: &mut CodeReader,
    first: Reading,
    source: &Source,
    seen: &[u8],
    ranges: &[Range],
) -> Reading {
    let code = only(seen, ranges);
    let comment = reader.rules.language.comment.open;
    let literals = errors::literals(&first.tree, source.text(), &reader.rules);
    let stretches = Stretches::new(source, &code, comment, literals.iter());
    let mut repair = Repair { reader, source, seen, ranges };

    let mut repaired = None;
    if repair.errors(&first.tree, &stretches).iter().any(|error| error.spreads) {
        repaired = repair.attempt(&first.tree, &stretches, &code);
        if literals.iter().any(|literal| stretches.seems_unclosed(literal)) {
            let closed = literals.iter().filter(|literal| !stretches.seems_unclosed(literal));
            let wary = Stretches::new(source, &code, comment, closed);
            let attempts = repair.attempt(&first.tree, &wary, &code).into_iter().chain(repaired);
            repaired = attempts.min_by_key(|Repaired { reading, hidden }| {
                let found = definitions(&reading.sketch).len();
                hidden.iter().map(Rows::len).sum::<usize>() as isize - found as isize
            });
        }
    }
    let (mut reading, mut broken) = match repaired {
        Some(better) if is_better(&better.reading.sketch, &first.sketch) => {
            (better.reading, better.hidden)
        }
        // Unpaired brackets show a real error, where others may be the grammar's.
        Some(Repaired { mut hidden, .. }) => {
            hidden.retain(|rows| !stretches.is_paired(rows));
            (first, hidden)
        }
        None => (first, Vec::new()),
    };
    broken.extend(repair.costly_errors(&reading, &stretches));
    // What only a macro defines has no name in any case.
    broken.retain(|rows| {
        !stretches.is_macro_call(&stretches.around(rows.start).unwrap_or(rows.clone()))
    });
    reading.sketch.broken = broken.iter().map(lines_of).collect();
    reading
}

impl Repair<'_> {
    fn errors(&self, tree: &Tree, stretches: &Stretches) -> Vec<Error> {
        errors::errors(tree, self.seen, stretches, &self.reader.rules)
    }

    fn costly_errors(&self, reading: &Reading, stretches: &Stretches) -> Vec<Rows> {
        // In C, a slight error is a macro that the parser has passed over.
        let is_c = self.reader.rules.language.macros == Some(Macros::C);
        let errors = self.errors(&reading.tree, stretches).into_iter();
        let errors = errors.filter(|error| error.spreads || !is_c).map(|error| error.rows);
        let found = definitions(&reading.sketch);
        let is_costly = |rows: &Rows| {
            !stretches.is_directive(rows.start)
                && may_hide_a_name(lines_of(rows), &found, self.source)
        };
        errors.filter(is_costly).collect()
    }

    fn attempt(&mut self, first: &Tree, stretches: &Stretches, code: &[u8]) -> Option<Repaired> {
        let mut text = code.to_vec();
        for row in stretches.all().filter(|&row| stretches.is_directive(row)) {
            blank(&mut text[bytes_of(self.source, &(row..row + 1))]);
        }
        let mut broken = self.search(first, stretches, &text, &[]).run();
        let mut tree = self.parse_without(&broken, stretches, first)?;
        // An error that is slight in its own stretch may still spread in the whole file.
        let spreading = self.errors(&tree, stretches).into_iter().filter(|error| error.spreads);
        let with_line_above = |error: Error| error.rows.start.saturating_sub(1)..error.rows.end;
        let suspect: Vec<Rows> = spreading.map(with_line_above).collect();
        if !suspect.is_empty() {
            let more = self.search(first, stretches, &text, &suspect).run();
            if more != broken {
                tree = self.parse_without(&more, stretches, first)?;
                broken = more;
            }
        }
        if broken.is_empty() {
            return None;
        }

        let mut sketch = self.sketch(&tree);
        let mut search = self.search(first, stretches, &text, &[]);
        let parts: Vec<_> = broken
            .iter()
            .map(|broken| search.parse(&broken.frame, &stretches.with_comments(&broken.rows)))
            .collect();
        for (broken, part) in broken.iter().zip(parts) {
            let part = part.map(|part| self.sketch(&part)).unwrap_or_default();
            graft::graft(
                &mut sketch,
                part,
                broken,
                lines_of(&stretches.with_comments(&broken.rows)),
            );
        }
        sketch.comments.sort();
        let hidden = broken.into_iter().map(|broken| broken.rows).collect();
        Some(Repaired { reading: Reading { tree, sketch }, hidden })
    }

    fn search<'s>(
        &'s mut self,
        tree: &'s Tree,
        stretches: &'s Stretches<'s>,
        text: &'s [u8],
        suspect: &'s [Rows],
    ) -> Search<'s> {
        let CodeReader { parser, rules, .. } = self.reader;
        let (budget, source) = (Budget::for_bytes(text.len()), self.source);
        Search { parser, budget, failures: 0, rules, source, text, stretches, tree, suspect }
    }

    fn parse_without(
        &mut self,
        broken: &[Broken],
        stretches: &Stretches,
        first: &Tree,
    ) -> Option<Tree> {
        if broken.is_empty() {
            return Some(first.clone());
        }
        let mut rest = self.seen.to_vec();
        let rows = broken.iter().flat_map(|broken| broken.rows.clone());
        for row in rows.filter(|&row| !stretches.is_directive(row)) {
            blank(&mut rest[bytes_of(self.source, &(row..row + 1))]);
        }
        // An unclosed bracket or string has also kept the macros after it from being found.
        hide_macros(self.reader.rules.language, &mut rest);
        Budget::for_bytes(rest.len()).parse(&mut self.reader.parser, &rest, self.ranges).ok()
    }

    fn sketch(&mut self, tree: &Tree) -> Sketch {
        let CodeReader { rules, queries, .. } = self.reader;
        walk::sketch(rules, queries, tree.root_node(), self.source, self.seen)
    }
}

/// The text with all but `ranges` blank, if there are any.
fn only(text: &[u8], ranges: &[Range]) -> Vec<u8> {
    let (mut code, mut from) = (text.to_vec(), 0);
    for range in ranges {
        blank(&mut code[from..range.start_byte]);
        from = range.end_byte;
    }
    if !ranges.is_empty() {
        blank(&mut code[from..]);
    }
    code
}
