//! Compares a query's vector with the stored ones.

use std::sync::Arc;

use dowse_types::Vector;

use super::table::Matrix;
use super::{Neighbours, TextKind};
use crate::{ChunkId, Snapshot};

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
        self.nearest_among(query, count, |graph, rows| graph.search(rows, query), |_| true)
    }

    /// Like [`Self::nearest`], by a scan of every vector, and among the chunks that `accept` takes.
    pub fn nearest_exactly(
        &self,
        query: &Vector,
        count: usize,
        accept: impl Fn(ChunkId) -> bool,
    ) -> Vec<Similarity> {
        self.nearest_among(query, count, |_, _| None, accept)
    }

    /// On the scale of the built-in model. `None` if the text is not embedded.
    pub fn cosine(&self, query: &Vector, chunk: ChunkId, kind: TextKind) -> Option<f32> {
        let key = self.embeds(chunk, kind).then(|| self.text_key(chunk, kind))??;
        let calibration = self.embedder_profile().map(|profile| profile.calibration);
        let cosine = self.vectors.current.with_row(key, |row| row.cosine(query.into()))?;
        Some(calibration.unwrap_or_default().apply(cosine))
    }

    pub fn vector(&self, chunk: ChunkId, kind: TextKind) -> Option<Vector> {
        let key = self.text_key(chunk, kind).filter(|_| self.embeds(chunk, kind))?;
        let set = &self.vectors.current;
        set.with_row(key, |row| Vector { scale: row.scale, values: row.values.to_vec() })
    }

    /// `choose` gives a table's rows that are worth a look, or `None` for all.
    fn nearest_among(
        &self,
        query: &Vector,
        count: usize,
        choose: impl Fn(&Neighbours, &Arc<Matrix>) -> Option<Vec<usize>>,
        accept: impl Fn(ChunkId) -> bool,
    ) -> Vec<Similarity> {
        let mut found = Vec::new();
        if count == 0 || !self.can_compare(query) {
            return found;
        }
        let mut floor = f32::MIN;
        for segment in &self.vectors.current.segments {
            // Even a graph's search touches nearly every block, so one read is the quickest.
            let table = Arc::new(segment.table.matrix());
            let chosen = segment.neighbours.as_ref().and_then(|graph| choose(graph, &table));
            for at in chosen.unwrap_or_else(|| (0..table.len()).collect()) {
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
