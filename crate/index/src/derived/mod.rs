//! What can be made again from facts and vectors, and the jobs that make it.

mod chunk_calls;
mod jobs;
mod links;

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use chunk_calls::ChunkCalls;
pub use jobs::{Job, JobKind, run_job};
use links::Links;

use crate::store::Blob;
use crate::{Key, Result};

#[derive(Default)]
pub(crate) struct Derived {
    links: Option<Links>,
    /// Identifies the present files, and so the call graph that fits them.
    fingerprint: OnceLock<Key>,
    importance: OnceLock<Vec<f32>>,
    chunk_calls: OnceLock<ChunkCalls>,
    /// Jobs that are running or have failed.
    taken: FxHashSet<Key>,
}

impl Derived {
    pub fn open(blob: Blob) -> Result<Self> {
        Ok(Self { links: Some(Links::open(blob)?), ..Self::default() })
    }

    pub fn forget_links(&mut self) {
        self.fingerprint.take();
        self.importance.take();
        self.chunk_calls.take();
    }
}
