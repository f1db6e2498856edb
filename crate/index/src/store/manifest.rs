//! The one record that changes, and the envelope that it shares with an exported file.

use std::collections::BTreeSet;

use dowse_graph::GRAPH_REVISION;
use dowse_types::FACTS_REVISION;
use serde::{Deserialize, Serialize};

use super::{Blob, ExportedProject};
use crate::error::check;
use crate::facts::{FileCounts, StoredWords};
use crate::vectors::{Backlog, Neighbours};
use crate::{EmbedderProfile, Error, Key, Result};

/// That of the manifest and the durable layer. A change to either needs a migration.
pub const FORMAT_VERSION: u32 = 2;

pub(super) const MAGIC: Magic = *b"DOWSEIDX";

pub(super) type Magic = [u8; 8];

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub mode: String,
    /// Whether the project has been walked at all.
    pub listed: bool,
    pub catalog: Vec<String>,
    pub sources: Vec<String>,
    pub notes: Vec<String>,
    pub anchors: Vec<String>,
    /// The embedder in use first.
    pub vectors: Vec<VectorTables>,
    pub derived: Vec<DerivedBlob>,
    /// Only if every file is read and parsed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts: Option<Counts>,
    /// Only in an exported file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<ExportedProject>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct VectorTables {
    pub embedder: String,
    pub dimensions: usize,
    pub tables: Vec<String>,
    /// How many each table has.
    pub rows: Vec<usize>,
    pub profile: Option<EmbedderProfile>,
    pub rejected: BTreeSet<Key>,
    pub most_used: usize,
}

/// What the status needs. They are derived, and hold only with the segments that the manifest names.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Counts {
    pub files: FileCounts,
    pub texts: Option<Backlog>,
    /// The call graph is that of earlier versions of a few files.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub links_lag: bool,
}

/// One of another kind or schema than this release's is never read, and goes with the next commit.
#[derive(Serialize, Deserialize)]
pub(super) struct DerivedBlob {
    pub kind: String,
    pub schema: u32,
    /// The blob that it is made from, or the fingerprint of all files.
    pub of: Option<String>,
    pub blob: String,
}

#[derive(Clone, Copy)]
pub(super) struct DerivedKind {
    pub name: &'static str,
    schema: u32,
}

impl DerivedKind {
    pub const SEGMENT: Self = Self { name: "segment", schema: FACTS_REVISION };
    pub const CALL_GRAPH: Self = Self { name: "call_graph", schema: GRAPH_REVISION };
    pub const WORDS: Self = Self { name: "words", schema: StoredWords::SCHEMA };
    pub const NEIGHBOURS: Self = Self { name: "neighbours", schema: Neighbours::SCHEMA };

    pub fn entry(self, of: String, blob: String) -> DerivedBlob {
        DerivedBlob { kind: self.name.to_owned(), schema: self.schema, of: Some(of), blob }
    }

    pub fn fits(self, derived: &DerivedBlob) -> bool {
        derived.kind == self.name && derived.schema == self.schema
    }
}

impl Manifest {
    pub fn encode(&self) -> Vec<u8> {
        seal(MAGIC, &serde_json::to_vec(self).expect("the manifest has only string keys"))
    }

    pub fn from_json(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json).map_err(Error::damaged)
    }

    pub fn into_blobs(self) -> Result<Vec<String>> {
        let tables = self.vectors.into_iter().flat_map(|set| set.tables);
        let notes = self.notes.into_iter().chain(self.anchors);
        let durable = self.catalog.into_iter().chain(self.sources).chain(notes).chain(tables);
        checked_names(durable.chain(self.derived.into_iter().map(|derived| derived.blob)))
    }
}

pub(super) fn checked_names(names: impl Iterator<Item = String>) -> Result<Vec<String>> {
    let names: Vec<String> = names.collect();
    check(names.iter().all(|name| Blob::is_name(name)), "a blob's name is not valid")?;
    Ok(names)
}

/// `magic`, the format's version, `body`, and a hash of all three.
pub(super) fn seal(magic: Magic, body: &[u8]) -> Vec<u8> {
    let mut sealed = Vec::with_capacity(body.len() + 64);
    for part in [&magic, &FORMAT_VERSION.to_le_bytes()[..], body] {
        sealed.extend_from_slice(part);
    }
    sealed.extend(*blake3::hash(&sealed).as_bytes());
    sealed
}

/// The version and the body. The version is read first: a newer format may be sealed in another way.
pub(super) fn unseal(magic: Magic, sealed: &[u8]) -> Result<(u32, &[u8])> {
    let cut_short = || Error::damaged("it is cut short");
    let rest = sealed.strip_prefix(&magic).ok_or(Error::NotAnIndex)?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let version = u32::from_le_bytes(*version);
    if version > FORMAT_VERSION {
        return Err(Error::NewerFormat(version));
    }
    let (body, hash) = rest.split_last_chunk().ok_or_else(cut_short)?;
    let is_whole = blake3::hash(&sealed[..sealed.len() - hash.len()]).as_bytes() == hash;
    check(is_whole, "its checksum is wrong, so it was cut short or altered")?;
    Ok((version, body))
}
