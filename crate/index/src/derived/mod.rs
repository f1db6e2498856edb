//! What can be made again from facts and vectors, and the jobs that make it.

mod appendix;
mod chunk_calls;
mod chunk_map;
mod jobs;
mod lag;
mod link_job;
mod links;

use std::sync::{Arc, atomic::AtomicBool};

pub(crate) use chunk_map::ChunkMap;
pub use jobs::{Job, JobKind, Made, Work};
use lag::Lag;
use links::Links;

use crate::Key;
use crate::cached::Cached;
use crate::store::BlobReader;

#[derive(Clone, Default)]
pub(crate) struct Derived {
    /// It stays when the files change, for the next link job to start from.
    links: Option<Arc<Links>>,
    /// Identifies the present files, and so the call graph that fits them.
    fingerprint: Cached<Key>,
    lag: Cached<Option<Lag>>,
    are_files_sound: Cached<bool>,
    was_missed: Arc<AtomicBool>,
}

impl Derived {
    pub fn open(call_graph: Arc<BlobReader>, fingerprint: Key) -> Self {
        Self { links: Some(Arc::new(Links::new(fingerprint, Some(call_graph)))), ..Self::default() }
    }

    /// Spares reading the files' records, if they are those with which the call graph was committed.
    pub fn assume_linked(&mut self) {
        if let Some(links) = &self.links {
            self.fingerprint = links.fingerprint().into();
        }
    }

    pub fn forget_links(&mut self) {
        *self = Self { links: self.links.take(), ..Self::default() };
    }

    pub fn forget_decoded(&mut self) {
        if let Some(links) = &mut self.links {
            *links = Links::new(links.fingerprint(), links.blob.clone()).into();
        }
    }
}
