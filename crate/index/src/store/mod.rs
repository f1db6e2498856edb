//! The stored form: immutable blobs, and one manifest that names them. See `docs/format.md`.

mod blob;
mod bytes;
mod cache;
pub(crate) mod codec;
mod commit;
mod loader;
mod manifest;
mod migration;
mod open;
mod portable;
mod reader;
mod sections;
mod shards;
mod storage;

use std::{collections::BTreeSet, sync::Weak};

pub use blob::Blob;
pub(crate) use bytes::Bytes;
pub use commit::Commit;
pub use manifest::FORMAT_VERSION;
pub use open::blobs_of;
pub use portable::{ExportedProject, Imported, is_export};
pub(crate) use reader::{BlobReader, ReadState};
pub(crate) use sections::Sections;
pub(crate) use shards::{Rows, Sharded};
pub use storage::{Storage, StoredBlob};

/// What the host's store holds.
#[derive(Default)]
pub(crate) struct Stored {
    manifest: Vec<u8>,
    /// The blobs that need not be written again.
    sound: BTreeSet<String>,
    /// Those that the latest commit wrote.
    written: Vec<Weak<BlobReader>>,
}
