//! Which texts get a vector.

use dowse_types::{ChunkMode, Lines, words};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::facts::{Digest, Embeds, own_text};
use crate::{ChunkId, FileId, Key, Result, Snapshot};

/// More words than a model reads.
const BODY_WORDS: usize = 200;
/// The texts of so many chunks are counted in some ten milliseconds.
const QUICKLY_COUNTED: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextKind {
    Card,
    /// Only `full` mode embeds these.
    Body,
}

/// A text that some mode embeds. It is known by its hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text {
    pub key: Key,
    pub chunk: ChunkId,
    pub kind: TextKind,
}

/// Counts the different texts of the present mode.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Backlog {
    pub total: usize,
    pub missing: usize,
    pub rejected: usize,
}

impl Backlog {
    pub fn embedded(&self) -> usize {
        self.total.saturating_sub(self.missing).saturating_sub(self.rejected)
    }
}

impl Snapshot {
    /// What a model is given for each of `texts`.
    pub fn read_texts(&self, texts: &[Text]) -> Result<Vec<String>> {
        let mut own_lines = None::<(FileId, Vec<Vec<Lines>>)>;
        let read = |text: &Text| {
            let chunk = self.chunk(text.chunk);
            if text.kind == TextKind::Card {
                return Ok(self.card(chunk.id).into_owned());
            }
            let file = chunk.file;
            own_lines.take_if(|(id, _)| *id != file.id);
            let (_, own) = own_lines.get_or_insert_with(|| (file.id, file.outline().own_lines()));
            let code = own_text(&*self.source(file.id)?, &own[chunk.at]);
            Ok(body_text(&chunk.qualified_name, &code))
        };
        let read = texts.iter().map(read).collect();
        self.facts.reads.check().and(read)
    }

    /// The texts that have a vector, in the order of their hashes.
    pub fn embedded_texts(&self) -> impl Iterator<Item = Text> {
        self.wanted_texts().filter(|text| self.vectors.current.contains(text.key))
    }

    /// A sentence for each text that the embedder refused.
    pub(crate) fn rejections(&self) -> impl Iterator<Item = String> {
        let texts = self.vectors.current.rejected.iter().filter_map(|&k| self.chunks_of(k).next());
        texts.map(|text| {
            let chunk = self.chunk(text.chunk);
            let (path, line) = (chunk.file.path(), chunk.name_line);
            let place = format!("{path}:{line} {}", chunk.qualified_name);
            format!("The embedder refused {}, so it is found by its words alone.", place.trim_end())
        })
    }

    pub(crate) fn backlog(&self) -> &Backlog {
        self.vectors.backlog.get_or_init(|| {
            let mut backlog = Backlog::default();
            // Every edit asks for this, and need not wait for the texts to be sorted.
            let mut seen = FxHashSet::default();
            for text in self
                .each_text()
                .filter(|text| self.embeds(text.chunk, text.kind) && seen.insert(text.key))
            {
                backlog.total += 1;
                backlog.missing += usize::from(self.lacks_vector(text.key));
                backlog.rejected += usize::from(self.vectors.current.rejected.contains(&text.key));
            }
            backlog
        })
    }

    /// What the manifest keeps. Counting a large project's texts would double the cost of an edit.
    pub(crate) fn cheap_backlog(&self) -> Option<Backlog> {
        let is_cheap =
            self.vectors.backlog.get().is_some() || self.facts.counts().chunks <= QUICKLY_COUNTED;
        is_cheap.then(|| *self.backlog())
    }

    /// Stops at the first text that lacks one.
    pub(crate) fn lacks_vectors(&self) -> bool {
        let lacks = |text: Text| self.embeds(text.chunk, text.kind) && self.lacks_vector(text.key);
        match self.cheap_backlog() {
            Some(backlog) => backlog.missing > 0,
            None => self.each_text().any(lacks) || self.backlog().missing > 0,
        }
    }

    /// The hashes under which a chunk's note and vectors may be stored.
    pub(crate) fn keys_made_from(&self, chunk: ChunkId) -> [Key; 3] {
        let digest = self.digest(chunk);
        [digest.content, digest.card, self.text_key(chunk, TextKind::Card).unwrap_or(digest.card)]
    }

    /// Those of the present mode, sorted.
    fn texts(&self) -> &[Text] {
        self.vectors.texts.get_or_init(|| {
            let all = self.each_text();
            let mut texts = Vec::from_iter(all.filter(|text| self.embeds(text.chunk, text.kind)));
            texts.shrink_to_fit();
            texts.sort_unstable();
            texts
        })
    }

    /// Those of both modes.
    pub(super) fn each_text(&self) -> impl Iterator<Item = Text> {
        let chunks = self.files().iter().flat_map(|file| file.chunk_ids().zip(file.digests()));
        chunks.flat_map(move |(chunk, digest)| {
            [TextKind::Card, TextKind::Body].into_iter().filter_map(move |kind| {
                Some(Text { key: self.key_by_digest(chunk, &digest, kind)?, chunk, kind })
            })
        })
    }

    /// The chunks that have the text with this key, in the present mode.
    pub(super) fn chunks_of(&self, key: Key) -> impl Iterator<Item = &Text> {
        let texts = self.texts();
        let texts = &texts[texts.partition_point(|text| text.key < key)..];
        texts.iter().take_while(move |text| text.key == key)
    }

    pub(super) fn embeds(&self, chunk: ChunkId, kind: TextKind) -> bool {
        self.mode == ChunkMode::Full || kind == TextKind::Card && self.is_worth_embedding(chunk)
    }

    pub(super) fn text_key(&self, chunk: ChunkId, kind: TextKind) -> Option<Key> {
        self.key_by_digest(chunk, &self.digest(chunk), kind)
    }

    fn key_by_digest(&self, chunk: ChunkId, digest: &Digest, kind: TextKind) -> Option<Key> {
        match (kind, digest.embeds) {
            (_, Embeds::Nothing) | (TextKind::Body, Embeds::Card) => None,
            (TextKind::Body, Embeds::CardAndBody) => Some(digest.content),
            (TextKind::Card, _) if self.notes.get(digest.content).is_none() => Some(digest.card),
            (TextKind::Card, _) => Some(Key::of(&*self.card(chunk))),
        }
    }

    pub(super) fn wanted_texts(&self) -> impl Iterator<Item = Text> {
        self.texts().chunk_by(|a, b| a.key == b.key).map(|same| same[0])
    }

    pub(super) fn lacks_vector(&self, key: Key) -> bool {
        let set = &self.vectors.current;
        !set.contains(key) && !set.rejected.contains(&key)
    }
}

/// Words alone: a sentence model spends tokens on punctuation and learns little from it.
fn body_text(name: &str, code: &str) -> String {
    let words: Vec<&str> = words::words(code).take(BODY_WORDS).collect();
    format!("{}: {}", words::phrase(name), words.join(" ").to_lowercase())
}
