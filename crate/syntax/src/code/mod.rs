//! Reads source code through its syntax tree.

mod declaration;
mod disguise;
mod joining;
mod names;
mod portions;
mod repair;
mod rules;
mod stretches;
mod trivia;
mod visibility;
mod walk;

use dowse_types::{References, Source};
use tree_sitter::{QueryCursor, Range};

use self::{
    disguise::comment_runs,
    portions::Portions,
    repair::Reading,
    rules::Rules,
    stretches::{lines_of, range_of},
};
use crate::{
    language::Language,
    layout::Sketch,
    limits::{Budget, MAX_TOKENS},
    references::{Extractor, FlatTree},
    sensitive, text,
};

/// One language's parser and compiled queries.
pub(crate) struct CodeReader {
    parser: tree_sitter::Parser,
    rules: Rules,
    queries: QueryCursor,
    extractor: Extractor,
    kinds: sensitive::Kinds,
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
        let extractor = Extractor::new(&grammar, folder).map_err(|error| {
            format!("the reference rules of {} are wrong: {error}", folder.name)
        })?;
        let kinds = sensitive::Kinds::new(&grammar);
        Ok(Self { parser, rules, queries: QueryCursor::new(), extractor, kinds })
    }

    /// Reads `ranges` of the source, or all of it if there are none.
    pub fn read(
        &mut self,
        source: &Source,
        ranges: &[Range],
    ) -> Result<(Sketch, References), String> {
        let language = self.rules.language;
        // A rewrite moves bytes, which ranges could not follow.
        let rewritten = ranges.is_empty().then(|| disguise::rewritten(language, source)).flatten();
        let (written, source) = (source, rewritten.as_ref().unwrap_or(source));
        let mut seen = disguise::disguised(language, source.text());
        let hidden_comments = comment_runs::hide(source, language.comment.open, &mut seen);
        let mut portions = Portions::default();
        if ranges.is_empty() && seen.len() > MAX_TOKENS {
            portions = portions::divide(source, seen.to_mut(), language.comment.open);
        }
        let mut later = portions.rows.iter().map(|rows| [range_of(source, rows)]);
        let first = later.next();
        let mut nodes = FlatTree::new(source.text());
        let first = first.as_ref().map_or(ranges, |first| first);
        let mut sketch = self.read_portion(source, &seen, first, &mut nodes)?;
        for portion in later {
            sketch.append(self.read_portion(source, &seen, &portion, &mut nodes)?);
        }
        for lines in portions.left_out.iter().map(lines_of) {
            sketch.cuts.extend(text::cuts(source, lines));
            sketch.left_out.push(lines);
        }
        sketch.comments.extend(hidden_comments);
        sketch.comments.sort();
        sketch.sensitive = sensitive::find(&self.kinds, &nodes, source.text());
        let references = self.extractor.extract(&nodes, &sketch.sensitive.secrets);
        if rewritten.is_some() {
            sensitive::relocate(&mut sketch.sensitive, source, written);
        }
        Ok((sketch, references))
    }

    /// The references alone of code that was put together from a template's parts.
    pub fn extract(&mut self, code: &Source) -> Option<References> {
        let text = code.text().as_bytes();
        let tree = Budget::for_bytes(text.len()).parse(&mut self.parser, text, &[]).ok()?;
        let mut nodes = FlatTree::new(code.text());
        nodes.append(&tree);
        let secrets = sensitive::find(&self.kinds, &nodes, code.text()).secrets;
        Some(self.extractor.extract(&nodes, &secrets))
    }

    fn read_portion(
        &mut self,
        source: &Source,
        seen: &[u8],
        ranges: &[Range],
        nodes: &mut FlatTree<'_>,
    ) -> Result<Sketch, String> {
        let tree = Budget::for_bytes(seen.len()).parse(&mut self.parser, seen, ranges)?;
        let sketch = walk::sketch(&self.rules, &mut self.queries, tree.root_node(), source, seen);
        let mut reading = Reading { tree, sketch };
        if reading.tree.root_node().has_error() {
            reading = repair::repair(self, reading, source, seen, ranges);
            reading.sketch.has_errors = true;
        }
        nodes.append(&reading.tree);
        Ok(reading.sketch)
    }
}
