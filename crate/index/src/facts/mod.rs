//! Source, outlines, references and keyword postings, in immutable segments.

mod batch;
mod catalog;
mod compaction;
mod dictionary;
mod digest;
mod exclusion;
mod grams;
mod keywords;
mod postings;
mod rebuild;
mod records;
mod refresh;
mod rewriting;
mod segment;
mod shape;
mod static_vectors;
pub mod terms;
mod view;
mod word_lists;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use batch::{Batch, PendingFile};
pub(crate) use catalog::{Catalog, Content, Entry, Place, Stamp};
pub(crate) use compaction::Merge;
pub(crate) use digest::{Digest, Embeds};
pub use grams::{Gram, GramReader};
pub use postings::{Lengths, Occurrences};
pub use rebuild::Unparsed;
pub use rewriting::Rewrites;
use segment::FileRecord;
pub(crate) use segment::Segment;
pub use shape::Shape;
pub(crate) use static_vectors::StoredWords;
use view::View;
pub use view::{ChunkId, ChunkView, File, FileId};
pub use word_lists::WordPlace;
pub(crate) use writer::own_text;

use crate::cached::Cached;
use crate::durable::Sources;
use crate::store::{ReadState, Sharded};

#[derive(Clone, Default)]
pub(crate) struct Facts {
    pub reads: Arc<ReadState>,
    /// Whether the project has been walked at all.
    pub is_listed: bool,
    pub catalog: Sharded<Catalog>,
    /// The blobs of text that the catalog uses, by name.
    pub sources: BTreeMap<String, Arc<Sources>>,
    /// By the name of their text. A text that has none is unparsed.
    pub segments: BTreeMap<String, Arc<Segment>>,
    /// The stored word lists of some segments, by the name of their blob.
    pub stored_words: BTreeMap<String, StoredWords>,
    /// The manifest's, until the catalog changes. Only a complete index has them.
    pub stored_counts: Option<FileCounts>,
    pub warnings: Vec<String>,
    view: Cached<View>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct FileCounts {
    pub indexed: usize,
    pub partial: usize,
    pub skipped: usize,
    #[serde(skip)]
    pub pending: usize,
    pub chunks: usize,
    pub lines: u64,
    pub bytes: u64,
}

impl Facts {
    pub fn open(
        reads: Arc<ReadState>,
        is_listed: bool,
        catalog: Sharded<Catalog>,
        sources: BTreeMap<String, Arc<Sources>>,
        segments: Vec<Segment>,
    ) -> Self {
        let mut facts = Self { reads, is_listed, catalog, sources, ..Self::default() };
        for segment in segments {
            facts.add_segment(segment);
        }
        facts
    }

    /// Files whose text is lost become pending.
    pub fn drop_lost_files(&mut self) {
        let mut records = self.records();
        let lost =
            self.catalog.places().filter(|(path, at)| records.find_source(path, at).is_none());
        for path in lost.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            self.edit_catalog().files.remove(&path);
            self.edit_catalog().pending.insert(path);
        }
        self.drop_unused_segments();
    }

    pub fn is_complete(&self) -> bool {
        self.stored_counts.is_some()
            || (self.is_listed && self.is_parsed() && self.catalog.pending.is_empty())
    }

    pub fn is_parsed(&self) -> bool {
        self.segments.len() == self.sources.len()
    }

    pub fn counts(&self) -> FileCounts {
        let count = || FileCounts { pending: self.catalog.pending.len(), ..self.view().counts };
        self.stored_counts.unwrap_or_else(count)
    }

    #[inline]
    pub fn view(&self) -> &View {
        self.view.get_or_init(|| View::new(self))
    }

    pub fn forget_view(&mut self) {
        self.view.clear();
    }

    pub fn forget_decoded(&mut self) {
        self.segments.values_mut().for_each(|segment| *segment = segment.reopened().into());
        if let Some(view) = self.view.get() {
            self.view = view.with_segments(&self.segments).into();
        }
    }

    fn edit_catalog(&mut self) -> &mut Catalog {
        self.stored_counts = None;
        self.catalog.edit()
    }

    fn add_segment(&mut self, segment: Segment) -> Arc<Segment> {
        let (name, segment) = (segment.sources.blob.name.clone(), Arc::new(segment));
        self.sources.insert(name.clone(), segment.sources.clone());
        self.segments.insert(name, segment.clone());
        segment
    }

    fn drop_unused_segments(&mut self) {
        let live = self.catalog.live_slots();
        self.sources.retain(|name, _| live.contains_key(name.as_str()));
        self.segments.retain(|name, _| live.contains_key(name.as_str()));
        let names: BTreeSet<&String> = self.segments.values().map(|it| &it.blob.name).collect();
        self.stored_words.retain(|name, _| names.contains(name));
    }
}
