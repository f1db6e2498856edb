//! Keeps the runs of blocks that were used last, up to a fixed number of bytes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::memory::MOST_CACHED;

/// Tells apart the blobs that share a cache.
pub(super) type BlobId = usize;

pub(super) struct BlockCache {
    /// By blob and start. No run lies within another, so of those that start before some place, the
    /// last reaches farthest.
    runs: BTreeMap<(BlobId, usize), Run>,
    size: usize,
    capacity: usize,
    clock: u64,
    next_id: BlobId,
}

struct Run {
    bytes: Arc<Vec<u8>>,
    last_used: u64,
}

impl BlockCache {
    fn new(capacity: usize) -> Self {
        Self { runs: BTreeMap::new(), size: 0, capacity, clock: 0, next_id: 0 }
    }

    pub fn new_id(&mut self) -> BlobId {
        self.next_id += 1;
        self.next_id
    }

    /// Of the runs that start at or before `position`, the one that reaches farthest, and its start.
    pub fn run_before(&mut self, blob: BlobId, position: usize) -> Option<(usize, Arc<Vec<u8>>)> {
        let (&(_, start), run) = self.runs.range_mut((blob, 0)..=(blob, position)).next_back()?;
        self.clock += 1;
        run.last_used = self.clock;
        Some((start, run.bytes.clone()))
    }

    /// Where the first run after `position` starts.
    pub fn start_after(&self, blob: BlobId, position: usize) -> Option<usize> {
        let mut later = self.runs.range((blob, position + 1)..(blob + 1, 0));
        later.next().map(|(&(_, start), _)| start)
    }

    pub fn insert(&mut self, blob: BlobId, start: usize, bytes: Arc<Vec<u8>>) {
        let end = start + bytes.len();
        // Another thread may have read more of the same meanwhile.
        if self.run_before(blob, start).is_some_and(|(at, run)| at + run.len() >= end) {
            return;
        }
        self.remove(blob, start..end);
        self.size += bytes.len();
        self.clock += 1;
        self.runs.insert((blob, start), Run { bytes, last_used: self.clock });
        self.make_room();
    }

    pub fn set_capacity(&mut self, capacity: usize) {
        self.capacity = capacity;
        self.make_room();
    }

    fn make_room(&mut self) {
        while self.size > self.capacity
            && let Some((&oldest, _)) = self.runs.iter().min_by_key(|(_, run)| run.last_used)
        {
            self.evict(oldest);
        }
    }

    /// Drops the runs that lie within `range`.
    pub fn remove(&mut self, blob: BlobId, range: Range<usize>) {
        while let Some((&key, run)) = self.runs.range((blob, range.start)..(blob, range.end)).next()
            && key.1 + run.bytes.len() <= range.end
        {
            self.evict(key);
        }
    }

    fn evict(&mut self, key: (BlobId, usize)) {
        self.size -= self.runs.remove(&key).map_or(0, |run| run.bytes.len());
    }
}

impl Default for BlockCache {
    fn default() -> Self {
        Self::new(MOST_CACHED)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(cache: &BlockCache) -> Vec<(BlobId, usize, usize)> {
        cache.runs.iter().map(|(&(blob, start), run)| (blob, start, run.bytes.len())).collect()
    }

    #[test]
    fn the_run_that_was_used_longest_ago_makes_room() {
        let mut cache = BlockCache::new(30);
        for blob in 0..3 {
            cache.insert(blob, 0, vec![0; 10].into());
        }
        cache.run_before(0, 5).unwrap();
        cache.insert(3, 0, vec![0; 10].into());
        assert_eq!(runs(&cache), [(0, 0, 10), (2, 0, 10), (3, 0, 10)]);
        cache.insert(4, 0, vec![0; 31].into());
        assert_eq!((runs(&cache), cache.size), (vec![], 0));
    }

    #[test]
    fn no_run_lies_within_another() {
        let mut cache = BlockCache::new(100);
        for (start, length) in [(10, 10), (30, 20), (0, 40), (10, 10)] {
            cache.insert(0, start, vec![0; length].into());
        }
        assert_eq!((runs(&cache), cache.size), (vec![(0, 0, 40), (0, 30, 20)], 60));
    }
}
