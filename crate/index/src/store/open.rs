//! Opens a stored index, leaving out whatever is damaged or of another schema.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dowse_types::EmbedderId;

use super::loader::{self, Loader, Part};
use super::manifest::{DerivedKind, MAGIC, Manifest, VectorTables, unseal};
use super::{FORMAT_VERSION, Rows, Sharded, Storage, Stored, migration};
use crate::derived::Derived;
use crate::durable::Sources;
use crate::facts::{Facts, Segment, StoredWords};
use crate::notes::Notes;
use crate::vectors::{Table, VectorSet, Vectors};
use crate::{Error, Result, Snapshot, Writer};

/// The blobs that a manifest names. [`Writer::open`] asks for no others.
pub fn blobs_of(manifest: &[u8]) -> Result<Vec<String>> {
    match unseal(MAGIC, manifest)? {
        (FORMAT_VERSION, json) => Manifest::from_json(json)?.into_blobs(),
        (older, json) => migration::blobs_of(older, json),
    }
}

impl Writer {
    /// Opens the blobs, and reads from them only as the need arises. Damage that is met then is a
    /// [`fault`](Snapshot::fault). An index of an older format, or one that lacks a blob, is opened as
    /// by [`Self::open_verified`].
    ///
    /// Fails if the manifest is damaged or newer, or if the storage fails. Parse the files that are
    /// [`unparsed`](Snapshot::unparsed) before any query.
    pub fn open(manifest: &[u8], storage: &dyn Storage) -> Result<Self> {
        let mut loader = Loader::new(storage);
        let parts = loader.manifest(manifest)?;
        let index = loader.writer(&parts, manifest)?;
        if index.damage.is_empty() { Ok(index) } else { Self::open_verified(manifest, storage) }
    }

    /// Like [`Self::open`], but reads and checks every block. A blob that is missing or damaged makes
    /// its work pending again, and is reported in [`IndexStatus::damage`](crate::IndexStatus::damage).
    pub fn open_verified(manifest: &[u8], storage: &dyn Storage) -> Result<Self> {
        let mut loader = Loader::new(storage);
        loader.verifies = true;
        let parts = loader.manifest(manifest)?;
        loader.writer(&parts, manifest)
    }
}

impl Snapshot {
    /// The first read that failed since the index was opened, for the writer and all its snapshots.
    /// What could not be read counts as empty, so no answer given since can be trusted, and nothing is
    /// committed. Open the index again; after [`Error::Damaged`], with [`Writer::open_verified`].
    pub fn fault(&self) -> Option<Error> {
        self.facts.reads.check().err()
    }
}

impl Loader<'_> {
    /// In today's format.
    pub(super) fn manifest(&mut self, sealed: &[u8]) -> Result<Manifest> {
        blobs_of(sealed)?;
        match unseal(MAGIC, sealed)? {
            (FORMAT_VERSION, json) => Manifest::from_json(json),
            (older, json) => {
                self.verifies = true;
                migration::upgrade(older, json, self)
            }
        }
    }

    /// `stored` is the manifest that the store has.
    pub(super) fn writer(mut self, manifest: &Manifest, stored: &[u8]) -> Result<Writer> {
        let mut facts = self.facts(manifest);
        let (anchors, has_anchors) = self.shards(&manifest.anchors, loader::ANCHORS);
        let (notes, has_notes) = self.shards(&manifest.notes, loader::NOTES);
        let notes = Notes::open(notes, anchors, has_anchors && has_notes);
        let sets = manifest.vectors.iter().map(|stored| self.vector_set(manifest, stored));
        let mut vectors = Vectors::open(sets.collect());
        let call_graph = manifest.derived.iter().find(|blob| DerivedKind::CALL_GRAPH.fits(blob));
        let mut derived = call_graph.and_then(|graph| {
            let fingerprint = graph.of.as_ref()?.parse().ok()?;
            let open = |blob| Derived::open(blob, fingerprint);
            self.load(&graph.blob, loader::CALL_GRAPH, open, |_| Ok(()))
        });
        if let Some(counts) = manifest.counts.filter(|_| !self.verifies && facts.is_parsed()) {
            facts.stored_counts = Some(counts.files);
            counts.texts.into_iter().for_each(|texts| vectors.assume_backlog(texts));
            derived.iter_mut().filter(|_| !counts.links_lag).for_each(Derived::assume_linked);
        }

        let (sound, damage): (BTreeSet<String>, _) = self.finish()?;
        let (mode, derived) =
            (manifest.mode.parse().unwrap_or_default(), derived.unwrap_or_default());
        let draft = Snapshot { mode, facts, notes, vectors, derived, damage };
        Ok(Writer {
            draft,
            stored: Stored { manifest: stored.to_owned(), sound, ..Stored::default() },
            ..Writer::default()
        })
    }

    /// Also says whether none was left out.
    fn shards<T: Rows>(&mut self, names: &[String], part: Part) -> (Sharded<T>, bool) {
        let load = |name: &String| self.load(name, part, |b| b, |blob| Sharded::<T>::verify(blob));
        let blobs: Vec<_> = names.iter().filter_map(load).collect();
        let is_whole = blobs.len() == names.len();
        (Sharded::open(blobs), is_whole)
    }

    fn facts(&mut self, manifest: &Manifest) -> Facts {
        let (catalog, is_whole) = self.shards(&manifest.catalog, loader::CATALOG);
        let sources = manifest.sources.iter().filter_map(|name| {
            let sources = self.load(name, loader::SOURCES, Sources::open, Sources::verify)?;
            Some((name.clone(), Arc::new(sources)))
        });
        let sources: BTreeMap<_, _> = sources.collect();
        let segments = manifest.derived.iter().filter(|blob| DerivedKind::SEGMENT.fits(blob));
        let segments = segments.filter_map(|segment| {
            let sources = sources.get(segment.of.as_ref()?)?;
            let open = |blob| Segment::open(blob, sources.clone());
            self.load(&segment.blob, loader::SEGMENT, open, Segment::verify)
        });
        let (segments, is_listed) = (segments.collect(), manifest.listed && is_whole);
        let mut facts = Facts::open(self.reads.clone(), is_listed, catalog, sources, segments);
        let lists = manifest.derived.iter().filter(|blob| DerivedKind::WORDS.fits(blob));
        let lists = lists.filter_map(|list| {
            let (segment, table) = list.of.as_ref()?.split_once(' ')?;
            facts.segments.values().find(|known| known.blob.name == segment)?;
            let table = table.parse().ok()?;
            let open = |blob| StoredWords { table, blob };
            Some((segment.to_owned(), self.load(&list.blob, loader::WORDS, open, |_| Ok(()))?))
        });
        facts.stored_words = lists.collect();
        if self.verifies {
            facts.drop_lost_files();
        }
        facts
    }

    fn vector_set(&mut self, manifest: &Manifest, stored: &VectorTables) -> VectorSet {
        let mut set = VectorSet::new(EmbedderId(stored.embedder.clone()));
        for (at, name) in stored.tables.iter().enumerate() {
            let rows = stored.rows.get(at).copied().unwrap_or_default();
            let open = |blob| Table::open(blob, rows, stored.dimensions);
            let Some(table) = self.load(name, loader::TABLE, open, Table::verify) else { continue };
            set.add(table).expect("all were opened with the same dimensions");
            let mut graphs = manifest.derived.iter().filter(|d| d.of.as_ref() == Some(name));
            if let Some(graph) = graphs.find(|blob| DerivedKind::NEIGHBOURS.fits(blob))
                && let Some(graph) = self.load(&graph.blob, loader::NEIGHBOURS, |b| b, |_| Ok(()))
            {
                set.add_neighbours(name, graph);
            }
        }
        set.most_used = stored.most_used;
        (set.profile, set.rejected) = (stored.profile.clone(), stored.rejected.clone());
        set
    }
}
