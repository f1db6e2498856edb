//! What is known of a chunk without its outline, which costs a hundred times as much to read.

use dowse_types::{ChunkKind, Outline, Visibility};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{ChunkId, File, Snapshot};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Shape {
    pub kind: ChunkKind,
    pub visibility: Visibility,
    /// With those of the other parts of a split definition.
    pub lines: u32,
    /// How many chunks back the first part of its definition is.
    after_first_part: u16,
}

impl Shape {
    pub(super) fn of_all(outline: &Outline) -> impl Iterator<Item = Self> {
        let mut first_parts = FxHashMap::default();
        outline.chunks.iter().enumerate().map(move |(at, chunk)| {
            let whole = chunk.part.map(|part| part.whole);
            let first = whole.map_or(at, |whole| *first_parts.entry(whole).or_insert(at));
            Self {
                kind: chunk.kind,
                visibility: chunk.visibility,
                lines: whole.unwrap_or(chunk.lines).count(),
                after_first_part: (at - first).try_into().unwrap_or(u16::MAX),
            }
        })
    }

    pub fn is_first_part(self) -> bool {
        self.after_first_part == 0
    }
}

impl File {
    /// In the order of its chunks.
    #[inline]
    pub fn shapes(&self) -> &[Shape] {
        &self.segment.shapes()[self.record.chunks.clone()]
    }
}

impl Snapshot {
    #[inline]
    pub fn shape(&self, id: ChunkId) -> Shape {
        let (file, at) = self.place_of(id);
        file.shapes()[at]
    }

    /// The chunk itself, unless it is a later part of a split definition.
    pub fn first_part_of(&self, id: ChunkId) -> ChunkId {
        ChunkId(id.0.saturating_sub(self.shape(id).after_first_part.into()))
    }
}
