//! What language servers and models add to chunks. A note lasts as long as its chunk's text.

mod anchors;

use std::collections::{BTreeMap, BTreeSet};
use std::{borrow::Cow, sync::Arc};

use dowse_types::words;
use rustc_hash::FxHashSet;

use crate::durable::Anchor;
use crate::store::{BlobReader, Sharded};
use crate::{ChunkId, File, Key, Snapshot, Writer};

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
    by_content: Sharded<BTreeMap<Key, Note>>,
    /// As of the latest commit.
    anchors: Sharded<BTreeSet<Anchor>>,
    /// Whether files or notes have changed since.
    has_stale_anchors: bool,
}

impl Notes {
    /// `is_whole` is false if a shard of either was left out.
    pub fn open(
        by_content: Sharded<BTreeMap<Key, Note>>,
        anchors: Sharded<BTreeSet<Anchor>>,
        is_whole: bool,
    ) -> Self {
        Self { by_content, anchors, has_stale_anchors: !is_whole }
    }

    /// Those of the notes, and those of the anchors.
    pub fn blobs(&mut self) -> (Vec<Arc<BlobReader>>, Vec<Arc<BlobReader>>) {
        (self.by_content.blobs(), self.anchors.blobs())
    }

    pub fn get(&self, content: Key) -> Option<&Note> {
        self.by_content.get(&content)
    }

    pub fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        self.edit().retain(|&key, _| keep(key));
    }

    fn edit(&mut self) -> &mut BTreeMap<Key, Note> {
        self.forget_anchors();
        self.by_content.edit()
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

    /// Takes the model-written summary out of the notes with these content keys.
    pub fn remove_summaries(&mut self, is_chosen: impl Fn(Key) -> bool) {
        self.draft.notes.edit().retain(|&key, note| {
            note.summary.take_if(|_| is_chosen(key));
            *note != Note::default()
        });
        self.texts_changed();
    }
}

impl Snapshot {
    pub fn note(&self, chunk: ChunkId) -> Option<&Note> {
        // Most projects have none, and the chunk's digest may be unread.
        if self.notes.by_content.is_empty() {
            return None;
        }
        self.notes.get(self.digest(chunk).content)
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

    /// Drops unused notes once they are many, and brings the anchors up to date.
    pub(crate) fn tidy_notes(&mut self) {
        if self.notes.by_content.is_edited() && self.facts.is_complete() {
            let live = self.noted_keys();
            // With none in use, the folder is more likely away for a moment than rewritten.
            if !live.is_empty() && self.notes.by_content.len() > live.len() + SPARE_NOTES {
                self.notes.retain(|key| live.contains(&key));
            }
        }
        self.update_anchors();
    }

    /// Without those of chunks that the project no longer has.
    pub(crate) fn live_notes(&self) -> Notes {
        let note = |key| Some((key, self.notes.get(key)?.clone()));
        let by_content = Sharded::new(self.noted_keys().into_iter().filter_map(note).collect());
        Notes::open(by_content, Sharded::new(self.live_anchors()), true)
    }

    fn noted_keys(&self) -> FxHashSet<Key> {
        let keys = self.files().iter().flat_map(File::digests).map(|digest| digest.content);
        keys.filter(|key| self.notes.by_content.contains_key(key)).collect()
    }
}
