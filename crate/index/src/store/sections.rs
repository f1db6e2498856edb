//! Some of a blob's sections as part of a job, which are read only as it is run or sent.

use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{BlobReader, Bytes};

#[derive(Clone)]
pub(crate) enum Sections {
    Unread(Arc<BlobReader>, Range<usize>),
    Received(Vec<Bytes>),
}

impl Sections {
    /// Any failure is the index's fault.
    pub fn read(&self) -> crate::Result<Vec<Bytes>> {
        match self {
            Self::Unread(blob, range) => blob.state.recorded(blob.sections_apart(range.clone())),
            Self::Received(sections) => Ok(sections.clone()),
        }
    }
}

impl Serialize for Sections {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.read().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Sections {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(Self::Received)
    }
}
