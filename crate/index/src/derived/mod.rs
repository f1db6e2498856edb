//! What can be made again from facts and vectors, and the jobs that make it.

mod chunk_calls;
mod jobs;
mod links;

use std::sync::Arc;

use chunk_calls::ChunkCalls;
pub use jobs::{Job, JobKind, run_job};
use links::Links;

use crate::cached::Cached;
use crate::store::Blob;
use crate::{Key, Result};

#[derive(Clone, Default)]
pub(crate) struct Derived {
    links: Option<Arc<Links>>,
    /// Identifies the present files, and so the call graph that fits them.
    fingerprint: Cached<Key>,
    importance: Cached<Vec<f32>>,
    chunk_calls: Cached<ChunkCalls>,
}

impl Derived {
    pub fn open(blob: Blob) -> Result<Self> {
        Ok(Self { links: Some(Arc::new(Links::open(blob)?)), ..Self::default() })
    }

    pub fn forget_links(&mut self) {
        self.fingerprint.clear();
        self.importance.clear();
        self.chunk_calls.clear();
    }
}
