//! Segments, keyword index, vectors and the stored format.
//!
//! Queries read an immutable [`Snapshot`], which reads the blocks that they need from a [`Storage`].
//! The one [`Writer`] makes the next, and says what work that needs. It writes nothing and starts no
//! work:
//!
//! 1. [`Writer::open`] what is stored, or start from [`Writer::default`].
//! 2. [`Writer::begin_refresh`] names the files to read. Workers put them into a [`Batch`] each,
//!    for [`Writer::add_batch`]. Those of [`Snapshot::unparsed`] go the same way, and need no folder.
//! 3. [`Writer::next_job`] hands out further [`Work`], whose outcome is for [`Writer::finish_job`].
//! 4. [`Writer::take_texts`] hands out texts to embed, for [`Writer::add_vectors`].
//! 5. [`Writer::next_commit`] says what to store, and [`Writer::commit_stored`] hears that it is.
//!    [`Writer::read_back`] then frees the memory of what was stored.

mod cached;
mod derived;
mod durable;
mod error;
mod facts;
mod key;
mod memory;
mod notes;
mod status;
mod store;
mod vectors;

use std::ops::Deref;

use dowse_types::ChunkMode;

pub use derived::{Job, JobKind, Made, Work};
pub use error::{Error, Result};
pub use facts::{
    Batch, ChunkId, ChunkView, File, FileId, Gram, GramReader, Lengths, Occurrences, PendingFile,
    Rewrites, Shape, Unparsed, WordPlace, terms,
};
pub use key::Key;
pub use memory::Memory;
pub use notes::Note;
pub use status::{IndexStatus, Ready};
pub use store::{
    Blob, Commit, ExportedProject, FORMAT_VERSION, Imported, Storage, StoredBlob, blobs_of,
    is_export,
};
pub use vectors::{Calibration, EmbedderProfile, Similarity, Text, TextKind, Worth};

/// One project's index at one moment. A copy is cheap, and no later work changes it.
#[derive(Clone, Default)]
pub struct Snapshot {
    mode: ChunkMode,
    facts: facts::Facts,
    notes: notes::Notes,
    vectors: vectors::Vectors,
    derived: derived::Derived,
    /// What was found damaged on opening.
    damage: Vec<String>,
}

/// Changes an index. It reads as the snapshot that it is making.
#[derive(Default)]
pub struct Writer {
    draft: Snapshot,
    stored: store::Stored,
    /// Jobs that are running or have failed.
    taken_jobs: rustc_hash::FxHashSet<Key>,
    texts: vectors::TextQueue,
    lets_links_lag: bool,
}

impl Writer {
    pub fn snapshot(&self) -> Snapshot {
        self.draft.clone()
    }

    /// Forgets what was worked out from the set of files.
    fn files_changed(&mut self) {
        self.draft.facts.forget_view();
        self.draft.notes.forget_anchors();
        self.draft.derived.forget_links();
        self.texts_changed();
    }
}

impl Deref for Writer {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.draft
    }
}
