//! A worker's share of a refresh or a rebuild: files in, one segment out.

use dowse_types::{FileEntry, FileFacts, Skipped, Source};
use serde::{Deserialize, Serialize};

use super::catalog::Stamp;
use super::writer::{SegmentBytes, SegmentWriter};
use crate::Key;
use crate::store::codec;

/// A file that a refresh wants read, or a rebuild parsed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PendingFile {
    pub entry: FileEntry,
    /// If its bytes still have this hash, it need not be parsed.
    #[cfg_attr(feature = "typescript", tsify(type = "string | null | undefined"))]
    pub known: Option<Key>,
    /// Set if the index holds its text, which then stands for its bytes. Those had this hash.
    #[cfg_attr(feature = "typescript", tsify(type = "string | null | undefined"))]
    pub stored: Option<Key>,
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
    pub segment: SegmentBytes,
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
    Indexed {
        slot: usize,
    },
    /// Parsed from its stored text, which says nothing new about the folder.
    Rebuilt {
        slot: usize,
    },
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
        let entry = &file.entry;
        if let Some(key) = file.stored {
            // Intake has had its turn: what is stored of a notebook is no longer JSON.
            let slot = self.write(entry, key, String::from_utf8_lossy(bytes).into_owned(), parse);
            return self.push(entry, Outcome::Rebuilt { slot }, None);
        }
        let key = Key::of(bytes);
        let outcome = if file.known == Some(key) {
            Outcome::Unchanged
        } else {
            match dowse_intake::decode(entry, bytes) {
                Err(skipped) => Outcome::Skipped(skipped),
                Ok(text) => Outcome::Indexed { slot: self.write(entry, key, text, parse) },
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

    /// For a folder's file that vanished or could not be read. The next refresh tries it again.
    pub fn add_unreadable(&mut self, file: &PendingFile, cause: &str) {
        let skipped = dowse_intake::unreadable(&file.entry.path, cause);
        let warning = format!("{} could not be read: {cause}", file.entry.path);
        self.push(&file.entry, Outcome::Skipped(skipped), Some(warning));
    }

    /// The bytes for [`Writer::add_batch`](crate::Writer::add_batch).
    pub fn finish(self) -> Vec<u8> {
        codec::encode(&BatchResult { reads: self.reads, segment: self.writer.finish() })
    }

    fn write(
        &mut self,
        FileEntry { path, language, .. }: &FileEntry,
        key: Key,
        text: String,
        parse: impl FnOnce(&str, &str) -> FileFacts,
    ) -> usize {
        let facts = parse(path, &text);
        self.writer.add(path, key, language.as_deref(), &Source::new(text), &facts)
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
