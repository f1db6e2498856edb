//! Picks the hits, so that one file does not fill the list while others are nearly as good.

use dowse_index::{FileId, Index};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Ranked;

/// What a file's second hit keeps of its score.
const SECOND: f32 = 0.8;
/// What each later one keeps, on top of that.
const LATER: f32 = 0.93;

pub(super) fn pick(index: &Index, mut scored: Vec<Ranked>, top: usize, vary: bool) -> Vec<Ranked> {
    sort(&mut scored);
    // The parts of a split definition are one hit.
    let mut wholes = FxHashSet::default();
    scored.retain(|hit| {
        let chunk = index.chunk(hit.chunk);
        chunk.part.is_none_or(|part| wholes.insert((chunk.file.id, part.whole)))
    });
    if vary {
        let mut factors = FxHashMap::<FileId, f32>::default();
        for hit in &mut scored {
            let factor = factors.entry(index.file_of(hit.chunk)).or_insert(1.0);
            hit.score *= *factor;
            *factor *= if *factor == 1.0 { SECOND } else { LATER };
        }
        sort(&mut scored);
    }
    scored.truncate(top);
    scored
}

pub(super) fn sort(hits: &mut [Ranked]) {
    hits.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.chunk.cmp(&b.chunk)));
}
