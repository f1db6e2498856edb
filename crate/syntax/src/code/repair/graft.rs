//! Puts what can be read of a broken stretch back among the pieces of the rest.

use dowse_types::{ChunkKind, Lines};

use super::search::Broken;
use crate::{
    code::stretches::lines_of,
    layout::{Piece, Sketch},
};

/// `part` is the sketch of the stretch in its frame, and `lines` the stretch with its comments.
pub(super) fn graft(whole: &mut Sketch, part: Sketch, broken: &Broken, lines: Lines) {
    let own = lines_of(&broken.rows);
    whole.aliases.extend(part.aliases.into_iter().filter(|alias| own.contains(alias.line)));
    whole.cuts.extend(part.cuts.iter().filter(|cut| lines.contains(cut.line)));
    whole.comments.extend(part.comments.iter().filter(|comment| own.contains(comment.start)));

    let (mut siblings, mut owner) = (&mut whole.pieces, None);
    let at = loop {
        let at = siblings.partition_point(|piece| piece.chunk.lines.start < own.start);
        let holds_it = |piece: &Piece| {
            let name_line = piece.chunk.name_line;
            piece.chunk.lines.contains(own.start)
                || broken.frame.iter().any(|rows| lines_of(rows).contains(name_line))
        };
        if !siblings[..at].last().is_some_and(holds_it) {
            break at;
        }
        let Piece { chunk, members } = &mut siblings[at - 1];
        // Without a closing bracket, a block seemed to end above its hidden last lines.
        if chunk.lines.end < own.end {
            let start = chunk.body.map_or(own.start, |body| body.start);
            (chunk.lines.end, chunk.body) = (own.end, Some(Lines::new(start, own.end)));
        }
        if chunk.kind.is_definition() {
            owner = Some((chunk.kind, chunk.qualified_name.clone()));
        }
        siblings = members;
    };

    let mut found = Vec::new();
    collect(part.pieces, own, &mut found);
    if let Some((kind, name)) = owner {
        found.retain(|piece| !kind.is_callable() || piece.chunk.kind.is_callable());
        found.iter_mut().for_each(|piece| adopt(piece, kind, &name));
    }
    found.iter_mut().for_each(|piece| clip(piece, lines));
    siblings.splice(at..at, found);
}

/// The outermost pieces that are named in `lines`.
fn collect(pieces: Vec<Piece>, lines: Lines, found: &mut Vec<Piece>) {
    for piece in pieces {
        match lines.contains(piece.chunk.name_line) {
            true => found.push(piece),
            false => collect(piece.members, lines, found),
        }
    }
}

/// A piece that is not closed has run on into its frame.
fn clip(Piece { chunk, members }: &mut Piece, within: Lines) {
    let clipped =
        |lines: Lines| Lines::new(lines.start.max(within.start), lines.end.min(within.end));
    (chunk.lines, chunk.declaration) = (clipped(chunk.lines), clipped(chunk.declaration));
    chunk.body = chunk.body.map(clipped);
    members.iter_mut().for_each(|member| clip(member, within));
}

/// The error may have broken the frame too, and with it the piece's tie to its owner.
fn adopt(piece: &mut Piece, owner_kind: ChunkKind, owner: &str) {
    let chunk = &mut piece.chunk;
    let is_owned = chunk.qualified_name.strip_prefix(owner).is_some_and(|n| n.starts_with('.'));
    if is_owned || !chunk.kind.is_definition() {
        return;
    }
    chunk.qualified_name = format!("{owner}.{}", chunk.name);
    if (owner_kind, chunk.kind) == (ChunkKind::Type, ChunkKind::Function) {
        chunk.kind = ChunkKind::Method;
    }
    for member in &mut piece.members {
        adopt(member, chunk.kind, &chunk.qualified_name);
    }
}
