//! The stored form: immutable blobs, and one manifest that names them. See `docs/format.md`.

mod blob;
pub(crate) mod codec;
mod commit;
mod manifest;
mod migration;
mod open;
mod portable;

use std::collections::BTreeSet;

pub use blob::Blob;
pub(crate) use blob::Sections;
pub use commit::Commit;
pub use manifest::FORMAT_VERSION;
pub use portable::{Imported, is_export};

/// What the host's store holds.
#[derive(Default)]
pub(crate) struct Stored {
    manifest: Vec<u8>,
    sound: BTreeSet<String>,
    /// Blobs that are missing, damaged or of no use to this release. They are written anew, or deleted.
    unsound: BTreeSet<String>,
    pub damage: Vec<String>,
}
