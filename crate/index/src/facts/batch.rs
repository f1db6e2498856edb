//! A worker's share of a refresh: files in, one segment out.

use dowse_types::{FileEntry, FileFacts, Skipped, Source};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::catalog::Stamp;
use super::writer::SegmentWriter;
use crate::Key;
use crate::store::codec;

/// A file that a refresh wants read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PendingFile {
    pub entry: FileEntry,
    /// If its bytes still have this hash, it need not be parsed.
    #[cfg_attr(feature = "typescript", tsify(type = "string | null | undefined"))]
    pub known: Option<Key>,
}

/// Give one about [`Batch::BYTES`] of files, in any order.
#[derive(Default)]
pub struct Batch {
    reads: Vec<Read>,
    writer: SegmentWriter,
}

#[derive(Serialize, Deserialize)]
pub(super) struct BatchResult {
    pub reads: Vec<Read>,
    pub segment: ByteBuf,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Read {
    pub path: String,
    pub stamp: Stamp,
    pub outcome: Outcome,
    pub warning: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Outcome {
    Unchanged,
    Indexed { slot: usize },
    Skipped(Skipped),
}

impl Batch {
    /// Smaller batches repeat more terms; larger ones share the work less evenly.
    pub const BYTES: u64 = 512 << 10;

    /// `parse` takes the file's path and text, and is called only if they are to be indexed anew.
    pub fn add(
        &mut self,
        file: &PendingFile,
        bytes: &[u8],
        parse: impl FnOnce(&str, &str) -> FileFacts,
    ) {
        let (entry, key) = (&file.entry, Key::of(bytes));
        let outcome = if file.known == Some(key) {
            Outcome::Unchanged
        } else {
            match dowse_intake::decode(entry, bytes) {
                Err(skipped) => Outcome::Skipped(skipped),
                Ok(text) => {
                    let facts = parse(&entry.path, &text);
                    let deflated = codec::deflate(text.as_bytes());
                    let slot =
                        self.writer.add(&entry.path, key, &Source::new(text), deflated, facts);
                    Outcome::Indexed { slot }
                }
            }
        };
        let warning = (bytes.len() as u64 != entry.size).then(|| {
            format!(
                "{} changed while it was being read; the next refresh reads it again.",
                entry.path
            )
        });
        self.push(entry, outcome, warning);
    }

    /// For a file that vanished or could not be read. The next refresh tries it again.
    pub fn add_unreadable(&mut self, file: &PendingFile, cause: &str) {
        let skipped = dowse_intake::unreadable(&file.entry.path, cause);
        let warning = format!("{} could not be read: {cause}", file.entry.path);
        self.push(&file.entry, Outcome::Skipped(skipped), Some(warning));
    }

    /// The bytes for [`Index::add_batch`](crate::Index::add_batch).
    pub fn finish(self) -> Vec<u8> {
        codec::encode(&BatchResult { reads: self.reads, segment: self.writer.finish().into() })
    }

    fn push(&mut self, entry: &FileEntry, outcome: Outcome, warning: Option<String>) {
        let mut stamp = Stamp::from(entry);
        if warning.is_some() {
            stamp.modified = 0;
        }
        self.reads.push(Read { path: entry.path.clone(), stamp, outcome, warning });
    }
}

impl From<&FileEntry> for Stamp {
    fn from(entry: &FileEntry) -> Self {
        let FileEntry { size, modified, forced, .. } = *entry;
        Self { size, modified, forced, intake_revision: dowse_intake::INTAKE_REVISION }
    }
}
