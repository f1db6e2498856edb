//! Which of two readings is better, and what the errors in one have cost.

use dowse_types::{Chunk, ChunkKind, Lines, Source};
use rustc_hash::FxHashMap;

use crate::{
    layout::{Piece, Sketch},
    text::indent,
};

/// How many definitions back the one around an error is looked for.
const NEAREST: usize = 64;

/// The named pieces in the order of the text, parents before their members.
pub(super) fn definitions(sketch: &Sketch) -> Vec<&Chunk> {
    let (mut found, mut waiting) = (Vec::new(), Vec::from_iter(sketch.pieces.iter().rev()));
    while let Some(Piece { chunk, members }) = waiting.pop() {
        found.extend(Some(chunk).filter(|chunk| !chunk.name.is_empty()));
        waiting.extend(members.iter().rev());
    }
    found
}

/// Hiding loses the calls in a stretch, so it must win or correct some definition. And where
/// indentation misleads, it may lose more than it wins.
pub(super) fn is_better(repaired: &Sketch, first: &Sketch) -> bool {
    fn by_place(sketch: &Sketch) -> FxHashMap<(u32, &str), &Chunk> {
        let all = definitions(sketch).into_iter();
        all.map(|chunk| ((chunk.name_line, chunk.name.as_str()), chunk)).collect()
    }
    let (repaired, first) = (by_place(repaired), by_place(first));
    let is_same = |a: &Chunk, b: &Chunk| a.qualified_name == b.qualified_name && a.lines == b.lines;
    let won =
        repaired.iter().filter(|(at, new)| first.get(at).is_none_or(|old| !is_same(old, new)));
    // A broken function's variables pass for constants.
    let lost = first
        .iter()
        .filter(|(at, old)| old.kind != ChunkKind::Constant && !repaired.contains_key(at));
    won.count() >= lost.count().max(1)
}

/// Whether an error stands where a definition could, and not within one that was found.
pub(super) fn may_hide_a_name(error: Lines, found: &[&Chunk], source: &Source) -> bool {
    let above = &found[..found.partition_point(|chunk| chunk.lines.start <= error.start)];
    let holds = |lines: Lines| lines.contains(error.start) && lines.contains(error.end);
    let is_among_definitions = match above.iter().rev().take(NEAREST).find(|c| holds(c.lines)) {
        Some(around) => {
            matches!(around.kind, ChunkKind::Type | ChunkKind::Module) && !holds(around.declaration)
        }
        None => indent(source.line(error.start)) == 0,
    };
    is_among_definitions && (error.count() > 1 || source.lines(error).contains(['(', '{', '=']))
}
