//! Which texts get a vector, and in which order.

use dowse_types::{ChunkKind, ChunkMode, EmbedderId, FileRole, Lines, Vector, words};
use serde::{Deserialize, Serialize};

use super::{Mask, Table};
use crate::facts::own_text;
use crate::{ChunkId, ChunkView, Error, FileId, Index, Key, Result};

/// More words than a model reads.
const BODY_WORDS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextKind {
    Card,
    /// Only `full` mode embeds these.
    Body,
}

/// Texts to embed, the shortest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TextBatch {
    pub embedder: EmbedderId,
    #[cfg_attr(feature = "typescript", tsify(type = "string[]"))]
    pub keys: Vec<Key>,
    pub texts: Vec<String>,
}

/// A text that some mode embeds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Text {
    pub key: Key,
    pub chunk: ChunkId,
    pub kind: TextKind,
}

/// The different texts of the present mode.
pub(crate) struct Backlog {
    pub total: usize,
    pub missing: usize,
    /// Those to hand out, the next one last. Made when first asked for.
    queue: Option<Vec<Text>>,
}

impl Index {
    /// Up to `limit` texts that have no vector and are not being embedded, the most important
    /// first. `None` if there are none, or while files are still to be read.
    ///
    /// Texts that leave this machine need a `mask`.
    pub fn take_texts(&mut self, limit: usize, mask: Option<Mask>) -> Result<Option<TextBatch>> {
        if !self.facts.is_complete() {
            return Ok(None);
        }
        let new_queue = self.backlog().queue.is_none().then(|| self.new_queue());
        let Some(backlog) = self.vectors.backlog.get_mut() else { return Ok(None) };
        let queue = backlog.queue.get_or_insert(new_queue.unwrap_or_default());
        let taken = queue.split_off(queue.len().saturating_sub(limit));

        let mut secret_words = std::mem::take(&mut self.vectors.secret_words);
        let mut own_lines = None::<(FileId, Vec<Vec<Lines>>)>;
        let mut texts = Vec::with_capacity(taken.len());
        for Text { key, chunk, kind } in taken {
            let chunk = self.chunk(chunk);
            let text = match kind {
                TextKind::Card => self.card(chunk.id).into_owned(),
                TextKind::Body => {
                    let file = chunk.file;
                    own_lines.take_if(|(id, _)| *id != file.id);
                    let (_, own) =
                        own_lines.get_or_insert_with(|| (file.id, file.outline().own_lines()));
                    let code = own_text(&*self.source(file.id)?, &own[chunk.at]);
                    body_text(&chunk.qualified_name, &code)
                }
            };
            texts.push(match mask {
                Some(mask) => (key, secret_words.remove(&text, chunk, mask)?),
                None => (key, text),
            });
        }
        self.vectors.secret_words = secret_words;
        texts.sort_by_key(|(_, text)| text.len());
        let (keys, texts): (Vec<Key>, _) = texts.into_iter().unzip();
        self.vectors.in_flight.extend(&keys);
        Ok((!keys.is_empty()).then(|| TextBatch { embedder: self.embedder().clone(), keys, texts }))
    }

    /// Takes the vectors of a [`TextBatch`], in its order. Those of another embedder than the
    /// present one are dropped.
    pub fn add_vectors(
        &mut self,
        embedder: &EmbedderId,
        keys: &[Key],
        vectors: &[Vector],
    ) -> Result<()> {
        if embedder != self.embedder() {
            return Ok(());
        }
        if keys.len() != vectors.len() {
            let cause = format!("{} texts got {} vectors", keys.len(), vectors.len());
            return Err(Error::BadVectors(cause));
        }
        if vectors.iter().any(|v| v.values.is_empty() || v.values.len() != vectors[0].values.len())
        {
            return Err(Error::BadVectors("its vectors are empty or differ in length".to_owned()));
        }
        let set = &self.vectors.current;
        let new: Vec<_> =
            keys.iter().zip(vectors).filter(|(key, _)| !set.contains(**key)).collect();
        let wanted = new.iter().filter(|(key, _)| self.chunks_of(**key).next().is_some()).count();
        if !new.is_empty() {
            let table = Table::new(new.into_iter().map(|(key, vector)| (*key, vector.into())))?;
            self.vectors.current.add(table)?;
        }
        if let Some(backlog) = self.vectors.backlog.get_mut() {
            backlog.missing = backlog.missing.saturating_sub(wanted);
        }
        for key in keys {
            self.vectors.in_flight.remove(key);
        }
        Ok(())
    }

    /// Makes texts that were taken available again, after a failure or a pause.
    pub fn release_texts(&mut self, keys: &[Key]) {
        for key in keys {
            self.vectors.in_flight.remove(key);
        }
        self.vectors.backlog.take();
    }

    pub(crate) fn backlog(&self) -> &Backlog {
        self.vectors.backlog.get_or_init(|| {
            let missing = self.missing_texts().count();
            Backlog { total: self.wanted_texts().count(), missing, queue: None }
        })
    }

    /// The texts of both modes, sorted.
    pub(super) fn texts(&self) -> &[Text] {
        self.vectors.texts.get_or_init(|| {
            let texts = self.chunks().flat_map(|chunk| {
                [TextKind::Card, TextKind::Body].into_iter().filter_map(move |kind| {
                    Some(Text { key: self.text_key(chunk, kind)?, chunk: chunk.id, kind })
                })
            });
            let mut texts: Vec<Text> = texts.collect();
            texts.sort_unstable();
            texts
        })
    }

    /// The chunks that have the text with this key, in the present mode.
    pub(super) fn chunks_of(&self, key: Key) -> impl Iterator<Item = &Text> {
        let texts = self.texts();
        let texts = &texts[texts.partition_point(|text| text.key < key)..];
        texts.iter().take_while(move |text| text.key == key).filter(|text| self.embeds(text.kind))
    }

    pub(super) fn embeds(&self, kind: TextKind) -> bool {
        kind == TextKind::Card || self.mode == ChunkMode::Full
    }

    pub(super) fn text_key(&self, chunk: ChunkView, kind: TextKind) -> Option<Key> {
        let digest = chunk.digest();
        match kind {
            _ if chunk.kind == ChunkKind::Import || chunk.card.is_empty() => None,
            TextKind::Card if self.note(chunk.id).is_some() => Some(Key::of(&*self.card(chunk.id))),
            TextKind::Card => Some(digest.card),
            TextKind::Body if chunk.kind == ChunkKind::File || digest.lengths.body == 0 => None,
            TextKind::Body => Some(digest.content),
        }
    }

    fn wanted_texts(&self) -> impl Iterator<Item = Text> {
        let different = self.texts().chunk_by(|a, b| a.key == b.key).map(|same| same[0]);
        different.filter(|text| self.embeds(text.kind))
    }

    fn missing_texts(&self) -> impl Iterator<Item = Text> {
        self.wanted_texts().filter(|text| !self.vectors.current.contains(text.key))
    }

    /// Cards by importance, the product's own code first. Then bodies, file by file.
    fn new_queue(&self) -> Vec<Text> {
        let waiting =
            self.missing_texts().filter(|text| !self.vectors.in_flight.contains(&text.key));
        let mut queue: Vec<Text> = waiting.collect();
        queue.sort_by_cached_key(|text| {
            let chunk = self.chunk(text.chunk);
            let is_card = text.kind == TextKind::Card;
            let is_file = is_card && chunk.kind == ChunkKind::File;
            // The bits of a number that is not negative sort as it does.
            let importance = if is_card { self.importance(chunk.id).to_bits() } else { 0 };
            (is_card, chunk.file.role == FileRole::Source, is_file, importance, text.chunk)
        });
        queue
    }
}

/// Words alone: a sentence model spends tokens on punctuation and learns little from it.
fn body_text(name: &str, code: &str) -> String {
    let words: Vec<&str> = words::words(code).take(BODY_WORDS).collect();
    format!("{}: {}", words::phrase(name), words.join(" ").to_lowercase())
}
