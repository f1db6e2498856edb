//! The list of files as it is stored.

use dowse_types::{SkipCause, Skipped};
use serde::{Deserialize, Serialize, de::value::StrDeserializer};

use crate::Key;
use crate::facts::{Catalog, Content, Entry, Place, Stamp};
use crate::store::Rows;

#[derive(Serialize, Deserialize)]
pub(crate) struct CatalogRow {
    path: String,
    state: State,
}

#[derive(Serialize, Deserialize)]
enum State {
    Text { stamp: StoredStamp, sources: String, slot: u32 },
    Skipped { stamp: StoredStamp, skip: Skip },
    Unread { folder: bool, skip: Skip },
    Pending,
}

#[derive(Serialize, Deserialize)]
struct StoredStamp {
    size: u64,
    modified: u64,
    forced: bool,
    intake_revision: u32,
}

#[derive(Serialize, Deserialize)]
struct Skip {
    /// By name, so that causes can come and go.
    cause: String,
    reason: String,
}

impl Rows for Catalog {
    type Row = CatalogRow;
    const SHARD_ROWS: u64 = 2_048;

    fn rows(&self) -> impl Iterator<Item = CatalogRow> {
        let files = self.files.iter().map(|(path, entry)| (path, State::of(entry)));
        let unread = self.unread.iter().map(|skipped| {
            (&skipped.path, State::Unread { folder: skipped.folder, skip: Skip::new(skipped) })
        });
        let pending = self.pending.iter().map(|path| (path, State::Pending));
        let all = files.chain(unread).chain(pending);
        all.map(|(path, state)| CatalogRow { path: path.clone(), state })
    }

    fn from_rows(rows: Vec<CatalogRow>) -> Self {
        let (mut files, mut unread, mut pending) = (Vec::new(), Vec::new(), Vec::new());
        for CatalogRow { path, state } in rows {
            match state {
                State::Text { stamp, sources, slot } => {
                    let place = Place { sources, slot: slot as usize };
                    files.push((path, stamp.with(Content::Indexed(place))));
                }
                State::Skipped { stamp, skip } => {
                    files.push((path.clone(), stamp.with(Content::Skipped(skip.of(path, false)))));
                }
                State::Unread { folder, skip } => unread.push(skip.of(path, folder)),
                State::Pending => pending.push(path),
            }
        }
        Self { files: files.into_iter().collect(), unread, pending: pending.into_iter().collect() }
    }

    fn hash(row: &CatalogRow) -> Key {
        Key::of(&row.path)
    }
}

/// The cause that is stored under `name`. One that this release lacks counts as a rule's doing; its
/// reason still tells a person the truth.
pub fn skip_cause(name: &str) -> SkipCause {
    let name = StrDeserializer::<serde::de::value::Error>::new(name);
    SkipCause::deserialize(name).unwrap_or(SkipCause::Ignored)
}

impl State {
    fn of(Entry { stamp, content }: &Entry) -> Self {
        let Stamp { size, modified, forced, intake_revision } = *stamp;
        let stamp = StoredStamp { size, modified, forced, intake_revision };
        match content {
            Content::Indexed(Place { sources, slot }) => {
                Self::Text { stamp, sources: sources.clone(), slot: *slot as u32 }
            }
            Content::Skipped(skipped) => Self::Skipped { stamp, skip: Skip::new(skipped) },
        }
    }
}

impl StoredStamp {
    fn with(self, content: Content) -> Entry {
        let Self { size, modified, forced, intake_revision } = self;
        Entry { stamp: Stamp { size, modified, forced, intake_revision }, content }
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
