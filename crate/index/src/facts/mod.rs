//! Source, outlines, references and keyword postings, in immutable segments.

mod batch;
mod catalog;
mod changes;
mod compaction;
mod keywords;
mod postings;
mod refresh;
mod segment;
pub mod terms;
mod view;
mod writer;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub use batch::{Batch, PendingFile};
use catalog::{Catalog, Content, Place};
pub use changes::{ChangeKind, SymbolChange};
pub(crate) use compaction::{Merge, Merged};
pub use postings::{Lengths, Occurrences};
pub(crate) use segment::Segment;
use view::View;
pub use view::{ChunkId, ChunkView, File, FileId};
pub(crate) use writer::own_text;

use crate::store::{Blob, codec};

#[derive(Default)]
pub(crate) struct Facts {
    pub catalog: Catalog,
    /// Those that the catalog uses, by name.
    pub segments: BTreeMap<String, Arc<Segment>>,
    pub warnings: Vec<String>,
    /// What the refresh has changed so far; `None` in a first build.
    changes: Option<Vec<SymbolChange>>,
    view: OnceLock<View>,
    catalog_blob: OnceLock<Blob>,
}

impl Facts {
    /// Files whose segment is lost become pending.
    pub fn open(catalog: Option<(Catalog, Blob)>, segments: Vec<Segment>) -> Self {
        let Some((catalog, blob)) = catalog else { return Self::default() };
        let segments = segments.into_iter().map(|s| (s.blob().name.clone(), Arc::new(s))).collect();
        let mut facts = Self { catalog, segments, ..Self::default() };
        let is_lost = |(path, place): &(&String, &Place)| {
            let segment = facts.segments.get(&place.segment);
            segment.and_then(|s| s.files.get(place.slot)).is_none_or(|file| file.path != **path)
        };
        let lost: Vec<String> =
            facts.catalog.places().filter(is_lost).map(|p| p.0.clone()).collect();
        if lost.is_empty() {
            facts.catalog_blob = blob.into();
        }
        for path in lost {
            facts.catalog.files.remove(&path);
            facts.catalog.pending.insert(path);
        }
        facts.drop_unused_segments();
        facts
    }

    pub fn is_complete(&self) -> bool {
        self.catalog.listed && self.catalog.pending.is_empty()
    }

    pub fn view(&self) -> &View {
        self.view.get_or_init(|| View::new(&self.catalog, &self.segments))
    }

    pub fn forget_view(&mut self) {
        self.view.take();
    }

    pub fn catalog_blob(&self) -> &Blob {
        self.catalog_blob.get_or_init(|| Blob::new(codec::pack(&self.catalog)))
    }

    fn edit_catalog(&mut self) -> &mut Catalog {
        self.catalog_blob.take();
        &mut self.catalog
    }

    fn add_segment(&mut self, segment: Segment) -> Arc<Segment> {
        let name = segment.blob().name.clone();
        self.segments.entry(name).or_insert_with(|| Arc::new(segment)).clone()
    }

    fn drop_unused_segments(&mut self) {
        let live = self.catalog.live_slots();
        self.segments.retain(|name, _| live.contains_key(name.as_str()));
    }

    /// The stored facts of the file at `path`, with their segment.
    fn record(&self, path: &str) -> Option<(&Segment, &segment::FileRecord)> {
        let Content::Indexed(place) = &self.catalog.files.get(path)?.content else { return None };
        let segment = &self.segments[&place.segment];
        Some((segment, &segment.files[place.slot]))
    }
}
