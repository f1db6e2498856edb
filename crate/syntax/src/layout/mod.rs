//! From the pieces that a reader recognised to chunks that hold every line and are not too long.

mod aliases;
mod gaps;
mod parts;

use dowse_types::{Chunk, ChunkKind, Lines, Sensitive, Source};

pub(crate) use self::aliases::{Alias, add_aliases};

/// What a reader found in a file.
#[derive(Default)]
pub(crate) struct Sketch {
    pub doc: String,
    pub pieces: Vec<Piece>,
    pub aliases: Vec<Alias>,
    pub cuts: Vec<Cut>,
    /// The comments that have their lines to themselves, ascending.
    pub comments: Vec<Lines>,
    /// The stretches that are not code, ascending.
    pub prose: Vec<Lines>,
    /// Whether the grammar found any error, however harmless.
    pub has_errors: bool,
    /// Where syntax errors may have cost definitions or calls.
    pub broken: Vec<Lines>,
    /// What was too long to be parsed.
    pub left_out: Vec<Lines>,
    pub sensitive: Sensitive,
}

impl Sketch {
    /// Adds the sketch of a later portion of the file.
    pub fn append(&mut self, later: Self) {
        self.pieces.extend(later.pieces);
        self.aliases.extend(later.aliases);
        self.cuts.extend(later.cuts);
        self.comments.extend(later.comments);
        self.has_errors |= later.has_errors;
        self.broken.extend(later.broken);
    }
}

/// A chunk with its members, in order. Layout sets `parent`, `cuts` and `part`.
#[derive(Clone, Default)]
pub(crate) struct Piece {
    pub chunk: Chunk,
    pub members: Vec<Piece>,
}

/// A line before which the text can be cut.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub line: u32,
    /// Shallow cuts are preferred.
    pub depth: u32,
    pub boundary: Boundary,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Boundary {
    /// Lines outside definitions are always cut here.
    Break,
    Statement,
    /// Between the elements or arguments of one statement: a last resort.
    Element,
}

impl Piece {
    pub fn unnamed(kind: ChunkKind, lines: Lines) -> Self {
        let (name_line, declaration) = (lines.start, Lines::new(lines.start, lines.start));
        let chunk = Chunk { kind, lines, name_line, declaration, ..Chunk::default() };
        Self { chunk, members: Vec::new() }
    }

    pub fn named(kind: ChunkKind, lines: Lines, name: &str) -> Self {
        let mut piece = Self::unnamed(kind, lines);
        piece.chunk.name = name.to_owned();
        piece.chunk.qualified_name = name.to_owned();
        piece
    }
}

pub(crate) fn chunks(path: &str, mut sketch: Sketch, source: &Source) -> Vec<Chunk> {
    sketch.cuts.sort_by_key(|cut| (cut.line, cut.boundary, cut.depth));
    sketch.cuts.dedup_by_key(|cut| cut.line);
    sketch.pieces.sort_by_key(|piece| piece.chunk.lines.start);

    let name = path.rsplit('/').next().unwrap_or(path);
    let mut file = Piece::named(ChunkKind::File, Lines::new(1, source.line_count().max(1)), name);
    file.chunk.qualified_name = path.to_owned();
    file.chunk.doc = sketch.doc;
    file.members = sketch.pieces;

    let Sketch { cuts, comments, prose, .. } = sketch;
    let layout = Layout { source, cuts, comments, prose };
    let mut chunks = Vec::new();
    for piece in layout.arrange(file) {
        layout.flatten(piece, None, &mut chunks);
    }
    chunks
}

struct Layout<'a> {
    source: &'a Source,
    /// Ascending, one a line.
    cuts: Vec<Cut>,
    comments: Vec<Lines>,
    prose: Vec<Lines>,
}

impl Layout<'_> {
    /// Returns the piece, or its parts, with the same done to its members.
    fn arrange(&self, mut piece: Piece) -> Vec<Piece> {
        let within = piece.chunk.lines;
        let mut floor = within.start;
        for mut member in std::mem::take(&mut piece.members) {
            // A tree with errors can give overlapping nodes. Neighbours share one line at most.
            let lines = &mut member.chunk.lines;
            *lines = Lines::new(lines.start.max(floor), lines.end.min(within.end));
            if lines.contains(member.chunk.name_line) {
                floor = lines.end;
                piece.members.extend(self.arrange(member));
            }
        }
        if matches!(piece.chunk.kind, ChunkKind::File | ChunkKind::Module) {
            self.fill_gaps(&mut piece);
        }
        let mut parts = self.split(piece);
        for part in &mut parts {
            self.choose_omission(part);
        }
        parts
    }

    /// Readers say where a function's body lies. What else is omitted follows from its length.
    fn choose_omission(&self, piece: &mut Piece) {
        const SHOWN_LINES_OF_TYPE: u32 = 24;
        const SHOWN_LINES_OF_OTHER_CODE: u32 = 8;
        let chunk = &mut piece.chunk;
        let is_later_part = chunk.part.is_some_and(|part| part.number > 1);
        let shown = match chunk.kind {
            ChunkKind::Function | ChunkKind::Method | ChunkKind::Property => 0,
            ChunkKind::Type | ChunkKind::Module if piece.members.is_empty() => SHOWN_LINES_OF_TYPE,
            ChunkKind::Constant | ChunkKind::Import | ChunkKind::Statements => {
                SHOWN_LINES_OF_OTHER_CODE
            }
            _ => return chunk.body = None,
        };
        let body = if chunk.kind.is_definition() { chunk.body } else { Some(chunk.lines) };
        chunk.body = body.and_then(|body| {
            let body = Lines::new(body.start.max(chunk.lines.start), body.end.min(chunk.lines.end));
            match shown {
                _ if body.count() == 0 => None,
                0 => Some(body),
                _ if is_later_part && chunk.kind.is_definition() => Some(body),
                // A marker in place of a line or two saves nothing.
                _ => (body.count() > shown + 2).then_some(Lines::new(body.start + shown, body.end)),
            }
        });
    }

    fn flatten(&self, piece: Piece, parent: Option<u32>, chunks: &mut Vec<Chunk>) {
        let Piece { mut chunk, members } = piece;
        let mut next = chunk.lines.start.max(chunk.declaration.end + 1);
        let mut cuts = Vec::new();
        let mut add_statements = |start: u32, end: u32| {
            let between = self.cuts_in(Lines::new(start, end)).iter();
            cuts.extend(
                between.filter(|cut| cut.boundary != Boundary::Element).map(|cut| cut.line),
            );
        };
        for member in &members {
            add_statements(next, member.chunk.lines.start);
            next = next.max(member.chunk.lines.end + 1);
        }
        add_statements(next, chunk.lines.end);
        cuts.retain(|&line| line > chunk.lines.start);
        (chunk.cuts, chunk.parent) = (cuts, parent);

        let at = chunks.len() as u32;
        chunks.push(chunk);
        for member in members {
            self.flatten(member, Some(at), chunks);
        }
    }

    fn cuts_in(&self, lines: Lines) -> &[Cut] {
        let start = self.cuts.partition_point(|cut| cut.line < lines.start);
        let end = self.cuts.partition_point(|cut| cut.line <= lines.end);
        &self.cuts[start..end.max(start)]
    }

    fn size(&self, lines: Lines) -> usize {
        self.source.lines(lines).len()
    }

    fn is_blank(&self, line: u32) -> bool {
        self.source.line(line).trim().is_empty()
    }

    /// `lines` without the blank ones at either end.
    fn trimmed(&self, lines: Lines) -> Option<Lines> {
        let mut filled = (lines.start..=lines.end).filter(|&line| !self.is_blank(line));
        let start = filled.next()?;
        Some(Lines::new(start, filled.next_back().unwrap_or(start)))
    }
}
