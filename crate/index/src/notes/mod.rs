//! What language servers and models add to chunks. A note lasts as long as its chunk's text.

mod anchors;

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use dowse_types::words;
use rustc_hash::FxHashSet;

pub(crate) use anchors::Anchors;

use crate::store::Blob;
use crate::{ChunkId, Key, Result, Snapshot, Writer, durable};

/// Notes took time or money, so this many outlive their chunks, in case a branch comes back.
const SPARE_NOTES: usize = 2_000;
/// How much of each part of a note joins a card.
const CARD_WORDS: usize = 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    /// From a language server, such as `fn(Int, Int) -> Int`.
    pub inferred_type: Option<String>,
    /// From a language server.
    pub doc: Option<String>,
    /// Written by a model.
    pub summary: Option<String>,
}

impl Note {
    /// Takes the parts that it lacks from `older`.
    fn or(self, older: Self) -> Self {
        Self {
            inferred_type: self.inferred_type.or(older.inferred_type),
            doc: self.doc.or(older.doc),
            summary: self.summary.or(older.summary),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Notes {
    by_content: Arc<BTreeMap<Key, Note>>,
    /// `by_content` as it is stored, unless it has changed since.
    blob: Option<Blob>,
    anchors: Anchors,
}

impl Notes {
    pub fn open(blob: Blob, anchors: Anchors) -> Result<Self> {
        let by_content = Arc::new(durable::notes::decode(&blob.bytes)?);
        Ok(Self { by_content, blob: Some(blob), anchors })
    }

    pub fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        self.edit().retain(|&key, _| keep(key));
    }

    fn edit(&mut self) -> &mut BTreeMap<Key, Note> {
        self.blob = None;
        self.forget_anchors_blob();
        Arc::make_mut(&mut self.by_content)
    }
}

impl Writer {
    /// Adds notes by [`ChunkView::content_key`](crate::ChunkView::content_key). A part that a new
    /// note lacks is kept from the old one.
    pub fn add_notes(&mut self, notes: impl IntoIterator<Item = (Key, Note)>) {
        for (key, new) in notes {
            let note = self.draft.notes.edit().entry(key).or_default();
            *note = new.or(std::mem::take(note));
        }
        self.texts_changed();
    }
}

impl Snapshot {
    pub fn note(&self, chunk: ChunkId) -> Option<&Note> {
        self.notes.by_content.get(&self.chunk(chunk).content_key())
    }

    /// The chunk's card with its note: the text that is embedded.
    pub fn card(&self, id: ChunkId) -> Cow<'_, str> {
        let chunk = self.chunk(id).chunk;
        let Some(note) = self.note(id) else { return Cow::Borrowed(&chunk.card) };
        let inferred_type = note.inferred_type.as_deref().map(words::phrase);
        let doc = note.doc.as_deref().filter(|_| chunk.doc.is_empty());
        let mut card = chunk.card.clone();
        for (label, text) in [
            ("Type:", inferred_type.as_deref()),
            ("Doc:", doc),
            ("Model-written summary:", note.summary.as_deref()),
        ] {
            for word in text.into_iter().flat_map(|text| {
                [label].into_iter().chain(text.split_whitespace().take(CARD_WORDS))
            }) {
                card.extend([" ", word]);
            }
        }
        Cow::Owned(card)
    }

    /// The chunk's signature, with its inferred type in a comment after it.
    pub fn signature(&self, id: ChunkId) -> Cow<'_, str> {
        let view = self.chunk(id);
        let (signature, comment) = (&view.chunk.signature, &view.file.outline().comment);
        match self.note(id).and_then(|note| note.inferred_type.as_ref()) {
            Some(inferred) => {
                let text = format!("{signature} {} {inferred} {}", comment.open, comment.close);
                Cow::Owned(text.trim_end().to_owned())
            }
            None => Cow::Borrowed(signature),
        }
    }

    /// The notes as they are to be stored, if there are any.
    pub(crate) fn notes_blob(&mut self) -> Option<Blob> {
        if self.notes.blob.is_none() && !self.notes.by_content.is_empty() {
            let live = self.live_notes();
            if self.facts.is_complete() && self.notes.by_content.len() > live.len() + SPARE_NOTES {
                self.notes.by_content = Arc::new(live);
            }
            self.notes.blob = Some(Blob::new(durable::notes::encode(&self.notes.by_content)));
        }
        self.notes.blob.clone()
    }

    pub(crate) fn live_notes(&self) -> BTreeMap<Key, Note> {
        let live: FxHashSet<Key> = self.chunks().map(|chunk| chunk.content_key()).collect();
        let notes = self.notes.by_content.iter().filter(|(key, _)| live.contains(key));
        notes.map(|(key, note)| (*key, note.clone())).collect()
    }
}
