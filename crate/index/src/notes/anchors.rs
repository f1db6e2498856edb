//! Keeps a note with its definition when another parser names or cuts the same file differently.

use std::collections::BTreeSet;

use dowse_types::Chunk;

use super::Notes;
use crate::durable::{self, Anchor};
use crate::facts::Segment;
use crate::store::Blob;
use crate::{Key, Result, Snapshot};

#[derive(Clone, Default)]
pub(crate) struct Anchors {
    /// As of the latest commit.
    all: BTreeSet<Anchor>,
    /// `all` as it is stored, unless files or notes have changed since.
    blob: Option<Blob>,
}

impl Anchors {
    pub fn open(blob: Blob) -> Result<Self> {
        Ok(Self { all: durable::anchors::decode(&blob.bytes)?, blob: Some(blob) })
    }

    /// The anchors that fit a chunk in the file whose bytes have this hash.
    fn of(&self, file: Key, chunk: &Chunk) -> impl Iterator<Item = &Anchor> {
        // Parsers may disagree on which line of a declaration has the name.
        let first = chunk.declaration.start.min(chunk.name_line);
        let last = chunk.declaration.end.max(chunk.name_line);
        self.all
            .range(Anchor { file, line: first, ..Anchor::default() }..)
            .take_while(move |anchor| anchor.file == file && anchor.line <= last)
            .filter(|anchor| anchor.name == chunk.name && is_first_part(chunk))
    }
}

/// The parts of a long definition share its name and line, and the first has its note.
fn is_first_part(chunk: &Chunk) -> bool {
    chunk.part.is_none_or(|part| part.number == 1)
}

impl Notes {
    pub fn forget_anchors_blob(&mut self) {
        self.anchors.blob = None;
    }

    /// Copies the notes that are anchored in a newly parsed segment to the hashes of its chunks.
    pub fn follow_anchors(&mut self, segment: &Segment) {
        for (source, file) in segment.sources.records.iter().zip(&segment.files) {
            let present: BTreeSet<Key> = file.digests.iter().map(|digest| digest.content).collect();
            for (chunk, digest) in file.outline.chunks.iter().zip(&file.digests) {
                let old = (self.anchors.of(source.key, chunk))
                    .filter(|anchor| !present.contains(&anchor.content))
                    .find_map(|anchor| self.by_content.get(&anchor.content).cloned());
                if let Some(old) = old {
                    let note = self.edit().entry(digest.content).or_default();
                    *note = std::mem::take(note).or(old);
                }
            }
        }
    }
}

impl Snapshot {
    /// The anchors as they are to be stored, if there are any notes.
    pub(crate) fn anchors_blob(&mut self) -> Option<Blob> {
        if self.notes.by_content.is_empty() {
            return None;
        }
        if self.notes.anchors.blob.is_none() {
            let mut all = self.live_anchors();
            if !self.facts.is_parsed() {
                let noted = |anchor: &Anchor| self.notes.by_content.contains_key(&anchor.content);
                all.extend(std::mem::take(&mut self.notes.anchors.all).into_iter().filter(noted));
            }
            let blob = Some(Blob::new(durable::anchors::encode(&all)));
            self.notes.anchors = Anchors { all, blob };
        }
        self.notes.anchors.blob.clone()
    }

    pub(crate) fn live_anchors(&self) -> BTreeSet<Anchor> {
        let noted = self.chunks().filter(|c| is_first_part(c) && self.note(c.id).is_some());
        let anchors = noted.map(|chunk| Anchor {
            file: chunk.file.source_record().key,
            line: chunk.name_line,
            name: chunk.name.clone(),
            content: chunk.content_key(),
        });
        anchors.collect()
    }
}
