//! The resolved calls, as links between chunks.

use dowse_graph::Confidence;

use crate::{ChunkId, FileId, Index};

pub(super) struct ChunkCalls {
    callees: Neighbours,
    callers: Neighbours,
}

/// Sorted pairs, split so that the partners of one chunk are a slice.
struct Neighbours {
    chunks: Vec<ChunkId>,
    partners: Vec<ChunkId>,
}

impl Neighbours {
    fn new(pairs: impl Iterator<Item = (ChunkId, ChunkId)>) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        pairs.dedup();
        let (chunks, partners) = pairs.into_iter().unzip();
        Self { chunks, partners }
    }

    fn of(&self, chunk: ChunkId) -> &[ChunkId] {
        let start = self.chunks.partition_point(|other| *other < chunk);
        &self.partners[start..self.chunks.partition_point(|other| *other <= chunk)]
    }
}

impl Index {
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
            let callees = Neighbours::new(pairs.filter(|(from, to)| from != to));
            let reversed = callees.partners.iter().copied().zip(callees.chunks.iter().copied());
            ChunkCalls { callers: Neighbours::new(reversed), callees }
        })
    }
}
