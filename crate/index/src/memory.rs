//! Bounds what an open index keeps in decoded form.
//!
//! Queries borrow outlines, terms and links from their snapshot, so none can be dropped alone. Instead
//! all are dropped together, between queries.

use crate::{Snapshot, Writer};

/// The limits below hold all of a project with up to so many lines, which is never read twice.
const LINES_THAT_FIT: u64 = 2_000_000;
/// As inflated bytes, which take about twice as much once decoded.
const MOST_KEPT: usize = 64 << 20;
/// Of blocks, as they are stored.
pub(crate) const MOST_CACHED: usize = 64 << 20;
/// In their place, where memory is scarce and the project would not fit anyway. They hold what one
/// query reads, which the next keystroke reads again.
const KEPT_FOR_A_QUERY: usize = 12 << 20;
const CACHED_FOR_A_QUERY: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Ample,
    /// WebAssembly gives none back, so the most that was ever needed stays taken.
    Scarce,
}

impl Writer {
    /// If too much has been decoded, forgets it here and in `published`. Other copies of a snapshot
    /// keep what they have, and every number stays as it is.
    pub fn limit_memory(&mut self, published: &mut Snapshot, memory: Memory) {
        let (mut most_kept, mut most_cached) = (MOST_KEPT, MOST_CACHED);
        if memory == Memory::Scarce && published.facts.counts().lines > LINES_THAT_FIT {
            // Each query reads all vectors.
            let vectors = self.vectors.current.tables().map(|(table, _)| table.blob.size());
            most_cached = most_cached.min(CACHED_FOR_A_QUERY + vectors.sum::<u64>() as usize);
            most_kept = KEPT_FOR_A_QUERY;
        }
        if let Some(kept) = self.facts.reads.take_kept_over(most_kept) {
            self.draft.forget_decoded();
            published.forget_decoded();
            // The blocks that were read meanwhile would cut the freed memory into useless pieces.
            if memory == Memory::Scarce && kept > 2 * most_kept {
                self.facts.reads.limit_cache(0);
            }
        }
        self.facts.reads.limit_cache(most_cached);
    }
}

impl Snapshot {
    fn forget_decoded(&mut self) {
        self.facts.forget_decoded();
        self.derived.forget_decoded();
    }
}
