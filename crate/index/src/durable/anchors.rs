//! Where the definitions with notes stand, in terms that outlast a change of the parser.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::Key;
use crate::store::{Rows, codec};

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

impl Rows for BTreeSet<Anchor> {
    type Row = Anchor;
    const SHARD_ROWS: u64 = 8_192;

    fn rows(&self) -> impl Iterator<Item = Anchor> {
        self.iter().cloned()
    }

    fn from_rows(rows: Vec<Anchor>) -> Self {
        rows.into_iter().collect()
    }

    fn hash(row: &Anchor) -> Key {
        // The content alone repeats where code does, which would cut many short shards.
        Key::of(codec::encode(row))
    }
}
