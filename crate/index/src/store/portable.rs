//! The index as one `.dowse` file.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::manifest::{DerivedKind, Magic, Manifest, seal, unseal};
use super::{Blob, StoredBlob, codec, commit::Named, loader::Loader};
use crate::{Error, Result, Snapshot, Writer};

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

/// What an export says of its project, so that the project's folder is known again elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportedProject {
    pub name: String,
    /// That of the folder or archive.
    pub source_name: String,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub force: Vec<String>,
}

pub struct Imported {
    pub project: ExportedProject,
    /// Nothing of it is stored yet. Its unparsed files and its jobs are still to do.
    pub index: Writer,
}

/// Whether a file that starts with these bytes is an exported index.
pub fn is_export(head: &[u8]) -> bool {
    head.starts_with(&MAGIC)
}

impl Snapshot {
    /// Text, segments, notes and the present embedder's vectors. Nothing in it was made from files
    /// that have since changed or been excluded.
    pub fn export(&self, project: ExportedProject) -> Result<Vec<u8>> {
        // Without its chunks, nobody knows which notes belong to a file.
        if !self.facts.is_parsed() {
            return Err(Error::Unparsed);
        }
        let facts = self.facts.without_dead_files();
        let (mut notes, vectors) = (self.live_notes(), self.live_vectors());
        self.facts.reads.check()?;
        let mut named = Named::default();
        let manifest = named.manifest(self.mode, &mut facts?, &mut notes, [&vectors]);
        let name = &project.name.clone();
        let manifest = Manifest { project: Some(project), ..manifest }.encode();
        let blobs: Vec<Blob> =
            named.0.values().map(|blob| blob.to_blob()).collect::<Result<_>>()?;
        let blobs = blobs.iter().map(|blob| (blob.name.as_str(), Bytes::new(&blob.bytes)));
        let manifest = Bytes::new(&manifest);
        let export = Export { notice: NOTICE, name, manifest, blobs: blobs.collect() };
        Ok(seal(MAGIC, &codec::encode(&export)))
    }
}

impl Writer {
    /// Takes the whole of an exported file, or nothing.
    pub fn import(file: &[u8]) -> Result<Imported> {
        let (_, body) = unseal(MAGIC, file)?;
        let export: Export = codec::decode(body)?;
        let nothing_stored = BTreeMap::<String, Arc<dyn StoredBlob>>::new();
        let mut loader = Loader::new(&nothing_stored);
        loader.verifies = true;
        for (name, bytes) in export.blobs {
            loader.supply(Blob { name: name.to_owned(), bytes: Arc::new(bytes.to_vec()) });
        }
        let mut manifest = loader.manifest(export.manifest)?;
        // Graphs are trusted as they are stored, so none is taken from a stranger's file.
        manifest.derived.retain(|derived| DerivedKind::SEGMENT.fits(derived));
        let index = loader.writer(&manifest, &[])?;
        if !index.damage.is_empty() {
            return Err(Error::damaged("a part of it is missing or cannot be read"));
        }
        let project = manifest.project.unwrap_or_else(|| ExportedProject {
            name: export.name.to_owned(),
            source_name: export.name.to_owned(),
            ..ExportedProject::default()
        });
        Ok(Imported { project, index })
    }
}
