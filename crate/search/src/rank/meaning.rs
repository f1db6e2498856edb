//! What the query's vector says of chunks and files.

use dowse_index::{ChunkId, FileId, Index, Similarity, TextKind};
use dowse_types::Vector;
use rustc_hash::FxHashMap;

/// How many of a file's nearest chunks speak for it.
const CHUNKS_PER_FILE: usize = 3;
/// How far below the best cosine a text counts for nothing.
const SPREAD: f32 = 0.4;
const BODY_SHARE: f32 = 0.8;

pub(super) struct Meaning<'a> {
    index: &'a Index,
    query: &'a Vector,
    pub nearest: Vec<Similarity>,
    nearest_in_file: FxHashMap<FileId, Vec<f32>>,
}

impl<'a> Meaning<'a> {
    pub fn new(
        index: &'a Index,
        query: &'a Vector,
        count: usize,
        filter: Option<&dyn Fn(ChunkId) -> bool>,
    ) -> Self {
        let nearest = match filter {
            Some(filter) => index.nearest_exactly(query, count, filter),
            None => index.nearest(query, count),
        };
        let mut nearest_in_file = FxHashMap::<_, Vec<_>>::default();
        for near in &nearest {
            nearest_in_file.entry(index.file_of(near.chunk)).or_default().push(near.cosine);
        }
        Self { index, query, nearest, nearest_in_file }
    }

    pub fn best_cosine(&self) -> f32 {
        self.nearest.first().map_or(0.0, |best| best.cosine)
    }

    /// From 0 to 1, or `None` if the chunk has no vector yet.
    pub fn of_chunk(&self, chunk: ChunkId) -> Option<f32> {
        let card = self.index.cosine(self.query, chunk, TextKind::Card)?;
        let body = self.index.cosine(self.query, chunk, TextKind::Body).unwrap_or(card);
        Some(self.closeness(card + BODY_SHARE * (body - card)))
    }

    pub fn of_file(&self, file: FileId) -> f32 {
        let nearest = self.nearest_in_file.get(&file).into_iter().flatten().take(CHUNKS_PER_FILE);
        nearest.map(|&cosine| self.closeness(cosine)).sum::<f32>() / CHUNKS_PER_FILE as f32
    }

    fn closeness(&self, cosine: f32) -> f32 {
        (1.0 - (self.best_cosine() - cosine) / SPREAD).clamp(0.0, 1.0)
    }
}
