//! Keeps a note with its definition when another parser names or cuts the same file differently.

use std::collections::BTreeSet;

use dowse_types::Chunk;

use super::Notes;
use crate::durable::Anchor;
use crate::facts::Segment;
use crate::{Key, Snapshot};

/// The parts of a long definition share its name and line, and the first has its note.
fn is_first_part(chunk: &Chunk) -> bool {
    chunk.part.is_none_or(|part| part.number == 1)
}

impl Notes {
    pub fn forget_anchors(&mut self) {
        self.has_stale_anchors = true;
    }

    /// Copies the notes that are anchored in a newly parsed segment to the hashes of its chunks.
    pub fn follow_anchors(&mut self, segment: &Segment) {
        for file in segment.files() {
            let key = segment.source_record(file).key;
            if self.anchors_from(key, 0).next().is_none() {
                continue;
            }
            let digests = segment.digests_of(file);
            let present: BTreeSet<Key> = digests.clone().map(|digest| digest.content).collect();
            for (chunk, digest) in segment.outline(file).chunks.iter().zip(digests) {
                let old = (self.anchors_of(key, chunk))
                    .filter(|anchor| !present.contains(&anchor.content))
                    .find_map(|anchor| self.get(anchor.content).cloned());
                if let Some(old) = old {
                    let note = self.edit().entry(digest.content).or_default();
                    *note = std::mem::take(note).or(old);
                }
            }
        }
    }

    /// The anchors that fit a chunk in the file whose bytes have this hash.
    fn anchors_of(&self, file: Key, chunk: &Chunk) -> impl Iterator<Item = &Anchor> {
        // Parsers may disagree on which line of a declaration has the name.
        let last = chunk.declaration.end.max(chunk.name_line);
        self.anchors_from(file, chunk.declaration.start.min(chunk.name_line))
            .take_while(move |anchor| anchor.line <= last)
            .filter(|anchor| anchor.name == chunk.name && is_first_part(chunk))
    }

    fn anchors_from(&self, file: Key, line: u32) -> impl Iterator<Item = &Anchor> {
        let anchors = self.anchors.range(Anchor { file, line, ..Anchor::default() }..);
        anchors.take_while(move |anchor| anchor.file == file)
    }
}

impl Snapshot {
    pub(super) fn update_anchors(&mut self) {
        if !std::mem::take(&mut self.notes.has_stale_anchors) {
            return;
        }
        let mut all = self.live_anchors();
        if !self.facts.is_parsed() {
            let is_noted = |anchor: &&Anchor| self.notes.get(anchor.content).is_some();
            all.extend(self.notes.anchors.iter().filter(is_noted).cloned());
        }
        *self.notes.anchors.edit() = all;
    }

    pub(super) fn live_anchors(&self) -> BTreeSet<Anchor> {
        if self.notes.by_content.is_empty() {
            return BTreeSet::new();
        }
        let noted = self.files().iter().flat_map(|file| {
            let places = file.digests().enumerate();
            let noted = places.filter(|(_, digest)| self.notes.get(digest.content).is_some());
            noted.map(|(at, _)| file.chunk(at))
        });
        let anchors = noted.filter(|chunk| is_first_part(chunk)).map(|chunk| Anchor {
            file: chunk.file.source_record().key,
            line: chunk.name_line,
            name: chunk.name.clone(),
            content: chunk.content_key(),
        });
        anchors.collect()
    }
}
