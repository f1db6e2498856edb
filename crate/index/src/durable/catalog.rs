//! The list of files as it is stored.

use dowse_types::{SkipCause, Skipped};
use serde::{Deserialize, Serialize, de::value::StrDeserializer};

use crate::Result;
use crate::facts::{Catalog, Content, Entry, Place, Stamp};
use crate::store::codec;

#[derive(Serialize, Deserialize)]
struct StoredCatalog {
    listed: bool,
    files: Vec<StoredFile>,
    unread: Vec<Unread>,
    pending: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    path: String,
    size: u64,
    modified: u64,
    forced: bool,
    intake_revision: u32,
    content: StoredContent,
}

#[derive(Serialize, Deserialize)]
enum StoredContent {
    Text { sources: String, slot: u32 },
    Skipped(Skip),
}

#[derive(Serialize, Deserialize)]
struct Unread {
    path: String,
    folder: bool,
    skip: Skip,
}

#[derive(Serialize, Deserialize)]
struct Skip {
    /// By name, so that causes can come and go.
    cause: String,
    reason: String,
}

pub fn encode(catalog: &Catalog) -> Vec<u8> {
    let files = catalog.files.iter().map(|(path, entry)| StoredFile::new(path, entry));
    let unread = catalog.unread.iter().map(|skipped| Unread {
        path: skipped.path.clone(),
        folder: skipped.folder,
        skip: Skip::new(skipped),
    });
    codec::pack(&StoredCatalog {
        listed: catalog.listed,
        files: files.collect(),
        unread: unread.collect(),
        pending: catalog.pending.iter().cloned().collect(),
    })
}

pub fn decode(bytes: &[u8]) -> Result<Catalog> {
    let StoredCatalog { listed, files, unread, pending } = codec::unpack(bytes)?;
    let unread = unread.into_iter().map(|Unread { path, folder, skip }| skip.of(path, folder));
    Ok(Catalog {
        listed,
        files: files.into_iter().map(StoredFile::into_entry).collect(),
        unread: unread.collect(),
        pending: pending.into_iter().collect(),
    })
}

/// The cause that is stored under `name`. One that this release lacks counts as a rule's doing; its
/// reason still tells a person the truth.
pub fn skip_cause(name: &str) -> SkipCause {
    let name = StrDeserializer::<serde::de::value::Error>::new(name);
    SkipCause::deserialize(name).unwrap_or(SkipCause::Ignored)
}

impl StoredFile {
    fn new(path: &str, Entry { stamp, content }: &Entry) -> Self {
        let Stamp { size, modified, forced, intake_revision } = *stamp;
        let content = match content {
            Content::Indexed(Place { sources, slot }) => {
                StoredContent::Text { sources: sources.clone(), slot: *slot as u32 }
            }
            Content::Skipped(skipped) => StoredContent::Skipped(Skip::new(skipped)),
        };
        Self { path: path.to_owned(), size, modified, forced, intake_revision, content }
    }

    fn into_entry(self) -> (String, Entry) {
        let Self { path, size, modified, forced, intake_revision, content } = self;
        let content = match content {
            StoredContent::Text { sources, slot } => {
                Content::Indexed(Place { sources, slot: slot as usize })
            }
            StoredContent::Skipped(skip) => Content::Skipped(skip.of(path.clone(), false)),
        };
        (path, Entry { stamp: Stamp { size, modified, forced, intake_revision }, content })
    }
}

impl Skip {
    fn new(skipped: &Skipped) -> Self {
        let cause = serde_json::to_value(skipped.cause).and_then(serde_json::from_value);
        Self { cause: cause.expect("a cause is a plain name"), reason: skipped.reason.clone() }
    }

    fn of(self, path: String, folder: bool) -> Skipped {
        Skipped { path, folder, cause: skip_cause(&self.cause), reason: self.reason }
    }
}
