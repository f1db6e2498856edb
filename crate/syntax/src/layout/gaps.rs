//! Chunks for the lines between definitions.

use dowse_types::{ChunkKind, Lines};

use super::{Boundary, Layout, Piece};
use crate::comments;

/// Lines outside definitions are gathered into chunks of about this size.
const GAP_CHARS: usize = 1_200;
/// A module keeps shorter gaps between its members as its own lines.
const MIN_MODULE_GAP_CHARS: usize = 400;

impl Layout<'_> {
    pub(super) fn fill_gaps(&self, container: &mut Piece) {
        let chunk = &container.chunk;
        let (inside, min_size) = match (chunk.kind, chunk.body) {
            (ChunkKind::File, _) => (chunk.lines, 0),
            (_, Some(body)) => (body, MIN_MODULE_GAP_CHARS),
            _ => return,
        };
        let mut members = Vec::new();
        let fill = |start: u32, end: u32, members: &mut Vec<Piece>| {
            let gap = self.trimmed(Lines::new(start, end));
            if let Some(gap) = gap.filter(|&gap| self.size(gap) >= min_size) {
                members.extend(self.gap_pieces(gap));
            }
        };
        let mut next = inside.start;
        for member in std::mem::take(&mut container.members) {
            fill(next, member.chunk.lines.start - 1, &mut members);
            next = next.max(member.chunk.lines.end + 1);
            members.push(member);
        }
        fill(next, inside.end, &mut members);
        container.members = members;
    }

    fn gap_pieces(&self, gap: Lines) -> Vec<Piece> {
        let inside = self.cuts_in(Lines::new(gap.start + 1, gap.end));
        let breaks =
            inside.iter().filter(|cut| cut.boundary == Boundary::Break).map(|cut| cut.line);
        let mut pieces = Vec::new();
        let mut start = gap.start;
        for end in breaks.chain([gap.end + 1]) {
            let stretch = Lines::new(start, end - 1);
            let size = |lines| self.size(lines);
            let runs = self.divide(stretch, self.cuts_in(stretch), GAP_CHARS, size);
            pieces.extend(runs.into_iter().map(|lines| self.gap_piece(lines)));
            start = end;
        }
        pieces
    }

    fn gap_piece(&self, lines: Lines) -> Piece {
        let first = self.comments.partition_point(|comment| comment.end < lines.start);
        let mut leading = Vec::new();
        let mut rest = Some(lines);
        for &comment in &self.comments[first..] {
            let Some(unread) = rest.filter(|unread| comment.start <= unread.start) else { break };
            if unread.start > lines.start && self.is_blank(unread.start - 1) {
                leading.push("");
            }
            leading.push(self.source.lines(Lines::new(unread.start, comment.end.min(lines.end))));
            rest = self.trimmed(Lines::new(comment.end + 1, lines.end));
        }
        let prose = self.prose.get(self.prose.partition_point(|prose| prose.end < lines.start));
        let is_code = rest.is_some() && !prose.is_some_and(|prose| prose.contains(lines.start));
        let kind = if is_code { ChunkKind::Statements } else { ChunkKind::Section };
        let mut piece = Piece::unnamed(kind, lines);
        piece.chunk.doc = comments::doc(leading);
        self.choose_omission(&mut piece);
        piece
    }
}
