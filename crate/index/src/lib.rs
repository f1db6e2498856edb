//! Segments, keyword index, vectors and the stored format.
//!
//! The index does no I/O and starts no work. It says what is pending, and its host moves the bytes:
//!
//! 1. [`Index::open`] what is stored, or start from [`Index::default`].
//! 2. [`Index::begin_refresh`] names the files to read. Workers put them into a [`Batch`] each,
//!    for [`Index::add_batch`]. Those of [`Index::unparsed`] go the same way, and need no folder.
//! 3. [`Index::next_job`] hands out further work for [`run_job`], for [`Index::finish_job`].
//! 4. [`Index::take_texts`] hands out texts to embed, for [`Index::add_vectors`]. Then come more jobs.
//! 5. Every few seconds and after each stage, write [`Index::next_commit`] atomically and report
//!    [`Index::commit_stored`].
//!
//! Queries may come between any two of these calls.

mod derived;
mod durable;
mod error;
mod facts;
mod key;
mod notes;
mod status;
mod store;
mod vectors;

use dowse_types::ChunkMode;

pub use derived::{Job, JobKind, run_job};
pub use error::{Error, Result};
pub use facts::{
    Batch, ChangeKind, ChunkId, ChunkView, File, FileId, Lengths, Occurrences, PendingFile,
    SymbolChange, Unparsed, terms,
};
pub use key::Key;
pub use notes::Note;
pub use status::{IndexStatus, Ready};
pub use store::{Blob, Commit, FORMAT_VERSION, Imported, is_export};
pub use vectors::{Mask, Similarity, TextBatch, TextKind};

/// One project's index, in memory.
#[derive(Default)]
pub struct Index {
    mode: ChunkMode,
    facts: facts::Facts,
    notes: notes::Notes,
    vectors: vectors::Vectors,
    derived: derived::Derived,
    stored: store::Stored,
}

impl Index {
    /// Forgets what was worked out from the set of files.
    fn files_changed(&mut self) {
        self.facts.forget_view();
        self.notes.forget_anchors_blob();
        self.derived.forget_links();
        self.vectors.forget_plans();
    }
}
