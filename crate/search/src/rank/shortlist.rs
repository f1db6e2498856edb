//! Picks the best chunks by one cheap score after another.

use dowse_index::{ChunkId, Snapshot};
use dowse_types::FileRole;

use super::ChunkFilter;

/// Collects the chunks that pass a query's filter.
pub(super) struct Shortlist<'a> {
    index: &'a Snapshot,
    filter: Option<ChunkFilter<'a>>,
    chunks: Vec<ChunkId>,
}

impl<'a> Shortlist<'a> {
    pub fn new(index: &'a Snapshot, filter: Option<ChunkFilter<'a>>) -> Self {
        Self { index, filter, chunks: Vec::new() }
    }

    pub fn add(&mut self, chunks: impl Iterator<Item = ChunkId>) {
        let (index, filter) = (self.index, self.filter);
        self.chunks.extend(chunks.filter(|&id| filter.is_none_or(|takes| takes(index.chunk(id)))));
    }

    /// Adds the `count` functions with the best scores above zero. The rest of the product's code
    /// gets half as many places, and tests, docs and the like a quarter, so they crowd nothing out.
    pub fn add_best(&mut self, count: usize, score: impl Fn(ChunkId) -> f32) {
        let mut lists = [1, 2, 4].map(|part| Best::new(count.div_ceil(part)));
        for file in self.index.files() {
            let is_source = file.role == FileRole::Source;
            let floor = if is_source { lists[0].floor.min(lists[1].floor) } else { lists[2].floor };
            let scored = file.chunk_ids().map(&score).enumerate();
            for (at, score) in scored.filter(|(_, score)| *score > floor) {
                let chunk = file.chunk(at);
                let list =
                    &mut lists[if is_source { usize::from(!chunk.kind.is_callable()) } else { 2 }];
                if score > list.floor && self.filter.is_none_or(|takes| takes(chunk)) {
                    list.push(score, chunk.id);
                }
            }
        }
        for mut list in lists {
            list.trim();
            self.chunks.extend(list.scored.into_iter().map(|(_, id)| id));
        }
    }

    pub fn finish(mut self) -> Vec<ChunkId> {
        self.chunks.sort_unstable();
        self.chunks.dedup();
        self.chunks
    }
}

/// The best `count` of what is pushed. Of equals, the earliest stay.
struct Best {
    count: usize,
    scored: Vec<(f32, ChunkId)>,
    /// No score up to this one can be among them.
    floor: f32,
}

impl Best {
    fn new(count: usize) -> Self {
        Self { count, scored: Vec::new(), floor: 0.0 }
    }

    fn push(&mut self, score: f32, id: ChunkId) {
        self.scored.push((score, id));
        if self.scored.len() > 2 * self.count {
            self.trim();
        }
    }

    fn trim(&mut self) {
        if self.scored.len() > self.count {
            let order =
                |a: &(f32, ChunkId), b: &(f32, ChunkId)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
            self.floor = self.scored.select_nth_unstable_by(self.count, order).1.0;
            self.scored.truncate(self.count);
        }
    }
}
