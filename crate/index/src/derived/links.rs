//! The link graph of the present files, and what ranking takes from it.

use std::sync::{Arc, LazyLock, OnceLock};

use dowse_graph::{LinkGraph, SymbolKind};
use dowse_types::FACTS_REVISION;

use super::chunk_calls::{CHUNKS_IN_PAGE, ChunkCalls};
use crate::store::{BlobReader, codec};
use crate::{ChunkId, Error, File, Key, Result, Snapshot};

// The graph's own sections come first in its blob. These count from the end.
pub(super) const VERSIONS: usize = 0;
pub(super) const CHUNK_MAPS: usize = 1;
const FIRST_CALLS: usize = 2;

pub(super) struct Links {
    fingerprint: Key,
    /// `None` if linking failed, which leaves the graph empty until the index is next opened.
    pub blob: Option<Arc<BlobReader>>,
    opened: OnceLock<Opened>,
}

/// Each part is filled when it is first needed.
struct Opened {
    graph: LinkGraph,
    /// By file, then by chunk.
    importance: Vec<OnceLock<Vec<f32>>>,
    /// By page.
    calls: Vec<OnceLock<ChunkCalls>>,
}

impl Links {
    pub fn new(fingerprint: Key, blob: Option<Arc<BlobReader>>) -> Self {
        Self { fingerprint, blob, opened: OnceLock::new() }
    }

    pub fn fingerprint(&self) -> Key {
        self.fingerprint
    }
}

pub(super) fn graph_in(blob: &Arc<BlobReader>) -> LinkGraph {
    let blob = blob.clone();
    LinkGraph::open(move |at| {
        let section = blob.section(at).and_then(|packed| codec::inflate(&packed));
        blob.state.or_fault(section).unwrap_or_default()
    })
}

pub(super) fn section_from_end(blob: &BlobReader, back: usize) -> Result<usize> {
    blob.section_count()?
        .checked_sub(back + 1)
        .ok_or_else(|| Error::damaged("a section is missing"))
}

impl Snapshot {
    /// Whether the links of the present files are resolved.
    pub fn is_linked(&self) -> bool {
        self.links().is_some()
    }

    /// Its file numbers are those of [`FileId`](crate::FileId). It is empty until [`Self::is_linked`].
    pub fn graph(&self) -> &LinkGraph {
        static EMPTY: LazyLock<LinkGraph> = LazyLock::new(LinkGraph::default);
        self.opened().map_or(&EMPTY, |(_, opened)| &opened.graph)
    }

    /// From 0 to 1: how much of the project depends on the chunk's symbol. A file's own chunk has
    /// the most of any in the file.
    pub fn importance(&self, chunk: ChunkId) -> f32 {
        let Some((_, Opened { graph, importance, .. })) = self.opened() else { return 0.0 };
        let file = self.file(self.file_of(chunk));
        match file.chunk_ids().next().map_or(0, |first| chunk.0 - first.0) {
            0 => graph.file_importance(file.id.0),
            at => importance[file.id.0 as usize].get_or_init(|| importance_in(graph, file))
                [at as usize],
        }
    }

    /// The other chunks that this one surely calls, each once.
    pub fn callees(&self, chunk: ChunkId) -> &[ChunkId] {
        self.calls_around(chunk).map_or(&[], |calls| calls.callees.of(chunk))
    }

    pub fn callers(&self, chunk: ChunkId) -> &[ChunkId] {
        self.calls_around(chunk).map_or(&[], |calls| calls.callers.of(chunk))
    }

    /// With the fingerprint of the files that it was made from.
    pub(crate) fn call_graph_blob(&self) -> Option<(Key, &Arc<BlobReader>)> {
        let links = self.links()?;
        Some((links.fingerprint, links.blob.as_ref()?))
    }

    pub(super) fn fingerprint(&self) -> Key {
        *self.derived.fingerprint.get_or_init(|| {
            let sources: Vec<_> = self.files().iter().map(File::source_record).collect();
            Key::of(codec::encode(&(FACTS_REVISION, sources)))
        })
    }

    /// Drops a graph of files that have changed since.
    pub(super) fn set_links(&mut self, links: Links) {
        if links.fingerprint == self.fingerprint() {
            self.derived.links = Some(links.into());
        }
    }

    fn links(&self) -> Option<&Links> {
        self.derived.links.as_deref().filter(|links| links.fingerprint == self.fingerprint())
    }

    fn opened(&self) -> Option<(&BlobReader, &Opened)> {
        let Links { blob: Some(blob), opened, .. } = self.links()? else { return None };
        if opened.get().is_none() {
            // Its numbers would be out of range if a file could not be read.
            self.files();
            self.facts.reads.check().ok()?;
        }
        let pages = self.chunk_count().div_ceil(CHUNKS_IN_PAGE as usize);
        let opened = opened.get_or_init(|| Opened {
            graph: graph_in(blob),
            importance: vec![OnceLock::new(); self.files().len()],
            calls: (0..pages).map(|_| OnceLock::new()).collect(),
        });
        Some((blob, opened))
    }

    fn calls_around(&self, chunk: ChunkId) -> Option<&ChunkCalls> {
        let ((blob, opened), page) = (self.opened()?, chunk.0 / CHUNKS_IN_PAGE);
        Some(opened.calls[page as usize].get_or_init(|| {
            let section = section_from_end(blob, FIRST_CALLS + page as usize);
            let stored = blob.state.or_fault(section.and_then(|at| blob.unpack(at)));
            ChunkCalls::new(page, stored.unwrap_or_default())
        }))
    }
}

/// By chunk.
fn importance_in(graph: &LinkGraph, file: &File) -> Vec<f32> {
    let mut importance = vec![0f32; file.chunk_ids().count()];
    for symbol in graph.symbols_in(file.id.0).filter(|symbol| symbol.kind != SymbolKind::File) {
        let around = std::iter::successors(file.chunk_at(symbol.line), |chunk| chunk.owner());
        if let Some(own) = around.take(4).find(|chunk| chunk.name == symbol.name) {
            importance[own.at] = importance[own.at].max(symbol.importance);
        }
    }
    importance
}
