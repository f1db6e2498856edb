//! The resolved calls, as links between chunks.

use dowse_graph::Confidence;

use crate::{ChunkId, FileId, Snapshot};

pub(super) struct ChunkCalls {
    callees: Neighbours,
    callers: Neighbours,
}

struct Neighbours {
    /// Where each chunk's partners start, and after the last, where they end.
    starts: Vec<u32>,
    partners: Vec<ChunkId>,
}

impl Neighbours {
    fn new(chunks: usize, pairs: impl Iterator<Item = (ChunkId, ChunkId)>) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        pairs.dedup();
        let start = |chunk| pairs.partition_point(|(other, _)| other.0 < chunk) as u32;
        let starts = (0..=chunks as u32).map(start).collect();
        Self { starts, partners: pairs.into_iter().map(|(_, partner)| partner).collect() }
    }

    fn of(&self, ChunkId(chunk): ChunkId) -> &[ChunkId] {
        let [start, end] = [chunk, chunk + 1].map(|at| self.starts[at as usize] as usize);
        &self.partners[start..end]
    }
}

impl Snapshot {
    /// The other chunks that this one surely calls, each once.
    pub fn callees(&self, chunk: ChunkId) -> &[ChunkId] {
        self.chunk_calls().callees.of(chunk)
    }

    pub fn callers(&self, chunk: ChunkId) -> &[ChunkId] {
        self.chunk_calls().callers.of(chunk)
    }

    fn chunk_calls(&self) -> &ChunkCalls {
        self.derived.chunk_calls.get_or_init(|| {
            let graph = self.graph();
            let chunk_at = |file, line| Some(self.file(FileId(file)).chunk_at(line)?.id);
            let resolved = graph.calls().filter(|call| call.confidence == Confidence::Resolved);
            let pairs = resolved.filter_map(|call| {
                let target = graph.symbol(*call.targets.first()?);
                chunk_at(call.file, call.line).zip(chunk_at(target.file, target.line))
            });
            let pairs: Vec<_> = pairs.filter(|(from, to)| from != to).collect();
            ChunkCalls {
                callers: Neighbours::new(
                    self.chunk_count(),
                    pairs.iter().map(|&(from, to)| (to, from)),
                ),
                callees: Neighbours::new(self.chunk_count(), pairs.into_iter()),
            }
        })
    }
}
