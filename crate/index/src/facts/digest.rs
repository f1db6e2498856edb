//! What is known of a chunk's text without reading it.

use crate::Key;

#[derive(Clone, Copy)]
pub(crate) struct Digest {
    pub card: Key,
    pub content: Key,
    pub embeds: Embeds,
}

/// Which of a chunk's texts are worth a vector.
#[derive(Clone, Copy)]
pub(crate) enum Embeds {
    Nothing,
    Card,
    CardAndBody,
}

/// The three fields, one after another.
pub(crate) type DigestRecord = [u8; 17];

impl Digest {
    pub(super) fn to_record(self) -> DigestRecord {
        let mut record = [self.embeds as u8; _];
        record[..8].copy_from_slice(&self.card.to_bytes());
        record[8..16].copy_from_slice(&self.content.to_bytes());
        record
    }

    #[inline]
    pub(super) fn of_record([keys @ .., embeds]: &DigestRecord) -> Self {
        let [card, content] = [0, 1].map(|at| Key::from_bytes(keys.as_chunks().0[at]));
        let all = [Embeds::Nothing, Embeds::Card, Embeds::CardAndBody];
        Self { card, content, embeds: *all.get(usize::from(*embeds)).unwrap_or(&Embeds::Nothing) }
    }
}
