//! Notebooks, which intake hands over as a script with a `# %%` line before each cell.

use dowse_types::{
    ChunkKind, Lines, Source,
    notebook::{CODE_CELL, PROSE_CELL},
};

use super::last_filled;
use crate::{
    comments,
    layout::{Boundary, Cut, Piece, Sketch},
};

/// Makes each cell a chunk, with the definitions in it as its members.
pub(crate) fn add_cells(sketch: &mut Sketch, source: &Source) {
    let last = source.line_count();
    let marks: Vec<u32> =
        (1..=last).filter(|&n| matches!(source.line(n), CODE_CELL | PROSE_CELL)).collect();
    let ends = marks.iter().skip(1).map(|next| next - 1).chain([last]);
    let mut definitions = std::mem::take(&mut sketch.pieces).into_iter().peekable();
    for (&mark, end) in marks.iter().zip(ends) {
        sketch
            .pieces
            .extend(std::iter::from_fn(|| definitions.next_if(|d| d.chunk.name_line < mark)));
        let lines = Lines::new(mark, last_filled(source, Lines::new(mark, end)));
        let mut cell = Piece::unnamed(ChunkKind::Statements, lines);
        if source.line(mark) == PROSE_CELL {
            cell.chunk.kind = ChunkKind::Section;
            cell.chunk.doc = comments::doc([source.lines(lines)]);
        }
        while let Some(mut member) = definitions.next_if(|next| next.chunk.name_line <= end) {
            member.chunk.lines.start =
                member.chunk.lines.start.max(mark + 1).min(member.chunk.name_line);
            cell.members.push(member);
        }
        sketch.cuts.push(Cut { line: mark, depth: 0, boundary: Boundary::Break });
        sketch.pieces.push(cell);
    }
    sketch.pieces.extend(definitions);
}
