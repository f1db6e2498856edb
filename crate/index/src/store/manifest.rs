//! The one record that changes, and the envelope that it shares with an exported file.

use dowse_types::{ChunkMode, EmbedderId};
use serde::{Deserialize, Serialize};

use super::Blob;
use crate::error::check;
use crate::{Error, Result};

/// Raise this when a stored type changes its layout, and keep reading the versions before.
pub const FORMAT_VERSION: u32 = 1;

const MAGIC: Magic = *b"DOWSEIDX";

pub(super) type Magic = [u8; 8];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub mode: ChunkMode,
    pub catalog: String,
    pub segments: Vec<String>,
    pub notes: Option<String>,
    /// The embedder in use first.
    pub vectors: Vec<VectorSetNames>,
    pub call_graph: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct VectorSetNames {
    pub embedder: EmbedderId,
    pub segments: Vec<VectorSegmentNames>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct VectorSegmentNames {
    pub table: String,
    pub neighbours: Option<String>,
}

impl Manifest {
    pub fn encode(&self) -> Vec<u8> {
        seal(MAGIC, &serde_json::to_vec(self).expect("the manifest has only string keys"))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let manifest: Self =
            serde_json::from_slice(unseal(MAGIC, bytes)?).map_err(Error::damaged)?;
        check(manifest.blobs().all(|name| Blob::is_name(name)), "a blob's name is not valid")?;
        Ok(manifest)
    }

    pub fn blobs(&self) -> impl Iterator<Item = &String> {
        let vectors = self.vectors.iter().flat_map(|set| &set.segments);
        let vectors = vectors.flat_map(|names| [&names.table].into_iter().chain(&names.neighbours));
        let facts = [&self.catalog].into_iter().chain(&self.segments);
        facts.chain(&self.notes).chain(&self.call_graph).chain(vectors)
    }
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

/// The version is read first: a newer format may be sealed in another way.
pub(super) fn unseal(magic: Magic, sealed: &[u8]) -> Result<&[u8]> {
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
    Ok(body)
}
