//! Reads source code through its syntax tree.

mod declaration;
mod joining;
mod names;
mod notes;
mod repair;
mod rules;
mod visibility;
mod walk;

use std::borrow::Cow;

use dowse_types::{References, Source};
use rustc_hash::FxHashSet;
use tree_sitter::{QueryCursor, Range, Tree};

use self::rules::Rules;
use crate::{
    language::Language,
    layout::{Piece, Sketch},
    limits,
    references::Extractor,
};

const CONFLICT_MARKERS: [&[u8]; 4] = [b"<<<<<<< ", b"||||||| ", b"=======", b">>>>>>> "];

/// One language's parser and compiled queries.
pub(crate) struct CodeReader {
    parser: tree_sitter::Parser,
    rules: Rules,
    queries: QueryCursor,
    extractor: Extractor,
}

impl CodeReader {
    pub fn new(
        language: &'static Language,
        grammar: tree_sitter::Language,
    ) -> Result<Self, String> {
        let folder = language.folder;
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&grammar).map_err(|error| error.to_string())?;
        let rules = Rules::new(language, &grammar)
            .map_err(|error| format!("the chunk rules of {} are wrong: {error}", folder.name))?;
        let extractor = Extractor::new(&grammar, folder.reference_rules).map_err(|error| {
            format!("the reference rules of {} are wrong: {error}", folder.name)
        })?;
        Ok(Self { parser, rules, queries: QueryCursor::new(), extractor })
    }

    /// Reads `ranges` of the source, or all of it if there are none.
    pub fn read(
        &mut self,
        source: &Source,
        ranges: &[Range],
    ) -> Result<(Sketch, References), String> {
        self.parser.set_included_ranges(ranges).map_err(|_| "its scripts overlap")?;
        let seen = disguised(self.rules.language, source.text());
        let tree = limits::parse(&mut self.parser, &seen)?;
        let mut sketch_of = |tree: &Tree, seen: &[u8]| {
            walk::sketch(&self.rules, &mut self.queries, tree.root_node(), source, seen)
        };
        let sketch = sketch_of(&tree, &seen);
        if ranges.is_empty()
            && let Some((tree, seen)) =
                repair::without_broken_stretch(&mut self.parser, &tree, &seen)
            && let repaired = sketch_of(&tree, &seen)
            && !names_in(&repaired.pieces).is_subset(&names_in(&sketch.pieces))
        {
            return Ok((repaired, self.extractor.extract(&tree, source.text())));
        }
        Ok((sketch, self.extractor.extract(&tree, source.text())))
    }
}

fn names_in(pieces: &[Piece]) -> FxHashSet<&str> {
    let (mut names, mut levels) = (FxHashSet::default(), vec![pieces]);
    while let Some(level) = levels.pop() {
        names.extend(level.iter().map(|piece| piece.chunk.qualified_name.as_str()));
        levels.extend(level.iter().map(|piece| piece.members.as_slice()));
    }
    names
}

/// The text as the grammar sees it. Every byte and line keeps its place.
fn disguised<'a>(language: &Language, text: &'a str) -> Cow<'a, [u8]> {
    let mut seen = Cow::Borrowed(text.as_bytes());
    // Some grammars take a form feed for an error, or for indentation.
    for (at, _) in text.match_indices('\x0c') {
        seen.to_mut()[at] = b' ';
    }
    // Both sides of an unfinished merge are read as code.
    if text.contains("\n>>>>>>> ") {
        let is_marker = |line: &&mut [u8]| CONFLICT_MARKERS.iter().any(|m| line.starts_with(m));
        seen.to_mut()
            .split_mut(|&byte| byte == b'\n')
            .filter(is_marker)
            .for_each(|line| line.fill(b' '));
    }
    for disguise in &language.disguises {
        let matches = disguise.pattern.regex().captures_iter(text.as_bytes());
        for hidden in matches.filter_map(|groups| groups.get(1)) {
            if hidden.len() >= disguise.with.len() {
                let mut with = disguise.with.bytes();
                let bytes = seen.to_mut()[hidden.range()].iter_mut().filter(|byte| **byte != b'\n');
                bytes.for_each(|byte| *byte = with.next().unwrap_or(b' '));
            }
        }
    }
    seen
}
