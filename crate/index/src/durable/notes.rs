//! Notes as they are stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::store::Rows;
use crate::{Key, Note};

#[derive(Serialize, Deserialize)]
pub(crate) struct NoteRow {
    /// The hash of the chunk that it is about.
    content: Key,
    inferred_type: Option<String>,
    doc: Option<String>,
    summary: Option<String>,
}

impl Rows for BTreeMap<Key, Note> {
    type Row = NoteRow;
    const SHARD_ROWS: u64 = 4_096;

    fn rows(&self) -> impl Iterator<Item = NoteRow> {
        self.iter().map(|(&content, note)| {
            let Note { inferred_type, doc, summary } = note.clone();
            NoteRow { content, inferred_type, doc, summary }
        })
    }

    fn from_rows(rows: Vec<NoteRow>) -> Self {
        let notes = rows.into_iter().map(|NoteRow { content, inferred_type, doc, summary }| {
            (content, Note { inferred_type, doc, summary })
        });
        notes.collect()
    }

    fn hash(row: &NoteRow) -> Key {
        row.content
    }
}
