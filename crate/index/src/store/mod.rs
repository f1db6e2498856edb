//! The stored form: immutable blobs, and one manifest that names them. See `docs/format.md`.

mod blob;
pub(crate) mod codec;
mod commit;
mod manifest;
mod migration;
mod open;
mod portable;
mod storage;

use std::collections::BTreeSet;

pub use blob::Blob;
pub(crate) use blob::Sections;
pub use commit::Commit;
pub use manifest::FORMAT_VERSION;
pub use open::blobs_of;
pub use portable::{ExportedProject, Imported, is_export};
pub use storage::{Storage, StoredBlob};

/// What the host's store holds.
#[derive(Default)]
pub(crate) struct Stored {
    manifest: Vec<u8>,
    /// The blobs that need not be written again.
    sound: BTreeSet<String>,
}
