//! The index as one `.dowse` file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::manifest::{Magic, Manifest, seal, unseal};
use super::{Blob, Stored, codec, commit::Named};
use crate::{Error, Index, Result};

const MAGIC: Magic = *b"DOWSEEXP";
/// For whoever looks into the file.
const NOTICE: &str = "\nA Dowse index. It contains the project's source code.\n";

#[derive(Serialize, Deserialize)]
struct Export<'a> {
    notice: &'a str,
    name: &'a str,
    manifest: &'a Bytes,
    #[serde(borrow)]
    blobs: BTreeMap<&'a str, &'a Bytes>,
}

pub struct Imported {
    /// The project's name.
    pub name: String,
    /// Nothing of it is stored yet, and its jobs are still to run.
    pub index: Index,
}

/// Whether a file that starts with these bytes is an exported index.
pub fn is_export(head: &[u8]) -> bool {
    head.starts_with(&MAGIC)
}

impl Index {
    /// Facts, notes and the present embedder's vectors. Nothing is left in it of the source of files
    /// that have since changed or been excluded.
    pub fn export(&self, name: &str) -> Result<Vec<u8>> {
        let facts = self.facts.without_dead_files()?;
        let notes = self.live_notes();
        let mut named = Named::default();
        let manifest = Manifest {
            mode: self.mode,
            catalog: named.name(facts.catalog_blob()),
            segments: facts.segments.values().map(|s| named.name(s.blob())).collect(),
            notes: (!notes.is_empty()).then(|| named.name(&Blob::new(codec::pack(&notes)))),
            vectors: vec![self.vectors.current.table_names(|blob| named.name(blob))],
            call_graph: None,
        }
        .encode();
        let blobs = named.0.iter().map(|(name, blob)| (name.as_str(), Bytes::new(&blob.bytes)));
        let manifest = Bytes::new(&manifest);
        let export = Export { notice: NOTICE, name, manifest, blobs: blobs.collect() };
        Ok(seal(MAGIC, &codec::encode(&export)))
    }

    /// Takes the whole of an exported file, or nothing.
    pub fn import(file: &[u8]) -> Result<Imported> {
        let export: Export = codec::decode(unseal(MAGIC, file)?)?;
        // Derived data is trusted as it is stored, so none is taken from a stranger's file.
        let mut manifest = Manifest::decode(export.manifest)?;
        manifest.call_graph = None;
        for segment in manifest.vectors.iter_mut().flat_map(|set| &mut set.segments) {
            segment.neighbours = None;
        }
        let read = |name: &str| export.blobs.get(name).map(|bytes| bytes.to_vec());
        let mut index = Self::open(&manifest.encode(), read)?;
        if !index.stored.damage.is_empty() {
            return Err(Error::damaged("a part of it is missing or cannot be read"));
        }
        index.stored = Stored::default();
        Ok(Imported { name: export.name.to_owned(), index })
    }
}
