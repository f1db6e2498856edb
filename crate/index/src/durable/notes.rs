//! Notes as they are stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::store::codec;
use crate::{Key, Note, Result};

#[derive(Serialize, Deserialize)]
struct StoredNote {
    /// The hash of the chunk that it is about.
    content: Key,
    inferred_type: Option<String>,
    doc: Option<String>,
    summary: Option<String>,
}

pub fn encode(notes: &BTreeMap<Key, Note>) -> Vec<u8> {
    let stored = notes.iter().map(|(&content, note)| {
        let Note { inferred_type, doc, summary } = note.clone();
        StoredNote { content, inferred_type, doc, summary }
    });
    codec::pack(&stored.collect::<Vec<_>>())
}

pub fn decode(bytes: &[u8]) -> Result<BTreeMap<Key, Note>> {
    let stored: Vec<StoredNote> = codec::unpack(bytes)?;
    let notes = stored.into_iter().map(|StoredNote { content, inferred_type, doc, summary }| {
        (content, Note { inferred_type, doc, summary })
    });
    Ok(notes.collect())
}
