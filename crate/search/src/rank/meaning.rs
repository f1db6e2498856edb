//! What the sentence model's vectors say of a chunk.

use dowse_index::{ChunkView, Snapshot, TextKind};
use dowse_types::Vector;

use super::signal::{Signal, Signals};

pub(super) struct Meaning<'a> {
    pub index: &'a Snapshot,
    pub query: &'a Vector,
}

impl Meaning<'_> {
    /// Needs `Static`, which stands in for the cosine of what is not embedded yet.
    pub fn measure(&self, chunk: ChunkView, signals: &mut Signals) {
        let own = self.cosine(chunk).unwrap_or(signals[Signal::Static]);
        let of = |other| self.cosine(other).unwrap_or(own);
        signals.set([
            (Signal::Card, own),
            (Signal::OwnerCard, chunk.owner().map_or(own, of)),
            (Signal::FileCard, of(chunk.file.chunk(0))),
        ]);
    }

    /// In `full` mode, card and body count alike.
    fn cosine(&self, chunk: ChunkView) -> Option<f32> {
        let of = |kind| self.index.cosine(self.query, chunk.id, kind);
        let card = of(TextKind::Card)?;
        Some(of(TextKind::Body).map_or(card, |body| card.midpoint(body)))
    }
}
