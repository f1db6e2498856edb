//! What the host must write for its store to equal the index.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use dowse_types::ChunkMode;

use super::manifest::{Counts, DerivedKind, Manifest, VectorTables};
use super::{Blob, BlobReader, Storage};
use crate::facts::{Facts, StoredWords};
use crate::notes::Notes;
use crate::vectors::VectorSet;
use crate::{Ready, Result, Writer};

/// Write `put` (over any blob of the same name), swap the manifest, then remove every blob
/// that `keep` does not name.
#[derive(Clone, Debug)]
pub struct Commit {
    pub manifest: Vec<u8>,
    pub put: Vec<Blob>,
    pub keep: BTreeSet<String>,
    /// What the store will hold afterwards.
    pub ready: Ready,
    pub stored_bytes: u64,
}

/// The blobs that a manifest in the making has named.
#[derive(Default)]
pub(super) struct Named(pub BTreeMap<String, Arc<BlobReader>>);

impl Named {
    /// The durable layer, with the segments.
    pub fn manifest<'a>(
        &mut self,
        mode: ChunkMode,
        facts: &mut Facts,
        notes: &mut Notes,
        vectors: impl IntoIterator<Item = &'a VectorSet>,
    ) -> Manifest {
        let segments = facts.segments.iter().map(|(sources, segment)| {
            DerivedKind::SEGMENT.entry(sources.clone(), self.name(&segment.blob))
        });
        let derived = segments.collect();
        let vectors = vectors.into_iter().map(|set| VectorTables {
            embedder: set.embedder.0.clone(),
            dimensions: set.dimensions().unwrap_or_default(),
            tables: set.tables().map(|(table, _)| self.name(&table.blob)).collect(),
            rows: set.tables().map(|(table, _)| table.len()).collect(),
            profile: set.profile.clone(),
            rejected: set.rejected.clone(),
            most_used: set.most_used,
        });
        let (notes, anchors) = notes.blobs();
        Manifest {
            vectors: vectors.collect(),
            mode: mode.to_string(),
            listed: facts.is_listed,
            catalog: self.names(&facts.catalog.blobs()),
            sources: facts.sources.values().map(|sources| self.name(&sources.blob)).collect(),
            notes: self.names(&notes),
            anchors: self.names(&anchors),
            derived,
            counts: None,
            project: None,
        }
    }

    fn name(&mut self, blob: &Arc<BlobReader>) -> String {
        self.0.insert(blob.name.clone(), blob.clone());
        blob.name.clone()
    }

    fn names(&mut self, blobs: &[Arc<BlobReader>]) -> Vec<String> {
        blobs.iter().map(|blob| self.name(blob)).collect()
    }
}

impl Writer {
    /// `None` if the store is up to date, or if there is a [`fault`](crate::Snapshot::fault), which this
    /// call may be the first to meet. If writing fails, a later commit includes this one.
    pub fn next_commit(&mut self) -> Option<Commit> {
        let (mut named, draft) = (Named::default(), &mut self.draft);
        draft.tidy_vectors();
        draft.tidy_notes();
        let mut manifest =
            named.manifest(draft.mode, &mut draft.facts, &mut draft.notes, draft.vectors.sets());
        if let Some((fingerprint, graph)) = self.call_graph_blob() {
            let entry = DerivedKind::CALL_GRAPH.entry(fingerprint.to_string(), named.name(graph));
            manifest.derived.push(entry);
        }
        for (segment, StoredWords { table, blob }) in &self.facts.stored_words {
            let of = format!("{segment} {table}");
            manifest.derived.push(DerivedKind::WORDS.entry(of, named.name(blob)));
        }
        for (table, graph) in self.vectors.sets().flat_map(VectorSet::tables) {
            let entry = |g| DerivedKind::NEIGHBOURS.entry(table.blob.name.clone(), named.name(g));
            manifest.derived.extend(graph.map(entry));
        }
        let counts = || Counts {
            files: self.facts.counts(),
            texts: self.cheap_backlog(),
            links_lag: self.links_lag(),
        };
        manifest.counts = self.facts.is_complete().then(counts);
        let manifest = manifest.encode();

        let (blobs, stored) = (named.0, &self.stored);
        let new = blobs.values().filter(|blob| !stored.sound.contains(&blob.name));
        let written = new.clone().map(Arc::downgrade).collect();
        let bytes = blobs.values().map(|blob| blob.size()).sum::<u64>();
        let commit = Commit {
            put: new.map(|blob| blob.to_blob()).collect::<Result<_>>().ok()?,
            keep: blobs.keys().cloned().collect(),
            ready: self.ready(),
            stored_bytes: bytes + manifest.len() as u64,
            manifest,
        };
        let is_new = commit.manifest != stored.manifest || !commit.put.is_empty();
        if !is_new || self.fault().is_some() {
            return None;
        }
        // A commit may fail after it has swapped the manifest and deleted some blobs.
        self.stored.manifest.clear();
        self.stored.written = written;
        self.stored.sound.retain(|name| commit.keep.contains(name));
        Some(commit)
    }

    /// Reports that the latest commit was written. Ask for no other before that, or its failure.
    pub fn commit_stored(&mut self, commit: &Commit) {
        self.stored.manifest.clone_from(&commit.manifest);
        self.stored.sound.clone_from(&commit.keep);
        if commit.ready == Ready::Semantic {
            self.draft.damage.clear();
        }
    }

    /// Frees the memory of the blobs that the latest commit has stored: the writer and its snapshots
    /// read them from `storage` from now on. One that cannot be opened stays where it is.
    pub fn read_back(&mut self, storage: &dyn Storage) {
        for blob in std::mem::take(&mut self.stored.written).iter().filter_map(Weak::upgrade) {
            if let Ok(Some(stored)) = storage.open(&blob.name) {
                blob.read_from(stored, &self.facts.reads);
            }
        }
    }
}
