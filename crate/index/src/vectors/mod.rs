//! Vectors, kept by embedder and by the hash of their text, so that no text is embedded twice.

mod masking;
mod nearest;
mod neighbours;
mod profile;
mod queue;
mod set;
mod table;
mod texts;
mod worth;

use std::sync::{Arc, OnceLock};

use dowse_types::{ChunkMode, EmbedderId};
use rustc_hash::FxHashSet;

pub use nearest::Similarity;
pub(crate) use neighbours::Neighbours;
pub use profile::{Calibration, EmbedderProfile};
pub(crate) use queue::TextQueue;
pub(crate) use set::VectorSet;
pub(crate) use table::{Row, Table};
pub(crate) use texts::Backlog;
pub use texts::{Text, TextKind};
pub use worth::Worth;

use crate::{Key, Snapshot, Writer, cached::Cached};

#[derive(Clone, Default)]
pub(crate) struct Vectors {
    pub current: Arc<VectorSet>,
    /// Those of the embedder before, so that trying another and going back costs nothing.
    previous: Option<Arc<VectorSet>>,
    texts: Cached<Vec<Text>>,
    backlog: OnceLock<Backlog>,
}

impl Vectors {
    pub fn open(sets: Vec<VectorSet>) -> Self {
        let mut sets = sets.into_iter().map(Arc::new);
        Self { current: sets.next().unwrap_or_default(), previous: sets.next(), ..Self::default() }
    }

    /// Spares counting the texts, if they are those that the manifest counted.
    pub fn assume_backlog(&mut self, backlog: Backlog) {
        self.backlog = backlog.into();
    }

    pub fn sets(&self) -> impl Iterator<Item = &VectorSet> {
        [&*self.current].into_iter().chain(self.previous.as_deref())
    }

    pub fn edit(&mut self) -> &mut VectorSet {
        Arc::make_mut(&mut self.current)
    }

    pub fn clear(&mut self) {
        *self = Self::open(vec![VectorSet::new(self.current.embedder.clone())]);
    }

    pub fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        for set in [&mut self.current].into_iter().chain(&mut self.previous) {
            Arc::make_mut(set).retain(&keep);
        }
    }
}

impl Snapshot {
    pub fn mode(&self) -> ChunkMode {
        self.mode
    }

    pub fn embedder(&self) -> &EmbedderId {
        &self.vectors.current.embedder
    }

    /// `None` for the built-in model, before another has answered, and for vectors of format 1.
    pub fn embedder_profile(&self) -> Option<&EmbedderProfile> {
        self.vectors.current.profile.as_ref()
    }

    /// How many values the embedder's vectors have, once there is one.
    pub fn dimensions(&self) -> Option<usize> {
        self.vectors.current.dimensions()
    }

    /// Merges small tables, and drops unused vectors once they are many.
    pub(crate) fn tidy_vectors(&mut self) {
        if self.dimensions().is_none() {
            return;
        }
        let settled = self.facts.is_complete() && !self.lacks_vectors();
        if settled && self.vectors.current.has_outgrown_its_use() {
            let live = self.live_keys();
            self.vectors.edit().drop_unused(&live);
        }
        if self.vectors.current.has_small_tables(settled) {
            self.vectors.edit().merge_small_tables(settled);
        }
    }

    /// The present embedder's vectors, without any of a text that the project no longer has.
    pub(crate) fn live_vectors(&self) -> VectorSet {
        let (live, mut set) = (self.live_keys(), VectorSet::clone(&self.vectors.current));
        set.retain(|key| live.contains(&key));
        set
    }

    fn live_keys(&self) -> FxHashSet<Key> {
        self.each_text().map(|text| text.key).collect()
    }
}

impl Writer {
    /// If the index had another mode, says so and says what must be redone.
    pub fn set_mode(&mut self, mode: ChunkMode) -> Option<String> {
        let old = std::mem::replace(&mut self.draft.mode, mode);
        self.changed_setting("mode", &old.to_string(), &mode.to_string())
    }

    /// If the index had vectors of another embedder, says so and says what must be redone.
    pub fn set_embedder(&mut self, embedder: EmbedderId) -> Option<String> {
        let vectors = &mut self.draft.vectors;
        if vectors.current.embedder == embedder {
            return None;
        }
        let kept = vectors.previous.take_if(|set| set.embedder == embedder);
        let new = kept.unwrap_or_else(|| Arc::new(VectorSet::new(embedder.clone())));
        let old = std::mem::replace(&mut vectors.current, new);
        self.texts = TextQueue::default();
        let notice = self.changed_setting("model", &old.embedder.0, &embedder.0);
        old.dimensions()?;
        self.draft.vectors.previous = Some(old);
        notice
    }

    pub fn set_embedder_profile(&mut self, profile: EmbedderProfile) {
        self.draft.vectors.edit().profile = Some(profile);
    }

    fn changed_setting(&mut self, setting: &str, old: &str, new: &str) -> Option<String> {
        if old == new {
            return None;
        }
        self.texts_changed();
        let work = match self.backlog().missing {
            0 => "Nothing must be redone.".to_owned(),
            1 => "1 text must be embedded; nothing is parsed again.".to_owned(),
            count => format!("{count} texts must be embedded; nothing is parsed again."),
        };
        (self.chunk_count() > 0)
            .then(|| format!("The index's {setting} was {old} and is now {new}. {work}"))
    }
}
