//! The definitions of one scope, with neighbours that belong together made one.

use dowse_types::{ChunkKind, Lines, Source};

use super::rules::Join;
use crate::layout::Piece;

#[derive(Default)]
pub(super) struct Siblings {
    pub pieces: Vec<Piece>,
    last_join: Option<Join>,
}

impl Siblings {
    pub fn add(&mut self, piece: Piece, join: Option<Join>, source: &Source) {
        let last_join = std::mem::replace(&mut self.last_join, join);
        let Some(last) = self.pieces.last_mut().filter(|last| follows(last, &piece, source)) else {
            return self.pieces.push(piece);
        };
        let is_same = last.chunk.qualified_name == piece.chunk.qualified_name;
        match last_join {
            _ if last.chunk.kind == ChunkKind::Import => {
                last.chunk.lines.end = piece.chunk.lines.end
            }
            Some(Join::Overload) if is_same => add_overload(last, piece),
            // A doc of its own marks another function, such as one of another arity.
            Some(Join::Clause) if is_same && piece.chunk.doc.is_empty() => add_clause(last, piece),
            _ => self.pieces.push(piece),
        }
    }

    /// Makes the lines up to `end` part of the last definition's body.
    pub fn continue_last(&mut self, end: u32) {
        if let Some(Piece { chunk, .. }) = self.pieces.last_mut()
            && chunk.lines.end < end
        {
            chunk.body = Some(Lines::new(chunk.declaration.end + 1, end));
            chunk.lines.end = end;
        }
    }

    pub fn extend_last(&mut self, end: u32) {
        if let Some(last) = self.pieces.last_mut() {
            last.chunk.lines.end = last.chunk.lines.end.max(end);
        }
    }
}

/// Whether `next` is of the same kind, with nothing but blank lines, or comments between imports,
/// before it.
fn follows(last: &Piece, next: &Piece, source: &Source) -> bool {
    let between = Lines::new(last.chunk.lines.end + 1, next.chunk.lines.start - 1);
    let is_filler = |line: &str| {
        let line = line.trim_start();
        line.is_empty()
            || (last.chunk.kind == ChunkKind::Import
                && line.starts_with(['#', '/', '*', '-', '{', '}', ')']))
    };
    last.chunk.kind == next.chunk.kind && source.lines(between).lines().all(is_filler)
}

/// The implementation comes last, and gives the chunk its name line, signature and body.
fn add_overload(last: &mut Piece, next: Piece) {
    let earlier = std::mem::replace(last, next).chunk;
    last.chunk.lines.start = earlier.lines.start;
    if last.chunk.doc.is_empty() {
        last.chunk.doc = earlier.doc;
    }
}

/// The first clause gives the chunk its signature, and the rest are body.
fn add_clause(last: &mut Piece, next: Piece) {
    let chunk = &mut last.chunk;
    let start = chunk.body.map_or(chunk.lines.end + 1, |body| body.start);
    chunk.lines.end = next.chunk.lines.end;
    chunk.body = Some(Lines::new(start, next.chunk.body.map_or(chunk.lines.end, |body| body.end)));
    last.members.extend(next.members);
}
