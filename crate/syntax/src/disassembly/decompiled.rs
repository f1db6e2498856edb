//! C from Ghidra or Hex-Rays. The C grammar finds the functions; this adds what a binary's have.

use dowse_types::{Addresses, ChunkKind, Lines, Source};

use super::{Routine, addresses_by_labels, cards, extend_to_next, quoted};
use crate::{
    layout::{Piece, Sketch},
    references::called_names,
};

/// The decompilers' own operators, which look like calls.
const OPERATOR_PREFIXES: &[&str] = &[
    "CONCAT", "SUB8", "SUB4", "ZEXT", "SEXT", "LOBYTE", "HIBYTE", "LOWORD", "HIWORD", "LODWORD",
    "HIDWORD", "__read",
];

pub(crate) fn annotate(sketch: &mut Sketch, source: &Source) {
    // A decompiler declares every function at the top, which must not pass for the function.
    let is_prototype = |piece: &Piece| {
        let declaration = source.lines(piece.chunk.lines);
        piece.chunk.kind == ChunkKind::Function && !declaration.contains('{')
    };
    sketch.pieces.retain(|piece| !is_prototype(piece));

    let chunks = sketch.pieces.iter_mut().map(|piece| &mut piece.chunk);
    let functions: Vec<_> = chunks.filter(|chunk| chunk.kind == ChunkKind::Function).collect();
    let mut routines = Vec::new();
    for function in &functions {
        let above = Lines::new(function.lines.start, function.name_line);
        let body = source.lines(Lines::new(function.declaration.end + 1, function.lines.end));
        let start =
            banner_address(source.lines(above)).or_else(|| Addresses::parse(&function.name));
        routines.push(Routine {
            name: function.name.clone(),
            addresses: start.and_then(|start| addresses_by_labels(Some(start), body)),
            calls: body.lines().flat_map(called).map(|name| (0, name.to_owned())).collect(),
            strings: body.lines().flat_map(quoted).collect(),
            ..Routine::default()
        });
    }
    extend_to_next(&mut routines);
    for ((function, routine), card) in functions.into_iter().zip(&routines).zip(cards(&routines)) {
        (function.addresses, function.card) = (routine.addresses, card);
        if banner_address(source.line(function.lines.start)).is_some() {
            function.doc = function.doc.lines().skip(1).collect::<Vec<_>>().join("\n");
        }
    }
}

/// Hex-Rays heads each function with `//----- (00401000) -----`.
fn banner_address(above: &str) -> Option<u64> {
    let (digits, _) = above.split_once("//----- (")?.1.split_once(')')?;
    u64::from_str_radix(digits, 16).ok()
}

fn called(line: &str) -> impl Iterator<Item = &str> {
    called_names(line)
        .filter(|name| !OPERATOR_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
}
