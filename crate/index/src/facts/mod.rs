//! Source, outlines, references and keyword postings, in immutable segments.

mod batch;
mod catalog;
mod changes;
mod compaction;
mod exclusion;
mod keywords;
mod postings;
mod rebuild;
mod refresh;
mod segment;
mod static_vectors;
pub mod terms;
mod view;
mod writer;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub use batch::{Batch, PendingFile};
pub(crate) use catalog::{Catalog, Content, Entry, Place, Stamp};
pub use changes::{ChangeKind, SymbolChange};
pub(crate) use compaction::{Merge, Merged};
pub use postings::{Lengths, Occurrences};
pub use rebuild::Unparsed;
pub(crate) use segment::Segment;
use view::View;
pub use view::{ChunkId, ChunkView, File, FileId};
pub(crate) use writer::own_text;

use crate::cached::Cached;
use crate::durable::{self, SourceRecord, Sources};
use crate::store::Blob;

#[derive(Clone, Default)]
pub(crate) struct Facts {
    pub catalog: Arc<Catalog>,
    /// The blobs of text that the catalog uses, by name.
    pub sources: BTreeMap<String, Arc<Sources>>,
    /// By the name of their text. A text that has none is unparsed.
    pub segments: BTreeMap<String, Arc<Segment>>,
    pub warnings: Vec<String>,
    /// What the refresh has changed so far; `None` in a first build.
    changes: Option<Vec<SymbolChange>>,
    view: Cached<View>,
    catalog_blob: OnceLock<Blob>,
}

impl Facts {
    /// Files whose text is lost become pending.
    pub fn open(
        catalog: Option<(Catalog, Blob)>,
        sources: BTreeMap<String, Arc<Sources>>,
        segments: Vec<Segment>,
    ) -> Self {
        let Some((catalog, blob)) = catalog else { return Self::default() };
        let mut facts = Self { catalog: Arc::new(catalog), sources, ..Self::default() };
        for segment in segments {
            facts.add_segment(segment);
        }
        let is_lost = |(path, place): &(&String, &Place)| {
            let sources = facts.sources.get(&place.sources);
            sources.and_then(|s| s.records.get(place.slot)).is_none_or(|file| file.path != **path)
        };
        let lost: Vec<String> =
            facts.catalog.places().filter(is_lost).map(|p| p.0.clone()).collect();
        if lost.is_empty() {
            facts.catalog_blob = blob.into();
        }
        for path in lost {
            facts.edit_catalog().files.remove(&path);
            facts.edit_catalog().pending.insert(path);
        }
        facts.drop_unused_segments();
        facts
    }

    pub fn is_complete(&self) -> bool {
        self.catalog.listed && self.catalog.pending.is_empty() && self.is_parsed()
    }

    pub fn is_parsed(&self) -> bool {
        self.segments.len() == self.sources.len()
    }

    pub fn view(&self) -> &View {
        self.view.get_or_init(|| View::new(&self.catalog, &self.segments))
    }

    pub fn forget_view(&mut self) {
        self.view.clear();
    }

    pub fn catalog_blob(&self) -> &Blob {
        self.catalog_blob.get_or_init(|| Blob::new(durable::catalog::encode(&self.catalog)))
    }

    fn edit_catalog(&mut self) -> &mut Catalog {
        self.catalog_blob.take();
        Arc::make_mut(&mut self.catalog)
    }

    fn add_segment(&mut self, segment: Segment) -> Arc<Segment> {
        let (name, segment) = (segment.sources.blob().name.clone(), Arc::new(segment));
        self.sources.insert(name.clone(), segment.sources.clone());
        self.segments.insert(name, segment.clone());
        segment
    }

    fn drop_unused_segments(&mut self) {
        let live = self.catalog.live_slots();
        self.sources.retain(|name, _| live.contains_key(name.as_str()));
        self.segments.retain(|name, _| live.contains_key(name.as_str()));
    }

    fn source_record(&self, place: &Place) -> &SourceRecord {
        &self.sources[&place.sources].records[place.slot]
    }
}
