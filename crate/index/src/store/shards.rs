//! A long list of rows, stored as several blobs so that a change of one row rewrites one of them.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Serialize, de::DeserializeOwned};

use super::{Blob, BlobReader, codec};
use crate::{Key, Result};

/// A collection that is stored as rows.
pub(crate) trait Rows: Clone {
    type Row: Serialize + DeserializeOwned;
    /// A shard has this many rows on average.
    const SHARD_ROWS: u64;

    /// In an order that does not depend on how the collection came to be.
    fn rows(&self) -> impl Iterator<Item = Self::Row>;

    fn from_rows(rows: Vec<Self::Row>) -> Self;

    /// A shard ends where this hash is a multiple of [`Self::SHARD_ROWS`], so a row that comes or goes
    /// moves no other shard's ends.
    fn hash(row: &Self::Row) -> Key;
}

/// Reads as its collection, whose shards are read when that is first needed.
#[derive(Clone)]
pub(crate) struct Sharded<T> {
    value: Arc<OnceLock<T>>,
    /// As they were last read or written.
    shards: Vec<Arc<Shard>>,
    is_edited: bool,
}

struct Shard {
    blob: Arc<BlobReader>,
    /// The hash of its encoded rows, which tells without compressing them that they are unchanged.
    content: OnceLock<Key>,
}

impl<T: Rows> Sharded<T> {
    pub fn new(value: T) -> Self {
        Self { value: Arc::new(value.into()), shards: Vec::new(), is_edited: true }
    }

    pub fn open(blobs: Vec<Arc<BlobReader>>) -> Self {
        let shards = blobs.into_iter().map(|blob| Shard { blob, content: OnceLock::new() }.into());
        Self { value: Arc::default(), shards: shards.collect(), is_edited: false }
    }

    /// Fails unless the blob is a shard of such rows.
    pub fn verify(blob: &BlobReader) -> Result<()> {
        blob.unpack::<Vec<T::Row>>(0).map(drop)
    }

    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub fn edit(&mut self) -> &mut T {
        self.value();
        self.is_edited = true;
        Arc::make_mut(&mut self.value).get_mut().expect("it has just been read")
    }

    /// Those that hold the collection as it is.
    pub fn blobs(&mut self) -> Vec<Arc<BlobReader>> {
        if std::mem::take(&mut self.is_edited) {
            let (mut shards, mut rows) = (Vec::new(), Vec::new());
            for row in self.value().rows() {
                let is_last = T::hash(&row).is_multiple_of(T::SHARD_ROWS);
                rows.push(row);
                if is_last {
                    shards.push(self.shard_of(&std::mem::take(&mut rows)));
                }
            }
            shards.extend((!rows.is_empty()).then(|| self.shard_of(&rows)));
            self.shards = shards;
        }
        self.shards.iter().map(|shard| shard.blob.clone()).collect()
    }

    fn value(&self) -> &T {
        self.value.get_or_init(|| {
            let rows = self.shards.iter().filter_map(|s| s.blob.state.or_fault(s.rows::<T>()));
            T::from_rows(rows.flatten().collect())
        })
    }

    fn shard_of(&self, rows: &[T::Row]) -> Arc<Shard> {
        let encoded = codec::encode(&rows);
        let content = Key::of(&encoded);
        let same = self.shards.iter().find(|shard| shard.content.get() == Some(&content));
        same.cloned().unwrap_or_else(|| {
            let blob = BlobReader::new(Blob::join([&codec::deflate(&encoded)[..]]));
            Arc::new(Shard { blob, content: content.into() })
        })
    }
}

impl Shard {
    fn rows<T: Rows>(&self) -> Result<Vec<T::Row>> {
        let encoded = codec::inflate(&self.blob.section(0)?)?;
        self.content.get_or_init(|| Key::of(&encoded));
        codec::decode(&encoded)
    }
}

impl<T: Rows> Default for Sharded<T> {
    fn default() -> Self {
        Self::open(Vec::new())
    }
}

impl<T: Rows> Deref for Sharded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value()
    }
}
