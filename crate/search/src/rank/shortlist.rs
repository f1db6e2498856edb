//! Picks the best chunks by one cheap score after another.

use std::cmp::Reverse;

use dowse_index::{ChunkId, Snapshot};
use dowse_kernels::min;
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
    /// No chunk may come twice in `scored`.
    pub fn add_best(&mut self, count: usize, scored: impl Iterator<Item = (ChunkId, f32)>) {
        let mut lists = [1, 2, 4].map(|part| Best::new(count.div_ceil(part)));
        let mut lowest = Best::new(0).floor;
        scored.for_each(|(id, score)| {
            if score >= lowest {
                self.offer(&mut lists, id, score);
                lowest = min(min(lists[0].floor, lists[1].floor), lists[2].floor);
            }
        });
        for mut list in lists {
            list.trim();
            self.chunks.extend(list.keys.into_iter().map(|key| ChunkId(!(key as u32))));
        }
    }

    pub fn finish(mut self) -> Vec<ChunkId> {
        self.chunks.sort_unstable();
        self.chunks.dedup();
        self.chunks
    }

    fn offer(&self, [functions, code, rest]: &mut [Best; 3], id: ChunkId, score: f32) {
        // A chunk's kind is far away in memory, so it is looked up last.
        let list = match self.index.file(self.index.file_of(id)).role {
            FileRole::Source if score < min(functions.floor, code.floor) => return,
            FileRole::Source if self.index.chunk(id).kind.is_callable() => functions,
            FileRole::Source => code,
            _ => rest,
        };
        if score >= list.floor && self.filter.is_none_or(|takes| takes(self.index.chunk(id))) {
            list.push(score, id);
        }
    }
}

/// The best `count` of what is pushed. Of equals, the lowest ids stay.
struct Best {
    count: usize,
    /// The bits of a score, which order positive floats, and then those of the id, inverted.
    keys: Vec<u64>,
    /// No lower score can be among them.
    floor: f32,
}

impl Best {
    fn new(count: usize) -> Self {
        Self { count, keys: Vec::new(), floor: f32::MIN_POSITIVE }
    }

    fn push(&mut self, score: f32, id: ChunkId) {
        self.keys.push(u64::from(score.to_bits()) << 32 | u64::from(!id.0));
        if self.keys.len() > 2 * self.count {
            self.trim();
        }
    }

    fn trim(&mut self) {
        if self.keys.len() > self.count {
            let (_, next, _) =
                self.keys.select_nth_unstable_by_key(self.count, |&key| Reverse(key));
            self.floor = f32::from_bits((*next >> 32) as u32);
            self.keys.truncate(self.count);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_stay_and_of_equals_the_lowest_ids_in_whatever_order_they_come() {
        for step in [1, 7, 99] {
            let mut best = Best::new(5);
            for id in (0..100).map(|at| at * step % 100) {
                let score = [0.25, 0.5, 1.5][(id % 2 + u32::from(id == 91)) as usize];
                if score >= best.floor {
                    best.push(score, ChunkId(id));
                }
            }
            best.trim();
            let mut ids = Vec::from_iter(best.keys.iter().map(|&key| !(key as u32)));
            ids.sort_unstable();
            assert_eq!(ids, [1, 3, 5, 7, 91]);
        }
    }
}
