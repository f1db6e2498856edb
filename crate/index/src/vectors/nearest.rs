//! Compares a query's vector with the stored ones.

use std::sync::Arc;

use dowse_types::Vector;

use super::set::VectorSegment;
use super::{Table, TextKind};
use crate::{ChunkId, Key, Snapshot};

/// A chunk and the cosine of one of its texts to a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    pub chunk: ChunkId,
    pub cosine: f32,
}

impl Snapshot {
    /// Whether `query` can be compared with any stored vector.
    pub fn can_compare(&self, query: &Vector) -> bool {
        self.dimensions() == Some(query.values.len())
    }

    /// The `count` texts nearest to `query`, the nearest first, by the tables' graphs where they
    /// have one. In `full` mode a chunk can come twice.
    pub fn nearest(&self, query: &Vector, count: usize) -> Vec<Similarity> {
        let Ok(point) = Table::new([(Key::default(), query.into())]).map(Arc::new) else {
            return Vec::new();
        };
        let rows =
            |segment: &VectorSegment| segment.neighbours.as_ref()?.search(&segment.table, &point);
        self.nearest_among(query, count, rows, |_| true)
    }

    /// Like [`Self::nearest`], by a scan of every vector, and among the chunks that `accept` takes.
    pub fn nearest_exactly(
        &self,
        query: &Vector,
        count: usize,
        accept: impl Fn(ChunkId) -> bool,
    ) -> Vec<Similarity> {
        self.nearest_among(query, count, |_| None, accept)
    }

    /// On the scale of the built-in model. `None` if the present mode has no such vector.
    pub fn cosine(&self, query: &Vector, chunk: ChunkId, kind: TextKind) -> Option<f32> {
        let key = self.text_key(self.chunk(chunk), kind).filter(|_| self.embeds(kind))?;
        let calibration = self.embedder_profile().map(|profile| profile.calibration);
        Some(
            calibration
                .unwrap_or_default()
                .apply(self.vectors.current.get(key)?.cosine(query.into())),
        )
    }

    pub fn vector(&self, chunk: ChunkId, kind: TextKind) -> Option<Vector> {
        let key = self.text_key(self.chunk(chunk), kind).filter(|_| self.embeds(kind))?;
        let row = self.vectors.current.get(key)?;
        Some(Vector { scale: row.scale, values: row.values.to_vec() })
    }

    /// `rows` gives a segment's rows that are worth a look, or `None` for all.
    fn nearest_among(
        &self,
        query: &Vector,
        count: usize,
        rows: impl Fn(&VectorSegment) -> Option<Vec<usize>>,
        accept: impl Fn(ChunkId) -> bool,
    ) -> Vec<Similarity> {
        let mut found = Vec::new();
        if count == 0 || !self.can_compare(query) {
            return found;
        }
        let mut floor = f32::MIN;
        for segment in &self.vectors.current.segments {
            let table = &segment.table;
            for at in rows(segment).unwrap_or_else(|| (0..table.len()).collect()) {
                let cosine = table.row(at).cosine(query.into());
                if cosine < floor {
                    continue;
                }
                let chunks = self.chunks_of(table.key(at)).filter(|text| accept(text.chunk));
                found.extend(chunks.map(|text| Similarity { chunk: text.chunk, cosine }));
                if found.len() / 2 >= count {
                    keep_best(&mut found, count);
                    floor = found[count - 1].cosine;
                }
            }
        }
        keep_best(&mut found, count);
        found
    }
}

fn keep_best(found: &mut Vec<Similarity>, count: usize) {
    found.sort_unstable_by(|a, b| b.cosine.total_cmp(&a.cosine).then(a.chunk.cmp(&b.chunk)));
    found.truncate(count);
}
