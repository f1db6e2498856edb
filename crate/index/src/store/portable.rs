//! The index as one `.dowse` file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::manifest::{DerivedKind, Magic, seal, unseal};
use super::{Blob, Stored, codec, commit::Named, open::Loader};
use crate::{Error, Index, Result, durable};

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
    /// Nothing of it is stored yet. Its unparsed files and its jobs are still to do.
    pub index: Index,
}

/// Whether a file that starts with these bytes is an exported index.
pub fn is_export(head: &[u8]) -> bool {
    head.starts_with(&MAGIC)
}

impl Index {
    /// Text, segments, notes and the present embedder's vectors. Nothing is left in it of the source of files
    /// that have since changed or been excluded.
    pub fn export(&self, name: &str) -> Result<Vec<u8>> {
        // Without its chunks, nobody knows which notes belong to a file.
        if !self.facts.is_parsed() {
            return Err(Error::Unparsed);
        }
        let facts = self.facts.without_dead_files()?;
        let notes = self.live_notes();
        let notes = (!notes.is_empty()).then(|| Blob::new(durable::notes::encode(&notes)));
        let anchors =
            notes.is_some().then(|| Blob::new(durable::anchors::encode(&self.live_anchors())));
        let mut named = Named::default();
        let manifest =
            named.manifest(self.mode, &facts, notes, anchors, [&self.vectors.current]).encode();
        let blobs = named.0.iter().map(|(name, blob)| (name.as_str(), Bytes::new(&blob.bytes)));
        let manifest = Bytes::new(&manifest);
        let export = Export { notice: NOTICE, name, manifest, blobs: blobs.collect() };
        Ok(seal(MAGIC, &codec::encode(&export)))
    }

    /// Takes the whole of an exported file, or nothing.
    pub fn import(file: &[u8]) -> Result<Imported> {
        let (_, body) = unseal(MAGIC, file)?;
        let export: Export = codec::decode(body)?;
        let mut read = |name: &str| export.blobs.get(name).map(|bytes| bytes.to_vec());
        let (loader, mut manifest) = Loader::new(export.manifest, &mut read)?;
        // Graphs are trusted as they are stored, so none is taken from a stranger's file.
        manifest.derived.retain(|derived| DerivedKind::SEGMENT.fits(derived));
        let mut index = loader.index(&manifest);
        if !index.stored.damage.is_empty() {
            return Err(Error::damaged("a part of it is missing or cannot be read"));
        }
        index.stored = Stored::default();
        Ok(Imported { name: export.name.to_owned(), index })
    }
}
