//! What can be made again from facts and vectors, and the jobs that make it.

mod chunk_calls;
mod chunk_map;
mod jobs;
mod link_job;
mod links;

use std::sync::Arc;

pub use jobs::{Job, JobKind, run_job};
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
        self.fingerprint.clear();
    }
}
