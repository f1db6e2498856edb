//! Where the definitions with notes stand, in terms that outlast a change of the parser.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::store::codec;
use crate::{Key, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Anchor {
    /// The hash of the file's bytes. It comes first, so that one file's anchors sort together.
    pub file: Key,
    /// The line on which the name stands.
    pub line: u32,
    /// The bare name.
    pub name: String,
    /// The content hash under which its note is stored.
    pub content: Key,
}

pub fn encode(anchors: &BTreeSet<Anchor>) -> Vec<u8> {
    codec::pack(anchors)
}

pub fn decode(bytes: &[u8]) -> Result<BTreeSet<Anchor>> {
    codec::unpack(bytes)
}
