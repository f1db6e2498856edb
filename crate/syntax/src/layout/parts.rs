//! Splits long pieces between statements.

use dowse_types::{Chunk, ChunkKind, Lines, MAX_CHUNK_CHARS, Part};

use super::{Boundary, Cut, Layout, Piece};

impl Layout<'_> {
    pub(super) fn split(&self, piece: Piece) -> Vec<Piece> {
        let chunk = &piece.chunk;
        let whole = chunk.lines;
        let spans_members = match chunk.kind {
            ChunkKind::File | ChunkKind::Module => true,
            ChunkKind::Type => !piece.members.is_empty(),
            _ => false,
        };
        if spans_members || self.size(whole) <= MAX_CHUNK_CHARS {
            return vec![piece];
        }
        let body = if chunk.kind.is_definition() { chunk.body } else { Some(whole) };
        let Some(body) = body.filter(|body| body.count() > 0) else { return vec![piece] };
        let body = Lines::new(body.start.max(whole.start), whole.end);

        let header = if body == whole { 0 } else { self.size(chunk.declaration) };
        let sizes = self.running_sizes(&piece, body, header);
        let size = |lines: Lines| {
            sizes[(lines.end + 1 - body.start) as usize]
                - sizes[(lines.start - body.start) as usize]
        };
        let mut runs = self.divide(body, &self.cuts_between(&piece, body), MAX_CHUNK_CHARS, size);
        if runs.len() < 2 {
            return vec![piece];
        }
        runs[0].start = whole.start;

        let Piece { chunk, members } = piece;
        let mut members = members.into_iter().peekable();
        let count = runs.len() as u32;
        let part = |(lines, number): (Lines, u32)| {
            let mut chunk = chunk.clone();
            (chunk.lines, chunk.part) = (lines, Some(Part { number, count, whole }));
            if number > 1 {
                chunk.doc.clear();
            }
            let is_inside = |member: &Piece| member.chunk.lines.start <= lines.end;
            Piece { chunk, members: std::iter::from_fn(|| members.next_if(is_inside)).collect() }
        };
        runs.into_iter().zip(1..).map(part).collect()
    }

    /// The characters before each line of `body`. Of a member only the declaration counts, since
    /// no more of it is shown.
    fn running_sizes(&self, piece: &Piece, body: Lines, header: usize) -> Vec<usize> {
        let mut members = piece.members.iter().map(|member| &member.chunk).peekable();
        let mut sizes = vec![0];
        let mut total = header;
        for line in body.start..=body.end {
            while members.next_if(|member| member.lines.end < line).is_some() {}
            let shows =
                |member: &&Chunk| !member.lines.contains(line) || member.declaration.contains(line);
            if members.peek().is_none_or(shows) {
                total += self.source.line(line).chars().count() + 1;
            }
            sizes.push(total);
        }
        sizes
    }

    /// The cuts in `body` that go through no member.
    fn cuts_between(&self, piece: &Piece, body: Lines) -> Vec<Cut> {
        let whole =
            |member: &Piece| member.chunk.part.map_or(member.chunk.lines, |part| part.whole);
        let mut members = piece.members.iter().map(whole).peekable();
        let mut cuts = self.cuts_in(body).to_vec();
        cuts.retain(|cut| {
            while members.next_if(|member| member.end < cut.line).is_some() {}
            members.peek().is_none_or(|member| member.start >= cut.line)
        });
        cuts
    }

    /// Divides `lines` into runs of similar size, each within `limit` where the cuts allow it.
    pub(super) fn divide(
        &self,
        lines: Lines,
        mut cuts: &[Cut],
        limit: usize,
        size: impl Fn(Lines) -> usize,
    ) -> Vec<Lines> {
        let mut runs = Vec::new();
        let mut start = lines.start;
        loop {
            cuts = &cuts[cuts.partition_point(|cut| cut.line <= start)..];
            let left = size(Lines::new(start, lines.end));
            let size_before = |cut: &Cut| size(Lines::new(start, cut.line - 1));
            let Some(cut) = best_cut(cuts, left, limit, size_before) else { break };
            runs.extend(self.trimmed(Lines::new(start, cut - 1)));
            start = cut;
        }
        runs.extend(self.trimmed(Lines::new(start, lines.end)));
        runs
    }
}

/// Where the first run of `left` characters ends, or `None` if it should not be cut.
fn best_cut(
    cuts: &[Cut],
    left: usize,
    limit: usize,
    size_before: impl Fn(&Cut) -> usize,
) -> Option<u32> {
    if left <= limit {
        return None;
    }
    let target = left / left.div_ceil(limit);
    // One statement may take twice the room before it is cut between its elements.
    let tolerated = 2 * limit.max(MAX_CHUNK_CHARS / 2);
    let near = &cuts[..cuts.partition_point(|cut| size_before(cut) <= tolerated)];
    let cost = |cut: &&Cut| {
        let size = size_before(cut);
        let excess = size.saturating_sub(limit);
        let is_scrap = size.min(left - size) < target / 3;
        (cut.boundary == Boundary::Element, excess, is_scrap, cut.depth, size.abs_diff(target))
    };
    let usable = near.iter().filter(|cut| cut.boundary != Boundary::Element || left > tolerated);
    usable.min_by_key(cost).or(cuts.get(near.len())).map(|cut| cut.line)
}
