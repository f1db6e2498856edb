//! Vectors, kept by embedder and by the hash of their text, so that no text is embedded twice.

mod masking;
mod nearest;
mod neighbours;
mod set;
mod table;
mod texts;

use std::sync::OnceLock;

use dowse_types::{ChunkMode, EmbedderId};
use rustc_hash::FxHashSet;

pub use masking::Mask;
use masking::SecretWords;
pub use nearest::Similarity;
pub(crate) use neighbours::Neighbours;
pub(crate) use set::VectorSet;
pub(crate) use table::Table;
use texts::{Backlog, Text};
pub use texts::{TextBatch, TextKind};

use crate::{Index, Key};

#[derive(Default)]
pub(crate) struct Vectors {
    pub current: VectorSet,
    /// Those of the embedder before, so that trying another and going back costs nothing.
    previous: Option<VectorSet>,
    /// Set by [`Index::restore_mode`], and not stored.
    keeps_unused: bool,
    /// Texts that are being embedded.
    in_flight: FxHashSet<Key>,
    texts: OnceLock<Vec<Text>>,
    backlog: OnceLock<Backlog>,
    secret_words: SecretWords,
}

impl Vectors {
    pub fn open(sets: Vec<VectorSet>) -> Self {
        let mut sets = sets.into_iter();
        Self { current: sets.next().unwrap_or_default(), previous: sets.next(), ..Self::default() }
    }

    pub fn sets(&self) -> impl Iterator<Item = &VectorSet> {
        [&self.current].into_iter().chain(&self.previous)
    }

    pub fn clear(&mut self) {
        *self = Self::open(vec![VectorSet::new(self.current.embedder.clone())]);
    }

    pub fn forget_plans(&mut self) {
        self.texts.take();
        self.backlog.take();
        self.secret_words = SecretWords::default();
    }
}

impl Index {
    pub fn mode(&self) -> ChunkMode {
        self.mode
    }

    pub fn embedder(&self) -> &EmbedderId {
        &self.vectors.current.embedder
    }

    /// How many values the embedder's vectors have, once there is one.
    pub fn dimensions(&self) -> Option<usize> {
        self.vectors.current.dimensions()
    }

    /// If the index had another mode, says so and says what must be redone.
    pub fn set_mode(&mut self, mode: ChunkMode) -> Option<String> {
        let old = std::mem::replace(&mut self.mode, mode);
        self.changed_setting("mode", &old.to_string(), &mode.to_string())
    }

    /// Goes back to `mode` after work in another has failed. What was embedded stays for a next try.
    pub fn restore_mode(&mut self, mode: ChunkMode) {
        self.set_mode(mode);
        self.vectors.keeps_unused = true;
    }

    /// If the index had another embedder, says so and says what must be redone.
    pub fn set_embedder(&mut self, embedder: EmbedderId) -> Option<String> {
        let vectors = &mut self.vectors;
        let old = vectors.current.embedder.clone();
        if old != embedder {
            let kept = vectors.previous.take_if(|set| set.embedder == embedder);
            let new = kept.unwrap_or_else(|| VectorSet::new(embedder.clone()));
            let replaced = std::mem::replace(&mut vectors.current, new);
            if replaced.dimensions().is_some() {
                vectors.previous = Some(replaced);
            }
            vectors.in_flight.clear();
        }
        self.changed_setting("model", &old.0, &embedder.0)
    }

    fn changed_setting(&mut self, setting: &str, old: &str, new: &str) -> Option<String> {
        if old == new {
            return None;
        }
        self.vectors.backlog.take();
        let work = match self.backlog().missing {
            0 => "Nothing must be redone.".to_owned(),
            1 => "1 text must be embedded; nothing is parsed again.".to_owned(),
            count => format!("{count} texts must be embedded; nothing is parsed again."),
        };
        (self.chunk_count() > 0)
            .then(|| format!("The index's {setting} was {old} and is now {new}. {work}"))
    }

    /// Merges small tables, and drops unused vectors once they are many.
    pub(crate) fn tidy_vectors(&mut self) {
        if self.vectors.current.dimensions().is_none() {
            return;
        }
        let settled = self.facts.is_complete() && self.backlog().missing == 0;
        if settled && let Some(live) = self.keys_to_keep() {
            self.vectors.current.keep_only(&live);
        }
        self.vectors.current.merge_small_tables(settled);
    }

    /// `None` while a third at most are unused: those may return with a branch.
    fn keys_to_keep(&self) -> Option<FxHashSet<Key>> {
        let set = &self.vectors.current;
        let is_wasteful = |used: usize| set.len() * 2 > used * 3;
        if self.vectors.keeps_unused || !is_wasteful(self.backlog().total) {
            return None;
        }
        let live = self.texts().iter().map(|text| text.key).filter(|&key| set.contains(key));
        Some(live.collect()).filter(|live: &FxHashSet<Key>| is_wasteful(live.len()))
    }
}
