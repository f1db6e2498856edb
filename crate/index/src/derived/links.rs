//! The call graph of the present files.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use dowse_graph::{CallGraph, SourceFile, SymbolKind};
use dowse_types::{FACTS_REVISION, References};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::store::{Blob, Sections, codec};
use crate::{ChunkId, Error, File, FileId, Key, Result, Snapshot};

const FINGERPRINT: usize = 0;
const GRAPH: usize = 1;

pub(super) struct Links {
    fingerprint: Key,
    /// `None` if linking failed, which leaves the graph empty until the index is next opened.
    stored: Option<Sections>,
    graph: OnceLock<CallGraph>,
}

impl Links {
    pub fn open(blob: Blob) -> Result<Self> {
        let stored = Sections::open(blob, GRAPH + 1)?;
        let fingerprint = codec::decode(stored.get(FINGERPRINT))?;
        Ok(Self { fingerprint, stored: Some(stored), graph: OnceLock::new() })
    }

    pub fn failed(fingerprint: Key) -> Self {
        Self { fingerprint, stored: None, graph: OnceLock::new() }
    }
}

/// All that is needed to resolve a project's calls.
#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    fingerprint: Key,
    /// Each segment's packed references.
    segments: Vec<ByteBuf>,
    files: Vec<LinkedFile>,
}

#[derive(Serialize, Deserialize)]
struct LinkedFile {
    path: String,
    language: String,
    segment: usize,
    slot: usize,
}

impl Link {
    /// The bytes of the blob that [`Links::open`] reads.
    pub fn run(self) -> Result<Vec<u8>> {
        let segments = self.segments.into_iter().map(|packed| codec::unpack(&packed));
        let segments: Vec<Vec<References>> = segments.collect::<Result<_>>()?;
        let files = self.files.iter().map(|LinkedFile { path, language, segment, slot }| {
            Some(SourceFile { path, language, references: segments[*segment].get(*slot)? })
        });
        let files: Option<Vec<_>> = files.collect();
        let files = files.ok_or_else(|| Error::damaged("a file's references are missing"))?;
        let graph = codec::pack(&CallGraph::build(&files));
        Ok(Sections::join([&codec::encode(&self.fingerprint)[..], &graph]))
    }
}

impl Snapshot {
    /// Whether the calls of the present files are resolved.
    pub fn is_linked(&self) -> bool {
        self.links().is_some()
    }

    /// Its file numbers are those of [`FileId`]. It is empty until [`Self::is_linked`].
    pub fn graph(&self) -> &CallGraph {
        static EMPTY: LazyLock<CallGraph> = LazyLock::new(CallGraph::default);
        let Some(Links { stored: Some(stored), graph, .. }) = self.links() else { return &EMPTY };
        graph.get_or_init(|| codec::unpack(stored.get(GRAPH)).unwrap_or_default())
    }

    /// From 0 to 1: how much of the project depends on the chunk's symbol. A file's own chunk has
    /// the most of any in the file.
    pub fn importance(&self, chunk: ChunkId) -> f32 {
        self.derived.importance.get_or_init(|| self.importance_by_chunk())[chunk.0 as usize]
    }

    pub(crate) fn call_graph_blob(&self) -> Option<&Blob> {
        Some(&self.links()?.stored.as_ref()?.blob)
    }

    pub(super) fn link(&self) -> Link {
        let (mut numbers, mut segments) = (BTreeMap::new(), Vec::new());
        let files = self.files().iter().map(|file| {
            let segment = *numbers.entry(&file.segment.blob().name).or_insert_with(|| {
                segments.push(file.segment.packed_references().to_vec().into());
                segments.len() - 1
            });
            let (path, language) = (file.path().to_owned(), file.language().to_owned());
            LinkedFile { path, language, segment, slot: file.slot }
        });
        let files = files.collect();
        Link { fingerprint: self.fingerprint(), segments, files }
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
            self.derived.importance.clear();
            self.derived.chunk_calls.clear();
        }
    }

    fn links(&self) -> Option<&Links> {
        self.derived.links.as_deref().filter(|links| links.fingerprint == self.fingerprint())
    }

    fn importance_by_chunk(&self) -> Vec<f32> {
        let mut importance = vec![0f32; self.chunk_count()];
        for symbol in self.graph().symbols().filter(|symbol| symbol.kind != SymbolKind::File) {
            let file = self.file(FileId(symbol.file));
            let around = std::iter::successors(file.chunk_at(symbol.line), |chunk| chunk.owner());
            let own = around.take(4).find(|chunk| chunk.name == symbol.name);
            for chunk in own.into_iter().chain([file.chunk(0)]) {
                let most = &mut importance[chunk.id.0 as usize];
                *most = most.max(symbol.importance);
            }
        }
        importance
    }
}
