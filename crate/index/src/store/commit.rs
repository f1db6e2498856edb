//! What the host must write for its store to equal the index.

use std::collections::BTreeMap;

use super::{Blob, manifest::Manifest};
use crate::{Index, Ready};

/// Write `put` (over any blob of the same name), swap the manifest, then remove `delete`.
#[derive(Clone, Debug)]
pub struct Commit {
    pub manifest: Vec<u8>,
    pub put: Vec<Blob>,
    pub delete: Vec<String>,
    /// What the store will hold afterwards.
    pub ready: Ready,
    pub stored_bytes: u64,
}

/// The blobs that a manifest in the making has named.
#[derive(Default)]
pub(super) struct Named(pub BTreeMap<String, Blob>);

impl Named {
    pub fn name(&mut self, blob: &Blob) -> String {
        self.0.insert(blob.name.clone(), blob.clone());
        blob.name.clone()
    }
}

impl Index {
    /// `None` if the store is up to date. If writing fails, a later commit includes this one.
    pub fn next_commit(&mut self) -> Option<Commit> {
        self.tidy_vectors();
        let mut named = Named::default();
        let manifest = Manifest {
            mode: self.mode,
            catalog: named.name(self.facts.catalog_blob()),
            segments: self.facts.segments.values().map(|s| named.name(s.blob())).collect(),
            notes: self.notes_blob().map(|blob| named.name(&blob)),
            vectors: self.vectors.sets().map(|set| set.names(|blob| named.name(blob))).collect(),
            call_graph: self.call_graph_blob().map(|blob| named.name(blob)),
        }
        .encode();

        let (blobs, stored) = (named.0, &self.stored);
        let new = blobs.values().filter(|blob| !stored.sound.contains(&blob.name));
        let unused = stored.sound.union(&stored.unsound).filter(|name| !blobs.contains_key(*name));
        let bytes = blobs.values().map(|blob| blob.bytes.len() as u64).sum::<u64>();
        let commit = Commit {
            put: new.cloned().collect(),
            delete: unused.cloned().collect(),
            ready: self.ready(),
            stored_bytes: bytes + manifest.len() as u64,
            manifest,
        };
        (commit.manifest != stored.manifest || !commit.put.is_empty()).then_some(commit)
    }

    /// Reports that the latest commit was written. Ask for no other before that, or its failure.
    pub fn commit_stored(&mut self, commit: &Commit) {
        self.stored.manifest.clone_from(&commit.manifest);
        self.stored.sound.extend(commit.put.iter().map(|blob| blob.name.clone()));
        self.stored.unsound.clear();
        for name in &commit.delete {
            self.stored.sound.remove(name);
        }
        if commit.ready == Ready::Semantic {
            self.stored.damage.clear();
        }
    }

    /// The manifest that was last opened or stored. If the store has another, a second writer was
    /// there, and this index must be opened again.
    pub fn stored_manifest(&self) -> &[u8] {
        &self.stored.manifest
    }
}
