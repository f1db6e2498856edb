//! The resolved calls, as links between chunks.

use dowse_graph::{LinkGraph, SureCall};
use dowse_types::LinkKind;
use serde::{Deserialize, Serialize};

use super::chunk_map::Chunks;
use crate::ChunkId;

pub(super) const CHUNKS_IN_PAGE: u32 = 1 << 13;

/// The callees and then the callers of a stretch of chunks.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct StoredCalls([StoredPartners; 2]);

#[derive(Default, Serialize, Deserialize)]
struct StoredPartners {
    /// By chunk.
    counts: Vec<u32>,
    /// How far each partner is from the one before, and the first from its chunk.
    gaps: Vec<i32>,
}

pub(super) struct ChunkCalls {
    pub callees: Partners,
    pub callers: Partners,
}

pub(super) struct Partners {
    /// Where each chunk's partners start, and after the last, where they end.
    starts: Vec<u32>,
    partners: Vec<ChunkId>,
}

pub(super) fn pages(graph: &LinkGraph, calls: &[SureCall], chunks: &Chunks) -> Vec<StoredCalls> {
    let pairs = calls.iter().filter(|call| call.kind == LinkKind::Call).filter_map(|call| {
        let target = graph.symbol(call.target);
        chunks.at(call.file, call.line).zip(chunks.at(target.file, target.line))
    });
    let callees = Vec::from_iter(pairs.filter(|(from, to)| from != to));
    let callers = callees.iter().map(|&(from, to)| (to, from)).collect();

    let page_count = chunks.count().div_ceil(CHUNKS_IN_PAGE);
    let mut pages = Vec::from_iter((0..page_count).map(|_| StoredCalls::default()));
    for (side, mut pairs) in [callees, callers].into_iter().enumerate() {
        pairs.sort_unstable();
        pairs.dedup();
        for pairs in pairs.chunk_by(|a, b| a.0 == b.0) {
            let mut last = pairs[0].0;
            let stored = &mut pages[(last / CHUNKS_IN_PAGE) as usize].0[side];
            stored.counts.resize((last % CHUNKS_IN_PAGE) as usize, 0);
            stored.counts.push(pairs.len() as u32);
            let gap =
                |&(_, next): &(u32, u32)| next as i32 - std::mem::replace(&mut last, next) as i32;
            stored.gaps.extend(pairs.iter().map(gap));
        }
    }
    pages
}

impl ChunkCalls {
    pub fn new(page: u32, StoredCalls(sides): StoredCalls) -> Self {
        let [callees, callers] = sides.map(|StoredPartners { counts, gaps }| {
            let (mut starts, mut partners, mut gaps) = (vec![0], Vec::new(), gaps.into_iter());
            for (count, mut last) in counts.into_iter().zip(page * CHUNKS_IN_PAGE..) {
                for gap in gaps.by_ref().take(count as usize) {
                    last = last.wrapping_add_signed(gap);
                    partners.push(ChunkId(last));
                }
                starts.push(partners.len() as u32);
            }
            Partners { starts, partners }
        });
        Self { callees, callers }
    }
}

impl Partners {
    pub fn of(&self, ChunkId(chunk): ChunkId) -> &[ChunkId] {
        let at = (chunk % CHUNKS_IN_PAGE) as usize;
        match self.starts.get(at..at + 2) {
            Some(&[start, end]) => &self.partners[start as usize..end as usize],
            _ => &[],
        }
    }
}
