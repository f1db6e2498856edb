//! What the host must write for its store to equal the index.

use std::collections::{BTreeMap, BTreeSet};

use dowse_types::ChunkMode;

use super::Blob;
use super::manifest::{DerivedKind, Manifest, VectorTables};
use crate::facts::Facts;
use crate::vectors::VectorSet;
use crate::{Ready, Writer};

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
pub(super) struct Named(pub BTreeMap<String, Blob>);

impl Named {
    /// The durable layer, with the segments.
    pub fn manifest<'a>(
        &mut self,
        mode: ChunkMode,
        facts: &Facts,
        notes: Option<Blob>,
        anchors: Option<Blob>,
        vectors: impl IntoIterator<Item = &'a VectorSet>,
    ) -> Manifest {
        let segments = facts.segments.values().map(|segment| {
            DerivedKind::SEGMENT.entry(Some(segment.sources.blob()), self.name(segment.blob()))
        });
        let derived = segments.collect();
        let vectors = vectors.into_iter().map(|set| VectorTables {
            embedder: set.embedder.0.clone(),
            tables: set.blobs().map(|(table, _)| self.name(table)).collect(),
            profile: set.profile.clone(),
            rejected: set.rejected.clone(),
            most_used: Some(set.most_used),
        });
        Manifest {
            vectors: vectors.collect(),
            mode: mode.to_string(),
            catalog: self.name(facts.catalog_blob()),
            sources: facts.sources.values().map(|sources| self.name(sources.blob())).collect(),
            notes: notes.map(|blob| self.name(&blob)),
            anchors: anchors.map(|blob| self.name(&blob)),
            derived,
            project: None,
        }
    }

    fn name(&mut self, blob: &Blob) -> String {
        self.0.insert(blob.name.clone(), blob.clone());
        blob.name.clone()
    }
}

impl Writer {
    /// `None` if the store is up to date. If writing fails, a later commit includes this one.
    pub fn next_commit(&mut self) -> Option<Commit> {
        self.draft.tidy_vectors();
        let (mut named, notes, anchors) =
            (Named::default(), self.draft.notes_blob(), self.draft.anchors_blob());
        let mut manifest =
            named.manifest(self.mode, &self.facts, notes, anchors, self.vectors.sets());
        if let Some(graph) = self.call_graph_blob() {
            manifest.derived.push(DerivedKind::CALL_GRAPH.entry(None, named.name(graph)));
        }
        for (table, graph) in self.vectors.sets().flat_map(VectorSet::blobs) {
            let entry = |graph| DerivedKind::NEIGHBOURS.entry(Some(table), named.name(graph));
            manifest.derived.extend(graph.map(entry));
        }
        let manifest = manifest.encode();

        let (blobs, stored) = (named.0, &self.stored);
        let new = blobs.values().filter(|blob| !stored.sound.contains(&blob.name));
        let bytes = blobs.values().map(|blob| blob.bytes.len() as u64).sum::<u64>();
        let commit = Commit {
            put: new.cloned().collect(),
            keep: blobs.keys().cloned().collect(),
            ready: self.ready(),
            stored_bytes: bytes + manifest.len() as u64,
            manifest,
        };
        (commit.manifest != stored.manifest || !commit.put.is_empty()).then_some(commit)
    }

    /// Reports that the latest commit was written. Ask for no other before that, or its failure.
    pub fn commit_stored(&mut self, commit: &Commit) {
        self.stored.manifest.clone_from(&commit.manifest);
        self.stored.sound.clone_from(&commit.keep);
        if commit.ready == Ready::Semantic {
            self.draft.damage.clear();
        }
    }
}
