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
        self.chunks.extend(chunks.filter(|&id| self.filter.is_none_or(|takes| takes(id))));
    }

    /// Adds the `count` functions with the best scores above zero. The rest of the product's code
    /// gets half as many places, and tests, docs and the like a quarter, so they crowd nothing out.
    /// No chunk may come twice in `scored`.
    pub fn add_best(&mut self, count: usize, scored: impl Iterator<Item = (ChunkId, f32)>) {
        let lists = self.best(lists_for(count), scored, |_, score| score);
        self.chunks.extend(lists.iter().flat_map(Best::chunks));
    }

    /// The same, for a `score` that is costly. `bounds` are by chunk id, and no score exceeds its own.
    pub fn add_best_within(
        &mut self,
        count: usize,
        bounds: &[f32],
        score: impl Fn(ChunkId) -> f32,
    ) {
        let bounds = || (0..).map(ChunkId).zip(bounds.iter().copied());
        // Those with the best bounds show how high a score must be at least.
        let mut lists = lists_for(count);
        let likely = self.best(lists_for(count), bounds(), |_, bound| bound);
        for (list, likely) in lists.iter_mut().zip(likely) {
            if likely.keys.len() == likely.count {
                list.floor = list.floor.max(likely.chunks().map(&score).fold(f32::MAX, min));
            }
        }
        let lists = self.best(lists, bounds(), |id, _| score(id));
        self.chunks.extend(lists.iter().flat_map(Best::chunks));
    }

    pub fn finish(mut self) -> Vec<ChunkId> {
        self.chunks.sort_unstable();
        self.chunks.dedup();
        self.chunks
    }

    /// `score` is asked only of a chunk whose bound is high enough for its list.
    fn best(
        &self,
        mut lists: [Best; 3],
        bounds: impl Iterator<Item = (ChunkId, f32)>,
        score: impl Fn(ChunkId, f32) -> f32,
    ) -> [Best; 3] {
        let lowest_of =
            |lists: &[Best; 3]| min(min(lists[0].floor, lists[1].floor), lists[2].floor);
        let mut lowest = lowest_of(&lists);
        bounds.for_each(|(id, bound)| {
            if bound >= lowest
                && let Some(list) = self.list_for(&mut lists, id, bound)
            {
                let score = score(id, bound);
                if score >= list.floor {
                    list.push(score, id);
                }
                lowest = lowest_of(&lists);
            }
        });
        lists.iter_mut().for_each(Best::trim);
        lists
    }

    fn list_for<'l>(
        &self,
        lists: &'l mut [Best; 3],
        id: ChunkId,
        bound: f32,
    ) -> Option<&'l mut Best> {
        let [functions, code, rest] = lists;
        // A chunk's kind is far away in memory, so it is looked up last.
        let list = match self.index.file(self.index.file_of(id)).role {
            FileRole::Source if bound < min(functions.floor, code.floor) => return None,
            FileRole::Source if self.index.shape(id).kind.is_callable() => functions,
            FileRole::Source => code,
            _ => rest,
        };
        (bound >= list.floor && self.filter.is_none_or(|takes| takes(id))).then_some(list)
    }
}

fn lists_for(count: usize) -> [Best; 3] {
    [1, 2, 4].map(|part| Best::new(count.div_ceil(part)))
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

    fn chunks(&self) -> impl Iterator<Item = ChunkId> {
        self.keys.iter().map(|&key| ChunkId(!(key as u32)))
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
            let mut ids = Vec::from_iter(best.chunks().map(|chunk| chunk.0));
            ids.sort_unstable();
            assert_eq!(ids, [1, 3, 5, 7, 91]);
        }
    }
}
