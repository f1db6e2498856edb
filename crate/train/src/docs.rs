//! Parts a definition from its doc comment, so that the one can be searched for by the other.

use std::ops::RangeInclusive;

use dowse_types::words::identifiers;
use dowse_types::{Chunk, Source};

const SENTENCE_WORDS: RangeInclusive<usize> = 3..=30;

pub fn first_sentence(chunk: &Chunk) -> Option<String> {
    let is_described = chunk.kind.is_definition() && chunk.part.is_none_or(|part| part.number == 1);
    let paragraph = chunk.doc.split("\n\n").next()?.split(['@', '<']).next()?.replace('\n', " ");
    // Go's docs start with the name, which would give the answer away.
    let words = identifiers(paragraph.split(". ").next()?).filter(|word| *word != chunk.name);
    let words: Vec<&str> = words.collect();
    (is_described && SENTENCE_WORDS.contains(&words.len())).then(|| words.join(" "))
}

/// Whether a line of the chunk belongs to its doc, which stands above it or inside it.
pub fn has_line(chunk: &Chunk, source: &Source, line: u32) -> bool {
    let text = source.line(line).trim_matches(|c: char| !c.is_alphanumeric());
    line < chunk.declaration.start || line > chunk.declaration.end && chunk.doc.contains(text)
}
