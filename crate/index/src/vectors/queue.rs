//! Hands out the texts that lack a vector, and takes their vectors back.

use std::collections::BTreeMap;

use dowse_secrets::Masked;
use dowse_types::{EmbedderId, Vector};
use rustc_hash::FxHashSet;

use super::masking::SecretWords;
use super::{Table, Text, TextKind};
use crate::{Error, Key, Result, Writer};

#[derive(Default)]
pub(crate) struct TextQueue {
    /// The next one last. Made when first asked for.
    waiting: Option<Vec<Text>>,
    in_flight: FxHashSet<Key>,
    secret_words: SecretWords,
}

impl Writer {
    /// Up to `limit` texts that have no vector and are not being embedded, the most important
    /// first. There are none while files are still to be read, or after a fault. Read them before the
    /// index changes.
    pub fn take_texts(&mut self, limit: usize) -> Vec<Text> {
        if !self.facts.is_complete() {
            return Vec::new();
        }
        let mut waiting = self.texts.waiting.take().unwrap_or_else(|| self.new_queue());
        if self.fault().is_some() {
            return Vec::new();
        }
        let taken = waiting.split_off(waiting.len().saturating_sub(limit));
        self.texts.waiting = Some(waiting);
        self.texts.in_flight.extend(taken.iter().map(|text| text.key));
        taken
    }

    /// Like [`Snapshot::read_texts`](crate::Snapshot::read_texts), for texts that leave this machine.
    pub fn read_masked_texts(&mut self, texts: &[Text]) -> Result<Vec<Masked>> {
        let plain = self.read_texts(texts)?;
        let mask = |(text, plain): (&Text, String)| {
            self.texts.secret_words.remove(&plain, self.draft.chunk(text.chunk))
        };
        texts.iter().zip(plain).map(mask).collect()
    }

    /// Takes the vectors of the texts with these keys. Those of another embedder than the present
    /// one are dropped.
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
        // A text may have been excluded while it was being embedded.
        let is_wanted = |key| self.lacks_vector(key) && self.chunks_of(key).next().is_some();
        let new = keys.iter().zip(vectors).filter(|(key, _)| is_wanted(**key));
        let new: BTreeMap<_, _> = new.collect();
        if !new.is_empty() {
            let mut backlog = *self.backlog();
            backlog.missing = backlog.missing.saturating_sub(new.len());
            let table = Table::new(new.into_iter().map(|(key, vector)| (*key, vector.into())))?;
            let set = self.draft.vectors.edit();
            set.add(table)?;
            set.most_used = set.most_used.max(backlog.embedded());
            self.draft.vectors.backlog = backlog.into();
        }
        for key in keys {
            self.texts.in_flight.remove(key);
        }
        Ok(())
    }

    /// The text goes without a vector, and the index's status names it.
    pub fn reject_text(&mut self, key: Key) {
        self.draft.vectors.edit().rejected.insert(key);
        self.texts.in_flight.remove(&key);
        self.backlog_changed();
    }

    /// Makes all texts that were taken available again, after a failure or a pause.
    pub fn release_texts(&mut self) {
        self.texts.in_flight.clear();
        self.texts.waiting = None;
    }

    pub(crate) fn texts_changed(&mut self) {
        self.draft.vectors.texts.clear();
        self.texts.secret_words = SecretWords::default();
        self.backlog_changed();
    }

    pub(super) fn backlog_changed(&mut self) {
        self.draft.vectors.backlog.take();
        self.texts.waiting = None;
    }

    /// Cards by their worth, and then by importance. Then bodies, file by file.
    fn new_queue(&self) -> Vec<Text> {
        let is_waiting =
            |text: &Text| self.lacks_vector(text.key) && !self.texts.in_flight.contains(&text.key);
        let mut queue: Vec<Text> = self.wanted_texts().filter(is_waiting).collect();
        queue.sort_by_cached_key(|text| {
            let is_card = text.kind == TextKind::Card;
            // The bits of a number that is not negative sort as it does.
            let importance = if is_card { self.importance(text.chunk).to_bits() } else { 0 };
            (is_card, self.worth(text.chunk), importance, text.chunk)
        });
        queue
    }
}
