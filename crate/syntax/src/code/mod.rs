//! Reads source code through its syntax tree.

mod declaration;
mod joining;
mod names;
mod notes;
mod rules;
mod visibility;
mod walk;

use std::borrow::Cow;

use dowse_types::{References, Source};
use tree_sitter::{QueryCursor, Range};

use self::rules::Rules;
use crate::{language::Language, layout::Sketch, limits, references::Extractor};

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
        let sketch = walk::sketch(&self.rules, &mut self.queries, tree.root_node(), source, &seen);
        Ok((sketch, self.extractor.extract(&tree, source.text())))
    }
}

/// The text as the grammar sees it. Every byte and line keeps its place.
fn disguised<'a>(language: &Language, text: &'a str) -> Cow<'a, [u8]> {
    let mut seen = Cow::Borrowed(text.as_bytes());
    // Some grammars take a form feed for an error, or for indentation.
    for (at, _) in text.match_indices('\x0c') {
        seen.to_mut()[at] = b' ';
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
